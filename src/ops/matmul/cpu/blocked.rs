//! Cuts a product into blocks that stay in the cache, and those into tiles that stay in registers.

use std::cell::Cell;

use super::tile::Tiles;
use super::{Operand, Task};
use crate::base::quad::{LANES, Quad};
use crate::base::{Result, memory};

/// A tile's rows of `a` stay in the first cache, and a block of `b`, 192 KiB, in the second.
const MAX_HEIGHT: usize = 1024;
const MAX_WIDTH: usize = 192;
const MAX_DEPTH: usize = 256;
const CACHE_LINE: usize = 64;
const MAX_KEPT: usize = 1 << 14;

thread_local! {
    /// For a small product, allocating would be a large part of the work.
    static KEPT: Cell<Vec<f32>> = const { Cell::new(Vec::new()) };
}

/// Computes `task` with a `kernel` for tiles of `ROWS` by `COLS`.
pub(super) fn multiply<const ROWS: usize, const COLS: usize>(task: Task<'_>, kernel: fn(Tiles<'_>)) -> Result<()> {
    let Task { sides: [m, n, k], a, b, out, stride, alpha, beta } = task;
    let even = |side: usize, most: usize| if side <= most { side } else { side.div_ceil(side.div_ceil(most)) };
    let (height, width) = (even(m, MAX_HEIGHT).next_multiple_of(ROWS), even(n, MAX_WIDTH).next_multiple_of(COLS));
    let depth = even(k, MAX_DEPTH);
    let slack = CACHE_LINE / size_of::<f32>();
    let (length, kept) = ((height + width) * depth + slack, KEPT.take());
    let mut packed = if kept.len() >= length { kept } else { memory::zeros(length)? };
    let aligned = packed.as_ptr().align_offset(CACHE_LINE).min(slack);
    let (packed_b, packed_a) = packed[aligned..].split_at_mut(width * depth);
    let mut edge = [[0.0; COLS]; ROWS];

    for (top, height) in blocks(m, height) {
        for (front, depth) in blocks(k, depth) {
            let beta = if front == 0 { beta } else { 1.0 };
            pack::<ROWS>(a, [top, front], [height, depth], packed_a);
            for (left, width) in blocks(n, width) {
                pack::<COLS>(b, [left, front], [width, depth], packed_b);
                for (row, rows) in blocks(height, ROWS) {
                    let (a, out) = (&packed_a[row * depth..][..ROWS * depth], &mut out[(top + row) * stride + left..]);
                    let whole = if rows == ROWS { width / COLS } else { 0 };
                    kernel(Tiles { count: whole, a, b: packed_b, out, stride, alpha, beta });
                    // A tile that hangs over an edge is computed apart.
                    for col in (whole..width.div_ceil(COLS)).map(|tile| tile * COLS) {
                        let (b, apart) = (&packed_b[col * depth..], edge.as_flattened_mut());
                        kernel(Tiles { count: 1, a, b, out: apart, stride: COLS, alpha, beta: 0.0 });
                        for (row, sums) in edge[..rows].iter().enumerate() {
                            for (out, sum) in out[row * stride + col..][..COLS.min(width - col)].iter_mut().zip(sums) {
                                *out = if beta == 0.0 { *sum } else { beta * *out + sum };
                            }
                        }
                    }
                }
            }
        }
    }
    if packed.len() <= MAX_KEPT {
        KEPT.set(packed);
    }
    Ok(())
}

/// The start and the length of each.
#[inline(always)]
fn blocks(side: usize, length: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..)
        .map(move |index| index * length)
        .map_while(move |start| (start < side).then(|| (start, length.min(side - start))))
}

/// Copies lines into panels of `PANEL`, each in the order in which a tile reads it. The last panel's spare lines give
/// sums that nobody reads.
#[inline(never)]
fn pack<const PANEL: usize>(from: Operand<'_>, [line, step]: [usize; 2], [lines, depth]: [usize; 2], to: &mut [f32]) {
    let Operand { data, to_next_line, to_next_step } = from;
    let (data, (steps, _)) = (&data[line * to_next_line + step * to_next_step..], to.as_chunks_mut::<PANEL>());
    if to_next_line == 1 {
        for step in 0..depth {
            let (whole, rest) = data[step * to_next_step..][..lines].as_chunks::<PANEL>();
            for (panel, numbers) in whole.iter().enumerate() {
                steps[panel * depth + step] = *numbers;
            }
            for (line, &number) in rest.iter().enumerate() {
                steps[whole.len() * depth + step][line] = number;
            }
        }
        return;
    }
    for panel in 0..lines.div_ceil(PANEL) {
        let mut sources = [data; PANEL];
        for (line, source) in sources.iter_mut().enumerate() {
            *source = &data[(panel * PANEL + line).min(lines - 1) * to_next_line..][..depth];
        }
        let steps = &mut steps[panel * depth..][..depth];
        let (fours, rest) = steps.as_chunks_mut::<LANES>();
        for (index, four) in fours.iter_mut().enumerate() {
            let from = |line: usize| -> &[f32; LANES] { &sources[line].as_chunks().0[index] };
            for line in (0..PANEL / LANES).map(|quad| quad * LANES) {
                let load = |down| Quad::load(bytemuck::cast_ref(from(line + down)));
                for (step, turned) in four.iter_mut().zip(Quad::transpose([load(0), load(1), load(2), load(3)])) {
                    turned.store(bytemuck::cast_mut(&mut step.as_chunks_mut::<LANES>().0[line / LANES]));
                }
            }
            for line in PANEL / LANES * LANES..PANEL {
                four.iter_mut().zip(from(line)).for_each(|(step, &number)| step[line] = number);
            }
        }
        for (index, step) in rest.iter_mut().enumerate() {
            step.iter_mut().zip(sources).for_each(|(number, source)| *number = source[depth / LANES * LANES + index]);
        }
    }
}

//! Lays out a matrix times a few vectors, for `vector.wgsl`. The thresholds are the best of a search on an H200.

use super::Product;

pub(super) const THREADS: u32 = 256;
const LOADS_IN_FLIGHT: u32 = 8;
/// With more, a tile is about as fast.
const MOST_VECTORS: usize = 5;
/// Of a thread.
const FEWEST_TERMS: u32 = 8;
/// Fewer take a thread less time than a second pass would.
const TERMS_WORTH_CUTTING: u32 = 32;

/// A workgroup has `seats` threads side by side, each with `lines` rows or columns of the matrix. Both are powers of two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Layout {
    pub seats: u32,
    pub lines: u32,
}

impl Layout {
    pub(super) fn width(self) -> u32 {
        self.seats * self.lines
    }

    /// The values of k that a thread takes in one turn of its loop.
    pub(super) fn steps(self) -> u32 {
        LOADS_IN_FLIGHT / self.lines
    }

    /// The same for a workgroup.
    pub(super) fn depth(self) -> u32 {
        THREADS / self.seats * self.steps()
    }
}

/// The matrix's rows or columns, and the number of vectors.
pub(super) fn sides(&Product { m, n, .. }: &Product) -> [u32; 2] {
    if n == 1 { [m as u32, 1] } else { [n as u32, m as u32] }
}

/// Whether there is one vector, and enough of the matrix for a workgroup. A tile can take several tiny products at once.
pub(super) fn is_single(&Product { m, n, k, .. }: &Product) -> bool {
    (m == 1 || n == 1) && (k >= 64 || m * n * k >= 1 << 10)
}

/// Whether a few rows are better taken as vectors than as a tile that is mostly empty.
pub(super) fn beats_a_tile(&Product { m, n, k, transpose_b, .. }: &Product) -> bool {
    m <= MOST_VECTORS && !transpose_b && n >= 16 && n * k >= 1 << 13
}

/// The layout, and into how many parts it would have k cut.
pub(super) fn lay_out(product: &Product, units: u32) -> (Layout, u32) {
    let ([all_lines, vectors], k, batch) = (sides(product), product.k as u32, product.batch as u32);
    let is_along_k = if product.n == 1 { !product.transpose_a || all_lines == 1 } else { product.transpose_b };
    // One wave of workgroups. More vectors take more registers, so a unit holds fewer.
    let wanted_groups = units * if vectors > 2 { 4 } else { 5 };
    // Four lines share each load of a vector. One is better where that fills the GPU with no cut.
    let lines =
        if is_along_k && (all_lines == 1 || (2 * units..8 * units).contains(&(batch * all_lines))) { 1 } else { 4 };
    let all_seats = all_lines.div_ceil(lines);
    let for_one_wave = (batch * all_seats).div_ceil(wanted_groups);
    let fitted = |seats: u32| seats.min(all_seats).min(THREADS).next_power_of_two();
    let groups = |seats| batch * all_seats.div_ceil(seats);

    let mut seats = fitted(if is_along_k {
        // Lanes read neighbouring numbers, so it pays to have about twice the root of k.
        let lanes = if k < FEWEST_TERMS { 1 } else { 2 << (k.ilog2() / 2) };
        for_one_wave.min(THREADS / lanes).max(THREADS / k.next_power_of_two())
    } else {
        // Eight seats read a whole cache sector. A long sum keeps eight lanes, and so more of its precision.
        for_one_wave.clamp(8, if k > 256 { 32 } else { THREADS }).max(THREADS / (k / FEWEST_TERMS).next_power_of_two())
    });
    let mut parts = 1;
    // Cutting k costs a second pass, so a wave must be well short of full. It also allows longer runs of neighbours.
    if 2 * groups(seats) < 5 * units && k > TERMS_WORTH_CUTTING * THREADS / seats {
        seats = if is_along_k { seats } else { fitted(seats.max(32)) };
        parts = (wanted_groups / groups(seats)).min(k / (FEWEST_TERMS * THREADS / seats));
    }
    (Layout { seats, lines }, parts.max(1))
}

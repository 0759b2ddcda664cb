//! Running sums. `shaders/scan/blocks.wgsl` explains the method.

mod api;
#[cfg(library_js)]
pub(super) mod js;
#[cfg(test)]
pub(super) mod tests;

pub use api::ScanOptions;

use crate::base::{ElementType, Result, Shape};
use crate::recording::Access::{Read, Write};
use crate::recording::{
    CpuArrays, Dispatch, Operand, Operation, Params, Recordable, Recording, Setting, Shader, Slot, Trial, params,
    scrambled, wgsl,
};
use crate::tuning::Tuning;

const SIDE: u32 = 16;
const THREADS: u32 = SIDE * SIDE;
const TILE: u32 = 8 * THREADS;
/// Enough to fill a large GPU, and few enough for each workgroup to add up their sums itself.
const MAX_BLOCKS: u32 = 2048;
const COST_A_NUMBER: u64 = 40;

params! {
    struct ScanParams { length: u32, tiles_a_block: u32, blocks: u32, exclusive: bool, in_place: bool }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scan {
    data: Shape,
    exclusive: bool,
    max_blocks: u32,
}

impl Scan {
    fn new(data: Shape, ScanOptions { exclusive }: ScanOptions) -> Self {
        Self { data, exclusive, max_blocks: MAX_BLOCKS }
    }

    fn accumulate<Sum: Copy + Default>(
        &self,
        numbers: &mut [u32],
        add: impl Fn(Sum, u32) -> Sum,
        bits: impl Fn(Sum) -> u32,
    ) {
        let mut sum = Sum::default();
        for number in numbers {
            let before = sum;
            sum = add(sum, *number);
            *number = bits(if self.exclusive { before } else { sum });
        }
    }
}

impl Operation for Scan {
    fn operands(&self) -> Vec<Operand> {
        let data = Operand::input("data", self.data).narrow();
        vec![data, data.output("out", &[0])]
    }

    fn on_cpu(&self, arrays: &mut CpuArrays<'_>) -> Result<()> {
        let (data, out) = (arrays.apart(0), arrays.output(1));
        data.inspect(|data| out.copy_from_slice(data));
        match self.data.element {
            // One running f32 would drift far more than the GPU's tree of sums.
            ElementType::F32 => {
                self.accumulate(
                    out,
                    |sum: f64, bits| sum + f64::from(f32::from_bits(bits)),
                    |sum| (sum as f32).to_bits(),
                );
            }
            _ => self.accumulate(out, u32::wrapping_add, |sum| sum),
        }
        Ok(())
    }
}

impl Recordable for Scan {
    fn record(&self, Setting { in_place, .. }: Setting) -> Recording {
        let (length, exclusive) = (self.data.length as u32, self.exclusive);
        let tiles_a_block = length.div_ceil(TILE).div_ceil(self.max_blocks);
        let blocks = length.div_ceil(tiles_a_block * TILE);
        let params = Params::from(ScanParams { length, tiles_a_block, blocks, exclusive, in_place });
        let number = if self.data.element == ElementType::F32 { wgsl!("scan/floats") } else { wgsl!("scan/integers") };
        let dispatch = |name, file, bindings, groups| Dispatch {
            shader: Shader::new(name, &[file, wgsl!("scan/blocks"), number]).numbers(&[
                ("SIDE", SIDE),
                ("THREADS", THREADS),
                ("BLOCKS_A_THREAD", MAX_BLOCKS / THREADS),
            ]),
            params: params.clone(),
            bindings,
            groups,
            cost_a_group: COST_A_NUMBER * u64::from(tiles_a_block * TILE),
        };

        let mut recording = Recording::default();
        let (data, out, sums) = (Slot::argument(0), Slot::argument(1), recording.scratch::<u32>(blocks));
        if blocks > 1 {
            recording.dispatch(dispatch(
                "sum blocks",
                wgsl!("scan/sum_blocks"),
                vec![Read(data), Write(sums)],
                blocks - 1,
            ));
        }
        let bindings = vec![Read(if in_place { sums } else { data }), Read(sums), Write(out)];
        recording.dispatch(dispatch("scan blocks", wgsl!("scan/scan_blocks"), bindings, blocks));
        recording
    }

    /// Three blocks of two tiles, the last of them partial. Floats are small whole numbers, whose sums are exact.
    fn trial(&self, _: Tuning) -> Option<Trial> {
        let small = Self { data: Shape { length: 5 * TILE as usize + 77, ..self.data }, max_blocks: 3, ..*self };
        let word = match self.data.element {
            ElementType::F32 => |at| ((scrambled(at) % 16) as f32).to_bits(),
            _ => scrambled,
        };
        Some(Trial { name: "scan", small: Box::new(small), word, is_tuned: false })
    }
}

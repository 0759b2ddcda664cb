//! The matrix product.

mod api;
mod choice;
mod cost;
pub(crate) mod cpu;
#[cfg(library_js)]
pub(super) mod js;
mod kernels;
mod options;
mod product;
#[cfg(test)]
pub(super) mod tests;
mod trial;
mod vectors;

use std::sync::Arc;

use choice::Choice;
use kernels::Operands;
pub(crate) use options::MatmulAlgorithm;
pub use options::MatmulOptions;
pub(crate) use product::Product;
use product::Strides;

use crate::base::{Batch, ElementType, Matrix, Result};
use crate::recording::{CpuArrays, Extent, Operand, Operation, Recordable, Recording, Role, Setting, Slot, Trial};
use crate::tuning::Tuning;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Matmul {
    pub product: Product,
    /// `a`, `b` and the output, as stored.
    shapes: [Batch<()>; 3],
    c: Option<Batch<()>>,
    algorithm: MatmulAlgorithm,
    /// A trial's, which follows the work that it stands for.
    choice: Option<Choice>,
}

impl Matmul {
    /// Each matrix has the length of its data in place of the data. With no `out`, the result has no padding.
    pub(crate) fn new(
        [a, b]: [Batch<usize>; 2],
        out: Option<Batch<usize>>,
        options: &MatmulOptions<usize>,
    ) -> Result<Self> {
        let (product, result) = Product::new([a, b], out, options)?;
        let (shapes, c) = ([a.with_data(()), b.with_data(()), result], options.c_batch().map(|c| c.with_data(())));
        Ok(Self { product, shapes, c, algorithm: options.algorithm, choice: None })
    }

    fn out(&self) -> usize {
        2 + usize::from(self.c.is_some())
    }
}

impl Operation for Matmul {
    fn operands(&self) -> Vec<Operand> {
        let (product, [a, b, out]) = (&self.product, self.shapes);
        let operand =
            |name, matrix, role| Operand { name, element: ElementType::F32, extent: Extent::Matrix(matrix), role };
        let input = |name, matrix, is_read| operand(name, matrix, if is_read { Role::Input } else { Role::Unread });
        let mut operands = Vec::with_capacity(4);
        operands.extend([input("a", a, product.reads_operands()), input("b", b, product.reads_operands())]);
        operands.extend(self.c.map(|c| input("c", c, product.reads_c())));
        // With another stride, writing a row would spoil rows of c that are yet to be read.
        let may_be: &[usize] = if product.c == product.out { &[2] } else { &[] };
        operands.push(operand("out", out, Role::Output { may_be }));
        operands
    }

    fn on_cpu(&self, arrays: &mut CpuArrays<'_>) -> Result<()> {
        let [a, b] = [0, 1].map(|index| arrays.apart(index).unwrap_or_default());
        cpu::gemm(&self.product, a, b, arrays.apart(2), arrays.output(self.out()))
    }

    fn packed(&self) -> Option<Arc<dyn Operation>> {
        let [a, b, out] = self.shapes;
        let packed = Batch { count: out.count, ..Matrix::new(self.product.m, self.product.n, ()).into() };
        let product = Product { out: Strides::of(packed), ..self.product };
        (!out.is_packed()).then(|| Arc::new(Self { product, shapes: [a, b, packed], ..*self }) as _)
    }
}

impl Recordable for Matmul {
    fn record(&self, Setting { tuning, in_place }: Setting) -> Recording {
        let (product, out) = (self.product.stacked(), Slot::argument(self.out()));
        let c = if in_place || !product.reads_c() { out } else { Slot::argument(2) };
        let operands = Operands { product, a: Slot::argument(0), b: Slot::argument(1), c, out };
        let mut recording = Recording::default();
        if !product.reads_operands() {
            // Either may be the output, so neither can be bound.
            let (nothing, product) = (recording.scratch::<f32>(1), Product { k: 0, alpha: 0.0, ..product });
            recording.dispatch(Operands { product, a: nothing, b: nothing, ..operands }.add_parts(1));
            return recording;
        }

        let choice = self.choice.unwrap_or_else(|| choice::choose(&product, self.algorithm, tuning));
        let parts = product.k.div_ceil(choice.part_k as usize);
        if parts == 1 {
            recording.dispatch(operands.multiply(choice));
            return recording;
        }
        let packed = Strides { row: product.n, batch: product.m * product.n };
        let partial = recording.scratch::<f32>((parts * product.batch * packed.batch) as u32);
        let bare = Product { alpha: 1.0, beta: 0.0, out: packed, ..product };
        recording.dispatch(Operands { product: bare, c: partial, out: partial, ..operands }.multiply(choice));
        recording.dispatch(
            Operands { product: Product { k: parts, ..product }, a: partial, ..operands }.add_parts(choice.adders),
        );
        recording
    }

    fn trial(&self, tuning: Tuning) -> Option<Trial> {
        Some(trial::of(self, tuning))
    }
}

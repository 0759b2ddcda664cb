//! The product by `matrixmultiply`, on processors where no tile of ours has been measured against it.

use super::{Operand, Task};
use crate::base::Result;

pub(super) fn run(Task { sides: [m, n, k], a, b, out, stride, alpha, beta }: Task<'_>) -> Result<()> {
    let holds = |operand: Operand<'_>, lines: usize| {
        (lines - 1) * operand.to_next_line + (k - 1) * operand.to_next_step < operand.data.len()
    };
    assert!(holds(a, m) && holds(b, n) && stride >= n && (m - 1) * stride + n <= out.len());
    let [a_down, a_across, b_across, b_down, out_down] =
        [a.to_next_line, a.to_next_step, b.to_next_line, b.to_next_step, stride].map(usize::cast_signed);
    let (a, b, out) = (a.data.as_ptr(), b.data.as_ptr(), out.as_mut_ptr());
    // SAFETY: each matrix lies within its slice, and the rows of `out` do not overlap.
    unsafe {
        matrixmultiply::sgemm(m, k, n, alpha, a, a_down, a_across, b, b_down, b_across, beta, out, out_down, 1);
    }
    Ok(())
}

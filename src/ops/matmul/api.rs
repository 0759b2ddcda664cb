use std::sync::Arc;

use super::{Matmul, MatmulOptions};
use crate::base::{HostSource, Matrix, Result};
use crate::device::{Device, DeviceArray, HostArray};
use crate::graph::Task;

impl Device {
    /// `alpha * op(a) * op(b) + beta * c` in true `f32`, by BLAS's rules for zeros and empty sides.
    ///
    /// The last bits may vary with the device, its tuning and the release, but not from run to run.
    ///
    /// # Errors
    /// If the shapes disagree with each other or with their data, a matrix is past
    /// [`DeviceInfo::max_elements`](crate::DeviceInfo::max_elements), or the device fails.
    pub async fn matmul(
        &self,
        a: Matrix<&[f32]>,
        b: Matrix<&[f32]>,
        options: MatmulOptions<&[f32]>,
    ) -> Result<Matrix<Vec<f32>>> {
        let (matmul, slices) = describe([a, b], None, &options, <[f32]>::len);
        let (matmul, inputs) = (matmul?, slices.map(HostSource::of).collect::<Vec<_>>());
        Ok(Matrix::new(matmul.product.m, matmul.product.n, self.call_on_slices(Arc::new(matmul), &inputs).await?))
    }

    /// Queues [`matmul`](Self::matmul) on the device's own arrays. Padding between the rows of `out` is left as it was.
    ///
    /// # Errors
    /// If the shapes disagree, `out` shares its array with `a` or `b`, or an array is destroyed or of another device.
    pub fn matmul_into(
        &self,
        a: Matrix<&DeviceArray<f32>>,
        b: Matrix<&DeviceArray<f32>>,
        out: Matrix<&DeviceArray<f32>>,
        options: MatmulOptions<&DeviceArray<f32>>,
    ) -> Result<()> {
        let (matmul, arrays) = describe([a, b], Some(out), &options, DeviceArray::len);
        self.call(&matmul?, &arrays.map(|array| &array.raw).collect::<Vec<_>>())
    }
}

impl Task {
    /// As [`Device::matmul_into`].
    pub fn matmul(
        a: Matrix<&HostArray<f32>>,
        b: Matrix<&HostArray<f32>>,
        out: Matrix<&HostArray<f32>>,
        options: MatmulOptions<&HostArray<f32>>,
    ) -> Self {
        let (matmul, arrays) = describe([a, b], Some(out), &options, HostArray::len);
        Self::call(matmul, &arrays.map(|array| &array.raw).collect::<Vec<_>>())
    }
}

/// With its arrays, in the order of its operands.
fn describe<'a, D: ?Sized>(
    [a, b]: [Matrix<&'a D>; 2],
    out: Option<Matrix<&'a D>>,
    options: &MatmulOptions<&'a D>,
    length: fn(&D) -> usize,
) -> (Result<Matmul>, impl Iterator<Item = &'a D> + use<'a, D>) {
    let measured = |matrix: Matrix<&D>| matrix.with_data(length(matrix.data));
    let matmul = Matmul::new([a, b].map(measured), out.map(measured), &options.map(|data| length(data)));
    (matmul, [Some(a), Some(b), options.c, out].into_iter().flatten().map(|matrix| matrix.data))
}

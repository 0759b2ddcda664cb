use std::sync::Arc;

use super::{Matmul, MatmulOptions};
use crate::base::{Batch, Error, HostSource, Matrix, Result};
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
        if let Some(count) = options.c_batch().and_then(|c| c.count) {
            return Err(Error::invalid("c.batch", count, "none, except in matmul_batch"));
        }
        Ok(self.matmul_batch(a.into(), b.into(), options).await?.first)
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
        self.matmul_batch_into(a.into(), b.into(), out.into(), options)
    }

    /// [`matmul`](Self::matmul) for each matrix of a batch. The result is packed.
    ///
    /// # Errors
    /// As `matmul`, or if two batches differ in their counts.
    pub async fn matmul_batch(
        &self,
        a: Batch<&[f32]>,
        b: Batch<&[f32]>,
        options: MatmulOptions<&[f32]>,
    ) -> Result<Batch<Vec<f32>>> {
        let (matmul, slices) = describe([a, b], None, &options, <[f32]>::len);
        let (matmul, inputs) = (matmul?, slices.map(HostSource::of).collect::<Vec<_>>());
        Ok(matmul.shapes[2].with_data(self.call_on_slices(Arc::new(matmul), &inputs).await?))
    }

    /// Queues [`matmul_batch`](Self::matmul_batch) on the device's own arrays.
    ///
    /// # Errors
    /// As [`matmul_into`](Self::matmul_into), or if two batches differ in their counts, or matrices of `out` overlap.
    pub fn matmul_batch_into(
        &self,
        a: Batch<&DeviceArray<f32>>,
        b: Batch<&DeviceArray<f32>>,
        out: Batch<&DeviceArray<f32>>,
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
        Self::matmul_batch(a.into(), b.into(), out.into(), options)
    }

    /// As [`Device::matmul_batch_into`].
    pub fn matmul_batch(
        a: Batch<&HostArray<f32>>,
        b: Batch<&HostArray<f32>>,
        out: Batch<&HostArray<f32>>,
        options: MatmulOptions<&HostArray<f32>>,
    ) -> Self {
        let (matmul, arrays) = describe([a, b], Some(out), &options, HostArray::len);
        Self::call(matmul, &arrays.map(|array| &array.raw).collect::<Vec<_>>())
    }
}

/// With its arrays, in the order of its operands.
fn describe<'a, D: ?Sized>(
    [a, b]: [Batch<&'a D>; 2],
    out: Option<Batch<&'a D>>,
    options: &MatmulOptions<&'a D>,
    length: fn(&D) -> usize,
) -> (Result<Matmul>, impl Iterator<Item = &'a D> + use<'a, D>) {
    let measured = |batch: Batch<&D>| batch.with_data(length(batch.first.data));
    let matmul = Matmul::new([a, b].map(measured), out.map(measured), &options.map(|data| length(data)));
    (matmul, [Some(a), Some(b), options.c_batch(), out].into_iter().flatten().map(|batch| batch.first.data))
}

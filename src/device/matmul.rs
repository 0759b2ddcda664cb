//! A device's matrix product.

use crate::element::ElementType::F32;
use crate::engine::Blame;
use crate::gemm::{Gemm, Product};
use crate::host::HostSource;
use crate::raw_array::{Lifetime, RawArray, Reading};
use crate::{Device, DeviceArray, Error, MatmulOptions, Matrix, Result, cpu};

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
        let operands = [a, b].map(|matrix| matrix.with_data(HostSource::of(matrix.data)));
        let Matrix { rows, cols, data, .. } = self.matmul_host(&operands, &options.map(|data| HostSource::of(data)))?;
        Ok(Matrix::new(rows, cols, data.into_vec().await?))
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
        let [a, b, out] = [a, b, out].map(|matrix| matrix.with_data(&matrix.data.raw));
        self.matmul_raw([a, b], out, &options.map(|data| &data.raw))
    }

    /// Has read its inputs when it returns. The result has no padding.
    pub(crate) fn matmul_host(
        &self,
        operands: &[Matrix<HostSource<'_>>; 2],
        options: &MatmulOptions<HostSource<'_>>,
    ) -> Result<Matrix<Reading>> {
        let lengths = operands.each_ref().map(|matrix| matrix.with_data(matrix.data.len()));
        let Product { m, n, beta, .. } = self.product(lengths, None, &options.map(HostSource::len))?;
        self.batch(|| {
            let upload = |matrix: &Matrix<HostSource<'_>>| {
                let used = matrix.data.part(0, matrix.span() as usize);
                RawArray::upload(self, "the matrix", F32, &used, Lifetime::OneCall).map(|array| matrix.with_data(array))
            };
            let (a, b) = (upload(&operands[0])?, upload(&operands[1])?);
            let c = options.c.as_ref().filter(|_| beta != 0.0).map(upload).transpose()?;
            let out = Matrix::new(m, n, RawArray::new(self, "the product", F32, m * n, Lifetime::OneCall)?);
            self.matmul_raw([a.as_ref(), b.as_ref()], out.as_ref(), &options.with_c(c.as_ref().map(Matrix::as_ref)))?;
            Ok(out.with_data(out.data.read(Blame::Own)?))
        })
    }

    /// Checks shapes. Each matrix has the length of its data in place of the data.
    pub(crate) fn product(
        &self,
        operands: [Matrix<usize>; 2],
        out: Option<Matrix<usize>>,
        options: &MatmulOptions<usize>,
    ) -> Result<Product> {
        self.check_open()?;
        Product::new(operands, out, options, self.info().max_elements)
    }

    pub(crate) fn matmul_raw(
        &self,
        [a, b]: [Matrix<&RawArray>; 2],
        out: Matrix<&RawArray>,
        options: &MatmulOptions<&RawArray>,
    ) -> Result<()> {
        let length = |matrix: Matrix<&RawArray>| matrix.with_data(matrix.data.len());
        let product = self.product([a, b].map(length), Some(length(out)), &options.map(|data| data.len()))?;
        let arrays = [("a", a), ("b", b), ("c", options.c.unwrap_or(out)), ("out", out)];
        for (name, matrix) in arrays {
            matrix.data.storage(self, name)?;
        }
        if product.is_empty() {
            return Ok(());
        }
        if let Some((name, _)) = arrays[..2].iter().find(|(_, operand)| operand.data.is(out.data)) {
            return Err(Error::invalid("out", format_args!("the same array as {name}"), "arrays that do not overlap"));
        }
        let c = options.c.filter(|_| product.reads_c());
        if c.is_some_and(|c| c.data.is(out.data)) && product.c_stride != product.out_stride {
            let expected = format_args!("{}, the same as c.stride, because they overlap", product.c_stride);
            return Err(Error::invalid("out.stride", out.stride, expected));
        }
        let other_c = c.filter(|c| !c.data.is(out.data));

        let Some(engine) = self.engine() else {
            let (a, b) = (a.data.on_cpu(self, "a")?, b.data.on_cpu(self, "b")?);
            let c = other_c.map(|c| c.data.on_cpu(self, "c")).transpose()?;
            return out.data.edit(|out| {
                let c = c.as_ref().map(|c| bytemuck::cast_slice(c));
                cpu::gemm(
                    &product,
                    bytemuck::cast_slice(&a),
                    bytemuck::cast_slice(&b),
                    c,
                    bytemuck::cast_slice_mut(out),
                )
            });
        };
        let (tile, units) = (self.tuning.tile, self.tuning.units);
        let gemm = Gemm { product, c_is_out: other_c.is_none(), algorithm: options.algorithm, tile, units };
        let arguments = [("a", a), ("b", b), ("c", c.unwrap_or(a)), ("out", out)];
        let [a, b, c, gpu_out] = arguments.map(|(name, matrix)| matrix.data.on_gpu(self, name));
        let arguments = [&a?, &b?, &c?, &gpu_out?];
        engine.work().play(gemm, &arguments, 3, product.m * product.n == out.data.len());
        Ok(())
    }
}

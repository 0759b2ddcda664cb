use wasm_bindgen::prelude::*;

use super::data::Data;
use super::device::CoreDevice;
use super::hooks::promise;
use super::value::{Argument, object};
use crate::element::ElementType::F32;
use crate::host::HostSink;
use crate::raw_array::RawArray;
use crate::{MatmulOptions, Matrix, Result};

#[wasm_bindgen]
impl CoreDevice {
    /// Returns the result itself for resident data, and a promise of it for host data.
    pub fn matmul(&self, a: JsValue, b: JsValue, options: JsValue) -> Result<JsValue> {
        let a = read_matrix(&Argument::new("a", a), None)?;
        let b = read_matrix(&Argument::new("b", b), Some(&a))?;
        let [alpha, beta, c, transpose_a, transpose_b, given_out] =
            Argument::new("options", options).options(["alpha", "beta", "c", "transposeA", "transposeB", "out"])?;
        let optional = |matrix: &Argument| matrix.given().map(|matrix| read_matrix(matrix, Some(&a))).transpose();
        let options = MatmulOptions {
            alpha: alpha.number_or(1.0)? as f32,
            beta: beta.number_or(0.0)? as f32,
            c: optional(&c)?,
            transpose_a: transpose_a.flag()?,
            transpose_b: transpose_b.flag()?,
            ..MatmulOptions::default()
        };
        let out = optional(&given_out)?;

        let length = |matrix: &Matrix<Data>| matrix.with_data(matrix.data.len());
        let product = self.0.product([&a, &b].map(length), out.as_ref().map(length), &options.map(Data::len))?;
        let (out, result) = match out {
            Some(out) => (out, given_out.value),
            None => {
                let (rows, cols) = (product.m, product.n);
                let data = a.data.output(&self.0, &given_out, F32, rows * cols)?;
                let result =
                    object(&[("rows", rows.into()), ("cols", cols.into()), ("data", data.argument.value.clone())]);
                (Matrix::new(rows, cols, data), result)
            }
        };

        if let [Some(a), Some(b), Some(out)] = [&a, &b, &out].map(resident) {
            let options = options.with_c(options.c.as_ref().and_then(resident));
            return self.0.matmul_raw([a, b], out, &options).map(|()| result);
        }
        out.data.check_apart(&a.data, false)?;
        out.data.check_apart(&b.data, false)?;
        if let Some(c) = options.c.as_ref().filter(|_| product.reads_c()) {
            out.data.check_apart(&c.data, product.c_stride == product.out_stride)?;
        }
        let source = |matrix: &Matrix<Data>| matrix.data.source().map(|words| matrix.with_data(words));
        let options = options.with_c(options.c.as_ref().map(source).transpose()?);
        let reading = self.0.matmul_host(&[source(&a)?, source(&b)?], &options)?.data;
        let stored =
            reading.store_in(HostSink::js_rows(out.data.words()?, out.with_data(()).with_stride(product.out_stride)));
        Ok(promise(async { stored.await.map(|()| result) }).into())
    }
}

fn resident(matrix: &Matrix<Data>) -> Option<Matrix<&RawArray>> {
    matrix.data.resident().map(|array| matrix.with_data(array))
}

fn read_matrix(matrix: &Argument, first: Option<&Matrix<Data>>) -> Result<Matrix<Data>> {
    let [rows, cols, stride, data] = matrix.fields(["rows", "cols", "stride", "data"])?;
    let (rows, cols) = (rows.count(usize::MAX)?, cols.count(usize::MAX)?);
    let stride = stride.given().map_or(Ok(cols), |stride| stride.count(usize::MAX))?;
    let data = Data::read(&data)?.with_element(F32)?;
    Ok(Matrix { rows, cols, stride, data: if let Some(first) = first { data.beside(&first.data)? } else { data } })
}

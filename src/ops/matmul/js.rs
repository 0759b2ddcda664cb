use std::sync::Arc;

use super::{Matmul, MatmulOptions};
use crate::js::Signature;

pub(crate) const MATMUL: Signature = Signature {
    name: "matmul",
    positional: &["a", "b"],
    options: &["alpha", "beta", "c", "transposeA", "transposeB", "out"],
    read: |arguments| {
        let operands = [arguments.matrix("a")?, arguments.matrix("b")?];
        let alpha = arguments.get("alpha").number_or(1.0)? as f32;
        let beta = arguments.get("beta").number_or(0.0)? as f32;
        let mut options = MatmulOptions { alpha, beta, ..MatmulOptions::default() };
        if let Some(c) = arguments.optional_matrix("c")? {
            options = options.plus_batch(beta, c);
        }
        let options = options.transpose(arguments.get("transposeA").flag()?, arguments.get("transposeB").flag()?);
        Ok(Arc::new(Matmul::new(operands, arguments.optional_matrix("out")?, &options)?))
    },
};

use std::sync::Arc;

use super::{Matmul, MatmulOptions};
use crate::js::Signature;

pub(crate) const MATMUL: Signature = Signature {
    name: "matmul",
    positional: &["a", "b"],
    options: &["alpha", "beta", "c", "transposeA", "transposeB", "out"],
    read: |arguments| {
        let operands = [arguments.matrix("a")?, arguments.matrix("b")?];
        let options = MatmulOptions {
            alpha: arguments.get("alpha").number_or(1.0)? as f32,
            beta: arguments.get("beta").number_or(0.0)? as f32,
            c: arguments.optional_matrix("c")?,
            transpose_a: arguments.get("transposeA").flag()?,
            transpose_b: arguments.get("transposeB").flag()?,
            ..MatmulOptions::default()
        };
        Ok(Arc::new(Matmul::new(operands, arguments.optional_matrix("out")?, &options)?))
    },
};

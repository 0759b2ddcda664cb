use std::sync::Arc;

use super::TopK;
use crate::js::{Argument, Signature};

pub(crate) const TOP_K: Signature = Signature {
    name: "topK",
    positional: &["keys", "k"],
    options: &["rows", "smallest", "out"],
    read: |arguments| {
        let (keys, k) = (arguments.array("keys")?, arguments.get("k").whole()?);
        let rows = arguments.get("rows").given().map_or(Ok(1), Argument::whole)?;
        Ok(Arc::new(TopK::new(keys, k, rows, arguments.get("smallest").flag()?)?))
    },
};

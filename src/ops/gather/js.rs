use std::sync::Arc;

use super::Gather;
use crate::js::Signature;

pub(crate) const GATHER: Signature = Signature {
    name: "gather",
    positional: &["data", "indices"],
    options: &["out"],
    read: |arguments| {
        Ok(Arc::new(Gather { data: arguments.array("data")?, count: arguments.array("indices")?.length }))
    },
};

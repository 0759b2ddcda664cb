use std::sync::Arc;

use super::{Scan, ScanOptions};
use crate::js::Signature;

pub(crate) const SCAN: Signature = Signature {
    name: "scan",
    positional: &["data"],
    options: &["exclusive", "out"],
    read: |arguments| {
        Ok(Arc::new(Scan::new(arguments.array("data")?, ScanOptions { exclusive: arguments.get("exclusive").flag()? })))
    },
};

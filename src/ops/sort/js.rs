use std::sync::Arc;

use super::{Payload, Sort, SortAlgorithm, SortOptions};
use crate::base::{Result, Shape};
use crate::js::{Arguments, Signature};
use crate::recording::Operation;

const OPTIONS: &[&str] = &["descending", "algorithm", "out"];

pub(crate) const SORT: Signature = Signature {
    name: "sort",
    positional: &["keys"],
    options: OPTIONS,
    read: |arguments| read(arguments.array("keys")?, Payload::None, arguments),
};

pub(crate) const ARGSORT: Signature = Signature {
    name: "argsort",
    read: |arguments| read(arguments.array("keys")?, Payload::Indices, arguments),
    ..SORT
};

pub(crate) const SORT_PAIRS: Signature = Signature {
    name: "sortPairs",
    positional: &["keys", "values"],
    options: OPTIONS,
    read: |arguments| read(arguments.array("keys")?, Payload::Values(arguments.array("values")?.element), arguments),
};

fn read(keys: Shape, payload: Payload, arguments: &Arguments) -> Result<Arc<dyn Operation>> {
    let algorithms =
        [("auto", SortAlgorithm::Auto), ("radix", SortAlgorithm::Radix), ("bitonic", SortAlgorithm::Bitonic)];
    let (descending, algorithm) = (arguments.get("descending").flag()?, arguments.get("algorithm").choice(algorithms)?);
    Ok(Arc::new(Sort::new(keys, payload, SortOptions { descending, algorithm })))
}

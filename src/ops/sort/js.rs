use std::sync::Arc;

use super::{BITS, Payload, Sort, SortAlgorithm, SortOptions};
use crate::base::{Result, Shape};
use crate::js::{Argument, Arguments, Signature};
use crate::recording::Operation;

const OPTIONS: &[&str] = &["descending", "algorithm", "bits", "count", "out"];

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

fn read(keys: Shape, payload: Payload, arguments: &mut Arguments) -> Result<Arc<dyn Operation>> {
    let algorithms =
        [("auto", SortAlgorithm::Auto), ("radix", SortAlgorithm::Radix), ("bitonic", SortAlgorithm::Bitonic)];
    let (descending, algorithm) = (arguments.get("descending").flag()?, arguments.get("algorithm").choice(algorithms)?);
    let whole = |bits: &Argument| bits.whole().ok().and_then(|it| it.try_into().ok()).ok_or_else(|| bits.invalid(BITS));
    let bits = arguments.get("bits").given().map(whole).transpose()?;
    let count = arguments.optional_resident("count")?;
    Ok(Arc::new(Sort::checked(keys, payload, count, SortOptions { descending, algorithm, bits })?))
}

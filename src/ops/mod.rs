//! The operations. Each folder holds one whole: its description, plan, CPU form, known answer, calls and tests.

mod gather;
pub(crate) mod matmul;
pub(crate) mod scan;
pub(crate) mod sort;
#[cfg(test)]
mod tests;
pub(crate) mod top_k;

#[cfg(library_js)]
pub(crate) const SIGNATURES: &[crate::js::Signature] = &[
    gather::js::GATHER,
    matmul::js::MATMUL,
    scan::js::SCAN,
    sort::js::SORT,
    sort::js::SORT_PAIRS,
    sort::js::ARGSORT,
    top_k::js::TOP_K,
];

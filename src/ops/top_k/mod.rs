//! The best k keys of each row. `shaders/top_k/tree.wgsl` explains the method.

mod api;
mod cpu;
#[cfg(library_js)]
pub(super) mod js;
mod large;
mod small;
#[cfg(test)]
pub(super) mod tests;

pub use api::TopKOptions;

use super::sort::KeyOrder;
use crate::base::{ElementType, Error, Result, Shape};
use crate::recording::{
    CpuArrays, Extent, Operand, Operation, Recordable, Recording, Setting, Shader, Slot, Trial, scrambled, wgsl,
};
use crate::tuning::Tuning;

const THREADS: u32 = 256;
const KEYS: Slot = Slot::argument(0);
const OUT_KEYS: Slot = Slot::argument(1);
const OUT_INDICES: Slot = Slot::argument(2);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Method {
    /// Rows that fit a workgroup, a thread to a key.
    Rank,
    /// A workgroup walks down the tree, with so many candidates a thread.
    Search(u32),
    /// k is too large for a workgroup. One level of the tree picks the keys that are sorted.
    Prune,
    Sort,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TopK {
    keys: Shape,
    rows: usize,
    k: usize,
    smallest: bool,
    /// With none, the fastest for the sizes.
    method: Option<Method>,
}

impl TopK {
    fn new(keys: Shape, k: u64, rows: u64, smallest: bool) -> Result<Self> {
        let total = keys.length as u64;
        if !total.is_multiple_of(rows) {
            return Err(Error::invalid("rows", rows, format_args!("a divisor of keys.length, {total}")));
        }
        if let Some(length) = total.checked_div(rows).filter(|length| k > *length) {
            return Err(Error::invalid("k", k, format_args!("at most the length of a row, {length}")));
        }
        // Any number of rows divides no keys, and then k is 0 unless there are no rows.
        Ok(Self { keys, rows: rows.min(total) as usize, k: k as usize, smallest, method: None })
    }

    /// The rows, the length of one, and k.
    fn sizes(&self) -> [u32; 3] {
        [self.rows, self.keys.length / self.rows, self.k].map(|size| size as u32)
    }

    fn method(&self) -> Method {
        let [_, length, k] = self.sizes();
        self.method.unwrap_or(match small::candidates_a_thread(k) {
            _ if length <= small::LONGEST_RANKED => Method::Rank,
            Some(each) => Method::Search(each),
            None if length / k >= large::PRUNES_FROM => Method::Prune,
            None => Method::Sort,
        })
    }

    /// For 64-bit keys, that of the 32-bit type of their kind.
    fn order(&self) -> KeyOrder {
        KeyOrder::new(Operand::input("keys", self.keys).narrow().element, !self.smallest)
    }

    fn shader(&self, name: &'static str, files: &[&'static str]) -> Shader {
        let key = if self.keys.element.is_wide() { wgsl!("top_k/wide") } else { wgsl!("top_k/narrow") };
        Shader::new(name, &[files, &[key, wgsl!("sort/key_order")]].concat()).numbers(&[("THREADS", THREADS)])
    }

    fn scratch_keys(&self, recording: &mut Recording, count: u32) -> Slot {
        recording.scratch::<u32>(count * self.keys.element.words() as u32)
    }
}

impl Operation for TopK {
    fn operands(&self) -> Vec<Operand> {
        let keys = Operand::input("keys", self.keys);
        let best = Operand { extent: Extent::Exactly("rows times k", self.rows * self.k), ..keys };
        vec![
            keys,
            best.output("out.keys", &[]),
            Operand { element: ElementType::U32, ..best.output("out.indices", &[]) },
        ]
    }

    fn on_cpu(&self, arrays: &mut CpuArrays<'_>) -> Result<()> {
        let keys = arrays.apart(0).unwrap_or_default();
        let [out_keys, out_indices] = arrays.outputs([1, 2]);
        cpu::top_k(self, keys, out_keys, out_indices)
    }
}

impl Recordable for TopK {
    fn record(&self, Setting { tuning, .. }: Setting) -> Recording {
        match self.method() {
            Method::Rank => small::rank(self),
            Method::Search(each) => small::search(self, each),
            Method::Prune => large::prune(self, tuning),
            Method::Sort => large::sort(self, tuning),
        }
    }

    /// Many ties, and rows that end within a cell. A search has two levels to build.
    fn trial(&self, _: Tuning) -> Option<Trial> {
        let method = self.method();
        let (rows, length, k) = match method {
            Method::Rank => (9, 61, 50),
            Method::Search(small::FEW) => (2, 17_001, 250),
            Method::Search(_) => (1, 66_001, 1000),
            Method::Prune | Method::Sort => (self.rows.min(2), 9001, 101),
        };
        let keys = Shape { length: rows * length, ..self.keys };
        let small = Box::new(Self { keys, rows, k, method: Some(method), ..*self });
        let is_tuned = matches!(method, Method::Prune | Method::Sort);
        Some(Trial { name: "top k", small, word: |at| scrambled(scrambled(at) % 197), is_tuned })
    }
}

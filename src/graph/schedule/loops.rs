//! A plain loop as a task.

use std::rc::Rc;

use super::{READ, Schedule, Step};
use crate::base::Result;
use crate::device::{RawArray, RawHost};
use crate::loops::{Array, Loop, Plan, Value};

pub(in crate::graph) struct LoopTask {
    function: Rc<Loop>,
    plan: Plan,
    values: Vec<Value>,
    /// For each argument whose elements are used, its entry.
    entries: Vec<Option<usize>>,
}

fn host(value: &Value) -> Option<&RawHost> {
    if let Some(Array::Host(host)) = value.array() { Some(host) } else { None }
}

impl Schedule {
    pub(super) fn add_loop(&mut self, task: &str, function: Rc<Loop>, values: &[Value]) -> Result<Step> {
        let (plan, mut entries) = (function.plan(values)?, vec![None; values.len()]);
        let used = || plan.arrays.iter().filter_map(|(index, usage)| Some((*index, host(&values[*index])?, *usage)));
        // No array may seem to have contents because this very task writes a view of it.
        for (index, host, _) in used().filter(|(.., usage)| usage.reads) {
            self.touch(task, function.name(index), host, READ)?;
        }
        for (index, array, usage) in used() {
            let entry = self.touch(task, function.name(index), array, usage)?;
            for (place, value) in entries.iter_mut().zip(values) {
                *place = host(value).filter(|other| other.is(array)).map_or(*place, |_| Some(entry));
            }
        }
        Ok(Step::Loop(LoopTask { function, plan, values: values.to_vec(), entries }))
    }
}

impl LoopTask {
    /// `arrays` are the entries'.
    pub(in crate::graph) fn enqueue(&self, arrays: &[RawArray]) -> Result<()> {
        let array = |index: usize| self.entries[index].map(|entry| arrays[entry].clone());
        if self.function.is_on_gpu() {
            let used: Vec<_> = self.plan.arrays.iter().filter_map(|(index, _)| array(*index)).collect();
            return self.function.enqueue(&self.plan, &used);
        }
        let value = |(index, value): (usize, &Value)| {
            array(index).map_or_else(|| value.clone(), |array| Value::Array(Array::Device(array)))
        };
        self.function.run_itself(&Vec::from_iter(self.values.iter().enumerate().map(value))).map(drop)
    }
}

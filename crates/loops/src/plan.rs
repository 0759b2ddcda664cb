//! A schedule as the steps that a device takes. www/library/loops/protocol.ts describes them.

use crate::analysis::cover::overwrites;
use crate::kernel::{Effort, Launch, Schedule, Verdict};
use crate::refusal::{Code, Refusal, Result};
use crate::wgsl::{self, Buffer, GROUP, Home, Program, Shader};
use serde::Serialize;
use std::collections::BTreeMap;

/// As in support.wgsl.
const EXACT_WORDS: usize = 11;
const STATUS_WORDS: usize = 8;

#[derive(Default, Serialize)]
pub struct Plan {
    usage: Vec<Usage>,
    scratch: Vec<usize>,
    shaders: Vec<String>,
    steps: Vec<Step>,
    returns: bool,
    faults: Vec<Refusal>,
    loops: Vec<Verdict>,
}

#[derive(Clone, Copy, Default, Serialize)]
struct Usage {
    reads: bool,
    writes: bool,
}

#[derive(Serialize)]
struct Binding {
    buffer: usize,
    writes: bool,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase", rename_all_fields = "camelCase")]
enum Step {
    Clear { buffer: usize, words: usize },
    Copy { from: usize, from_word: usize, to: usize, to_word: usize, words: usize },
    Dispatch { shader: usize, params: Vec<u32>, bindings: Vec<Binding>, groups: usize, cost: f64 },
}

struct Planner<'a> {
    schedule: &'a Schedule,
    max_elements: usize,
    plan: Plan,
    /// Without the library, by their numbers in the plan.
    texts: BTreeMap<String, usize>,
    /// The scratch buffers in use, and those that temporaries are done with.
    taken: Vec<(Buffer, usize)>,
    free: Vec<usize>,
}

pub fn plan(schedule: &Schedule, names: &[String], max_elements: usize, effort: &Effort) -> Result<Plan> {
    let usage = usage(schedule);
    let mut last_uses = vec![0; schedule.arrays.len()];
    for (at, launch) in schedule.launches.iter().enumerate() {
        launch.facts.accesses.values().for_each(|access| last_uses[access.array] = at);
    }
    let mut program = Program::new(schedule, names, effort);
    let mut planner =
        Planner { schedule, max_elements, plan: Plan::default(), texts: BTreeMap::new(), taken: vec![], free: vec![] };
    for (at, launch) in schedule.launches.iter().enumerate() {
        let shader = program.shader(launch)?;
        for array in shader.residents.iter().map(|resident| resident.array).filter(|&array| array >= schedule.arguments)
        {
            planner.open_temporary(array, usage[array].reads);
        }
        planner.launch(launch, shader)?;
        planner.close_temporaries(|array| last_uses[array] == at);
    }
    planner.reserve(Buffer::Saved, 2 * program.slots.borrow().len(), 1)?;

    let (mut plan, faults) = (planner.plan, program.faults.take());
    if schedule.result.is_some() || !faults.is_empty() {
        plan.steps.insert(0, Step::Clear { buffer: schedule.arguments, words: STATUS_WORDS });
    }
    let usage = usage[..schedule.arguments].to_vec();
    Ok(Plan { usage, returns: schedule.result.is_some(), faults, loops: schedule.verdicts.clone(), ..plan })
}

fn usage(schedule: &Schedule) -> Vec<Usage> {
    let mut usage = vec![Usage::default(); schedule.arrays.len()];
    let mut replaced = vec![false; schedule.arrays.len()];
    for Launch { kernel, facts } in &schedule.launches {
        for access in facts.accesses.values() {
            let merges = access.writes && wgsl::merged_by(&kernel.body, access.array).is_some();
            usage[access.array].reads |= (access.sees_old || merges) && !replaced[access.array];
            usage[access.array].writes |= access.writes;
        }
        for access in facts.accesses.values().filter(|access| access.writes) {
            replaced[access.array] =
                replaced[access.array] || overwrites(facts, access.array, schedule.arrays[access.array].length);
        }
    }
    usage
        .iter()
        .zip(replaced)
        .map(|(usage, replaced)| Usage { reads: usage.reads || (usage.writes && !replaced), ..*usage })
        .collect()
}

impl Planner<'_> {
    fn scratch(&mut self, buffer: Buffer) -> usize {
        self.taken.iter().find(|(other, _)| *other == buffer).map(|(_, at)| *at).unwrap_or_else(|| {
            self.taken.push((buffer, self.plan.scratch.len()));
            self.plan.scratch.push(1);
            self.plan.scratch.len() - 1
        })
    }

    fn number(&mut self, buffer: Buffer) -> usize {
        match buffer {
            Buffer::Array(array) if array < self.schedule.arguments => array,
            Buffer::Status => self.schedule.arguments,
            _ => self.schedule.arguments + 1 + self.scratch(buffer),
        }
    }

    fn reserve(&mut self, buffer: Buffer, words: usize, line: u32) -> Result<()> {
        if words > self.max_elements {
            let reason = format!(
                "this loop needs a working array of {words} elements, and this device's limit is {}",
                self.max_elements
            );
            return Err(Refusal::at(Code::TooLarge, line, reason));
        }
        if words > 0 {
            let at = self.scratch(buffer);
            self.plan.scratch[at] = self.plan.scratch[at].max(words);
        }
        Ok(())
    }

    fn open_temporary(&mut self, array: usize, zeroed: bool) {
        let (buffer, words) = (Buffer::Array(array), self.schedule.arrays[array].length);
        if self.taken.iter().any(|(other, _)| *other == buffer) {
            return;
        }
        self.taken.extend(self.free.pop().map(|at| (buffer, at)));
        let at = self.scratch(buffer);
        self.plan.scratch[at] = self.plan.scratch[at].max(words);
        if zeroed && words > 0 {
            let buffer = self.number(buffer);
            self.plan.steps.push(Step::Clear { buffer, words });
        }
    }

    fn close_temporaries(&mut self, is_done: impl Fn(usize) -> bool) {
        let done = self.taken.extract_if(.., |(buffer, _)| matches!(*buffer, Buffer::Array(array) if is_done(array)));
        self.free.extend(done.map(|(_, at)| at));
    }

    fn dispatch(&mut self, text: String, params: Vec<u32>, bindings: &[(Buffer, bool)], groups: usize, cost: f64) {
        let shaders = &mut self.plan.shaders;
        let shader = *self.texts.entry(text).or_insert_with_key(|text| {
            shaders.push(wgsl::link(text));
            shaders.len() - 1
        });
        let bindings =
            bindings.iter().map(|&(buffer, writes)| Binding { buffer: self.number(buffer), writes }).collect();
        self.plan.steps.push(Step::Dispatch { shader, params, bindings, groups, cost: cost.min(1e15) });
    }

    fn launch(&mut self, Launch { kernel, .. }: &Launch, shader: Shader) -> Result<()> {
        let arrays = &self.schedule.arrays;
        let residents = || {
            shader
                .residents
                .iter()
                .map(|resident| (resident, arrays[resident.array].length))
                .filter(|(_, length)| *length > 0)
        };
        self.reserve(Buffer::Partials, 2 * shader.groups * kernel.reductions.len(), kernel.line)?;
        let mut exact_words = 0;
        for (resident, words) in residents() {
            match resident.home {
                Home::Pooled(start) => {
                    self.reserve(Buffer::Pool, start + words, kernel.line)?;
                    let (from, to) = (self.number(Buffer::Array(resident.array)), self.number(Buffer::Pool));
                    self.plan.steps.push(Step::Copy { from, from_word: 0, to, to_word: start, words });
                }
                Home::Summed(start) => exact_words = (start + words).saturating_mul(EXACT_WORDS),
                _ => {}
            }
        }
        if exact_words > 0 {
            self.reserve(Buffer::ExactSums, exact_words, kernel.line)?;
            let buffer = self.number(Buffer::ExactSums);
            self.plan.steps.push(Step::Clear { buffer, words: exact_words });
        }
        self.dispatch(shader.text.clone(), shader.params.clone(), &shader.bindings, shader.groups, shader.cost);
        for (resident, words) in residents().filter(|(resident, _)| resident.writes) {
            let array = Buffer::Array(resident.array);
            match resident.home {
                Home::Pooled(start) => {
                    let (from, to) = (self.number(Buffer::Pool), self.number(array));
                    self.plan.steps.push(Step::Copy { from, from_word: start, to, to_word: 0, words });
                }
                Home::Summed(start) => {
                    let (text, bindings) =
                        (include_str!("wgsl/add_sums.wgsl"), [(array, true), (Buffer::ExactSums, true)]);
                    self.dispatch(
                        text.into(),
                        vec![words as u32, start as u32],
                        &bindings,
                        words.div_ceil(GROUP),
                        2000.0 * GROUP as f64,
                    );
                }
                _ => {}
            }
        }
        Ok(())
    }
}

//! A schedule as JavaScript that several cores can share. www/library/loops/protocol.ts describes it.

mod source;

use crate::analysis::affine::Affine;
use crate::ir::{Element, Var};
use crate::kernel::{Launch, Schedule};
use crate::op::{Op, Scalar};
use crate::wgsl::merged_by;
use serde::Serialize;
use source::Source;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default, Serialize)]
pub struct Split {
    temporaries: Vec<Temporary>,
    scalars: usize,
    sources: Vec<String>,
    stages: Vec<Stage>,
    returns: bool,
}

#[derive(Serialize)]
struct Temporary {
    r#type: Element,
    length: usize,
}

#[derive(Default, Serialize)]
struct Stage {
    source: usize,
    numbers: Vec<String>,
    iterations: f64,
    reads: BTreeSet<usize>,
    writes: Vec<Write>,
    reductions: Vec<Total>,
}

#[derive(Serialize)]
struct Write {
    array: usize,
    merge: &'static str,
    #[serde(flatten)]
    own: Option<Own>,
}

#[derive(Serialize)]
struct Own {
    start: f64,
    stride: f64,
    span: f64,
}

#[derive(Serialize)]
struct Total {
    scalar: usize,
    merge: &'static str,
}

fn merge_name(op: Op) -> &'static str {
    match op {
        Op::Add => "sum",
        Op::Mul => "product",
        Op::Min | Op::Lower => "min",
        Op::Max | Op::Raise => "max",
        Op::BitAnd => "and",
        Op::BitOr => "or",
        Op::BitXor => "xor",
        _ => "changed",
    }
}

pub fn split(schedule: &Schedule) -> Split {
    let temporaries = schedule.arrays[schedule.arguments..]
        .iter()
        .map(|array| Temporary { r#type: array.element, length: array.length });
    let mut split = Split {
        temporaries: temporaries.collect(),
        scalars: 2,
        returns: schedule.result.is_some(),
        ..Split::default()
    };
    let mut slots: BTreeMap<Var, usize> = schedule.result.map(|var| (var, 1)).into_iter().collect();
    let (mut totals, mut sources) = (vec![], BTreeMap::new());
    for launch in &schedule.launches {
        let kernel = &launch.kernel;
        if !kernel.is_serial() {
            totals = (split.scalars..).take(kernel.reductions.len()).collect();
            split.scalars += totals.len();
        }
        let mut saved = |var| {
            *slots.entry(var).or_insert_with(|| {
                split.scalars += 1;
                split.scalars - 1
            })
        };
        let mut stages = vec![];
        let mut write = |whole: bool| {
            let mut source =
                Source { launch, saved: &mut saved, totals: &totals, result: schedule.result, numbers: vec![] };
            let text = if whole { source.function() } else { source.starts() };
            (text, source.numbers.iter().map(|&number| Scalar::from(number).text()).collect())
        };
        // The shares' parts are merged into what the totals hold, and scalars start as zeros.
        if !kernel.is_serial() && kernel.reductions.iter().any(|reduction| !reduction.start.is_number(0.0)) {
            stages.push((write(false), Stage { iterations: 1.0, ..Stage::default() }));
        }
        stages.push((write(true), stage(launch, &totals)));
        for ((text, numbers), stage) in stages {
            let source = *sources.entry(text).or_insert_with_key(|text: &String| {
                split.sources.push(text.clone());
                split.sources.len() - 1
            });
            split.stages.push(Stage { source, numbers, ..stage });
        }
    }
    split
}

fn stage(launch: &Launch, totals: &[usize]) -> Stage {
    let Launch { kernel, facts } = launch;
    let arrays =
        |writes| facts.accesses.values().filter(move |access| access.writes == writes).map(|access| access.array);
    let write = |array| match (merged_by(&kernel.body, array), own(launch, array)) {
        (None, own @ Some(_)) => Write { array, merge: "own", own },
        (op, _) => Write { array, merge: op.map_or("changed", merge_name), own: None },
    };
    let writes: Vec<Write> = arrays(true).collect::<BTreeSet<_>>().into_iter().map(write).collect();
    // A share hands back all that it owns, so it needs the old elements unless it writes every one.
    let keeps_some = |write: &&Write| {
        write.own.as_ref().is_none_or(|own| {
            own.span > 1.0 || own.stride.abs() > 1.0 || !facts.written.iter().any(|(array, _)| *array == write.array)
        })
    };
    let loads = facts.accesses.values().filter(|access| access.sees_old).map(|access| access.array);
    let reads = loads.chain(writes.iter().filter(keeps_some).map(|write| write.array)).collect();
    let total =
        |(reduction, &scalar): (&crate::kernel::Reduction, _)| Total { scalar, merge: merge_name(reduction.op) };
    let reductions =
        if kernel.is_serial() { vec![] } else { kernel.reductions.iter().zip(totals).map(total).collect() };
    Stage { iterations: kernel.threads(), reads, writes, reductions, ..Stage::default() }
}

/// The elements that each thread may write, if they follow each other as the threads do.
fn own(Launch { kernel, facts }: &Launch, array: usize) -> Option<Own> {
    let mut writes = facts.accesses.values().filter(|access| access.writes && access.array == array).peekable();
    // The threads' turns are the first unknowns.
    let stride = writes.peek()?.index.factor(kernel.counts.len().checked_sub(1)?);
    let term = |axis: usize| Affine::term(axis, stride * kernel.counts[axis + 1..].iter().product::<f64>());
    let thread = (0..kernel.counts.len()).fold(Affine::default(), |sum, axis| sum.plus(&term(axis), 1.0));
    let offsets = writes.map(|write| facts.symbols.bounds(&write.index.plus(&thread, -1.0)));
    let (start, last) = offsets.reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)))?;
    (last - start < stride.abs()).then_some(Own { start, stride, span: last - start + 1.0 })
}

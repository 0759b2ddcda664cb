//! What one call of a function comes to: launches, each of a kernel in which the arguments are known.

use crate::analysis::Facts;
use crate::analysis::range::Range;
use crate::ir::{Element, Expr, Stmt, Var};
use crate::limits;
use crate::op::Op;
use crate::refusal::{Code, Refusal, Result};
use serde::Serialize;
use std::cell::Cell;
use std::collections::BTreeMap;

pub struct Schedule {
    /// The arguments, with an empty array for each that is a number or is given twice, and then the temporaries.
    pub arrays: Vec<Array>,
    pub arguments: usize,
    pub launches: Vec<Launch>,
    /// A kernel saves the returned number as this variable.
    pub result: Option<Var>,
    pub verdicts: Vec<Verdict>,
}

#[derive(Clone)]
pub struct Array {
    pub name: String,
    pub element: Element,
    pub length: usize,
}

#[derive(Clone, Serialize)]
pub struct Verdict {
    pub line: u32,
    pub parallel: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

pub struct Launch {
    pub kernel: Kernel,
    pub facts: Facts,
}

#[derive(Clone, Default)]
pub struct Kernel {
    pub line: u32,
    /// The turns of each parallel loop. Neighbouring threads differ in the last. With none, there is one thread.
    pub counts: Vec<f64>,
    pub body: Vec<Stmt>,
    /// A parallel kernel folds into these, and the serial kernel after it reads their totals.
    pub reductions: Vec<Reduction>,
}

#[derive(Clone)]
pub struct Reduction {
    pub op: Op,
    /// What each thread starts from. Counting it many times changes nothing.
    pub start: Expr,
    /// Of the total, and of every part of it.
    pub range: Range,
    /// Only the low 32 bits count.
    pub wraps: bool,
}

impl Kernel {
    pub fn is_serial(&self) -> bool {
        self.counts.is_empty()
    }

    pub fn threads(&self) -> f64 {
        self.counts.iter().product()
    }

    pub fn turn_limit(&self) -> f64 {
        if self.is_serial() { limits::SERIAL_TURNS } else { limits::THREAD_TURNS }
    }
}

/// The most turns of all the loops in it.
pub fn most_turns(body: &[Stmt], facts: &Facts) -> f64 {
    let of = |stmt: &Stmt| match stmt {
        Stmt::Loop(repeat) => facts.turns(repeat).most * (1.0 + most_turns(&repeat.body, facts)),
        other => other.bodies().into_iter().map(|inner| most_turns(inner, facts)).fold(0.0, f64::max),
    };
    body.iter().map(of).sum()
}

/// The turns that it makes whatever the data are.
pub fn certain_turns(body: &[Stmt], facts: &Facts) -> f64 {
    let of = |stmt: &Stmt| match stmt {
        Stmt::Loop(repeat) if facts.turns(repeat).exact => {
            facts.turns(repeat).most * (1.0 + certain_turns(&repeat.body, facts))
        }
        _ => 0.0,
    };
    body.iter().map(of).sum()
}

pub struct Surroundings<'a> {
    pub arrays: &'a [Array],
    /// How many of the arrays are arguments.
    pub arguments: usize,
    /// The variables whose values are on the device.
    pub saved: &'a BTreeMap<Var, Range>,
    pub names: &'a [String],
    pub effort: &'a Effort,
}

/// How much work the compiler has done on this call.
#[derive(Default)]
pub struct Effort(Cell<usize>);

impl Effort {
    pub fn spend(&self, steps: usize) {
        self.0.set(self.0.get().saturating_add(steps));
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() > limits::EFFORT
    }

    pub fn check(&self, line: u32) -> Result<()> {
        if !self.is_spent() {
            return Ok(());
        }
        let reason = format!(
            "planning this call is past the limit of {} steps. Nest fewer loops, or run fewer steps in each call",
            limits::EFFORT
        );
        Err(Refusal::at(Code::Compile, line, reason))
    }
}

//! Where a loop runs: on many threads, here with a launch for each loop within it, or on one thread.

use super::{Flow, Held, Host, Stop};
use crate::ir::{Expr, Label, Loop, Stmt};
use crate::limits;
use crate::parallel::{InOrder, Parallel, parallelise, stops_early};
use crate::refusal::{Code, Refusal, Result};
use crate::walk;
use std::slice::from_ref;

/// The most turns of a loop over known numbers that runs here even though it could be parallel.
const SHORT: usize = 4096;
/// The turns within which a loop must have launched something parallel, to go on running here.
const TRIAL: usize = 16;
const ON_HOST: &str = "it needs only the arguments' numbers, so it runs before the GPU starts";
const GUARDED: &str = "each step waits on the one before. All are launched, and those after the last do nothing";

/// Why a loop is run here.
enum Purpose {
    /// To launch the parallel loops within it.
    Steps,
    /// To know its results, if that takes at most so many turns.
    Numbers(usize),
}

enum Attempt {
    Ran(Flow),
    /// Only the device can tell whether it takes another step.
    Undecided,
    /// With the first loop that had run in order by then.
    Abandoned(Option<Refusal>),
}

fn not_parallel(repeat: &Loop, reason: &str) -> Refusal {
    Refusal::at(Code::Compile, repeat.test.line, format!("this loop cannot run in parallel: {reason}"))
}

impl Host<'_> {
    pub(super) fn repeat(&mut self, repeat: &Loop, whole: &Stmt) -> Flow {
        let (line, body) = (repeat.test.line, from_ref(whole));
        let known = !self.needs_device(body);
        if known
            && self.runs_short_loops
            && !walk::has_loop(&repeat.body)
            && let Attempt::Ran(flow) = self.attempt(repeat, Purpose::Numbers(SHORT))
        {
            self.note_in_order(repeat, ON_HOST);
            return flow;
        }
        let found = match self.specialiser().region(body, &repeat.carried, line) {
            Ok(region) => parallelise(region.body, line, &self.surroundings())?,
            Err(refusal) => {
                Err(InOrder { reason: refusal.message.split_once(": ").unwrap_or_default().1.into(), turns: None })
            }
        };
        let InOrder { reason, turns } = match found {
            Ok(parallel) => {
                if parallel.lopsided
                    && let Attempt::Ran(flow) = self.attempt(repeat, Purpose::Steps)
                {
                    self.note(repeat, Some("it has few turns, so the loops within it have the threads"));
                    return flow;
                }
                return Ok(self.launch_parallel(parallel)?);
            }
            Err(in_order) => in_order,
        };

        let nested = walk::has_loop(&repeat.body);
        let too_many = || {
            let limit = format!("each turn of this loop takes launches, and the limit is {} in all", limits::LAUNCHES);
            let advice = if turns.is_some() {
                format!("It cannot run in parallel: {reason}")
            } else {
                "Run fewer steps in each call".into()
            };
            Refusal::at(Code::Compile, line, format!("{limit}. {advice}"))
        };
        let mut inner_refusal = None;
        if nested {
            let exits = self.state.exits;
            let steps = match self.attempt(repeat, Purpose::Steps) {
                Attempt::Undecided => self.attempt_guarded(repeat, whole),
                other => other,
            };
            match steps {
                Attempt::Ran(Err(Stop::Refused(_))) if self.launches.len() >= limits::LAUNCHES => {
                    return Err(too_many().into());
                }
                Attempt::Ran(flow) => {
                    let stops = self.state.exits > exits && turns.is_none();
                    self.note(repeat, Some(if stops { GUARDED } else { &reason }));
                    return flow;
                }
                Attempt::Undecided => {}
                Attempt::Abandoned(refusal) => inner_refusal = refusal,
            }
        }
        let here = self.attempt(repeat, Purpose::Numbers(if known { usize::MAX } else { 0 }));
        if known || matches!(here, Attempt::Abandoned(_)) {
            // A loop of steps, such as a sort's, was never meant to be the parallel one.
            self.state.in_order = inner_refusal.filter(|_| turns.is_none()).or(self.state.in_order.take());
            self.note_in_order(repeat, &reason);
        }
        self.note(repeat, Some(&reason));
        match here {
            Attempt::Ran(flow) => flow,
            _ if turns.is_some_and(|turns| turns > limits::SERIAL_TURNS) => Err(not_parallel(repeat, &reason).into()),
            _ => self.serial(body),
        }
    }

    /// Runs the loop here. Leaves all as it was if a test is unknown, it goes on too long, or it gains nothing.
    fn attempt(&mut self, repeat: &Loop, purpose: Purpose) -> Attempt {
        let must_launch = matches!(purpose, Purpose::Steps);
        let (start, before, launched) = (self.checkpoint(), self.state.parallel_loops, self.launches.len());
        for turn in 0.. {
            let idle = must_launch && turn > 0 && self.state.parallel_loops == before;
            let goes_on = match purpose {
                Purpose::Steps => !idle || turn < TRIAL,
                Purpose::Numbers(most) => turn < most,
            };
            let exits = self.state.exits;
            let flow = match self.specialiser().test(&repeat.test).map(|test| test.outcome()) {
                Ok(Some(false)) if !idle => return Attempt::Ran(Ok(())),
                Ok(Some(true)) if goes_on => self.run(&repeat.body),
                Ok(None) if must_launch => {
                    self.restore(start);
                    return Attempt::Undecided;
                }
                _ => break,
            };
            let fruitless = must_launch && self.state.parallel_loops == before && !self.effort.is_spent();
            match flow {
                // A loop over known numbers has launched something, so it may be a parallel one.
                _ if !must_launch && self.launches.len() > launched => break,
                Ok(()) if self.state.exits > exits && !self.is_counted(repeat) => break,
                Ok(()) => {}
                Err(Stop::Unsure(_)) => break,
                Err(Stop::Refused(_)) if fruitless => break,
                Err(stop) => return Attempt::Ran(Err(stop)),
            }
            if let Err(refusal) = self.effort.check(repeat.test.line) {
                return Attempt::Ran(Err(refusal.into()));
            }
        }
        let refusal = self.state.in_order.take();
        self.restore(start);
        Attempt::Abandoned(refusal)
    }

    /// Runs `while (test)` here as `while (true) { if (!test) break; … }`.
    fn attempt_guarded(&mut self, repeat: &Loop, whole: &Stmt) -> Attempt {
        // The source's own labels count up from 1.
        let label = i32::MAX as Label - self.state.guards;
        let leave = Stmt::If(repeat.test.clone(), vec![], vec![Stmt::Break(label)]);
        let body = [&[leave], repeat.body.as_slice()].concat();
        let steps = Loop { test: Expr::constant(repeat.test.line, true), body, ..repeat.clone() };
        let run = |host: &mut Self| match host.attempt(&steps, Purpose::Steps) {
            Attempt::Ran(flow) => flow,
            Attempt::Abandoned(in_order) => {
                host.state.in_order = in_order;
                Err(Stop::Unsure(label))
            }
            Attempt::Undecided => Err(Stop::Unsure(label)),
        };
        self.guarded(label, whole, run).map_or(Attempt::Undecided, Attempt::Ran)
    }

    fn launch_parallel(&mut self, Parallel { kernel, after, verdicts, .. }: Parallel) -> Result<()> {
        for (number, reason) in verdicts {
            self.note_number(number, reason.as_deref());
        }
        self.state.parallel_loops += 1;
        let (line, reductions, idle) = (kernel.line, kernel.reductions.clone(), kernel.threads() == 0.0);
        if !idle {
            self.launch(kernel)?;
        }
        let mut saves = vec![];
        for (var, value) in after {
            match value.known() {
                Some(value) => self.state.hold(var, Held::Known(value)),
                None if idle && value.any(&mut |part| matches!(part.node, crate::ir::Node::Total(_))) => {}
                None => saves.push(Stmt::Save(var, value)),
            }
        }
        self.launch_serial(saves, if idle { vec![] } else { reductions }, line)
    }

    /// A `do…while` as a `while`, if its test holds before its first turn.
    pub(super) fn as_while(&self, label: Label, block: &[Stmt]) -> Option<Loop> {
        let [Stmt::Loop(repeat)] = block else { return None };
        let (Stmt::If(test, yes, no), body) = repeat.body.split_last()? else { return None };
        let assigned = walk::assigned(body);
        let kept = |var| repeat.carried.contains(&var);
        let plain = repeat.test.known()?.truthy()
            && matches!((yes.as_slice(), no.as_slice()), ([], [Stmt::Break(target)]) if *target == label)
            && !walk::breaks_to(body, label)
            && self.outputs(block).into_iter().all(kept)
            && assigned.into_iter().all(|var| kept(var) || !test.reads(var));
        let holds = plain && self.specialiser().test(test).ok()?.known()?.truthy();
        holds.then(|| Loop {
            test: Expr { line: repeat.test.line, ..test.clone() },
            body: body.to_vec(),
            ..repeat.clone()
        })
    }

    pub(super) fn note_serial_loops(&mut self, body: &[Stmt]) {
        walk::each(body, &mut |stmt| {
            if let Stmt::Loop(repeat) = stmt {
                let stops = !walk::exits(&repeat.body).is_empty();
                self.note_in_order(
                    repeat,
                    if stops { stops_early(repeat) } else { "it is in code that only one thread runs" },
                );
            }
        });
    }

    /// The first such loop is what a call with no parallel loop is refused for.
    fn note_in_order(&mut self, repeat: &Loop, reason: &str) {
        self.note(repeat, Some(reason));
        let first = self.state.in_order.take().filter(|first| !first.message.ends_with(ON_HOST));
        self.state.in_order = first.or_else(|| Some(not_parallel(repeat, reason)));
    }

    fn note(&mut self, repeat: &Loop, reason: Option<&str>) {
        repeat.number.into_iter().for_each(|number| self.note_number(number, reason));
    }

    /// A loop that is reached more than once counts as parallel if it ever is.
    fn note_number(&mut self, number: usize, reason: Option<&str>) {
        let verdict = self.state.verdicts.entry(number).or_insert_with(|| reason.map(Into::into));
        if reason.is_none() {
            *verdict = None;
        }
    }
}

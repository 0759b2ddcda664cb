//! Barriers under control flow that WGSL cannot prove uniform, such as after `if (index >= count) return;`.
//!
//! Every invocation passes every barrier. One that should be elsewhere sleeps: `_asleep` holds the label of the point
//! at which it wakes, and until then it skips each stretch of code between barriers. A loop goes on while any is awake.

use super::Writer;
use crate::compiler::front::glsl::mistake::Offset;
use crate::compiler::front::glsl::program::{Function, Step, each_step};

pub(super) const DECLARATIONS: &str = "\
var<private> _asleep: u32;
var<workgroup> _votes: atomic<u32>;
var<workgroup> _verdict: u32;
fn _wake(label: u32) { if _asleep == label { _asleep = 0u; } }
fn _all_sleep() -> bool {
  if _asleep == 0u { atomicStore(&_votes, 1u); }
  workgroupBarrier();
  if _local_invocation_index == 0u { _verdict = atomicExchange(&_votes, 0u); }
  return workgroupUniformLoad(&_verdict) == 0u;
}";

/// The label that each jump sleeps until. None where it stays within its stretch, and is an ordinary jump.
#[derive(Clone, Copy)]
pub(super) struct Exits {
    of_return: u32,
    of_break: Option<u32>,
    of_continue: Option<u32>,
    /// Whether a jump has left the stretch.
    is_taken: bool,
}

impl Writer<'_> {
    fn label(&mut self) -> u32 {
        self.labels += 1;
        self.labels
    }

    fn wake(&mut self, label: u32) {
        self.line(&format!("_wake({label}u);"));
    }

    fn sleep_if(&mut self, condition: &str, label: u32) {
        self.line(&format!("if _asleep == 0u && {condition} {{ _asleep = {label}u; }}"));
    }

    pub(super) fn lockstep_body(&mut self, function: &Function) {
        let (of_return, has_result) = (self.label(), !function.result.is_empty());
        if has_result {
            self.line(&format!("var _result: {};", function.result));
        }
        self.lockstep_block(&function.body, Exits { of_return, of_break: None, of_continue: None, is_taken: false });
        self.exits = None;
        self.wake(of_return);
        if has_result {
            self.line("return _result;");
        }
    }

    fn has_barrier(&self, step: &Step) -> bool {
        match step {
            Step::Barrier => true,
            Step::Call { function, .. } => self.in_lockstep.contains(function.as_str()),
            _ => step.blocks().flatten().any(|(_, inner)| self.has_barrier(inner)),
        }
    }

    fn lockstep_block(&mut self, mut block: &[(Offset, Step)], exits: Exits) {
        while !block.is_empty() {
            let (stretch, rest) = block.split_at(block.iter().take_while(|(_, step)| !self.has_barrier(step)).count());
            if !stretch.is_empty() {
                self.stretch(stretch, exits);
            }
            let Some(((at, step), rest)) = rest.split_first() else { return };
            self.at = *at;
            self.lockstep_step(step, exits);
            block = rest;
        }
    }

    fn stretch(&mut self, steps: &[(Offset, Step)], exits: Exits) {
        let mut has_jump = false;
        each_step(steps, &mut |_, step| has_jump |= step.is_jump());
        self.exits = Some(exits);
        // One switch on `_asleep` would do for both, but SwiftShader takes minutes to compile many of those.
        self.open("if _asleep == 0u");
        if has_jump {
            self.once(steps);
        } else {
            self.block(steps);
        }
        self.close();
    }

    fn lockstep_step(&mut self, step: &Step, exits: Exits) {
        let (middle, end) = (self.label(), self.label());
        match step {
            Step::If { condition, then, otherwise } => {
                self.sleep_if(&format!("!{condition}"), middle);
                self.lockstep_block(then, exits);
                self.sleep_if("true", end);
                self.wake(middle);
                self.lockstep_block(otherwise, exits);
            }
            Step::Loop { body, next, until } => {
                self.open("while !_all_sleep()");
                self.lockstep_block(body, Exits { of_break: Some(end), of_continue: Some(middle), ..exits });
                self.wake(middle);
                self.lockstep_block(next, exits);
                until.as_ref().inspect(|until| self.sleep_if(until, end));
                self.close();
            }
            Step::Once(body) => self.lockstep_block(body, Exits { of_break: Some(end), ..exits }),
            _ => return self.step(step),
        }
        self.wake(end);
    }

    /// Writes a loop or a switch. In a stretch, an invocation that fell asleep in it must go on leaving.
    pub(super) fn breakable(&mut self, is_loop: bool, write: impl FnOnce(&mut Self)) {
        let Some(outer) = self.exits else { return write(self) };
        let of_continue = outer.of_continue.filter(|_| !is_loop);
        self.exits = Some(Exits { of_break: None, of_continue, is_taken: false, ..outer });
        write(self);
        let is_taken = self.exits.is_some_and(|inner| inner.is_taken);
        if is_taken {
            self.line("if _asleep != 0u { break; }");
        }
        self.exits = Some(Exits { is_taken: outer.is_taken || is_taken, ..outer });
    }

    /// Writes a jump that leaves its stretch, and says whether this one does.
    pub(super) fn jump_in_lockstep(&mut self, jump: &Step) -> bool {
        let Some(exits) = &mut self.exits else { return false };
        let label = match jump {
            Step::Break => exits.of_break,
            Step::Continue => exits.of_continue,
            _ => Some(exits.of_return),
        };
        let Some(label) = label else { return false };
        exits.is_taken = true;
        if let Step::Return(Some(value)) = jump {
            self.line(&format!("_result = {value};"));
        }
        self.line(&format!("_asleep = {label}u; break;"));
        true
    }
}

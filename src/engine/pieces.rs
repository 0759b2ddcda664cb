//! Runs a launch that is too long for one submission.
//!
//! Each piece has a uniform of its own, which is written once. Rewriting one between submissions is valid, but on a GPU
//! that several programs share, a piece has been seen to miss its workgroups that way.

use std::sync::Arc;

use super::Work;
use super::programs::{Bound, Command, Launch, Program};
use crate::base::lock;

impl Work<'_> {
    pub(super) fn launch_in_pieces(&mut self, whole: (&Bound, usize), launch: &Launch, budget: u64) {
        let most = (budget / launch.share_a_group(budget)).max(1) as u32;
        let (cut, all) = (self.cut(whole, launch, most), launch.groups[0]);
        // The budget only grows, so one cut serves for good: a piece may run on through those that follow it.
        let step = cut.program.launches().next().map_or(all, |piece| piece.groups[0]);
        let most = (most / step).max(1) * step;
        for done in (0..all).step_by(most as usize) {
            let groups = most.min(all - done);
            self.encode_command((&cut, (done / step) as usize), Some(groups));
            self.state.unsent.charge(launch, groups, budget);
            self.submit();
        }
    }

    /// The launch as a program of pieces, of `step` workgroups each unless it has been cut before.
    fn cut(&mut self, (bound, index): (&Bound, usize), launch: &Launch, step: u32) -> Arc<Bound> {
        if let Some((_, cut)) = lock(&bound.cuts).iter().find(|(known, _)| *known == index) {
            return Arc::clone(cut);
        }
        let mut program = Program::default();
        program.scratch.clone_from(&bound.program.scratch);
        for done in (0..launch.groups[0]).step_by(step as usize) {
            let piece = Launch { first_group: launch.first_group + done, groups: [step, 1, 1], ..launch.clone() };
            program.commands.push(Command::Launch(piece));
        }
        let program = self.with_uniforms(program);
        let cut = self.bind(program, bound.buffers.clone());
        lock(&bound.cuts).push((index, Arc::clone(&cut)));
        cut
    }
}

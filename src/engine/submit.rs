//! Encodes programs, and submits them in pieces short enough for the system's watchdog.

use std::sync::Arc;

use super::buffers::Owned;
use super::download::Mapping;
use super::encoder::{OpenPass, encode_command};
use super::faults::{Doing, Events};
use super::programs::{Bound, Command, Launch};
use super::{SUBMISSION_MICROSECONDS, State, Work, platform};

/// What is recorded but not yet submitted.
#[derive(Default)]
pub(super) struct Unsent {
    pass: OpenPass,
    pub encoder: Option<wgpu::CommandEncoder>,
    pub calls: u32,
    pub cost: u64,
    /// The cost of users' shaders, which says nothing of the GPU's speed.
    guessed: u64,
    /// The cost of each shader that has a pace of its own.
    #[cfg(library_js)]
    paced: Vec<(super::pace::Pace, u64)>,
    pub events: Events,
    /// Buffers and programs that the encoder needs, and that nothing else may be keeping.
    doomed: Vec<Arc<Owned>>,
    programs: Vec<Arc<Bound>>,
    /// A buffer can be mapped only once the copy into it is submitted.
    pub mappings: Vec<Mapping>,
}

impl Unsent {
    pub(super) fn charge(&mut self, launch: &Launch, groups: u32, budget: u64) {
        let share = u64::from(groups) * launch.share_a_group(budget);
        #[cfg(library_js)]
        if let Some(own) = launch.pipeline.pace() {
            let cost = u64::from(groups) * launch.cost_a_group;
            match self.paced.iter_mut().find(|(pace, _)| pace.is(own)) {
                Some((_, sum)) => *sum += cost,
                None => self.paced.push((own.clone(), cost)),
            }
            self.guessed += share;
            return;
        }
        self.cost += share;
    }

    pub(super) fn uses(&self, buffer: &wgpu::Buffer) -> bool {
        self.programs.iter().rev().flat_map(|bound| &bound.buffers).any(|used| used.buffer == *buffer)
    }
}

impl Work<'_> {
    /// Until the matching `end_batch`, calls share submissions.
    pub(crate) fn begin_batch(&mut self) {
        self.state.batches.push(platform::thread_id());
    }

    pub(crate) fn end_batch(&mut self) {
        let batches = &mut self.state.batches;
        batches.iter().position(|thread| *thread == platform::thread_id()).map(|own| batches.swap_remove(own));
        self.send_unless_batching();
    }

    pub(super) fn send_unless_batching(&mut self) {
        if self.state.batches.contains(&platform::thread_id()) {
            return;
        }
        // A new array is no reason to disturb the held calls.
        if self.state.unsent.encoder.is_some() || self.state.unsent.events.has_flows() {
            self.submit();
        }
        self.settle();
    }

    /// Submits what is recorded, and has its failures followed up.
    pub(crate) fn send(&mut self) {
        self.submit();
        self.settle();
    }

    fn settle(&mut self) {
        self.collect_exception(&Doing::Running);
        let events = std::mem::take(&mut self.state.unsent.events);
        self.engine.faults.settle(events);
    }

    pub(super) fn submit(&mut self) {
        self.send_held();
        self.state.unsent.pass = None;
        if let Some(encoder) = self.state.unsent.encoder.take() {
            let engine = self.engine;
            self.guarded(Doing::Running, |_| engine.queue.submit([encoder.finish()]));
            self.after_submitting();
        }
    }

    fn after_submitting(&mut self) {
        self.engine.pace.observe(std::mem::take(&mut self.state.unsent.cost), self.engine);
        #[cfg(library_js)]
        self.state.unsent.paced.drain(..).for_each(|(pace, cost)| pace.observe(cost, self.engine));
        (self.state.unsent.guessed, self.state.unsent.calls) = (0, 0);
        self.state.unsent.doomed.clear();
        self.state.unsent.programs.clear();
        for mapping in std::mem::take(&mut self.state.unsent.mappings) {
            self.guarded(Doing::Running, |_| mapping.start());
        }
    }

    pub(super) fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.state.unsent.pass = None;
        let device = &self.engine.device;
        self.state.unsent.encoder.get_or_insert_with(|| device.create_command_encoder(&Default::default()))
    }

    pub(super) fn destroy_once_sent(&mut self, buffer: wgpu::Buffer) {
        let buffer = Arc::new(Owned(buffer));
        #[cfg(not(browser))]
        self.state.loans.spare(&buffer);
        let State { unsent, row, .. } = &mut *self.state;
        if let Some(last) = Some(unsent).filter(|unsent| unsent.encoder.is_some()).or(row.held.as_mut()) {
            last.doomed.push(buffer);
        }
    }

    /// The one pacing rule: a submission ends before the work that would overfill it. `microseconds` is for work whose
    /// program has no cost.
    pub(super) fn encode(&mut self, bound: &Arc<Bound>, microseconds: u64) {
        let budget = self.engine.pace.budget();
        let guess = (budget / SUBMISSION_MICROSECONDS).saturating_mul(microseconds.min(SUBMISSION_MICROSECONDS));
        self.make_room(guess + bound.program.launches().map(|launch| launch.share(budget)).sum::<u64>(), budget);
        self.state.unsent.guessed += guess;
        // Timestamps belong to passes, so a timed call shares none.
        if self.state.observer.begin_call() {
            self.state.unsent.pass = None;
        }
        for (index, command) in bound.program.commands.iter().enumerate() {
            let Command::Launch(launch) = command else {
                self.encode_command((bound, index), None);
                continue;
            };
            launch.pipeline.shader.as_ref().inspect(|shader| self.state.observer.note(shader));
            self.make_room(launch.share(budget), budget);
            if launch.share(budget) > budget && launch.counts.is_none() {
                self.launch_in_pieces((bound, index), launch, budget);
            } else {
                self.encode_command((bound, index), None);
                self.state.unsent.charge(launch, launch.groups[0], budget);
            }
        }
        self.state.unsent.programs.push(Arc::clone(bound));
    }

    fn make_room(&mut self, cost: u64, budget: u64) {
        if self.state.unsent.cost + self.state.unsent.guessed + cost > budget {
            self.submit();
        }
    }

    pub(super) fn encode_command(&mut self, (bound, index): (&Bound, usize), piece: Option<u32>) {
        let mut pass = self.state.unsent.pass.take();
        let opens_pass = pass.is_none() && matches!(bound.program.commands[index], Command::Launch(_));
        let timestamps = opens_pass.then(|| self.next_queries()).flatten();
        encode_command(self.encoder(), &mut pass, timestamps.as_ref(), (bound, index), piece);
        self.state.unsent.pass = pass;
    }
}

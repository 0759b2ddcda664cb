//! Encodes programs, and submits them in pieces short enough for the system's watchdog.

use std::sync::Arc;

use super::Work;
use super::buffers::Owned;
use super::download::Mapping;
use super::faults::{Doing, Events, Health};
use super::programs::{Bound, Launch};
use crate::host::HostSource;
use crate::recording::Step;

/// What is recorded but not yet submitted. Outside a batch, that is nothing between calls.
#[derive(Default)]
pub(super) struct Unsent {
    pub pass: Option<wgpu::ComputePass<'static>>,
    encoder: Option<wgpu::CommandEncoder>,
    cost: u64,
    pub events: Events,
    /// Buffers and programs that the encoder needs, and that nothing else may be keeping.
    doomed: Vec<Arc<Owned>>,
    programs: Vec<Arc<Bound>>,
    open_batches: u32,
    pub gatherings: u32,
    /// A buffer can be mapped only once the copy into it is submitted.
    pub mappings: Vec<Mapping>,
}

impl Work<'_> {
    /// Until the matching `end_batch`, calls share submissions.
    pub(crate) fn begin_batch(&mut self) {
        self.state.unsent.open_batches += 1;
    }

    pub(crate) fn end_batch(&mut self) {
        self.state.unsent.open_batches = self.state.unsent.open_batches.saturating_sub(1);
        self.send_unless_batching();
    }

    pub(super) fn send_unless_batching(&mut self) {
        if self.state.unsent.open_batches == 0 && !self.send_as_replay() {
            self.send();
        }
    }

    /// Submits what is recorded, and has its failures followed up.
    pub(super) fn send(&mut self) {
        self.submit();
        self.settle_replays();
        let events = std::mem::take(&mut self.state.unsent.events);
        self.engine.faults.settle(events);
    }

    pub(crate) fn submit(&mut self) {
        if let Some(encoder) = self.take_encoder() {
            let engine = self.engine;
            self.guarded(Doing::Running, |_| engine.queue.submit([encoder.finish()]));
            self.after_submitting();
        }
    }

    pub(super) fn submit_unguarded(&mut self) {
        if let Some(encoder) = self.take_encoder() {
            self.engine.queue.submit([encoder.finish()]);
            self.after_submitting();
        }
    }

    fn take_encoder(&mut self) -> Option<wgpu::CommandEncoder> {
        self.state.unsent.pass = None;
        self.state.unsent.encoder.take()
    }

    fn after_submitting(&mut self) {
        self.engine.pace.observe(std::mem::take(&mut self.state.unsent.cost), self.engine);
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
        #[cfg(not(target_arch = "wasm32"))]
        self.state.loans.spare(&buffer);
        if self.state.unsent.encoder.is_some() {
            self.state.unsent.doomed.push(buffer);
        }
    }

    pub(super) fn encode(&mut self, bound: &Arc<Bound>, reads: Vec<Health>, writes: Vec<Health>) {
        #[cfg(not(target_arch = "wasm32"))]
        if self.state.loans.capture(bound) {
            return self.state.unsent.events.compute(reads, writes);
        }
        let (cost, budget) = (bound.program.cost(), self.engine.pace.budget());
        if self.state.unsent.cost + cost > budget {
            self.submit();
        }
        // Timestamps belong to passes, so a timed call shares none.
        if self.state.observer.begin_call() {
            self.state.unsent.pass = None;
        }
        let mut bind_groups = bound.bind_groups.iter();
        for step in &bound.program.steps {
            match *step {
                Step::Clear { slot, words } => {
                    self.encoder().clear_buffer(bound.buffer(slot), 0, Some(4 * u64::from(words)));
                }
                Step::Copy { from, to, words } => {
                    self.encoder().copy_buffer_to_buffer(
                        bound.buffer(from),
                        0,
                        bound.buffer(to),
                        0,
                        4 * u64::from(words),
                    );
                }
                Step::Dispatch(ref launch) => {
                    let Some(bind_group) = bind_groups.next() else { break };
                    self.state.observer.note(&launch.pipeline.shader);
                    let cost = u64::from(launch.groups) * launch.cost_a_group;
                    if self.state.unsent.cost + cost > budget {
                        self.submit();
                    }
                    if cost > budget {
                        self.launch_in_pieces(bound, launch, bind_group, budget);
                    } else {
                        self.dispatch(launch, bind_group, launch.groups);
                        self.state.unsent.cost += cost;
                    }
                }
            }
        }
        self.state.unsent.programs.push(Arc::clone(bound));
        self.state.unsent.events.compute(reads, writes);
    }

    /// Each piece is a submission, so the uniform's `first_group` can be rewritten between them.
    fn launch_in_pieces(&mut self, bound: &Bound, launch: &Launch, bind_group: &wgpu::BindGroup, budget: u64) {
        let piece = (budget / launch.cost_a_group).max(1) as u32;
        for done in (0..launch.groups).step_by(piece as usize) {
            let groups = piece.min(launch.groups - done);
            self.dispatch(launch, bind_group, groups);
            self.state.unsent.cost = u64::from(groups) * launch.cost_a_group;
            self.submit();
            let next = launch.first_group + (done + groups) % launch.groups;
            self.write_buffer(&bound.program.uniforms.0, launch.uniform_at, &HostSource::Slice(&[next]));
        }
    }

    fn dispatch(&mut self, launch: &Launch, bind_group: &wgpu::BindGroup, groups: u32) {
        let mut pass = self.state.unsent.pass.take().unwrap_or_else(|| self.begin_pass());
        pass.set_pipeline(&launch.pipeline.pipeline);
        pass.set_bind_group(0, bind_group, &[]);
        pass.dispatch_workgroups(groups, 1, 1);
        self.state.unsent.pass = Some(pass);
    }

    pub(super) fn begin_pass(&mut self) -> wgpu::ComputePass<'static> {
        let queries = self.next_queries();
        let timestamp_writes = queries.as_ref().map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(*first),
            end_of_pass_write_index: Some(first + 1),
        });
        self.encoder()
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes })
            .forget_lifetime()
    }
}

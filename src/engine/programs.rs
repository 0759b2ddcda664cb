//! Turns recordings into programs and binds them, and keeps both, so that a repeated call only encodes.

use std::any::Any;
use std::sync::{Arc, Mutex};

use super::Work;
use super::buffers::{Allocation, GpuArray, Owned};
use super::faults::{Doing, Health};
use super::pipelines::Pipeline;
use super::proof::{Distrust, Proof};
use super::views::Needs;
use crate::base::limits::MAX_GROUPS_A_DISPATCH;
use crate::base::{HostSource, Result};
use crate::recording::{Dispatch, Memory, Recordable, Recording, Setting, Slot, Step, Transfer, Usage};

/// Plain loops have as many again, as each new number is another program, and must not push out the others.
const MAX_PROGRAMS: usize = 256;
const MAX_BOUND: usize = 512;
/// WebGPU's default alignment of a binding's offset, which no device exceeds.
pub(super) const BINDING_STEP: u64 = 256;

/// Work for the engine.
#[derive(Clone, Copy)]
pub(crate) struct Play<'a> {
    pub work: &'a dyn Recordable,
    pub setting: Setting,
    /// Who hears of a kernel that fails its trial.
    pub distrust: Option<&'a Distrust>,
    /// How long the work may take, where its recording cannot say.
    pub microseconds: u64,
}

/// A program to follow some work, and a health that the work depends on.
pub(super) type Sequel = (Arc<Bound>, Health);

type Known = (Box<dyn Any + Send>, Setting, Arc<Program>);

impl Play<'_> {
    fn is(&self, (key, setting, _): &Known) -> bool {
        self.work.equals(&**key) && *setting == self.setting
    }
}

/// The most recently used come last.
#[derive(Default)]
pub(super) struct Cache {
    programs: Vec<Known>,
    pub bound: Vec<Arc<Bound>>,
    /// Options have only so many combinations, so these are all kept.
    pub proofs: Vec<Arc<Proof>>,
}

impl Cache {
    fn remove(&mut self, index: usize) {
        let (.., program) = self.programs.remove(index);
        self.bound.retain(|bound| !Arc::ptr_eq(&bound.program, &program));
    }
}

/// A recording, compiled.
#[derive(Default)]
pub(super) struct Program {
    pub scratch: Vec<u64>,
    pub commands: Vec<Command>,
    pub uniforms: Option<Owned>,
    needs: Needs,
    proof: Option<Arc<Proof>>,
    is_loop: bool,
}

pub(super) enum Command {
    Transfer(Transfer),
    Launch(Launch),
}

/// A dispatch that is within the limit on workgroups.
#[derive(Clone)]
pub(super) struct Launch {
    pub pipeline: Arc<Pipeline>,
    pub arrays: Vec<Slot>,
    /// None for a user's shader, which has no uniform of ours.
    pub params: Option<Vec<u32>>,
    pub uniform_at: u64,
    pub first_group: u32,
    pub groups: [u32; 3],
    /// Where the GPU finds the counts in place of `groups`.
    pub counts: Option<Slot>,
    pub cost_a_group: u64,
}

/// A program with its buffers.
pub(super) struct Bound {
    pub program: Arc<Program>,
    /// The arguments, then the scratch.
    pub buffers: Vec<Allocation>,
    /// For each command.
    pub bind_groups: Vec<Vec<wgpu::BindGroup>>,
    /// The commands that have been too long for one submission, by their indices.
    pub cuts: Mutex<Vec<(usize, Arc<Bound>)>>,
}

impl Command {
    /// As many launches as the limit on workgroups asks for.
    fn launches<Code>(
        dispatch: &Dispatch<Code>,
        pipeline: Arc<Pipeline>,
        counts: Option<Slot>,
    ) -> impl Iterator<Item = Self> {
        let most = if counts.is_some() { dispatch.indirect_piece() } else { MAX_GROUPS_A_DISPATCH };
        (0..dispatch.groups).step_by(most as usize).map(move |first_group| {
            Self::Launch(Launch {
                pipeline: Arc::clone(&pipeline),
                arrays: dispatch.bindings.iter().map(|access| access.slot()).collect(),
                params: Some(dispatch.params.words.clone()),
                uniform_at: 0,
                first_group,
                groups: [(dispatch.groups - first_group).min(most), 1, 1],
                counts: counts.map(|all| all.range(12 * u64::from(first_group / most), 12)),
                cost_a_group: dispatch.cost_a_group,
            })
        })
    }
}

impl Launch {
    /// What a workgroup takes of the engine's `budget`.
    pub(super) fn share_a_group(&self, budget: u64) -> u64 {
        let speedup = self.pipeline.pace().map_or(1, |own| (own.budget() / budget).max(1));
        self.cost_a_group.div_ceil(speedup)
    }

    pub(super) fn share(&self, budget: u64) -> u64 {
        u64::from(self.groups[0]) * self.share_a_group(budget)
    }
}

impl Program {
    pub(super) fn launches(&self) -> impl Iterator<Item = &Launch> {
        self.commands
            .iter()
            .filter_map(|command| if let Command::Launch(launch) = command { Some(launch) } else { None })
    }

    fn unproven(&self) -> Option<&Proof> {
        self.proof.as_deref().filter(|proof| !proof.has_passed())
    }
}

impl Bound {
    /// A copy from the first to the second, which has nothing to bind and so is not worth keeping.
    pub(super) fn copying(ends: [Allocation; 2], bytes: u64) -> Arc<Self> {
        let copy = Transfer { from: Some(Slot::argument(0)), to: Slot::argument(1), bytes };
        let program = Arc::new(Program { commands: vec![Command::Transfer(copy)], ..Program::default() });
        Arc::new(Self { program, buffers: ends.into(), bind_groups: Vec::new(), cuts: Mutex::default() })
    }

    #[cfg(browser)]
    pub(super) fn all_buffers(&self) -> impl Iterator<Item = &wgpu::Buffer> {
        self.buffers.iter().map(|it| &it.buffer).chain(self.program.uniforms.as_ref().map(|it| &it.0))
    }

    /// The slot's buffer, and its offset in that.
    pub(super) fn locate(&self, slot: Slot) -> (&wgpu::Buffer, u64) {
        let index = match slot.memory {
            Memory::Argument(index) => index,
            Memory::Scratch(index) => self.buffers.len() - self.program.scratch.len() + index,
        };
        (&self.buffers[index].buffer, self.buffers[index].offset + slot.offset)
    }

    /// `most` is the longest binding, as the caller's buffer may have any size.
    fn bind(&self, device: &wgpu::Device, command: &Command, most: u64) -> Vec<wgpu::BindGroup> {
        let Command::Launch(launch) = command else { return Vec::new() };
        let range = |buffer, offset, bytes| wgpu::BufferBinding { buffer, offset, size: wgpu::BufferSize::new(bytes) };
        let mut buffers = Vec::new();
        if let (Some(uniforms), Some(params)) = (&self.program.uniforms, &launch.params) {
            let bytes = (4 + 4 * params.len() as u64).next_multiple_of(BINDING_STEP);
            buffers.push(range(&uniforms.0, launch.uniform_at, bytes));
        }
        for slot in &launch.arrays {
            let (buffer, at) = self.locate(*slot);
            buffers.push(range(buffer, at, slot.bytes.unwrap_or_else(|| (buffer.size() - at).min(most) & !3)));
        }
        launch.pipeline.bind(device, &buffers)
    }
}

/// Moves the newest match to the end, where it is safest from eviction.
fn touch<T>(items: &mut Vec<T>, matches: impl Fn(&T) -> bool) -> Option<&T> {
    let item = items.remove(items.iter().rposition(matches)?);
    items.push(item);
    items.last()
}

/// The oldest of a kind, if there are `most` of it.
fn surplus<T>(items: &[T], most: usize, is_of_kind: impl Fn(&T) -> bool) -> Option<usize> {
    items.iter().position(&is_of_kind).filter(|_| items.iter().filter(|item| is_of_kind(item)).count() >= most)
}

impl Work<'_> {
    /// Queues the work on `arguments`.
    pub(crate) fn play(&mut self, play: Play<'_>, arguments: &[(GpuArray, Usage)]) -> Result<()> {
        self.play_then(play, arguments, |_| Ok(None))
    }

    /// Nothing can refuse the work after `sequel`. It is generic so that its code stays out of the wasm's first part.
    pub(super) fn play_then(
        &mut self,
        play: Play<'_>,
        arguments: &[(GpuArray, Usage)],
        sequel: impl FnOnce(&mut Self) -> Result<Option<Sequel>>,
    ) -> Result<()> {
        let program = self.program(play)?;
        let mut detour = self.detour((&program.needs, program.uniforms.is_some()), play.setting, arguments)?;
        let (mut reads, mut writes, mut buffers) = (Vec::new(), Vec::new(), Vec::new());
        for (array, usage) in arguments {
            reads.extend((usage.reads || (usage.writes && array.is_part)).then(|| array.health.clone()));
            writes.extend(usage.writes.then(|| array.health.clone()));
            buffers.push(detour.place(array, arguments));
        }
        let scratch: Vec<_> = program.scratch.iter().map(|bytes| self.borrow_scratch(*bytes)).collect();
        buffers.extend(scratch.iter().map(|array| &array.allocation));
        let bound = self.bound(program, &buffers);
        let mut programs = std::mem::take(&mut detour.before);
        let own = programs.len();
        programs.push(bound);
        programs.append(&mut detour.after);
        // What a kernel computes is only as good as its trial.
        reads.extend(programs.iter().filter_map(|bound| bound.program.unproven()).map(|proof| proof.health.clone()));
        if let Some((program, health)) = sequel(self)? {
            programs.push(program);
            reads.push(health);
        }

        let is_lent = self.lend(&programs, arguments);
        let may_share = !is_lent && self.join_held();
        for (index, bound) in programs.iter().enumerate().filter(|_| !is_lent) {
            self.encode(bound, if index == own { play.microseconds } else { 0 });
        }
        self.state.unsent.events.compute(reads, writes);
        scratch.into_iter().for_each(|array| self.release(array));
        detour.stand_ins.into_iter().for_each(|(_, array)| self.release(array));
        self.hold_or_send(may_share);
        Ok(())
    }

    /// Readies the work, and says whether it is still on trial with kernels that have plainer stand-ins.
    pub(crate) fn may_fall_back(&mut self, play: Play<'_>) -> Result<bool> {
        Ok(self.program(play)?.unproven().is_some_and(|proof| proof.distrust.is_some()))
    }

    #[cfg(library_js)]
    pub(super) fn has_program(&self, play: Play<'_>) -> bool {
        self.state.programs.programs.iter().any(|known| play.is(known))
    }

    /// For work that will not be played again.
    #[cfg(library_js)]
    pub(crate) fn forget(&mut self, work: &dyn Recordable) {
        let cache = &mut self.state.programs;
        while let Some(index) = cache.programs.iter().position(|(key, ..)| work.equals(&**key)) {
            cache.remove(index);
        }
    }

    pub(super) fn program(&mut self, play: Play<'_>) -> Result<Arc<Program>> {
        if let Some((.., program)) = touch(&mut self.state.programs.programs, |known| play.is(known)) {
            return Ok(Arc::clone(program));
        }
        let Play { work, setting, distrust, .. } = play;
        let proof = work.trial(setting.tuning).map(|trial| self.proof(trial, setting, distrust)).transpose()?;
        let program = self.compile(work.record(setting), proof);
        let cache = &mut self.state.programs;
        if let Some(oldest) = surplus(&cache.programs, MAX_PROGRAMS, |(.., known)| known.is_loop == program.is_loop) {
            cache.remove(oldest);
        }
        cache.programs.push((work.boxed(), setting, Arc::clone(&program)));
        Ok(program)
    }

    pub(super) fn bound(&mut self, program: Arc<Program>, buffers: &[&Allocation]) -> Arc<Bound> {
        let same_buffers = |bound: &Bound| {
            bound.buffers.iter().zip(buffers).all(|(old, new)| (old.id, old.offset) == (new.id, new.offset))
        };
        let cache = &mut self.state.programs.bound;
        if let Some(bound) = touch(cache, |bound| Arc::ptr_eq(&bound.program, &program) && same_buffers(bound)) {
            return Arc::clone(bound);
        }
        if let Some(oldest) = surplus(cache, MAX_BOUND, |bound| bound.program.is_loop == program.is_loop) {
            cache.remove(oldest);
        }
        let bound = self.bind(program, buffers.iter().copied().cloned().collect());
        self.state.programs.bound.push(Arc::clone(&bound));
        bound
    }

    pub(super) fn bind(&mut self, program: Arc<Program>, buffers: Vec<Allocation>) -> Arc<Bound> {
        let mut bound = Bound { program, buffers, bind_groups: Vec::new(), cuts: Mutex::default() };
        let most = self.engine.capabilities.binding_bytes;
        bound.bind_groups = self.guarded(Doing::Running, |device| {
            bound.program.commands.iter().map(|command| bound.bind(device, command, most)).collect()
        });
        Arc::new(bound)
    }

    pub(super) fn compile(
        &mut self,
        Recording { scratch, steps }: Recording,
        proof: Option<Arc<Proof>>,
    ) -> Arc<Program> {
        let mut program = Program { scratch, needs: Needs::of(&steps), proof, ..Program::default() };
        for step in steps {
            match step {
                Step::Transfer(transfer) => program.commands.push(Command::Transfer(transfer)),
                Step::Custom { shader, arrays, groups } => program.commands.push(Command::Launch(Launch {
                    pipeline: self.custom_pipeline(&shader),
                    arrays,
                    params: None,
                    uniform_at: 0,
                    first_group: 0,
                    groups,
                    counts: None,
                    cost_a_group: 0,
                })),
                Step::Dispatch { dispatch, counts } => {
                    if dispatch.groups > 0 {
                        program.commands.extend(Command::launches(
                            &dispatch,
                            self.built_in_pipeline(&dispatch),
                            counts,
                        ));
                    }
                }
                #[cfg(library_js)]
                Step::Generated(dispatch) => {
                    let pipeline = self.custom_pipeline(&dispatch.shader);
                    pipeline.pace.get_or_init(|| self.engine.pace.branch());
                    program.commands.extend(Command::launches(&dispatch, pipeline, None));
                    program.is_loop = true;
                }
            }
        }
        self.with_uniforms(program)
    }

    /// Gives each launch its place in the program's one buffer of uniforms.
    pub(super) fn with_uniforms(&mut self, mut program: Program) -> Arc<Program> {
        let mut words = Vec::<u32>::new();
        for command in &mut program.commands {
            if let Command::Launch(Launch { params: Some(params), uniform_at, first_group, .. }) = command {
                *uniform_at = 4 * words.len() as u64;
                words.push(*first_group);
                words.extend(&*params);
                words.resize(words.len().next_multiple_of(BINDING_STEP as usize / 4), 0);
            }
        }
        program.uniforms = (!words.is_empty()).then(|| {
            let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
            let buffer = self.create_buffer(4 * words.len() as u64, usage, None);
            self.write_buffer(&buffer, 0, &HostSource::Slice(&words));
            Owned(buffer)
        });
        Arc::new(program)
    }
}

//! A kernel's state from one call to the next.

use std::sync::Arc;

use web_time::Instant;

use super::arrays::{Held, Resolved, Source, check_resident, resolve};
use super::bindings::Value;
use super::output::Output;
use super::setup::{Constants, Program, Setup};
use super::{Bundle, KernelBackend};
use crate::base::limits::MAX_GROUPS_A_DISPATCH;
use crate::base::{Error, Result};
use crate::compiler::{Answer, Target, Translation, Workgroup};
use crate::device::RawArray;
use crate::recording::{BufferKind, CustomShader, Usage};

/// They are all queued before the call returns.
pub(crate) const MAX_ITERATIONS: u32 = 100_000;
/// A shader's speed may change with its data, so its next launch is taken to be this many times as slow as its last.
const CAUTION: f64 = 8.0;

/// With the workgroups to dispatch.
type Prepared = (Arc<Program>, Constants, Resolved, [u32; 3]);

pub(crate) struct Runner {
    backend: Arc<dyn KernelBackend>,
    setup: Setup,
    groups: Option<[u32; 3]>,
    compiled: Option<(Arc<Program>, Constants, Arc<CustomShader>)>,
    held: Held,
    spare: Option<RawArray>,
    /// The stamp of the feedback input's binding, once an iteration has read it.
    consumed: Option<u64>,
    output: Output,
}

impl Runner {
    pub(crate) fn new(backend: Arc<dyn KernelBackend>, bundle: Bundle) -> Result<Self> {
        check_bundle(&*backend, &bundle)?;
        Ok(Self {
            setup: Setup::new(backend.clone(), bundle),
            backend,
            groups: None,
            compiled: None,
            held: Held::default(),
            spare: None,
            consumed: None,
            output: Output::default(),
        })
    }

    pub(crate) fn output(&self) -> &Output {
        &self.output
    }

    pub(crate) fn check_alive(&self) -> Result<()> {
        self.output.check_alive("the kernel")
    }

    pub(crate) fn set_bundle(&mut self, bundle: Bundle) -> Result<()> {
        self.check_alive()?;
        check_bundle(&*self.backend, &bundle)?;
        (self.setup.bundle, self.setup.program) = (bundle, None);
        self.start_afresh();
        self.output.lock().array = None;
        Ok(())
    }

    fn start_afresh(&mut self) {
        (self.compiled, self.held, self.spare, self.consumed) = (None, Held::default(), None, None);
    }

    pub(crate) fn set_dispatch(&mut self, groups: [u32; 3]) -> Result<()> {
        self.check_alive()?;
        for (side, count) in groups.into_iter().enumerate() {
            Error::check_limit(format_args!("workgroups[{side}]"), count.into(), MAX_GROUPS_A_DISPATCH.into())?;
        }
        if self.groups.replace(groups) != Some(groups) {
            self.output.forget_speed();
        }
        Ok(())
    }

    pub(crate) fn bind(&mut self, values: Vec<(String, Value)>) -> Result<()> {
        self.check_alive().and_then(|()| self.setup.bind(values))
    }

    #[cfg(library_js)]
    pub(crate) fn language(&self) -> Result<crate::compiler::Language> {
        self.setup.target().map(|(language, _)| language)
    }

    fn checked_program(&mut self) -> Result<Arc<Program>> {
        self.check_alive().and_then(|()| self.setup.checked_program())
    }

    pub(crate) fn translation(&mut self) -> Result<Translation> {
        let program = self.checked_program()?;
        let constants = self.setup.constants(&program.answer.interface)?;
        let Answer { wgsl, spirv, .. } = self.setup.compile(&program.source, constants, true)?;
        Ok(Translation { wgsl: wgsl.unwrap_or_else(|| program.source.clone()), spirv })
    }

    /// How the shader uses the array that `name` would bind. None where that is a uniform, or no part of the pipeline.
    pub(crate) fn usage(&mut self, name: &str) -> Result<Option<Usage>> {
        let interface = &self.checked_program()?.answer.interface;
        Ok(if let Some(Target::Storage(index)) = interface.find(name)? {
            Some(interface.buffers[index].usage)
        } else {
            None
        })
    }

    /// Checks all that can be checked without running.
    pub(crate) fn check(&mut self) -> Result<()> {
        self.prepare().map(drop)
    }

    fn prepare(&mut self) -> Result<Prepared> {
        let program = self.checked_program()?;
        let resolved = resolve(
            &*self.backend,
            &self.setup.bundle,
            &program.answer.interface,
            &self.setup.found(&program.answer.interface),
        )?;
        for (index, (buffer, source)) in program.answer.interface.buffers.iter().zip(&resolved.sources).enumerate() {
            let is_fed = resolved.feedback.is_some_and(|(input, _)| input == index);
            if !is_fed && matches!(source, Source::Resident(array) if self.held.contains(array)) {
                return Err(Error::invalid(
                    &buffer.named,
                    "this kernel's own output",
                    "to be named as bundle.feedback",
                ));
            }
        }
        let constants = self.setup.constants(&program.answer.interface)?;
        // A fragment shader runs once for each number of its output.
        let groups = if self.backend.device().engine().is_some() { self.groups } else { Some([1; 3]) };
        let groups = groups.ok_or_else(|| Error::invalid("the dispatch", "not set", "a count of workgroups"))?;
        Ok((program, constants, resolved, groups))
    }

    /// Queues the iterations at once. The result resolves when they are done.
    pub(crate) fn execute(&mut self, iterations: u32) -> Result<impl Future<Output = Result<()>> + use<>> {
        let start = Instant::now();
        Error::check_limit("iterations", iterations.into(), MAX_ITERATIONS.into())?;
        let prepared = self.prepare()?;
        self.backend.device().begin_run(false)?;
        let written = self.iterate(prepared, iterations);
        let published = self.backend.publish();
        let ended = self.backend.device().end_run(false, written.as_deref().unwrap_or_default(), Vec::new());
        written.and(published).inspect_err(|error| _ = is_fault(error).then(|| self.note_failure()))?;
        let (finished, output, note_time) = (self.backend.finished(), self.output.clone(), self.output.timekeeper());
        let is_timed = !self.backend.device().is_recording();
        Ok(async move {
            let result = if let Some(finished) = finished { finished.await } else { Ok(()) }.and(ended.await.map(drop));
            // The time holds whatever was queued before, so the speed is never overstated.
            if is_timed {
                note_time(CAUTION * (start.elapsed().as_secs_f64() * 1e3 + 1.0) / f64::from(iterations));
            }
            output.lock().has_failed |= result.is_err();
            result
        })
    }

    /// Makes the next execution start from the bindings, as the kernel's own arrays may be spoilt.
    pub(crate) fn note_failure(&self) {
        self.output.lock().has_failed = true;
    }

    /// Adds one iteration to a run that has begun.
    pub(crate) fn enqueue(&mut self) -> Result<()> {
        self.prepare().and_then(|prepared| self.iterate(prepared, 1)).and(self.backend.publish())
    }

    /// Returns the arrays that the iterations may write.
    fn iterate(&mut self, prepared: Prepared, iterations: u32) -> Result<Vec<RawArray>> {
        if std::mem::take(&mut self.output.lock().has_failed) {
            self.start_afresh();
        }
        let (program, constants, Resolved { sources, output, feedback }, groups) = prepared;
        let (backend, interface) = (&*self.backend, &program.answer.interface);
        self.compiled.take_if(|(old, old_constants, _)| old.source != program.source || *old_constants != constants);
        let (.., shader) = match &mut self.compiled {
            Some(compiled) => compiled,
            unset => {
                if let Some(engine) = backend.device().engine() {
                    check_workgroup(&program.answer.workgroup, &engine.device.limits())?;
                }
                self.output.forget_speed();
                let shader = Arc::new(for_the_driver(&program, &constants));
                unset.insert((Arc::clone(&program), constants, shader))
            }
        };
        if let Some((_, stamp)) = feedback {
            let (buffer, goes_on) = (&interface.buffers[output], self.consumed == Some(stamp));
            if let Some(last) = self.output.lock().array.as_ref().filter(|_| goes_on) {
                check_resident(backend, "the last output", last)?;
            }
            // A rebound output must not overwrite the last one, nor may a run that starts over read it.
            self.held.renew(&buffer.named.name, Some(&sources[output]).filter(|_| goes_on || !buffer.usage.reads));
        }
        let mut arrays = self.held.place(backend, interface, sources)?;
        let out = arrays[output].clone();
        let is_writable = |index: &usize| interface.buffers[*index].slot.kind == BufferKind::Writable;
        let written = (0..arrays.len()).filter(is_writable).map(|index| arrays[index].clone()).collect();

        let (microseconds, last) = (self.output.microseconds(), self.output.lock().array.replace(out.clone()));
        let launch = |arrays: &[RawArray]| backend.launch(shader, arrays, groups, microseconds);
        let Some((input, stamp)) = feedback else {
            return (0..iterations).try_for_each(|_| launch(&arrays)).map(|()| written);
        };

        let mut remaining = iterations;
        let same_shape = |other: &RawArray| other.shape() == out.shape();
        match last.filter(|last| self.consumed == Some(stamp) && same_shape(last)) {
            Some(last) if !last.is(&out) => backend.copy(&last, &out)?,
            None if remaining == 0 => return Ok(written),
            None if !arrays[input].is(&out) => {
                launch(&arrays)?;
                remaining -= 1;
            }
            _ => {}
        }
        self.consumed = Some(stamp);
        if remaining == 0 {
            return Ok(written);
        }
        self.spare.take_if(|spare| !same_shape(spare));
        let spare = match &mut self.spare {
            Some(spare) => spare,
            unset => unset.insert(backend.zeros("the output", out.shape())?),
        };
        // Both start alike, so that elements that no iteration writes keep their values. The last lands in `out`.
        let reads_output = interface.buffers[output].usage.reads;
        for left in (0..remaining).rev() {
            if reads_output || left + 1 == remaining {
                backend.copy(&out, spare)?;
            }
            let (from, to) = if reads_output || left % 2 == 0 { (&*spare, &out) } else { (&out, &*spare) };
            (arrays[input], arrays[output]) = (from.clone(), to.clone());
            launch(&arrays)?;
        }
        Ok(written)
    }

    #[cfg(library_js)]
    pub(crate) fn destroy(&mut self) {
        self.start_afresh();
        (self.setup.bindings, self.setup.program) = (Vec::new(), None);
        let mut shared = self.output.lock();
        (shared.array, shared.is_destroyed) = (None, true);
    }
}

fn for_the_driver(Program { source, answer, .. }: &Program, constants: &Constants) -> CustomShader {
    // A translation holds its constants already.
    let (source, constants) = answer.wgsl.as_ref().map_or((source, constants.clone()), |wgsl| (wgsl, Vec::new()));
    let slots = answer.interface.buffers.iter().map(|buffer| buffer.slot).collect();
    CustomShader { source: source.clone(), entry_point: answer.entry_point.clone(), constants, slots }
}

/// Drivers word this differently, and some name neither the value nor the way out.
fn check_workgroup(&Workgroup { size, shared_bytes }: &Workgroup, limits: &wgpu::Limits) -> Result<()> {
    let [x, y, z] = size.map(u64::from);
    for (what, value, name, limit) in [
        ("size in x", x, "WorkgroupSizeX", limits.max_compute_workgroup_size_x),
        ("size in y", y, "WorkgroupSizeY", limits.max_compute_workgroup_size_y),
        ("size in z", z, "WorkgroupSizeZ", limits.max_compute_workgroup_size_z),
        ("size", (x * y).saturating_mul(z), "InvocationsPerWorkgroup", limits.max_compute_invocations_per_workgroup),
        ("shared memory in bytes", shared_bytes, "WorkgroupStorageSize", limits.max_compute_workgroup_storage_size),
    ] {
        if value > limit.into() {
            let message = format!(
                "the workgroup's {what} is {value}, past the device's limit of {limit}; \
                 where the adapter allows more, ask for maxCompute{name} in requiredLimits"
            );
            return Err(Error::Compile { message });
        }
    }
    Ok(())
}

/// Whether the device failed, rather than the caller.
fn is_fault(error: &Error) -> bool {
    matches!(error.code(), "device-lost" | "out-of-memory" | "internal")
}

fn check_bundle(backend: &dyn KernelBackend, bundle: &Bundle) -> Result<()> {
    backend.check_length("the output", bundle.output_length.unwrap_or(0))?;
    bundle.target(backend.device().engine().is_some()).map(drop)
}

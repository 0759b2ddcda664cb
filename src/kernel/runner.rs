//! A kernel's state from one call to the next.

use std::sync::Arc;

use web_time::Instant;

use super::arrays::{Held, Resolved, Source, resolve};
use super::bindings::Value;
use super::interface::Target;
use super::output::Output;
use super::program::{Program, Translation};
use super::setup::{Constants, Setup};
use super::{Bundle, KernelRuntime, Language};
use crate::runtime::{BufferKind, MAX_GROUPS_A_SIDE, Usage, Words};
use crate::{Error, Result};

/// They are all queued before the call returns.
pub(crate) const MAX_ITERATIONS: u32 = 100_000;
/// A shader's speed may change with its data, so submissions aim far below the watchdog's two seconds.
const SUBMISSION_MS: f64 = 25.0;
const MAX_ITERATIONS_A_SUBMISSION: u32 = 64;

/// With the workgroups to dispatch.
type Prepared<R> = (Arc<Program>, Constants, Resolved<R>, [u32; 3]);

pub(crate) struct Runner<R: KernelRuntime> {
    runtime: R,
    setup: Setup<R>,
    groups: Option<[u32; 3]>,
    iterations: u32,
    compiled: Option<(Arc<Program>, Constants, R::Pipeline)>,
    held: Held<R>,
    spare: Option<R::Array>,
    /// The stamp of the feedback input's binding, once an iteration has read it.
    consumed: Option<u64>,
    output: Output<R::Array>,
}

impl<R: KernelRuntime> Runner<R> {
    pub(crate) fn new(runtime: R, bundle: Bundle) -> Result<Self> {
        check_bundle(&runtime, &bundle)?;
        Ok(Self {
            setup: Setup::new(runtime.clone(), bundle),
            runtime,
            groups: None,
            iterations: 1,
            compiled: None,
            held: Held::default(),
            spare: None,
            consumed: None,
            output: Output::new(),
        })
    }

    pub(crate) fn output(&self) -> &Output<R::Array> {
        &self.output
    }

    fn check_alive(&self) -> Result<()> {
        self.output.check_alive("the kernel")
    }

    pub(crate) fn set_bundle(&mut self, bundle: Bundle) -> Result<()> {
        self.check_alive()?;
        check_bundle(&self.runtime, &bundle)?;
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
            Error::check_limit(format_args!("workgroups[{side}]"), count.into(), MAX_GROUPS_A_SIDE.into())?;
        }
        if self.groups.replace(groups) != Some(groups) {
            self.output.forget_speed();
        }
        Ok(())
    }

    #[allow(dead_code, reason = "for `crates/kernel`")]
    pub(crate) fn set_iterations(&mut self, iterations: u32) -> Result<()> {
        self.check_alive()?;
        Error::check_limit("iterations", iterations.into(), MAX_ITERATIONS.into())?;
        self.iterations = iterations;
        Ok(())
    }

    pub(crate) fn bind(&mut self, values: Vec<(String, Value<R>)>) -> Result<()> {
        self.check_alive().and_then(|()| self.setup.bind(values))
    }

    #[allow(dead_code, reason = "for `crates/kernel`")]
    pub(crate) fn language(&self) -> Result<Language> {
        self.setup.language()
    }

    fn checked_program(&mut self) -> Result<Arc<Program>> {
        self.check_alive().and_then(|()| self.setup.checked_program())
    }

    pub(crate) fn translation(&mut self) -> Result<Translation> {
        let program = self.checked_program()?;
        program.translation(&self.setup.constants(&program.interface)?)
    }

    /// How the shader uses the array that `name` would bind. None where that is a uniform, or no part of the pipeline.
    pub(crate) fn usage(&mut self, name: &str) -> Result<Option<Usage>> {
        let interface = &self.checked_program()?.interface;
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

    fn prepare(&mut self) -> Result<Prepared<R>> {
        let program = self.checked_program()?;
        let resolved =
            resolve(&self.runtime, &self.setup.bundle, &program.interface, &self.setup.found(&program.interface))?;
        for (index, (buffer, source)) in program.interface.buffers.iter().zip(&resolved.sources).enumerate() {
            let is_fed = resolved.feedback.is_some_and(|(input, _)| input == index);
            if !is_fed && matches!(source, Source::Resident(array) if self.held.contains(array)) {
                return Err(Error::invalid(
                    &buffer.named,
                    "this kernel's own output",
                    "to be named as bundle.feedback",
                ));
            }
        }
        let constants = self.setup.constants(&program.interface)?;
        // A fragment shader runs once for each number of its output.
        let groups = if self.runtime.is_gpu() { self.groups } else { Some([1; 3]) };
        let groups = groups.ok_or_else(|| Error::invalid("the dispatch", "not set", "a count of workgroups"))?;
        Ok((program, constants, resolved, groups))
    }

    /// Queues the iterations at once. The result resolves when they are done.
    pub(crate) fn execute(&mut self, iterations: Option<u32>) -> Result<impl Future<Output = Result<()>> + use<R>> {
        let (start, iterations) = (Instant::now(), iterations.unwrap_or(self.iterations));
        Error::check_limit("iterations", iterations.into(), MAX_ITERATIONS.into())?;
        let prepared = self.prepare()?;
        self.runtime.begin(false)?;
        let written = self.iterate(prepared, iterations);
        let pending = self.runtime.end(false, written.as_deref().unwrap_or_default(), &[]);
        written.inspect_err(|error| _ = is_fault(error).then(|| self.note_failure()))?;
        let (output, edition) = (self.output.clone(), self.output.lock().edition);
        Ok(async move {
            let result = pending.await.map(drop);
            // The time holds whatever was queued before, so the speed is never overstated.
            let fitting = SUBMISSION_MS * f64::from(iterations) / (start.elapsed().as_secs_f64() * 1e3 + 1.0);
            let mut shared = output.lock();
            shared.has_failed |= result.is_err();
            if shared.edition == edition {
                shared.iterations_a_submission = (fitting as u32).clamp(1, MAX_ITERATIONS_A_SUBMISSION);
            }
            result
        })
    }

    /// Makes the next execution start from the bindings, as the kernel's own arrays may be spoilt.
    pub(crate) fn note_failure(&self) {
        self.output.lock().has_failed = true;
    }

    /// Adds one iteration to a run that has begun.
    pub(crate) fn enqueue(&mut self) -> Result<()> {
        self.prepare().and_then(|prepared| self.iterate(prepared, 1)).map(drop)
    }

    /// Returns the arrays that the iterations may write.
    fn iterate(&mut self, prepared: Prepared<R>, iterations: u32) -> Result<Vec<R::Array>> {
        if std::mem::take(&mut self.output.lock().has_failed) {
            self.start_afresh();
        }
        let (program, constants, Resolved { sources, output, feedback }, groups) = prepared;
        let (runtime, interface) = (&self.runtime, &program.interface);
        self.compiled.take_if(|(old, old_constants, _)| old.source != program.source || *old_constants != constants);
        let (.., pipeline) = match &mut self.compiled {
            Some(compiled) => compiled,
            unset => {
                self.output.forget_speed();
                let pipeline = runtime.compile(&program.shader(&constants)?)?;
                unset.insert((Arc::clone(&program), constants, pipeline))
            }
        };
        if let Some((_, stamp)) = feedback {
            let (buffer, goes_on) = (&interface.buffers[output], self.consumed == Some(stamp));
            if let Some(last) = self.output.lock().array.as_ref().filter(|_| goes_on) {
                runtime.check("the last output", last)?;
            }
            // A rebound output must not overwrite the last one, nor may a run that starts over read it.
            self.held.renew(&buffer.named.name, Some(&sources[output]).filter(|_| goes_on || !buffer.usage.reads));
        }
        let mut arrays = self.held.place(runtime, interface, sources)?;
        let out = arrays[output].clone();
        let is_writable = |index: &usize| interface.buffers[*index].slot.kind == BufferKind::Writable;
        let written = (0..arrays.len()).filter(is_writable).map(|index| arrays[index].clone()).collect();

        let (last, piece) = {
            let mut shared = self.output.lock();
            (shared.array.replace(out.clone()), shared.iterations_a_submission)
        };
        let mut launched = 0;
        let mut launch = |arrays: &[R::Array]| {
            if launched > 0 && launched % piece == 0 {
                runtime.flush();
            }
            launched += 1;
            runtime.launch(pipeline, arrays, groups)
        };
        let Some((input, stamp)) = feedback else {
            return (0..iterations).try_for_each(|_| launch(&arrays)).map(|()| written);
        };

        let mut remaining = iterations;
        let same_shape = |other: &R::Array| (other.element(), other.len()) == (out.element(), out.len());
        match last.filter(|last| self.consumed == Some(stamp) && same_shape(last)) {
            Some(last) if !last.is(&out) => runtime.copy(&last, &out)?,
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
            unset => unset.insert(runtime.zeros("the output", out.element(), out.len())?),
        };
        // Both start alike, so that elements that no iteration writes keep their values. The last lands in `out`.
        let reads_output = interface.buffers[output].usage.reads;
        for left in (0..remaining).rev() {
            if reads_output || left + 1 == remaining {
                runtime.copy(&out, spare)?;
            }
            let (from, to) = if reads_output || left % 2 == 0 { (&*spare, &out) } else { (&out, &*spare) };
            (arrays[input], arrays[output]) = (from.clone(), to.clone());
            launch(&arrays)?;
        }
        Ok(written)
    }

    #[allow(dead_code, reason = "for `crates/kernel`")]
    pub(crate) fn destroy(&mut self) {
        self.start_afresh();
        (self.setup.bindings, self.setup.program) = (Vec::new(), None);
        let mut shared = self.output.lock();
        (shared.array, shared.is_destroyed) = (None, true);
    }
}

/// Whether the device failed, rather than the caller.
fn is_fault(error: &Error) -> bool {
    matches!(error.code(), "device-lost" | "out-of-memory" | "internal")
}

fn check_bundle<R: KernelRuntime>(runtime: &R, bundle: &Bundle) -> Result<()> {
    runtime.check_length("the output", bundle.output_length.unwrap_or(0))?;
    bundle.target(runtime.is_gpu()).map(drop)
}

//! Turns a kernel's bindings into one device array for each of its shader's buffers.

use super::bindings::{Binding, Value, expectation, stored_as};
use super::{Bundle, KernelBackend};
use crate::base::{ElementType, Error, HostSource, Result, Shape};
use crate::compiler::{Buffer, Interface, Target};
use crate::device::{RawArray, RawHost};
use crate::engine::usage_of;
use crate::recording::{BufferKind, Overlap, Usage};

/// Where a buffer's contents come from.
#[derive(Clone)]
pub(super) enum Source {
    Resident(RawArray),
    /// Sent once for each stamp.
    Host(RawHost, u64),
    /// Copied once for each stamp, so that the shader's writes leave it as it was bound.
    Sent(RawArray, u64),
    Uniform(Vec<u32>),
    Zeros(Shape),
}

impl Source {
    fn shape(&self) -> Shape {
        match self {
            Self::Resident(array) | Self::Sent(array, _) => array.shape(),
            Self::Host(array, _) => array.shape,
            Self::Uniform(words) => Shape::of::<u32>(words.len()),
            Self::Zeros(shape) => *shape,
        }
    }

    fn has_same_contents(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Host(_, own), Self::Host(_, other)) | (Self::Sent(_, own), Self::Sent(_, other)) => own == other,
            (Self::Uniform(own), Self::Uniform(other)) => own == other,
            (Self::Zeros(..), Self::Zeros(..)) => true,
            _ => false,
        }
    }
}

/// Bindings that are complete and consistent. Finding that out allocates nothing on the device.
pub(super) struct Resolved {
    pub sources: Vec<Source>,
    pub output: usize,
    /// With the stamp of its binding.
    pub feedback: Option<(usize, u64)>,
}

type Found<'a> = [(Target, &'a Binding)];

pub(super) fn resolve(
    backend: &dyn KernelBackend,
    bundle: &Bundle,
    interface: &Interface,
    found: &Found<'_>,
) -> Result<Resolved> {
    let output = interface.role("bundle.output.name", &bundle.output, true)?;
    let feedback = bundle.feedback.as_ref().map(|name| interface.role("bundle.feedback", name, false)).transpose()?;
    let latest = |index| found.iter().rfind(|(target, _)| *target == Target::Storage(index)).map(|(_, it)| *it);
    if feedback == Some(output) {
        return Err(Error::invalid("bundle.feedback", "the output", "another storage array"));
    }

    let mut sources = Vec::new();
    for (index, buffer) in interface.buffers.iter().enumerate() {
        sources.push(match latest(index) {
            _ if buffer.slot.kind == BufferKind::Uniform => uniform(backend, interface, index, found)?,
            Some(binding) => storage(backend, buffer, binding)?,
            None if index == output || buffer.usage == Usage::default() => {
                Source::Zeros(Shape { element: buffer.element.unwrap_or(ElementType::F32), length: buffer.least_words })
            }
            None => return Err(Error::invalid(&buffer.named, "not bound", expectation(buffer))),
        });
    }
    let (named, fed_shape) = (&interface.buffers[output].named, feedback.map(|input| sources[input].shape()));
    if let Source::Zeros(Shape { element, length }) = &mut sources[output] {
        let least = *length;
        let known = bundle.output_length.or(fed_shape.map(|fed| fed.length));
        let expected = format_args!("at least {least}, because {named} is not bound");
        *length = match known.or(interface.buffers[output].is_fixed_size.then_some(least)) {
            Some(length) if length >= least => length,
            Some(length) => return Err(Error::invalid("bundle.output.length", length, expected)),
            None => return Err(Error::invalid("bundle.output.length", "missing", expected)),
        };
        if let (None, Some(fed)) = (interface.buffers[output].element, fed_shape) {
            *element = fed.element;
        }
        backend.check_length(&named.name, *length)?;
    }
    if let Some(input) = feedback.filter(|input| sources[*input].shape() != sources[output].shape()) {
        let describe = |index: usize| {
            let Shape { element, length } = sources[index].shape();
            format!("an array of {length} {}", element.name())
        };
        let expected = format_args!("{}, like the output that feeds it", describe(output));
        return Err(Error::invalid(&interface.buffers[input].named, describe(input), expected));
    }
    check_apart(interface, &sources, feedback.map(|input| [input.min(output), input.max(output)]))?;
    Ok(Resolved { sources, output, feedback: feedback.map(|input| (input, latest(input).map_or(0, |it| it.stamp))) })
}

fn storage(backend: &dyn KernelBackend, buffer: &Buffer, binding: &Binding) -> Result<Source> {
    let array = match &binding.value {
        Value::Numbers(numbers) => {
            let (element, words) = stored_as(buffer, numbers)?;
            return Ok(Source::Host(RawHost::from_words(element, words), binding.stamp));
        }
        Value::Host(array) => return Ok(Source::Host(array.clone(), binding.stamp)),
        Value::Sent(array) if buffer.slot.kind == BufferKind::Writable => {
            return Ok(Source::Sent(array.clone(), binding.stamp));
        }
        Value::Sent(array) | Value::Array(array) => array.clone(),
        Value::Kernel(output) => output.latest(&format!("the kernel bound to {}", binding.name))?,
    };
    check_resident(backend, &binding.name, &array)?;
    array.storage_for(backend.device(), &binding.name, usage_of(buffer.slot.kind))?;
    Value::Array(array.clone()).check_buffer(buffer)?;
    Ok(Source::Resident(array))
}

/// Checks that `array` is alive, and that this backend can use it.
pub(super) fn check_resident(backend: &dyn KernelBackend, name: &str, array: &RawArray) -> Result<()> {
    array.storage(backend.device(), name).and_then(|_| backend.check_length(name, array.len()))
}

fn uniform(backend: &dyn KernelBackend, interface: &Interface, index: usize, found: &Found<'_>) -> Result<Source> {
    let buffer = &interface.buffers[index];
    let (mut words, mut is_set) = (vec![0; buffer.least_words], vec![false; buffer.cells.len()]);
    for (cell, word) in &buffer.defaults {
        (words[buffer.cells[*cell].0], is_set[*cell]) = (*word, true);
    }
    let mut resident = None;
    for (target, binding) in found {
        let Target::Member(member) = *target else { continue };
        let member = &interface.members[member];
        if member.buffer != index {
            continue;
        }
        resident = binding.value.is_resident().then_some(*binding);
        if resident.is_none() {
            let cells = &buffer.cells[member.cells.clone()];
            cells.iter().zip(binding.value.cells(&member.named, cells)?).for_each(|((at, _), word)| words[*at] = word);
        }
        is_set[member.cells.clone()].fill(resident.is_none());
    }
    if let Some(binding) = resident {
        return storage(backend, buffer, binding);
    }
    let innermost = |cell| interface.members.iter().rfind(|it| it.buffer == index && it.cells.contains(&cell));
    let unset = (0..is_set.len()).filter(|cell| buffer.usage.reads && !is_set[*cell]).filter_map(innermost);
    // A leading underscore marks padding.
    if let Some(member) = unset.into_iter().find(|member| !member.named.name.contains("._")) {
        let expected =
            if member.cells.len() == 1 { "a number".into() } else { format!("{} numbers", member.cells.len()) };
        return Err(Error::invalid(&member.named, "not bound", expected));
    }
    Ok(Source::Uniform(words))
}

/// WebGPU lets no array be written through one binding and used through another. Feedback goes through a spare array.
fn check_apart(interface: &Interface, sources: &[Source], fed: Option<[usize; 2]>) -> Result<()> {
    let is_writable = |index: usize| interface.buffers[index].slot.kind == BufferKind::Writable;
    for (first, second) in (0..sources.len()).flat_map(|second| (0..second).map(move |first| (first, second))) {
        if let (Source::Resident(a), Source::Resident(b)) = (&sources[first], &sources[second])
            && a.overlap(b) != Overlap::Apart
            && (is_writable(first) || is_writable(second))
            && !(a.is(b) && fed == Some([first, second]))
        {
            let how = if a.is(b) { "the same array" } else { "in the same memory" };
            let found = format_args!("{how} as {}", interface.buffers[first].named.name);
            return Err(Error::invalid(&interface.buffers[second].named, found, "arrays that do not overlap"));
        }
    }
    Ok(())
}

/// The arrays that a kernel made for itself, by the names of their buffers. A changed value reuses the array.
#[derive(Default)]
pub(super) struct Held {
    arrays: Vec<(String, Source, RawArray)>,
    /// An encoder of the caller's may still use them, whenever it is submitted.
    was_recorded: bool,
}

impl Held {
    pub(super) fn contains(&self, array: &RawArray) -> bool {
        self.arrays.iter().any(|(.., held)| held.is(array))
    }

    /// Gives the buffer `name` a new array next time, unless it already has the contents of `current`.
    pub(super) fn renew(&mut self, name: &str, current: Option<&Source>) {
        self.arrays
            .retain(|(known, old, _)| known != name || current.is_some_and(|source| old.has_same_contents(source)));
    }

    pub(super) fn place(
        &mut self,
        backend: &dyn KernelBackend,
        interface: &Interface,
        sources: Vec<Source>,
    ) -> Result<Vec<RawArray>> {
        self.was_recorded |= backend.device().is_recording();
        let (before, mut arrays) = (std::mem::take(&mut self.arrays), Vec::new());
        for (buffer, source) in interface.buffers.iter().zip(sources) {
            if let Source::Resident(array) = source {
                arrays.push(array);
                continue;
            }
            let (name, shape) = (&buffer.named.name, source.shape());
            let old = before.iter().find(|(known, old, _)| known == name && old.shape() == source.shape());
            let is_current = old.is_some_and(|(_, old, _)| old.has_same_contents(&source));
            let may_overwrite = match source {
                Source::Zeros(..) => false,
                // Written ahead of each launch, in whichever encoder has that.
                Source::Uniform(..) => true,
                _ => !self.was_recorded,
            };
            let reused = old.filter(|_| is_current || may_overwrite);
            let array = reused.map_or_else(|| backend.zeros(name, shape), |(.., array)| Ok(array.clone()))?;
            match &source {
                Source::Host(host, _) if !is_current => host.with_source(name, |source| array.fill(source))?,
                Source::Sent(sent, _) if !is_current => array.fill_from(sent)?,
                Source::Uniform(words) if !is_current || self.was_recorded => array.write(&HostSource::Slice(words))?,
                _ => {}
            }
            self.arrays.push((name.clone(), source, array.clone()));
            arrays.push(array);
        }
        Ok(arrays)
    }
}

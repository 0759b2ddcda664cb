use std::fmt;
use std::marker::PhantomData;
use std::ops::{Range, RangeBounds};
use std::sync::{Arc, Mutex};

use super::array::within;
use super::reading::Reading;
use crate::base::{Batch, Element, ElementType, Error, HostSink, HostSource, Number, Result, Shape, lock};
use crate::recording::Overlap;

/// An array on the host that a [`TaskGraph`](crate::TaskGraph) can refer to. Clones share it.
#[derive(Clone)]
pub struct HostArray<T> {
    pub(crate) raw: RawHost,
    element: PhantomData<T>,
}

/// An array in the caller's memory that is kept beyond a call.
#[derive(Clone)]
pub(crate) struct RawHost {
    pub shape: Shape,
    /// In bytes.
    offset: u64,
    memory: HostMemory,
}

#[derive(Clone)]
enum HostMemory {
    Rust(Arc<Mutex<Cells>>),
    #[cfg(library_js)]
    Js(js_sys::Uint32Array),
}

/// Aligned for the array's type.
enum Cells {
    Narrow(Vec<u32>),
    Wide(Vec<u64>),
}

impl Cells {
    fn words(&mut self) -> &mut [u32] {
        match self {
            Self::Narrow(cells) => cells,
            Self::Wide(cells) => bytemuck::cast_slice_mut(cells),
        }
    }
}

impl<T: Element> HostArray<T> {
    /// An array of zeros.
    pub fn zeros(length: usize) -> Self {
        Self::zeros_wide(length)
    }
}

impl<T: Number> HostArray<T> {
    /// [`zeros`](Self::zeros) for 64-bit numbers too.
    pub fn zeros_wide(length: usize) -> Self {
        let cells = if T::TYPE.is_wide() { Cells::Wide(vec![0; length]) } else { Cells::Narrow(vec![0; length]) };
        Self { raw: RawHost::holding(Shape::of::<T>(length), cells), element: PhantomData }
    }

    /// A copy of `numbers`, which may be 64-bit.
    pub fn from_wide(numbers: &[T]) -> Self {
        let array = Self::zeros_wide(numbers.len());
        array.with(|cells| cells.copy_from_slice(numbers));
        array
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.raw.shape.length
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A view of these elements. A graph that has the whole array on the device needs no transfer of it.
    ///
    /// # Errors
    /// If `range` is not within the array.
    pub fn subarray(&self, range: impl RangeBounds<usize>) -> Result<Self> {
        let range = within(&range, self.len())?;
        let (shape, offset) = (Shape::of::<T>(range.len()), self.raw.offset + Shape::of::<T>(range.start).bytes());
        Ok(Self { raw: RawHost { shape, offset, ..self.raw.clone() }, element: PhantomData })
    }

    /// A copy of the elements.
    pub fn to_vec(&self) -> Vec<T> {
        self.with(|numbers| numbers.to_vec())
    }

    /// Reads or changes the elements in place. The array is locked meanwhile, so `access` must not use it or a view of it.
    pub fn with<R>(&self, access: impl FnOnce(&mut [T]) -> R) -> R {
        match &self.raw.memory {
            HostMemory::Rust(cells) => access(bytemuck::cast_slice_mut(self.raw.part_of(&mut lock(cells)))),
            #[cfg(library_js)]
            HostMemory::Js(_) => unreachable!("only the bindings hold JavaScript's arrays"),
        }
    }
}

impl<T: Element> From<&[T]> for HostArray<T> {
    fn from(numbers: &[T]) -> Self {
        Self::from_wide(numbers)
    }
}

impl<T: Element> FromIterator<T> for HostArray<T> {
    fn from_iter<I: IntoIterator<Item = T>>(numbers: I) -> Self {
        let words = numbers.into_iter().map(bytemuck::cast).collect();
        Self { raw: RawHost::from_words(T::TYPE, words), element: PhantomData }
    }
}

impl<T> fmt::Debug for HostArray<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("HostArray").field("len", &self.raw.shape.length).finish_non_exhaustive()
    }
}

impl RawHost {
    /// `element` is 32-bit.
    pub(crate) fn from_words(element: ElementType, words: Vec<u32>) -> Self {
        Self::holding(Shape::of_words(element, words.len()), Cells::Narrow(words))
    }

    fn holding(shape: Shape, cells: Cells) -> Self {
        Self { shape, offset: 0, memory: HostMemory::Rust(Arc::new(Mutex::new(cells))) }
    }

    fn part_of<'a>(&self, cells: &'a mut Cells) -> &'a mut [u32] {
        &mut cells.words()[(self.offset / 4) as usize..][..self.shape.words()]
    }

    /// `words` views a typed array of this type.
    #[cfg(library_js)]
    pub(crate) fn from_js(element: ElementType, words: js_sys::Uint32Array, offset: u64) -> Self {
        Self { shape: Shape::of_words(element, words.length() as usize), offset, memory: HostMemory::Js(words) }
    }

    /// Its place in its memory.
    pub(crate) fn bytes(&self) -> Range<u64> {
        self.offset..self.offset + self.shape.bytes()
    }

    pub(crate) fn shares_memory(&self, other: &Self) -> bool {
        match (&self.memory, &other.memory) {
            (HostMemory::Rust(own), HostMemory::Rust(others)) => Arc::ptr_eq(own, others),
            #[cfg(library_js)]
            (HostMemory::Js(own), HostMemory::Js(others)) => own.buffer() == others.buffer(),
            #[cfg(library_js)]
            _ => false,
        }
    }

    pub(crate) fn overlap(&self, other: &Self) -> Overlap {
        if self.shares_memory(other) { Overlap::of(self.bytes(), other.bytes()) } else { Overlap::Apart }
    }

    pub(crate) fn contains(&self, other: &Self) -> bool {
        self.offset <= other.offset && other.bytes().end <= self.bytes().end && self.shares_memory(other)
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        self.shape == other.shape && self.overlap(other) == Overlap::Same
    }

    /// Lends the words. `name` is for an array that has been detached or shrunk since it was given.
    pub(crate) fn with_source<R>(&self, name: &str, read: impl FnOnce(&HostSource<'_>) -> Result<R>) -> Result<R> {
        let mut guard;
        let source = match &self.memory {
            HostMemory::Rust(words) => {
                guard = lock(words);
                HostSource::Slice(self.part_of(&mut guard))
            }
            #[cfg(library_js)]
            HostMemory::Js(words) => HostSource::Js(words.clone()),
        };
        if source.len() != self.shape.words() {
            return Err(Error::invalid(name, "detached", "an array whose buffer has not been transferred"));
        }
        read(&source)
    }

    /// Stores the whole of `reading`, or with any `rows` only those matrices' elements.
    pub(crate) async fn receive(&self, reading: Reading, rows: &[Batch<()>]) -> Result<()> {
        if rows.is_empty() {
            return reading.visit(|at, words| self.with_sink(|sink| sink.store(at, words))).await;
        }
        let words = reading.into_vec::<u32>().await?;
        self.with_sink(|sink| {
            for batch in rows {
                for at in (0..batch.rows()).map(|row| batch.row_start(row)) {
                    sink.store(at, &HostSource::Slice(&words[at..][..batch.first.cols]))?;
                }
            }
            Ok(())
        })
    }

    fn with_sink(&self, store: impl FnOnce(&mut HostSink<'_>) -> Result<()>) -> Result<()> {
        match &self.memory {
            HostMemory::Rust(cells) => store(&mut HostSink::Slice(self.part_of(&mut lock(cells)))),
            #[cfg(library_js)]
            HostMemory::Js(words) => store(&mut HostSink::Js { words: words.clone(), length: self.shape.words() }),
        }
    }
}

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use crate::Element;
use crate::element::ElementType;
use crate::engine::lock;
use crate::runtime::{HostWords, Words};

/// An array on the host that a [`TaskGraph`](crate::TaskGraph) can refer to. Clones share it.
#[derive(Clone)]
pub struct HostArray<T> {
    pub(crate) raw: RawHost,
    element: PhantomData<T>,
}

#[derive(Clone)]
pub(crate) struct RawHost {
    element: ElementType,
    length: usize,
    pub words: Arc<Mutex<Vec<u32>>>,
}

impl<T: Element> HostArray<T> {
    /// An array of zeros.
    pub fn zeros(length: usize) -> Self {
        Self { raw: RawHost::from_words(T::TYPE, vec![0; length]), element: PhantomData }
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.raw.length
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A copy of the elements.
    pub fn to_vec(&self) -> Vec<T> {
        self.with(|numbers| numbers.to_vec())
    }

    /// Reads or changes the elements in place. The array is locked meanwhile, so `access` must not use it again.
    pub fn with<R>(&self, access: impl FnOnce(&mut [T]) -> R) -> R {
        access(bytemuck::cast_slice_mut(&mut lock(&self.raw.words)))
    }
}

impl<T: Element> From<&[T]> for HostArray<T> {
    fn from(numbers: &[T]) -> Self {
        Self { raw: RawHost::from_words(T::TYPE, bytemuck::cast_slice(numbers).to_vec()), element: PhantomData }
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
        formatter.debug_struct("HostArray").field("len", &self.raw.length).finish_non_exhaustive()
    }
}

impl Words for RawHost {
    fn len(&self) -> usize {
        self.length
    }

    fn element(&self) -> ElementType {
        self.element
    }

    fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.words, &other.words)
    }
}

impl HostWords for RawHost {
    fn from_words(element: ElementType, words: Vec<u32>) -> Self {
        Self { element, length: words.len(), words: Arc::new(Mutex::new(words)) }
    }

    fn to_words(&self) -> Vec<u32> {
        lock(&self.words).clone()
    }

    fn shares_memory_with(&self, other: &Self) -> bool {
        self.is(other)
    }

    fn copy_from(&self, other: &Self, range: Range<usize>) {
        lock(&self.words)[range.clone()].copy_from_slice(&lock(&other.words)[range]);
    }
}

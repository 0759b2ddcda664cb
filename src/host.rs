//! Arrays in the caller's memory. In a browser those are JavaScript's typed arrays, which go to and from the GPU without
//! passing through wasm memory.

#[cfg(target_arch = "wasm32")]
use js_sys::Uint32Array;

#[cfg(target_arch = "wasm32")]
type Shape = crate::Matrix<()>;
use crate::{Result, cpu};

/// Words to read.
#[derive(Clone)]
pub(crate) enum HostSource<'a> {
    Slice(&'a [u32]),
    #[cfg(target_arch = "wasm32")]
    Js(Uint32Array),
}

impl<'a> HostSource<'a> {
    pub(crate) fn of<T: crate::Element>(numbers: &'a [T]) -> Self {
        Self::Slice(bytemuck::cast_slice(numbers))
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Slice(words) => words.len(),
            #[cfg(target_arch = "wasm32")]
            Self::Js(words) => words.length() as usize,
        }
    }

    pub(crate) fn part(&self, start: usize, length: usize) -> Self {
        match self {
            Self::Slice(words) => Self::Slice(&words[start..][..length]),
            #[cfg(target_arch = "wasm32")]
            Self::Js(words) => Self::Js(words.subarray(start as u32, (start + length) as u32)),
        }
    }

    /// Lends the words to JavaScript with no copy. `use_words` must not allocate.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn with_js_words(&self, use_words: impl FnOnce(&Uint32Array)) {
        match self {
            // SAFETY: the callers do not allocate, so wasm memory cannot move while the view is in use.
            Self::Slice(words) => use_words(&unsafe { Uint32Array::view(words) }),
            Self::Js(words) => use_words(words),
        }
    }

    pub(crate) fn to_vec(&self) -> Result<Vec<u32>> {
        match self {
            Self::Slice(words) => cpu::copy(words),
            #[cfg(target_arch = "wasm32")]
            Self::Js(words) => {
                let mut copy = cpu::zeros(self.len())?;
                words.copy_to(&mut copy);
                Ok(copy)
            }
        }
    }
}

/// Words to write.
pub(crate) enum HostSink<'a> {
    Slice(&'a mut [u32]),
    #[cfg(target_arch = "wasm32")]
    Js {
        words: Uint32Array,
        /// The length when the call was made. The array's owner may since have detached or shrunk it.
        length: u32,
        /// The shape of a matrix whose padding is to be stepped over.
        rows: Shape,
    },
}

impl<'a> HostSink<'a> {
    pub(crate) fn of<T: crate::Element>(numbers: &'a mut [T]) -> Self {
        Self::Slice(bytemuck::cast_slice_mut(numbers))
    }

    /// Stores `source`, which starts at word `at` of the whole result.
    pub(crate) fn store(&mut self, at: usize, source: &HostSource<'_>) -> Result<()> {
        match (self, source) {
            (Self::Slice(target), HostSource::Slice(words)) => target[at..][..words.len()].copy_from_slice(words),
            #[cfg(target_arch = "wasm32")]
            (Self::Slice(target), HostSource::Js(words)) => words.copy_to(&mut target[at..][..source.len()]),
            #[cfg(target_arch = "wasm32")]
            (Self::Js { words, length, rows }, _) => {
                if words.length() < *length {
                    return Err(crate::Error::invalid("out", "detached", "an array left alone until the call settles"));
                }
                source.with_js_words(|source| store_rows(words, *rows, at, source));
            }
        }
        Ok(())
    }
}

#[cfg(target_arch = "wasm32")]
impl HostSink<'static> {
    pub(crate) fn js(words: Uint32Array) -> Self {
        Self::js_rows(words, Shape::new(0, 0, ()))
    }

    pub(crate) fn js_rows(words: Uint32Array, rows: Shape) -> Self {
        Self::Js { length: words.length(), words, rows }
    }
}

#[cfg(target_arch = "wasm32")]
fn store_rows(target: &Uint32Array, Shape { cols, stride, .. }: Shape, at: usize, source: &Uint32Array) {
    if stride == cols {
        return target.set(source, at as u32);
    }
    let (mut done, length) = (0, source.length() as usize);
    while done < length {
        let (row, col) = ((at + done) / cols, (at + done) % cols);
        let end = length.min(done + cols - col);
        target.set(&source.subarray(done as u32, end as u32), (row * stride + col) as u32);
        done = end;
    }
}

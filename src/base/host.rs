//! Arrays in the caller's memory. In a browser those are JavaScript's typed arrays, which go to and from the GPU without
//! passing through wasm memory.

#[cfg(browser)]
use js_sys::Uint32Array;

use super::{Batch, Number, Result, memory};

/// Words to read.
#[derive(Clone)]
pub(crate) enum HostSource<'a> {
    Slice(&'a [u32]),
    #[cfg(browser)]
    Js(Uint32Array),
}

impl<'a> HostSource<'a> {
    pub(crate) fn of<T: Number>(numbers: &'a [T]) -> Self {
        Self::Slice(bytemuck::cast_slice(numbers))
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Slice(words) => words.len(),
            #[cfg(browser)]
            Self::Js(words) => words.length() as usize,
        }
    }

    pub(crate) fn part(&self, start: usize, length: usize) -> Self {
        match self {
            Self::Slice(words) => Self::Slice(&words[start..][..length]),
            #[cfg(browser)]
            Self::Js(words) => Self::Js(words.subarray(start as u32, (start + length) as u32)),
        }
    }

    /// Lends the words to JavaScript with no copy. `use_words` must not allocate.
    #[cfg(browser)]
    pub(crate) fn with_js_words(&self, use_words: impl FnOnce(&Uint32Array)) {
        match self {
            // SAFETY: the callers do not allocate, so wasm memory cannot move while the view is in use.
            Self::Slice(words) => use_words(&unsafe { Uint32Array::view(words) }),
            Self::Js(words) => use_words(words),
        }
    }

    /// `target` has the same length.
    pub(crate) fn copy_to(&self, target: &mut [u32]) {
        match self {
            Self::Slice(words) => target.copy_from_slice(words),
            #[cfg(browser)]
            Self::Js(words) => words.copy_to(target),
        }
    }

    pub(crate) fn to_vec(&self) -> Result<Vec<u32>> {
        let mut copy = memory::zeros(self.len())?;
        self.copy_to(&mut copy);
        Ok(copy)
    }
}

/// Words to write.
pub(crate) enum HostSink<'a> {
    Slice(&'a mut [u32]),
    #[cfg(js)]
    Js {
        words: Uint32Array,
        /// The length when the call was made. The array's owner may since have detached or shrunk it.
        length: usize,
    },
}

impl<'a> HostSink<'a> {
    pub(crate) fn of<T: Number>(numbers: &'a mut [T]) -> Self {
        Self::Slice(bytemuck::cast_slice_mut(numbers))
    }

    #[cfg(library_js)]
    pub(crate) fn clear(&mut self) {
        match self {
            Self::Slice(target) => target.fill(0),
            Self::Js { words, length } => drop(words.fill(0, 0, *length as u32)),
        }
    }

    /// Stores `source` from word `at`.
    pub(crate) fn store(&mut self, at: usize, source: &HostSource<'_>) -> Result<()> {
        match self {
            Self::Slice(target) => source.copy_to(&mut target[at..][..source.len()]),
            #[cfg(js)]
            Self::Js { words, length } => {
                if (words.length() as usize) < *length {
                    return Err(super::Error::invalid("out", "detached", "an array left alone until the call settles"));
                }
                source.with_js_words(|source| words.set(source, at as u32));
            }
        }
        Ok(())
    }

    /// Stores a part of a packed matrix, from its word `at`, and steps over the padding of `rows`.
    pub(crate) fn store_rows(&mut self, rows: Option<Batch<()>>, at: usize, source: &HostSource<'_>) -> Result<()> {
        let Some(rows) = rows.filter(|rows| !rows.is_packed()) else {
            return self.store(at, source);
        };
        let (cols, mut done) = (rows.first.cols, 0);
        while done < source.len() {
            let (row, col) = ((at + done) / cols, (at + done) % cols);
            let length = (cols - col).min(source.len() - done);
            self.store(rows.row_start(row) + col, &source.part(done, length))?;
            done += length;
        }
        Ok(())
    }
}

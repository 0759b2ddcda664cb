//! Moves data to the device.

use std::sync::{Arc, Mutex};

use wgpu::BufferUsages as Usage;

use super::buffers::{GpuArray, Owned};
use super::faults::Doing;
use super::{Work, platform};
use crate::base::{HostSource, lock};

/// The browser moves one chunk on while this thread fills the next.
const CHUNK_WORDS: usize = 1 << 19;
const MAX_CHUNKS: usize = 32;
/// Below this a browser's own staging costs less than handing over a whole chunk.
const STAGED_FROM_WORDS: usize = 1 << 18;

#[derive(Default)]
pub(super) struct Staging {
    /// Mapped, and so ready to be filled without waiting.
    ready: Arc<Mutex<Vec<Owned>>>,
    made: usize,
    /// The chunks that uploads have wanted since all were last ready, and in the burst before that.
    bursts: [usize; 2],
}

impl Staging {
    /// Notes an upload, and gives the number of chunks to keep. They take longer to make than they save once, and a first
    /// result would wait for them, so a first upload gets none, and a burst gets its own only when it recurs.
    fn worth_keeping(&mut self, chunks: usize) -> usize {
        let [burst, earlier] = &mut self.bursts;
        if lock(&self.ready).len() == self.made {
            *earlier = std::mem::take(burst);
        }
        *burst = MAX_CHUNKS.min(*burst + chunks);
        if *earlier == 0 { 0 } else { chunks.max(*earlier).min(*burst) }
    }
}

impl Work<'_> {
    pub(crate) fn upload(&mut self, array: &GpuArray, source: &HostSource<'_>) {
        let (buffer, length) = (&array.allocation.buffer, source.len());
        let at = |word: usize| array.allocation.offset + 4 * word as u64;
        // A write goes straight onto the queue, so it would overtake what is only recorded.
        self.submit();
        let staged = platform::STAGES_UPLOADS && length >= STAGED_FROM_WORDS;
        let kept = if staged { self.state.uploads.worth_keeping(length.div_ceil(CHUNK_WORDS)) } else { 0 };
        let mut done = 0;
        while staged
            && done < length
            && self.upload_chunk(buffer, at(done), &source.part(done, CHUNK_WORDS.min(length - done)))
        {
            done = length.min(done + CHUNK_WORDS);
        }
        if done < length {
            self.write_buffer(buffer, at(done), &source.part(done, length - done));
        }
        while self.state.uploads.made < kept {
            let chunk = self.create_buffer(4 * CHUNK_WORDS as u64, Usage::MAP_WRITE | Usage::COPY_SRC, None);
            self.state.uploads.made += 1;
            self.make_ready(Owned(chunk));
        }
        self.note_overwritten(array);
        self.send_unless_batching();
    }

    /// As `upload`, between whole arrays of one size. It never goes into an encoder of the caller's.
    pub(crate) fn fill_from(&mut self, array: &GpuArray, source: &GpuArray) {
        self.encoder().copy_buffer_to_buffer(source.buffer(), 0, array.buffer(), 0, array.bytes);
        self.state.unsent.events.compute(vec![source.health.clone()], vec![array.health.clone()]);
        self.send_unless_batching();
    }

    pub(super) fn note_overwritten(&mut self, array: &GpuArray) {
        let rest = Vec::from_iter(array.is_part.then(|| array.health.clone()));
        self.state.unsent.events.compute(rest, vec![array.health.clone()]);
    }

    /// Returns false if no staging is ready.
    fn upload_chunk(&mut self, buffer: &wgpu::Buffer, at: u64, source: &HostSource<'_>) -> bool {
        let Some(chunk) = lock(&self.state.uploads.ready).pop() else { return false };
        self.collect_exception(&Doing::Running);
        if platform::write_mapped(&chunk.0, source).is_none() {
            self.state.uploads.made -= 1;
            return false;
        }
        chunk.0.unmap();
        self.encoder().copy_buffer_to_buffer(&chunk.0, 0, buffer, at, 4 * source.len() as u64);
        self.submit();
        self.make_ready(chunk);
        true
    }

    fn make_ready(&mut self, chunk: Owned) {
        let (buffer, ready) = (chunk.0.clone(), Arc::clone(&self.state.uploads.ready));
        let keep = move |mapped: Result<(), _>| lock(&ready).extend(mapped.ok().map(|()| chunk));
        self.guarded(Doing::Running, |_| buffer.map_async(wgpu::MapMode::Write, .., keep));
    }

    pub(super) fn write_buffer(&mut self, buffer: &wgpu::Buffer, at: u64, source: &HostSource<'_>) {
        let queue = &self.engine.queue;
        let doing = Doing::Allocating { bytes: 4 * source.len() as u64, array: None };
        self.guarded(doing, |_| platform::write_buffer(queue, buffer, at, source));
    }
}

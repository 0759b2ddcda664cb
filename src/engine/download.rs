//! Moves data back from the device.

use std::sync::Arc;

use futures_channel::oneshot;
use wgpu::BufferUsages as Usage;

use super::buffers::{GpuArray, Owned};
use super::faults::{Blame, Health};
use super::gathering::Verdict;
use super::{Engine, Work, platform};
use crate::base::{Batch, Error, HostSink, HostSource, Result};

/// One chunk is copied out while the browser is still fetching the next.
pub(crate) const CHUNK_BYTES: u64 = 1 << 21;
const MAX_IDLE_CHUNKS: usize = 64;

#[derive(Default)]
pub(super) struct Staging {
    idle: Vec<Owned>,
}

/// Data that is on its way. Later work cannot change it.
pub(crate) struct Download {
    engine: Arc<Engine>,
    generation: u64,
    chunks: Vec<Chunk>,
    _watch: Option<platform::Watch>,
}

struct Chunk {
    staging: Owned,
    bytes: u64,
    mapped: oneshot::Receiver<bool>,
    /// Its own, so that it need not wait for the browser to see later chunks. The first's is also on the data.
    verdict: Option<Verdict>,
}

pub(super) struct Mapping {
    buffer: wgpu::Buffer,
    bytes: u64,
    answer: oneshot::Sender<bool>,
}

impl Mapping {
    pub(super) fn start(self) {
        let Self { buffer, bytes, answer } = self;
        buffer.map_async(wgpu::MapMode::Read, ..bytes.max(4), move |result| _ = answer.send(result.is_ok()));
    }
}

impl Work<'_> {
    pub(crate) fn download(&mut self, array: &GpuArray, blame: Blame) -> Download {
        self.download_buffer(
            Some((array.buffer(), array.allocation.offset)),
            array.bytes,
            Some(array.health.clone()),
            blame,
        )
    }

    /// An empty download, which arrives when all earlier work is done. Unlike `onSubmittedWorkDone`, a mapping fails on
    /// a lost device.
    pub(crate) fn finish(&mut self) -> Download {
        self.download_buffer(None, 0, None, Blame::Any)
    }

    pub(super) fn download_buffer(
        &mut self,
        source: Option<(&wgpu::Buffer, u64)>,
        bytes: u64,
        health: Option<Health>,
        blame: Blame,
    ) -> Download {
        #[cfg(library_js)]
        if let Some(read_log) = self.state.statuses.reader {
            read_log(self);
        }
        let staged: Vec<_> = spans(bytes).map(|(start, bytes)| (self.staging(bytes), start, bytes)).collect();
        // A buffer that the held calls have not touched may be one that failed, and would fail them too.
        if source.is_none_or(|(buffer, _)| self.state.row.held.as_ref().is_some_and(|held| held.uses(buffer))) {
            self.join_held();
        }
        self.end_row();
        let (mut chunks, mut on_data) = (Vec::new(), Some((health, blame)));
        for staged in staged {
            let chunk = self.download_chunk(source, staged);
            let (health, blame) = on_data.take().unwrap_or((None, Blame::Own));
            chunks.push(Chunk { verdict: Some(self.state.unsent.events.verdict(health, blame)), ..chunk });
            self.send_unless_gathering();
        }
        let engine = Arc::clone(self.engine);
        Download { generation: self.generation(), chunks, _watch: Some(engine.waiter.watch()), engine }
    }

    /// A short download that hurries no browser, and waits for no verdict. It is for a buffer that cannot have failed.
    #[cfg(library_js)]
    pub(super) fn peek(&mut self, buffer: &wgpu::Buffer, bytes: u64) -> Download {
        let staging = self.staging(buffer.size());
        let chunks = vec![self.download_chunk(Some((buffer, 0)), (staging, 0, bytes))];
        Download { generation: self.generation(), chunks, _watch: None, engine: Arc::clone(self.engine) }
    }

    /// Makes the staging for downloads that follow at once, so that a lack of memory fails the work before them.
    pub(crate) fn prepare_downloads(&mut self, sizes: impl Iterator<Item = u64>) {
        let staged: Vec<_> = sizes.flat_map(spans).map(|(_, bytes)| self.staging(bytes)).collect();
        self.state.downloads.idle.extend(staged);
    }

    fn staging(&mut self, bytes: u64) -> Owned {
        let size = bytes.max(4).next_power_of_two();
        let idle = &mut self.state.downloads.idle;
        match idle.iter().rposition(|staging| staging.0.size() == size) {
            Some(index) => idle.remove(index),
            None => Owned(self.create_buffer(size, Usage::MAP_READ | Usage::COPY_DST, None)),
        }
    }

    fn download_chunk(
        &mut self,
        source: Option<(&wgpu::Buffer, u64)>,
        (staging, start, bytes): (Owned, u64, u64),
    ) -> Chunk {
        match source.filter(|_| bytes > 0) {
            Some((source, at)) => self.encoder().copy_buffer_to_buffer(source, at + start, &staging.0, 0, bytes),
            None => self.encoder().clear_buffer(&staging.0, 0, None),
        }
        let (answer, mapped) = oneshot::channel();
        self.state.unsent.mappings.push(Mapping { buffer: staging.0.clone(), bytes, answer });
        if self.state.gatherings == 0 {
            self.submit();
        }
        Chunk { staging, bytes, mapped, verdict: None }
    }
}

impl Download {
    pub(crate) async fn store_in(self, sink: &mut HostSink<'_>, rows: Option<Batch<()>>) -> Result<()> {
        self.visit(|at, words| sink.store_rows(rows, at, words)).await
    }

    /// Lends each chunk as it arrives, with the place of its first word.
    pub(crate) async fn visit(self, mut store: impl FnMut(usize, &HostSource<'_>) -> Result<()>) -> Result<()> {
        let Self { engine, generation, chunks, _watch } = self;
        let ending = || engine.ending.get().cloned();
        let lost = || ending().unwrap_or_else(unreadable);
        for (index, Chunk { staging, bytes, mapped, verdict }) in chunks.into_iter().enumerate() {
            if let Some(verdict) = verdict
                && let Err(error) = verdict.await.map_err(|_| lost())?
            {
                // Firefox calls work invalid before it tells that the device is lost. Only then does a mapping fail too.
                let is_lost = matches!(error, Error::Internal { .. }) && mapped.await != Ok(true);
                return Err(if is_lost { lost() } else { ending().unwrap_or(error) });
            }
            if mapped.await != Ok(true) || ending().is_some() {
                return Err(lost());
            }
            if bytes > 0 {
                let at = index * (CHUNK_BYTES / 4) as usize;
                read_mapped(&staging.0, bytes, &mut |words| store(at, words))?;
            }
            staging.0.unmap();
            let is_unmapped = platform::take_exception().is_none();
            let mut work = engine.work();
            if work.generation() == generation && is_unmapped {
                let idle = &mut work.state.downloads.idle;
                idle.drain(..(idle.len() + 1).saturating_sub(MAX_IDLE_CHUNKS));
                idle.push(staging);
            }
        }
        Ok(())
    }
}

/// Each chunk's start and size.
fn spans(bytes: u64) -> impl Iterator<Item = (u64, u64)> {
    (0..bytes.max(1)).step_by(CHUNK_BYTES as usize).map(move |start| (start, CHUNK_BYTES.min(bytes - start)))
}

pub(super) fn unreadable() -> Error {
    Error::DeviceLost { message: "a result could not be read".into() }
}

pub(super) fn read_mapped(
    buffer: &wgpu::Buffer,
    bytes: u64,
    read: &mut dyn FnMut(&HostSource<'_>) -> Result<()>,
) -> Result<()> {
    platform::take_exception();
    let view = buffer.get_mapped_range(..bytes).map_err(|_| unreadable())?;
    platform::take_exception().map_or_else(|| read(&platform::mapped_words(&view)), Err)
}

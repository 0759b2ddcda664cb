use std::ops::Range;
use std::sync::Arc;

use super::Device;
use crate::base::{Batch, Bytes, HostSink, HostSource, Number, Result, memory};
use crate::engine::Download;

/// An array's contents at one moment, on their way to the host.
pub(crate) struct Reading {
    pub words: usize,
    pub(super) source: Arrival,
}

pub(super) enum Arrival {
    Gpu(Download),
    Cpu(Arc<Bytes>, Range<usize>, Device),
    #[cfg(library_js)]
    Read(HostSource<'static>),
}

impl Reading {
    /// With `rows`, the array is a packed matrix and the sink has that matrix's padding.
    pub(crate) async fn store_in(self, sink: &mut HostSink<'_>, rows: Option<Batch<()>>) -> Result<()> {
        self.visit(|at, words| sink.store_rows(rows, at, words)).await
    }

    /// Lends each part as it arrives, with the place of its first word.
    pub(super) async fn visit(self, mut store: impl FnMut(usize, &HostSource<'_>) -> Result<()>) -> Result<()> {
        match self.source {
            Arrival::Gpu(download) => download.visit(store).await,
            Arrival::Cpu(bytes, words, device) => {
                device.check_open().and_then(|()| store(0, &HostSource::Slice(&bytes.items()[words])))
            }
            #[cfg(library_js)]
            Arrival::Read(words) => store(0, &words),
        }
    }

    pub(crate) async fn into_vec<T: Number>(self) -> Result<Vec<T>> {
        let mut numbers = memory::zeros(self.words / (size_of::<T>() / 4))?;
        self.store_in(&mut HostSink::of(&mut numbers), None).await?;
        Ok(numbers)
    }
}

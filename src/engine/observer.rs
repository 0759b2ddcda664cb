//! Notes which shaders a stretch of calls ran, and times them with the GPU's own clock.

use super::buffers::Owned;
use super::faults::{Blame, Doing};
use super::{Download, Work};
use crate::base::{HostSink, Result};
use crate::recording::Shader;

/// The most that WebGPU allows in one set.
const MAX_QUERIES: u32 = 4096;

#[derive(Clone, Debug, Default)]
pub(crate) struct Observation {
    /// In the order of their first use.
    #[cfg_attr(not(comparison), expect(dead_code, reason = "only the comparison shows them"))]
    pub shaders: Vec<Shader>,
    /// The kernels' time for each call, where the device has timestamp queries and there were enough of them.
    pub call_ms: Option<Vec<f64>>,
}

#[derive(Default)]
pub(super) struct Observer {
    pub notes: Option<Notes>,
    queries: Option<(wgpu::QuerySet, Owned)>,
}

#[derive(Default)]
pub(super) struct Notes {
    shaders: Vec<Shader>,
    passes_a_call: Vec<u32>,
    passes: u32,
}

#[derive(Default)]
pub(crate) struct PendingObservation {
    notes: Notes,
    /// With the nanoseconds in a tick.
    timestamps: Option<(Download, f32)>,
}

impl Observer {
    /// Returns whether the call is observed.
    pub(super) fn begin_call(&mut self) -> bool {
        self.notes.as_mut().map(|notes| notes.passes_a_call.push(0)).is_some()
    }

    pub(super) fn calls(&self) -> u32 {
        self.notes.as_ref().map_or(0, |notes| notes.passes_a_call.len() as u32)
    }

    pub(super) fn note(&mut self, shader: &Shader) {
        if let Some(notes) = self.notes.as_mut().filter(|notes| !notes.shaders.contains(shader)) {
            notes.shaders.push(shader.clone());
        }
    }

    pub(super) fn forget_queries(&mut self) {
        if self.notes.is_none() {
            self.queries = None;
        }
    }
}

impl Work<'_> {
    pub(crate) fn begin_observing(&mut self) {
        if self.engine.capabilities.timestamps && self.state.observer.queries.is_none() {
            let bytes = 8 * u64::from(MAX_QUERIES);
            let descriptor =
                wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: MAX_QUERIES };
            let set =
                self.guarded(Doing::Allocating { bytes, array: None }, |device| device.create_query_set(&descriptor));
            let resolved =
                self.create_buffer(bytes, wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC, None);
            self.state.observer.queries = Some((set, Owned(resolved)));
        }
        self.state.observer.notes = Some(Notes::default());
    }

    /// The set, and the first of two queries, for a pass that is about to begin.
    pub(super) fn next_queries(&mut self) -> Option<(wgpu::QuerySet, u32)> {
        let Observer { notes, queries } = &mut self.state.observer;
        let notes = notes.as_mut()?;
        *notes.passes_a_call.last_mut()? += 1;
        notes.passes += 1;
        let (set, _) = queries.as_ref().filter(|_| 2 * notes.passes <= MAX_QUERIES)?;
        Some((set.clone(), 2 * (notes.passes - 1)))
    }

    pub(crate) fn end_observing(&mut self) -> PendingObservation {
        let notes = self.state.observer.notes.take().unwrap_or_default();
        let count = 2 * notes.passes;
        let queries = self.state.observer.queries.as_ref().filter(|_| count <= MAX_QUERIES);
        let timestamps = queries.map(|(set, resolved)| (set.clone(), resolved.0.clone())).map(|(set, resolved)| {
            self.encoder().resolve_query_set(&set, 0..count, &resolved, 0);
            let download = self.download_buffer(Some((&resolved, 0)), 8 * u64::from(count), None, Blame::Own);
            (download, self.engine.queue.get_timestamp_period())
        });
        PendingObservation { notes, timestamps }
    }
}

impl PendingObservation {
    pub(crate) async fn resolve(self) -> Result<Observation> {
        let Notes { shaders, passes_a_call, passes } = self.notes;
        let Some((download, period)) = self.timestamps else { return Ok(Observation { shaders, call_ms: None }) };
        let mut ticks = vec![[0_u64; 2]; passes as usize];
        download.store_in(&mut HostSink::Slice(bytemuck::cast_slice_mut(&mut ticks)), None).await?;
        let mut spans =
            ticks.into_iter().map(|[start, end]| end.saturating_sub(start) as f64 * f64::from(period) / 1e6);
        let call_ms = passes_a_call.into_iter().map(|passes| spans.by_ref().take(passes as usize).sum()).collect();
        Ok(Observation { shaders, call_ms: Some(call_ms) })
    }
}

use std::pin::Pin;

use js_sys::{ArrayBuffer, Reflect, Uint32Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

pub use super::deadline::within_deadline;
pub use super::nudge::{Waiter, Watch};
pub use super::request::{describe, find_adapter};
use crate::host::HostSource;

pub type Boxed<T> = Pin<Box<dyn Future<Output = T>>>;

/// For a large `writeBuffer` browsers allocate fresh memory twice over, which reused buffers avoid.
pub const STAGES_UPLOADS: bool = true;

#[wasm_bindgen]
extern "C" {
    type RawQueue;
    #[wasm_bindgen(method, js_name = writeBuffer)]
    fn write_buffer(this: &RawQueue, buffer: &JsValue, at: f64, words: &Uint32Array);

    type RawBuffer;
    #[wasm_bindgen(method, catch, js_name = getMappedRange)]
    fn get_mapped_range(this: &RawBuffer) -> std::result::Result<ArrayBuffer, JsValue>;
}

pub(super) fn property(owner: &JsValue, path: &[&str]) -> JsValue {
    path.iter().fold(owner.clone(), |value, name| Reflect::get(&value, &(*name).into()).unwrap_or_default())
}

pub fn settle(task: impl Future<Output = ()> + 'static) {
    spawn_local(task);
}

/// A validation scope that outlasts a call.
pub struct OpenScope(wgpu::ErrorScopeGuard);

impl OpenScope {
    /// Calls `on_yield` in a microtask.
    pub fn until_yield(device: &wgpu::Device, on_yield: impl FnOnce() + 'static) -> Option<Self> {
        spawn_local(async { on_yield() });
        Some(Self(device.push_error_scope(wgpu::ErrorFilter::Validation)))
    }

    pub fn close(self) -> Boxed<Option<wgpu::Error>> {
        Box::pin(self.0.pop())
    }
}

pub fn write_buffer(queue: &wgpu::Queue, buffer: &wgpu::Buffer, at: u64, source: &HostSource<'_>) {
    if let (Some(queue), Some(buffer)) = (queue.as_webgpu(), buffer.as_webgpu()) {
        source.with_js_words(|words| queue.unchecked_ref::<RawQueue>().write_buffer(buffer, at as f64, words));
    }
}

pub fn write_mapped(buffer: &wgpu::Buffer, source: &HostSource<'_>) -> Option<()> {
    let range = buffer.as_webgpu()?.unchecked_ref::<RawBuffer>().get_mapped_range().ok()?;
    let target = Uint32Array::new(&range);
    source.with_js_words(|words| target.set(words, 0));
    Some(())
}

pub fn mapped_words(view: &wgpu::BufferView) -> HostSource<'_> {
    let bytes = view.as_uint8array();
    HostSource::Js(Uint32Array::new_with_byte_offset_and_length(
        &bytes.buffer(),
        bytes.byte_offset(),
        bytes.length() / 4,
    ))
}

use std::cell::Cell;
use std::pin::Pin;
use std::rc::Rc;

use js_sys::{Array, ArrayBuffer, Promise, Reflect, Uint32Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use crate::host::HostSource;
use crate::{Error, Result};

pub type Boxed<T> = Pin<Box<dyn Future<Output = T>>>;

/// For a large `writeBuffer` browsers allocate fresh memory twice over, which reused buffers avoid.
pub const STAGES_UPLOADS: bool = true;

#[wasm_bindgen]
extern "C" {
    type RawQueue;
    #[wasm_bindgen(method, js_name = writeBuffer)]
    fn write_buffer(this: &RawQueue, buffer: &JsValue, at: f64, words: &Uint32Array);
    #[wasm_bindgen(method)]
    fn submit(this: &RawQueue, commands: &Array);

    type RawBuffer;
    #[wasm_bindgen(method, catch, js_name = getMappedRange)]
    fn get_mapped_range(this: &RawBuffer) -> std::result::Result<ArrayBuffer, JsValue>;

    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &JsValue, milliseconds: u32);
}

fn property(owner: &JsValue, path: &[&str]) -> JsValue {
    path.iter().fold(owner.clone(), |value, name| Reflect::get(&value, &(*name).into()).unwrap_or_default())
}

pub fn check_api() -> Result<()> {
    let global = JsValue::from(js_sys::global());
    let has = |path: &[&str]| property(&global, path).is_truthy();
    if property(&global, &["isSecureContext"]) == JsValue::FALSE {
        Err(Error::unsupported("WebGPU needs a secure context: https or localhost"))
    } else if !has(&["navigator", "gpu"]) {
        Err(Error::unsupported("there is no WebGPU API here"))
    } else if !has(&["Window"]) && !has(&["WorkerGlobalScope"]) {
        // wgpu would panic.
        Err(Error::unsupported("the WebGPU API can only be used in a window or a worker"))
    } else {
        Ok(())
    }
}

/// wgpu passes on only the description, which most browsers leave empty.
pub fn adapter_name(info: &wgpu::AdapterInfo, device: &wgpu::Device) -> String {
    let raw = device.as_webgpu().map(|raw| property(raw, &["adapterInfo"])).unwrap_or_default();
    let mut name = info.name.clone();
    for field in ["architecture", "vendor"] {
        let word = property(&raw, &[field]).as_string().unwrap_or_default();
        if !name.to_ascii_lowercase().contains(&word) {
            name = format!("{word} {name}");
        }
    }
    if name.is_empty() { "unnamed adapter".into() } else { name.trim_ascii_end().into() }
}

pub fn settle(task: impl Future<Output = ()> + 'static) {
    spawn_local(task);
}

fn with_js_words<R>(source: &HostSource<'_>, use_words: impl FnOnce(&Uint32Array) -> R) -> R {
    match source {
        // SAFETY: the callers do not allocate, so wasm memory cannot move while the view is in use.
        HostSource::Slice(words) => use_words(&unsafe { Uint32Array::view(words) }),
        HostSource::Js(words) => use_words(words),
    }
}

pub fn write_buffer(queue: &wgpu::Queue, buffer: &wgpu::Buffer, at: u64, source: &HostSource<'_>) {
    if let (Some(queue), Some(buffer)) = (queue.as_webgpu(), buffer.as_webgpu()) {
        with_js_words(source, |words| queue.unchecked_ref::<RawQueue>().write_buffer(buffer, at as f64, words));
    }
}

pub fn write_mapped(buffer: &wgpu::Buffer, source: &HostSource<'_>) -> Option<()> {
    let range = buffer.as_webgpu()?.unchecked_ref::<RawBuffer>().get_mapped_range().ok()?;
    let target = Uint32Array::new(&range);
    with_js_words(source, |words| target.set(words, 0));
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

/// Firefox looks for finished work every 100 ms, and on each submission. So while anything waits there, this submits
/// nothing, over and over.
pub struct Waiter(Option<Rc<Nudger>>);

struct Nudger {
    queue: RawQueue,
    watchers: Cell<u32>,
    is_running: Cell<bool>,
}

impl Waiter {
    pub fn new(_: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let agent = property(&js_sys::global(), &["navigator", "userAgent"]).as_string().unwrap_or_default();
        let queue = queue.as_webgpu().filter(|_| agent.contains("Firefox/")).map(|raw| raw.clone().unchecked_into());
        Self(queue.map(|queue| Rc::new(Nudger { queue, watchers: Cell::new(0), is_running: Cell::new(false) })))
    }

    /// Sees that the callbacks registered so far get called soon. Keep the result until they have been.
    pub fn watch(&self) -> Watch {
        if let Some(nudger) = &self.0 {
            nudger.watchers.update(|count| count + 1);
            if !nudger.is_running.replace(true) {
                spawn_local(Rc::clone(nudger).run());
            }
        }
        Watch(self.0.clone())
    }
}

impl Nudger {
    async fn run(self: Rc<Self>) {
        while self.watchers.get() > 0 {
            self.queue.submit(&Array::new());
            _ = JsFuture::from(Promise::new(&mut |wake, _| set_timeout(&wake, 1))).await;
        }
        self.is_running.set(false);
    }
}

pub struct Watch(Option<Rc<Nudger>>);

impl Drop for Watch {
    fn drop(&mut self) {
        if let Some(nudger) = &self.0 {
            nudger.watchers.update(|count| count - 1);
        }
    }
}

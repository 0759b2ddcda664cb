//! Asks the browser for an adapter and a device, and hands them to wgpu.
//!
//! By itself wgpu never asks for compatibility mode, asks for limits that older browsers refuse, and puts a stack trace in
//! its errors. But it takes whatever `navigator.gpu` gives it. This is the only file that stands in for that.

use std::cell::Cell;

use js_sys::{Function, Object, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::browser::property;
use crate::base::{Error, Result};

/// An adapter that has not been asked for its device yet.
pub struct Offer {
    pub adapter: wgpu::Adapter,
    raw: Object,
    /// The request for its device, if that was made ahead.
    asked: Option<Promise>,
}

thread_local! {
    static ASKED_AHEAD: Cell<[Option<Promise>; 2]> = const { Cell::new([None, None]) };
}

/// The next search for an adapter starts with the outcomes of these requests, for an adapter and for its device.
#[cfg(library_js)]
pub fn offer_requests(requests: [Option<Promise>; 2]) {
    ASKED_AHEAD.set(requests);
}

pub async fn find_adapter() -> Result<Option<Offer>> {
    let mut ahead = ASKED_AHEAD.take();
    let gpu = find_api()?;
    let mut failure = None;
    // A browser that has just started may have no adapter for the first request.
    for level in [None, None, Some("compatibility")] {
        let options = Object::new();
        set(&options, "powerPreference", &"high-performance".into());
        level.inspect(|&level| set(&options, "featureLevel", &level.into()));
        let [adapter, asked] = std::mem::take(&mut ahead);
        match request(adapter, &gpu, "requestAdapter", &options).await {
            Ok(raw) if raw.is_object() => {
                let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
                let (adapter, _) =
                    answering(&gpu, "requestAdapter", &raw, || instance.request_adapter(&Default::default()));
                return Ok(adapter.await.ok().map(|adapter| Offer { adapter, raw: raw.unchecked_into(), asked }));
            }
            Ok(_) => {}
            Err(reason) => failure = Some(reason),
        }
    }
    failure.map_or(Ok(None), |reason| Err(Error::unsupported(format_args!("the browser refused an adapter: {reason}"))))
}

fn find_api() -> Result<Object> {
    let global = JsValue::from(js_sys::global());
    let (gpu, has) = (property(&global, &["navigator", "gpu"]), |name| property(&global, &[name]).is_truthy());
    if property(&global, &["isSecureContext"]) == JsValue::FALSE {
        Err(Error::unsupported("WebGPU needs a secure context: https or localhost"))
    } else if !gpu.is_object() {
        Err(Error::unsupported("there is no WebGPU API here"))
    } else if !has("Window") && !has("WorkerGlobalScope") {
        // wgpu would panic.
        Err(Error::unsupported("the WebGPU API can only be used in a window or a worker"))
    } else {
        Ok(gpu.unchecked_into())
    }
}

impl Offer {
    /// Fails with the browser's own words.
    pub async fn request_device(
        &self,
        wanted: &wgpu::DeviceDescriptor<'_>,
    ) -> std::result::Result<(wgpu::Device, wgpu::Queue), String> {
        // wgpu is given a promise that is settled later, so that its descriptor can be mended first.
        let mut resolve = None;
        let later = Promise::new(&mut |settle, _| resolve = Some(settle));
        let (device, descriptor) =
            answering(&self.raw, "requestDevice", &later, || self.adapter.request_device(wanted));
        if descriptor.is_object() {
            let (limits, listed) = (property(&descriptor, &["requiredLimits"]), property(&self.raw, &["limits"]));
            for name in Object::keys(limits.unchecked_ref::<Object>()) {
                if Reflect::get(&listed, &name).unwrap_or_default().is_undefined() {
                    _ = Reflect::delete_property(limits.unchecked_ref::<Object>(), &name);
                }
            }
            let raw = request(self.asked.clone(), &self.raw, "requestDevice", &descriptor).await?;
            _ = resolve.map(|resolve: Function| resolve.call1(&JsValue::UNDEFINED, &raw));
        }
        device.await.map_err(|error| first_line(&error.to_string()))
    }

    pub fn describe(&self) -> (String, bool) {
        let (name, is_fallback) = name_and_kind(&property(&self.raw, &["info"]));
        // Older browsers have it on the adapter.
        (name, is_fallback || property(&self.raw, &["isFallbackAdapter"]).is_truthy())
    }

    pub fn has_timestamps(&self) -> bool {
        lists_timestamps(&self.raw)
    }
}

pub fn has_timestamps(device: &wgpu::Device) -> bool {
    device.as_webgpu().is_some_and(|raw| lists_timestamps(raw))
}

/// Asking wgpu would add its parser of every feature's name to the download.
fn lists_timestamps(owner: &JsValue) -> bool {
    let features = property(owner, &["features"]);
    call(features.unchecked_ref(), "has", &"timestamp-query".into()).is_ok_and(|has| has.is_truthy())
}

/// The adapter's name, and whether it says that it is software.
pub fn describe(device: &wgpu::Device) -> (String, bool) {
    name_and_kind(&device.as_webgpu().map(|raw| property(raw, &["adapterInfo"])).unwrap_or_default())
}

/// wgpu passes on only the description, which most browsers leave empty.
fn name_and_kind(info: &JsValue) -> (String, bool) {
    let mut name = String::new();
    for field in ["description", "architecture", "vendor"] {
        let word = property(info, &[field]).as_string().unwrap_or_default();
        if !name.to_ascii_lowercase().contains(&word.to_ascii_lowercase()) {
            name = format!("{word} {name}");
        }
    }
    let name = if name.is_empty() { "unnamed adapter" } else { name.trim_ascii_end() };
    (name.into(), property(info, &["isFallbackAdapter"]).is_truthy())
}

fn set(owner: &Object, key: &str, value: &JsValue) {
    _ = Reflect::set(owner, &key.into(), value);
}

fn call(owner: &Object, method: &str, argument: &JsValue) -> std::result::Result<JsValue, JsValue> {
    property(owner, &[method]).unchecked_into::<Function>().call1(owner, argument)
}

/// Makes the request, unless it was `asked` ahead. Whether that throws or rejects, this fails with the message alone.
async fn request(
    asked: Option<Promise>,
    owner: &Object,
    method: &str,
    argument: &JsValue,
) -> std::result::Result<JsValue, String> {
    let message = |thrown: JsValue| {
        let text = property(&thrown, &["message"]).as_string().or_else(|| thrown.as_string());
        first_line(text.as_deref().unwrap_or_default())
    };
    let called = asked.map_or_else(|| call(owner, method, argument), |promise| Ok(promise.into()));
    JsFuture::from(Promise::resolve(&called.map_err(message)?)).await.map_err(message)
}

/// The first line, with no stack trace. Chromium names a refused limit only in the next, after a dash.
fn first_line(text: &str) -> String {
    let mut lines = text.split('\n').map(str::trim_ascii).filter(|line| !line.is_empty());
    let first = lines.next().unwrap_or("no reason was given");
    match lines.next().and_then(|line| line.strip_prefix("- ")) {
        Some(context) => format!("{first} ({context})"),
        None => first.into(),
    }
}

/// wgpu imports nothing, but it also takes whatever an adapter or a device gives it. These are objects of our own, so the
/// caller's are never changed.
#[cfg(library_js)]
pub mod import {
    use js_sys::{Array, Object, Promise};
    use wasm_bindgen::prelude::*;

    use super::{answering, find_api, property, set};
    use crate::base::{Error, Result};

    pub async fn import_device(raw: &JsValue) -> Result<(wgpu::Device, wgpu::Queue)> {
        let (gpu, adapter, next) = (find_api()?, Object::new(), Array::of1(&Promise::resolve(raw)));
        set(&adapter, "requestDevice", &popping(&next));
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let (adapter, asked) =
            answering(&gpu, "requestAdapter", &adapter, || instance.request_adapter(&Default::default()));
        let refused = || Error::unsupported("navigator.gpu is frozen, so none of its objects can be shared");
        let adapter = adapter.await.ok().filter(|_| asked.is_object()).ok_or_else(refused)?;
        adapter.request_device(&Default::default()).await.map_err(|_| refused())
    }

    /// A function that takes the last item off `items`.
    fn popping(items: &Array) -> JsValue {
        property(items, &["pop"]).unchecked_into::<js_sys::Function>().bind0(items).into()
    }

    /// A device that makes nothing, and gives whatever it was last handed.
    pub struct Importer {
        device: wgpu::Device,
        next: Array,
    }

    impl Importer {
        pub async fn new() -> Result<Self> {
            let (raw, next) = (Object::new(), Array::new());
            set(&raw, "createBuffer", &popping(&next));
            set(&raw, "createCommandEncoder", &popping(&next));
            Ok(Self { device: import_device(&raw).await?.0, next })
        }

        pub fn buffer(&self, raw: &JsValue) -> wgpu::Buffer {
            let [size, usage] = ["size", "usage"].map(|key| property(raw, &[key]).as_f64().unwrap_or_default() as u64);
            let usage = wgpu::BufferUsages {
                buffer_usages_webgpu: wgpu::wgt::BufferUsagesWebGPU::from_bits_truncate(usage as u32),
                ..wgpu::BufferUsages::empty()
            };
            self.next.push(raw);
            self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
        }

        pub fn encoder(&self, raw: &JsValue) -> wgpu::CommandEncoder {
            self.next.push(raw);
            self.device.create_command_encoder(&Default::default())
        }
    }
}

/// Starts to make, in the background, the pipeline that `make` asks for. `make` gets a dud.
#[cfg(library_js)]
pub fn pipeline_later(device: &wgpu::Device, make: impl FnOnce()) -> JsValue {
    let Some(raw) = device.as_webgpu() else { return JsValue::UNDEFINED };
    let ((), descriptor) = answering(raw.unchecked_ref(), "createComputePipeline", &JsValue::UNDEFINED, make);
    call(raw.unchecked_ref(), "createComputePipelineAsync", &descriptor).unwrap_or_default()
}

/// While `ask` runs, the method resolves to `answer`. Also gives the argument that it was called with. No other script
/// runs meanwhile, so none sees the change.
fn answering<R>(owner: &Object, method: &str, answer: &JsValue, ask: impl FnOnce() -> R) -> (R, JsValue) {
    let (key, answer, asked) = (JsValue::from(method), Promise::resolve(answer), js_sys::Array::new());
    let noted = asked.clone();
    let stand_in = Closure::<dyn Fn(JsValue) -> JsValue>::new(move |argument: JsValue| {
        noted.push(&argument);
        answer.clone().into()
    });
    let descriptor = Object::new();
    set(&descriptor, "value", stand_in.as_ref());
    set(&descriptor, "configurable", &JsValue::TRUE);

    let before = Reflect::get_own_property_descriptor(owner, &key).unwrap_or_default();
    _ = Reflect::define_property(owner, &key, &descriptor);
    let result = ask();
    _ = match before.is_object() {
        true => Reflect::define_property(owner, &key, before.unchecked_ref()),
        false => Reflect::delete_property(owner, &key),
    };
    (result, asked.get(0))
}

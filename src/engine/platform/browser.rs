use std::cell::Cell;
use std::pin::Pin;

use js_sys::{ArrayBuffer, Reflect, Uint32Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::base::{Error, HostSource};

pub type Boxed<T> = Pin<Box<dyn Future<Output = T>>>;

/// For a large `writeBuffer` browsers allocate fresh memory twice over, which reused buffers avoid.
pub const STAGES_UPLOADS: bool = true;

#[wasm_bindgen]
extern "C" {
    type RawQueue;
    #[wasm_bindgen(method, js_name = writeBuffer)]
    fn write_buffer(this: &RawQueue, buffer: &JsValue, at: f64, words: &Uint32Array);

    type RawWords;
    #[wasm_bindgen(method, catch)]
    fn slice(this: &RawWords) -> std::result::Result<Uint32Array, JsValue>;
    #[wasm_bindgen(method, getter)]
    fn buffer(this: &RawWords) -> RawMemory;

    type RawMemory;
    #[wasm_bindgen(method, getter)]
    fn resizable(this: &RawMemory) -> Option<bool>;
    #[wasm_bindgen(method, getter)]
    fn growable(this: &RawMemory) -> Option<bool>;

    type RawBuffer;
    #[wasm_bindgen(method, catch, js_name = getMappedRange)]
    fn get_mapped_range(this: &RawBuffer) -> std::result::Result<ArrayBuffer, JsValue>;
}

/// There is one thread.
#[derive(PartialEq)]
pub struct ThreadId;

pub fn thread_id() -> ThreadId {
    ThreadId
}

thread_local! {
    static EXCEPTION: Cell<Option<Error>> = const { Cell::new(None) };
}

/// An exception that crossed wasm would run no destructor, and leave locks held. So `scripts/wasm/shield.js` has the glue
/// catch what WebGPU throws, and bring it here. The first is the cause of any that follow.
pub fn note_exception(message: String) {
    EXCEPTION.set(EXCEPTION.take().or(Some(Error::Relayed { code: "internal", message })));
}

pub fn take_exception() -> Option<Error> {
    EXCEPTION.take()
}

pub(super) fn property(owner: &JsValue, path: &[&str]) -> JsValue {
    path.iter().fold(owner.clone(), |value, name| Reflect::get(&value, &(*name).into()).unwrap_or_default())
}

/// Whether the user agent's name holds `product`.
pub fn is_browser(product: &str) -> bool {
    property(&js_sys::global(), &["navigator", "userAgent"]).as_string().is_some_and(|agent| agent.contains(product))
}

pub fn settle(task: impl Future<Output = ()> + 'static) {
    spawn_local(task);
}

/// wgpu takes each import for a new buffer.
pub fn is_same_buffer(one: &wgpu::Buffer, other: &wgpu::Buffer) -> bool {
    one.as_webgpu().map(AsRef::<JsValue>::as_ref) == other.as_webgpu().map(AsRef::as_ref)
}

pub fn write_buffer(queue: &wgpu::Queue, buffer: &wgpu::Buffer, at: u64, source: &HostSource<'_>) {
    let (Some(queue), Some(buffer)) = (queue.as_webgpu(), buffer.as_webgpu()) else { return };
    let write = |words: &Uint32Array| queue.unchecked_ref::<RawQueue>().write_buffer(buffer, at as f64, words);
    match source {
        // WebGPU refuses a view of memory that can change its size.
        HostSource::Js(words) if can_resize(words) => match words.unchecked_ref::<RawWords>().slice() {
            Ok(copy) => write(&copy),
            Err(_) => note_exception("there was no memory for a copy of a resizable array".into()),
        },
        _ => source.with_js_words(write),
    }
}

fn can_resize(words: &Uint32Array) -> bool {
    let memory = words.unchecked_ref::<RawWords>().buffer();
    memory.resizable().or_else(|| memory.growable()) == Some(true)
}

pub fn write_mapped(buffer: &wgpu::Buffer, source: &HostSource<'_>) -> Option<()> {
    let range = buffer.as_webgpu()?.unchecked_ref::<RawBuffer>().get_mapped_range().ok()?;
    let target = take_exception().is_none().then(|| Uint32Array::new(&range))?;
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

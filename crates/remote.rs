//! A device as another wasm file sees it: through the `Runtime` of `www/library/runtime.ts`.

use std::cell::OnceCell;
use std::ops::Range;
use std::pin::Pin;
use std::rc::Rc;

use js_sys::{Array, ArrayBuffer, Float32Array, Float64Array, Function, Int32Array, Promise, Reflect, Uint32Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::element::ElementType;
use crate::runtime::{HostWords, Outcome, Runtime, Words};
use crate::value::{Argument, class_tag, get};
use crate::{Error, Result};

thread_local! {
    static MAKE_ERROR: OnceCell<Function> = const { OnceCell::new() };
}

#[wasm_bindgen]
pub fn connect(make_error: Function) {
    console_error_panic_hook::set_once();
    MAKE_ERROR.with(|cell| _ = cell.set(make_error));
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        let make = |make: &Function| make.call2(&Self::UNDEFINED, &error.code().into(), &error.to_string().into()).ok();
        MAKE_ERROR.with(|cell| cell.get().and_then(make)).unwrap_or_default()
    }
}

fn relay(thrown: JsValue) -> Error {
    let codes =
        ["unsupported", "invalid-argument", "too-large", "compile", "out-of-memory", "device-lost", "destroyed"];
    let code = codes.into_iter().find(|code| get(&thrown, "code") == *code).unwrap_or("internal");
    Error::Relayed { code, message: get(&thrown, "message").as_string().unwrap_or_default() }
}

pub(crate) fn call(owner: &JsValue, method: &'static str, arguments: &[&JsValue]) -> Result<JsValue> {
    Reflect::apply(get(owner, method).unchecked_ref::<Function>(), owner, &arguments.iter().collect()).map_err(relay)
}

/// A typed array, with the extent that it had when it was given.
#[derive(Clone)]
pub(crate) struct TypedArray {
    pub value: JsValue,
    element: ElementType,
    bytes: Range<u64>,
}

impl TypedArray {
    pub(crate) fn read(argument: &Argument) -> Result<Self> {
        let value = &argument.value;
        let tag = class_tag(value).filter(|_| ArrayBuffer::is_view(value));
        let class =
            ["Float32Array", "Uint32Array", "Int32Array"].iter().position(|class| tag.as_deref() == Some(*class));
        let class = class.ok_or_else(|| argument.invalid("a Float32Array, Uint32Array or Int32Array"))?;
        if call(value, "at", &[&0.into()]).is_err() {
            return Err(Error::invalid(&argument.name, "detached", "an array whose buffer has not been transferred"));
        }
        let [start, length] = ["byteOffset", "byteLength"].map(|key| get(value, key).unchecked_into_f64() as u64);
        Ok(Self { value: value.clone(), element: ElementType::ALL[class], bytes: start..start + length })
    }

    pub(crate) fn copy(&self) -> Result<Self> {
        let copy = call(&self.value, "slice", &[]).map_err(|_| Error::OutOfMemory { bytes: 4 * self.len() as u64 })?;
        Self::read(&Argument::new("the copy", copy))
    }

    fn buffer(&self) -> JsValue {
        get(&self.value, "buffer")
    }
}

impl Words for TypedArray {
    fn len(&self) -> usize {
        ((self.bytes.end - self.bytes.start) / 4) as usize
    }

    fn element(&self) -> ElementType {
        self.element
    }

    fn is(&self, other: &Self) -> bool {
        (&self.bytes, self.element) == (&other.bytes, other.element) && self.buffer() == other.buffer()
    }
}

impl HostWords for TypedArray {
    fn from_words(element: ElementType, words: Vec<u32>) -> Self {
        let value = match element {
            ElementType::F32 => Float32Array::from(bytemuck::cast_slice::<_, f32>(&words)).into(),
            ElementType::U32 => Uint32Array::from(&words[..]).into(),
            ElementType::I32 => Int32Array::from(bytemuck::cast_slice::<_, i32>(&words)).into(),
        };
        Self { value, element, bytes: 0..4 * words.len() as u64 }
    }

    fn to_words(&self) -> Vec<u32> {
        Uint32Array::new_with_byte_offset_and_length(&self.buffer(), self.bytes.start as u32, self.len() as u32)
            .to_vec()
    }

    fn shares_memory_with(&self, other: &Self) -> bool {
        self.bytes.start.max(other.bytes.start) < self.bytes.end.min(other.bytes.end) && self.buffer() == other.buffer()
    }

    fn copy_from(&self, other: &Self, range: Range<usize>) {
        let part = call(&other.value, "subarray", &[&range.start.into(), &range.end.into()]);
        _ = part.and_then(|part| call(&self.value, "set", &[&part, &range.start.into()]));
    }
}

/// A `DeviceArray`, or a texture of WebGL.
#[derive(Clone)]
pub(crate) struct RemoteArray(Rc<Handle>);

struct Handle {
    value: JsValue,
    element: ElementType,
    length: usize,
    is_users: bool,
}

impl Drop for Handle {
    fn drop(&mut self) {
        if !self.is_users {
            _ = call(&self.value, "destroy", &[]);
        }
    }
}

impl RemoteArray {
    pub(crate) fn value(&self) -> &JsValue {
        &self.0.value
    }

    pub(crate) fn list<'a>(arrays: impl IntoIterator<Item = &'a Self>) -> JsValue {
        arrays.into_iter().map(Self::value).collect::<Array>().into()
    }
}

impl Words for RemoteArray {
    fn len(&self) -> usize {
        self.0.length
    }

    fn element(&self) -> ElementType {
        self.0.element
    }

    fn is(&self, other: &Self) -> bool {
        self.value() == other.value()
    }
}

#[derive(Clone)]
pub(crate) struct Remote(pub JsValue);

impl Remote {
    pub(crate) fn run(&self, method: &'static str, arguments: &[&JsValue]) -> Result<()> {
        call(&self.0, method, arguments).map(drop)
    }

    /// None unless `value` is a `DeviceArray`.
    pub(crate) fn users_array(&self, value: &JsValue) -> Option<RemoteArray> {
        let element = ElementType::ALL[call(&self.0, "element", &[value]).ok()?.as_f64()? as usize];
        let length = get(value, "length").as_f64()? as usize;
        Some(RemoteArray(Rc::new(Handle { value: value.clone(), element, length, is_users: true })))
    }
}

impl Runtime for Remote {
    type Array = RemoteArray;
    type Host = TypedArray;
    type Pending = Pin<Box<dyn Future<Output = Result<Outcome>>>>;

    fn is_gpu(&self) -> bool {
        get(&self.0, "isGpu").is_truthy()
    }

    fn check_length(&self, name: &str, length: usize) -> Result<()> {
        self.run("checkLength", &[&name.into(), &length.into()])
    }

    fn zeros(&self, name: &str, element: ElementType, length: usize) -> Result<RemoteArray> {
        let value = call(&self.0, "zeros", &[&name.into(), &(element as usize).into(), &length.into()])?;
        Ok(RemoteArray(Rc::new(Handle { value, element, length, is_users: false })))
    }

    fn write(&self, array: &RemoteArray, source: &TypedArray) -> Result<()> {
        call(array.value(), "write", &[&source.value]).map(drop)
    }

    fn begin(&self, is_timed: bool) -> Result<()> {
        self.run("begin", &[&is_timed.into()])
    }

    fn flush(&self) {
        _ = self.run("flush", &[]);
    }

    fn end(&self, is_timed: bool, written: &[RemoteArray], wanted: &[(RemoteArray, TypedArray)]) -> Self::Pending {
        let arrays = RemoteArray::list(wanted.iter().map(|(array, _)| array));
        let hosts: Array = wanted.iter().map(|(_, host)| &host.value).collect();
        let ended = call(&self.0, "end", &[&is_timed.into(), &RemoteArray::list(written), &arrays, &hosts]);
        // Made at once, so that a rejection counts as handled even if this is never awaited.
        let settled = ended.map(|promise| JsFuture::from(promise.unchecked_into::<Promise>()));
        Box::pin(async {
            let outcome = settled?.await.map_err(relay)?;
            Ok(Outcome {
                accepted_ms: get(&outcome, "acceptedMs").as_f64().unwrap_or_default(),
                stored_ms: get(&outcome, "storedMs").as_f64().unwrap_or_default(),
                call_ms: get(&outcome, "callMs").dyn_ref().map(Float64Array::to_vec),
            })
        })
    }
}

/// `[x, y?, z?]`.
pub(crate) fn read_dispatch(argument: &Argument) -> Result<[u32; 3]> {
    let (sides, mut groups) = (argument.items()?, [1; 3]);
    if !(1..=3).contains(&sides.len()) {
        return Err(Error::invalid(format_args!("{}.length", argument.name), sides.len(), "1, 2 or 3"));
    }
    for (count, side) in groups.iter_mut().zip(&sides) {
        *count = side.given().map_or(Ok(1), |side| side.count(crate::runtime::MAX_GROUPS_A_SIDE as usize))? as u32;
    }
    sides[0].whole().map(|_| groups)
}

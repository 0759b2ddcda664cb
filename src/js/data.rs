//! An array argument: one of JavaScript's typed arrays, or a `DeviceArray`.

use js_sys::{ArrayBuffer, Reflect, Uint32Array};
use wasm_bindgen::prelude::*;

use super::hooks;
use super::value::{Argument, class_tag, get};
use crate::base::{ElementType, Error, HostSink, HostSource, Result, Shape};
use crate::device::{Device, Lifetime, RawArray, RawHost};
use crate::recording::Overlap;

#[wasm_bindgen]
extern "C" {
    /// Unlike js-sys's constructors, these catch.
    #[wasm_bindgen(js_name = Uint32Array)]
    type Words;
    #[wasm_bindgen(catch, constructor, js_class = Uint32Array)]
    fn over(buffer: &JsValue, byte_offset: f64, length: f64) -> std::result::Result<Words, JsValue>;
}

/// What a `DeviceArray` holds.
#[wasm_bindgen]
pub struct CoreArray(pub(crate) RawArray);

pub(crate) struct Data {
    pub argument: Argument,
    place: Place,
}

enum Place {
    /// With a view of the same memory as words.
    Host(RawHost, Uint32Array),
    Device(RawArray),
}

impl Data {
    pub(crate) fn read(argument: &Argument) -> Result<Self> {
        let expected = "a Float32Array, Uint32Array, Int32Array, their 64-bit kin, or a DeviceArray";
        Self::read_if_array(argument)?.ok_or_else(|| argument.invalid(expected))
    }

    pub(crate) fn read_if_array(argument: &Argument) -> Result<Option<Self>> {
        let place = match ArrayBuffer::is_view(&argument.value) {
            true => view(argument)?,
            false => hooks::unwrap_array(&argument.value).map(Place::Device),
        };
        Ok(place.map(|place| Self { argument: argument.clone(), place }))
    }

    /// Where no `DeviceArray` will do.
    pub(crate) fn read_typed(argument: &Argument) -> Result<Self> {
        let place = if ArrayBuffer::is_view(&argument.value) { view(argument)? } else { None };
        let place =
            place.ok_or_else(|| argument.invalid("a Float32Array, Uint32Array, Int32Array or their 64-bit kin"))?;
        Ok(Self { argument: argument.clone(), place })
    }

    /// For a custom kernel or a plain loop, as WGSL has no 64-bit numbers.
    pub(crate) fn narrow(self) -> Result<Self> {
        let element = self.shape().element;
        if !element.is_wide() {
            return Ok(self);
        }
        Err(Error::invalid(&self.argument.name, format_args!("of type {}", element.class()), "32-bit numbers"))
    }

    /// A zeroed typed array.
    pub(crate) fn on_host(shape: Shape) -> Result<Self> {
        let class = get(&js_sys::global(), shape.element.class());
        let array =
            Reflect::construct(class.unchecked_ref::<js_sys::Function>(), &js_sys::Array::of1(&shape.length.into()));
        Self::read(&Argument::new("out", array.map_err(|_| Error::OutOfMemory { bytes: shape.bytes() })?))
    }

    /// A typed array of the same contents.
    pub(crate) fn copy(shape: Shape, source: &HostSource<'_>) -> Result<Self> {
        let copy = Self::on_host(shape)?;
        copy.sink()?.store(0, source).map(|()| copy)
    }

    pub(crate) fn on_device(device: &Device, shape: Shape) -> Result<Self> {
        let array = RawArray::new(device, "out", shape, Lifetime::Lasting)?;
        Ok(Self { argument: Argument::new("out", hooks::wrap_array(array.clone())), place: Place::Device(array) })
    }

    /// Checks that this lives where `first` does.
    pub(crate) fn beside(self, first: &Self) -> Result<Self> {
        let (name, other) = (&self.argument.name, &first.argument.name);
        match (&self.place, &first.place) {
            (Place::Host(..), Place::Device(_)) => {
                Err(Error::invalid(name, "on the host", format_args!("a DeviceArray, like {other}")))
            }
            (Place::Device(_), Place::Host(..)) => {
                Err(Error::invalid(name, "a DeviceArray", format_args!("an array on the host, like {other}")))
            }
            _ => Ok(self),
        }
    }

    pub(crate) fn shape(&self) -> Shape {
        match &self.place {
            Place::Host(host, _) => host.shape,
            Place::Device(array) => array.shape(),
        }
    }

    pub(crate) fn overlap(&self, other: &Self) -> Overlap {
        match (&self.place, &other.place) {
            (Place::Host(own, _), Place::Host(others, _)) => own.overlap(others),
            (Place::Device(own), Place::Device(others)) => own.overlap(others),
            _ => Overlap::Apart,
        }
    }

    pub(crate) fn resident(&self) -> Option<&RawArray> {
        if let Place::Device(array) = &self.place { Some(array) } else { None }
    }

    fn typed(&self) -> Result<(&RawHost, &Uint32Array)> {
        match &self.place {
            Place::Host(host, words) => Ok((host, words)),
            Place::Device(_) => Err(Error::invalid(&self.argument.name, "a DeviceArray", "an array on the host")),
        }
    }

    pub(crate) fn host(&self) -> Result<RawHost> {
        Ok(self.typed()?.0.clone())
    }

    /// A getter of a later argument may have detached it.
    pub(crate) fn source(&self) -> Result<HostSource<'static>> {
        let (host, words) = self.typed()?;
        host.with_source(&self.argument.name, |_| Ok(HostSource::Js(words.clone())))
    }

    pub(crate) fn sink(&self) -> Result<HostSink<'static>> {
        self.typed().map(|(host, words)| HostSink::Js { words: words.clone(), length: host.shape.words() })
    }
}

/// None for a view of another class.
fn view(Argument { name, value }: &Argument) -> Result<Option<Place>> {
    let tag = class_tag(value);
    let Some(element) = ElementType::ALL.into_iter().find(|known| Some(known.class()) == tag.as_deref()) else {
        return Ok(None);
    };
    let [offset, bytes] = ["byteOffset", "byteLength"].map(|key| get(value, key).as_f64().unwrap_or_default());
    let words: Uint32Array = Words::over(&get(value, "buffer"), offset, bytes / 4.0)
        .map_err(|_| Error::invalid(name, "detached", "an array whose buffer has not been transferred"))?
        .unchecked_into();
    Ok(Some(Place::Host(RawHost::from_js(element, words.clone(), offset as u64), words)))
}

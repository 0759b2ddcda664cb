//! An array argument: one of JavaScript's typed arrays, or a `DeviceArray`.

use js_sys::{ArrayBuffer, Reflect, Uint32Array};
use wasm_bindgen::prelude::*;

use super::hooks;
use super::value::{Argument, class_tag, get};
use crate::element::ElementType;
use crate::host::{HostSink, HostSource};
use crate::raw_array::{Lifetime, RawArray};
use crate::{Device, Error, Result};

#[wasm_bindgen]
extern "C" {
    /// Unlike js-sys's constructors, these catch.
    #[wasm_bindgen(js_name = Uint32Array)]
    type Words;
    #[wasm_bindgen(catch, constructor, js_class = Uint32Array)]
    fn over(buffer: &JsValue, byte_offset: &JsValue, length: &JsValue) -> std::result::Result<Words, JsValue>;
}

const CLASSES: [(&str, ElementType); 3] =
    [("Float32Array", ElementType::F32), ("Uint32Array", ElementType::U32), ("Int32Array", ElementType::I32)];

fn class_of(element: ElementType) -> &'static str {
    CLASSES.iter().find(|(_, known)| *known == element).map_or("", |(class, _)| class)
}

pub(super) struct Data {
    pub argument: Argument,
    pub element: ElementType,
    pub place: Place,
}

pub(super) enum Place {
    /// A view of the same memory as bits.
    Host(Uint32Array),
    Device(RawArray),
}

impl Data {
    pub(super) fn read(argument: &Argument) -> Result<Self> {
        let (argument, value) = (argument.clone(), &argument.value);
        if !ArrayBuffer::is_view(value) {
            let array = hooks::unwrap_array(value).ok_or_else(|| unknown_type(&argument))?;
            return Ok(Self { argument, element: array.element(), place: Place::Device(array) });
        }
        let tag = class_tag(value);
        let known = CLASSES.iter().find(|(class, _)| Some(*class) == tag.as_deref());
        let (_, element) = *known.ok_or_else(|| unknown_type(&argument))?;
        let words =
            Words::over(&get(value, "buffer"), &get(value, "byteOffset"), &get(value, "length")).map_err(|_| {
                Error::invalid(&argument.name, "detached", "an array whose buffer has not been transferred")
            })?;
        Ok(Self { argument, element, place: Place::Host(words.unchecked_into()) })
    }

    /// A zeroed typed array.
    pub(super) fn on_host(element: ElementType, length: usize) -> Result<Self> {
        let class = get(&js_sys::global(), class_of(element));
        let array = Reflect::construct(class.unchecked_ref::<js_sys::Function>(), &js_sys::Array::of1(&length.into()));
        Self::read(&Argument::new("out", array.map_err(|_| Error::OutOfMemory { bytes: 4 * length as u64 })?))
    }

    /// An output that lives where this input does: `out` if it is given, and otherwise a new array.
    pub(super) fn output(&self, device: &Device, out: &Argument, element: ElementType, length: usize) -> Result<Self> {
        match (out.given(), &self.place) {
            (Some(out), _) => Self::read(out)?.with_element(element)?.beside(self),
            (None, Place::Host(_)) => {
                device.check_length(&self.argument.name, length).and_then(|()| Self::on_host(element, length))
            }
            (None, Place::Device(input)) => {
                input.storage(device, &self.argument.name)?;
                let array = RawArray::new(device, "out", element, length, Lifetime::Lasting)?;
                Ok(Self {
                    argument: Argument::new("out", hooks::wrap_array(array.clone())),
                    element,
                    place: Place::Device(array),
                })
            }
        }
    }

    pub(super) fn with_element(self, element: ElementType) -> Result<Self> {
        if self.element == element {
            return Ok(self);
        }
        Err(Error::invalid(&self.argument.name, format_args!("of type {}", class_of(self.element)), class_of(element)))
    }

    /// Checks that this lives where `first` does.
    pub(super) fn beside(self, first: &Self) -> Result<Self> {
        let (name, other) = (&self.argument.name, &first.argument.name);
        match (&self.place, &first.place) {
            (Place::Host(_), Place::Device(_)) => {
                Err(Error::invalid(name, "on the host", format_args!("a DeviceArray, like {other}")))
            }
            (Place::Device(_), Place::Host(_)) => {
                Err(Error::invalid(name, "a DeviceArray", format_args!("an array on the host, like {other}")))
            }
            _ => Ok(self),
        }
    }

    pub(super) fn len(&self) -> usize {
        match &self.place {
            Place::Host(words) => words.length() as usize,
            Place::Device(array) => array.len(),
        }
    }

    pub(super) fn resident(&self) -> Option<&RawArray> {
        if let Place::Device(array) = &self.place { Some(array) } else { None }
    }

    pub(super) fn words(&self) -> Result<Uint32Array> {
        match &self.place {
            Place::Host(words) => Ok(words.clone()),
            Place::Device(_) => Err(Error::invalid(&self.argument.name, "a DeviceArray", "an array on the host")),
        }
    }

    pub(super) fn source(&self) -> Result<HostSource<'static>> {
        self.words().map(HostSource::Js)
    }

    pub(super) fn sink(&self) -> Result<HostSink<'static>> {
        self.words().map(HostSink::js)
    }

    /// Refuses a host output that shares memory with `other`, unless `may_coincide` and it is the very same range.
    pub(super) fn check_apart(&self, other: &Self, may_coincide: bool) -> Result<()> {
        let (Place::Host(own), Place::Host(others)) = (&self.place, &other.place) else { return Ok(()) };
        let range = |words: &Uint32Array| {
            let start = get(words, "byteOffset").as_f64().unwrap_or_default();
            (start, start + 4.0 * f64::from(words.length()))
        };
        let (own_range, other_range) = (range(own), range(others));
        let overlap =
            own.buffer() == others.buffer() && own_range.0.max(other_range.0) < own_range.1.min(other_range.1);
        if overlap && !(may_coincide && own_range == other_range) {
            let found = format_args!("in the same memory as {}", other.argument.name);
            return Err(Error::invalid(&self.argument.name, found, "arrays that do not overlap"));
        }
        Ok(())
    }
}

fn unknown_type(argument: &Argument) -> Error {
    argument.invalid("a Float32Array, Uint32Array, Int32Array or DeviceArray")
}

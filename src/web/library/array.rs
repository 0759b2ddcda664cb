use js_sys::Promise;
use wasm_bindgen::prelude::*;

use crate::base::Result;
use crate::device::RawArray;
use crate::engine::Blame;
use crate::js::{Argument, CoreArray, Data, promise, wrap_array};

#[wasm_bindgen]
impl CoreArray {
    pub fn length(&self) -> usize {
        self.0.len()
    }

    #[wasm_bindgen(js_name = byteOffset)]
    pub fn byte_offset(&self) -> f64 {
        self.0.byte_offset() as f64
    }

    /// Takes its numbers as a typed array's does.
    pub fn subarray(&self, begin: JsValue, end: JsValue) -> Result<JsValue> {
        let length = self.0.len() as i64;
        let place = |name, value, default: i64| {
            let index = Argument::new(name, value).number_or(default as f64)? as i64;
            Result::Ok(if index < 0 { (length + index).max(0) } else { index.min(length) } as usize)
        };
        let (begin, end) = (place("begin", begin, 0)?, place("end", end, length)?);
        self.0.subarray(begin..end.max(begin)).map(wrap_array)
    }

    /// Another handle on the same array, for Rust to take.
    pub fn share(&self) -> Self {
        Self(self.0.clone())
    }

    pub fn write(&self, data: JsValue) -> Result<()> {
        let (data, element) = (Data::read(&Argument::new("data", data))?, self.0.shape().element);
        if data.shape().element != element {
            return Err(data.argument.invalid(element.class()));
        }
        self.0.write(&data.source()?)
    }

    pub fn read(&self) -> Result<Promise> {
        read_array(&self.0)
    }

    pub fn destroy(&self) {
        self.0.destroy();
    }
}

pub(super) fn read_array(array: &RawArray) -> Result<Promise> {
    let out = Data::on_host(array.shape())?;
    let (reading, mut sink) = (array.read(Blame::Any)?, out.sink()?);
    Ok(promise(async move { reading.store_in(&mut sink, None).await.map(|()| out.argument.value) }))
}

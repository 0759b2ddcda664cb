use js_sys::Promise;
use wasm_bindgen::prelude::*;

use super::data::Data;
use super::hooks::promise;
use super::value::Argument;
use crate::Result;
use crate::engine::Blame;
use crate::raw_array::RawArray;

/// What a `DeviceArray` holds.
#[wasm_bindgen]
pub struct CoreArray(pub(super) RawArray);

#[wasm_bindgen]
impl CoreArray {
    pub fn length(&self) -> usize {
        self.0.len()
    }

    /// Another handle on the same array, for Rust to take.
    pub fn share(&self) -> Self {
        Self(self.0.clone())
    }

    pub fn write(&self, data: JsValue) -> Result<()> {
        self.0.write(&Data::read(&Argument::new("data", data))?.with_element(self.0.element())?.source()?)
    }

    pub fn read(&self) -> Result<Promise> {
        let out = Data::on_host(self.0.element(), self.0.len())?;
        let stored = self.0.read(Blame::Any)?.store_in(out.sink()?);
        Ok(promise(async { stored.await.map(|()| out.argument.value) }))
    }

    pub fn destroy(&self) {
        self.0.destroy();
    }
}

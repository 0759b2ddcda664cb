//! The exports that the wasm files of kernels and graphs drive. Element types cross as their place in `ElementType`.

use js_sys::{Array, Float64Array, Promise};
use wasm_bindgen::prelude::*;

use super::array::CoreArray;
use super::data::Data;
use super::device::CoreDevice;
use super::hooks::{self, promise};
use super::value::{Argument, get, object};
use crate::Result;
use crate::element::ElementType;
use crate::engine::CustomPipeline;
use crate::host::HostSource;
use crate::raw_array::{Lifetime, RawArray, Storage};
use crate::runtime::{BufferKind, BufferSlot, CustomShader};

#[wasm_bindgen]
pub struct CorePipeline(CustomPipeline);

#[wasm_bindgen]
impl CorePipeline {
    /// `slots` holds a group, a binding and a kind for each.
    #[wasm_bindgen(constructor)]
    pub fn new(source: String, entry_point: String, constants: &Array, slots: &[u32]) -> Self {
        let constant = |pair| (get(&pair, "0").as_string().unwrap_or_default(), get(&pair, "1").unchecked_into_f64());
        let kinds = [BufferKind::Uniform, BufferKind::ReadOnly, BufferKind::Writable];
        let slot = |slot: &[u32]| BufferSlot { group: slot[0], binding: slot[1], kind: kinds[slot[2] as usize] };
        let (constants, slots) = (constants.iter().map(constant).collect(), slots.chunks_exact(3).map(slot).collect());
        Self(CustomPipeline::new(CustomShader { source, entry_point, constants, slots }))
    }
}

#[wasm_bindgen]
impl CoreArray {
    pub fn element(&self) -> usize {
        self.0.element() as usize
    }
}

#[wasm_bindgen]
impl CoreDevice {
    #[wasm_bindgen(js_name = checkLength)]
    pub fn check_length(&self, name: &str, length: usize) -> Result<()> {
        self.0.check_length(name, length)
    }

    pub fn check(&self, name: &str, array: &CoreArray) -> Result<()> {
        array.0.storage(&self.0, name).map(drop)
    }

    pub fn zeros(&self, name: &str, element: usize, length: usize) -> Result<JsValue> {
        RawArray::new(&self.0, name, ElementType::ALL[element], length, Lifetime::Lasting).map(hooks::wrap_array)
    }

    /// Reads an array of the CPU backend at once.
    pub fn peek(&self, array: &CoreArray, out: JsValue) -> Result<()> {
        let Storage::Cpu(words) = array.0.storage(&self.0, "the array")? else { return Ok(()) };
        Data::read(&Argument::new("out", out))?.sink()?.store(0, &HostSource::Slice(&words))
    }

    pub fn launch(&self, pipeline: &mut CorePipeline, arrays: &Array, groups: &[u32]) -> Result<()> {
        self.0.launch(&mut pipeline.0, &resident(arrays), [groups[0], groups[1], groups[2]])
    }

    pub fn copy(&self, from: &CoreArray, to: &CoreArray) -> Result<()> {
        self.0.copy(&from.0, &to.0)
    }

    pub fn compilations(&self) -> u32 {
        self.0.counts()[0]
    }

    pub fn calls(&self) -> u32 {
        self.0.counts()[1]
    }

    pub fn begin(&self, is_timed: bool) -> Result<()> {
        self.0.begin_run(is_timed)
    }

    pub fn flush(&self) {
        self.0.flush();
    }

    pub fn end(&self, is_timed: bool, written: &Array, wanted: &Array, hosts: Array) -> Result<Promise> {
        let (run, readings) = self.0.end_run(is_timed, &resident(written), &resident(wanted))?;
        let (device, lengths) = (self.0.clone(), resident(wanted).iter().map(RawArray::len).collect::<Vec<_>>());
        Ok(promise(async move {
            let store = async {
                for ((reading, host), length) in readings.into_iter().zip(hosts).zip(lengths) {
                    let host = Data::read(&Argument::new("an array for the host", host))?;
                    if host.len() != length {
                        return Err(crate::Error::invalid("an array's length", host.len(), length));
                    }
                    reading.store_in(host.sink()?).await?;
                }
                Ok(())
            };
            let outcome = run.outcome(&device, store).await?;
            let call_ms = outcome.call_ms.map(|times| Float64Array::from(&times[..]));
            Ok(object(&[
                ("acceptedMs", outcome.accepted_ms.into()),
                ("storedMs", outcome.stored_ms.into()),
                ("callMs", call_ms.into()),
            ]))
        }))
    }
}

fn resident(arrays: &Array) -> Vec<RawArray> {
    arrays.iter().filter_map(|array| hooks::unwrap_array(&array)).collect()
}

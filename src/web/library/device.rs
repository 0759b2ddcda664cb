use std::cell::RefCell;

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;

use super::call::Checked;
use super::share::{prepare_imports, read_device, read_features, read_limits};
use crate::base::{Result, Shape};
use crate::device::{Backend, Device, DeviceOptions, Lifetime, RawArray};
use crate::engine::{import_device, offer_requests};
use crate::js::{Argument, Data, promise, wrap_array};
use crate::web::info::{read_profile, write_info, write_profile};

/// What a `Device` holds.
#[wasm_bindgen]
pub struct CoreDevice(pub(super) Device, pub(super) RefCell<Vec<Checked>>);

/// `adapter` and `device` are requests that were made ahead.
#[wasm_bindgen(js_name = openDevice)]
pub fn open_device(options: JsValue, adapter: Option<Promise>, device: Option<Promise>) -> Result<Promise> {
    let [backend, portable, profile, features, limits, gpu_device] = Argument::new("options", options).options([
        "backend",
        "portable",
        "profile",
        "requiredFeatures",
        "requiredLimits",
        "gpuDevice",
    ])?;
    let options = DeviceOptions {
        backend: backend.choice([("auto", None), ("webgpu", Some(Backend::WebGpu)), ("cpu", Some(Backend::Cpu))])?,
        portable: portable.flag()?,
        tuning: profile.given().map(read_profile).transpose()?,
        required_features: read_features(&features)?,
        required_limits: read_limits(&limits)?,
    };
    let given = gpu_device.given().map(|given| read_device(given, &features, &limits)).transpose()?;
    if given.is_some() && options.backend == Some(Backend::Cpu) {
        return Err(backend.invalid("\"webgpu\" or \"auto\", as gpuDevice is given"));
    }
    Ok(promise(async move {
        // While the browser is busy with the requests.
        if options.backend != Some(Backend::Cpu) {
            prepare_imports().await;
        }
        let device = match given {
            Some(given) => {
                let (device, queue) = import_device(&given).await?;
                Device::from_wgpu(device, queue, options).await?
            }
            None => {
                offer_requests([adapter, device]);
                Device::open(options).await?
            }
        };
        Ok(CoreDevice(device, RefCell::default()).into())
    }))
}

#[wasm_bindgen]
impl CoreDevice {
    pub fn info(&self) -> JsValue {
        write_info(self.0.info())
    }

    /// Changes along with `info` and `profile`.
    #[wasm_bindgen(js_name = hasFallenBack)]
    pub fn has_fallen_back(&self) -> bool {
        self.0.info().portable_reason.is_some()
    }

    pub fn profile(&self) -> JsValue {
        write_profile(self.0.tuning(), &self.0)
    }

    pub fn upload(&self, data: JsValue) -> Result<JsValue> {
        let data = Data::read(&Argument::new("data", data))?;
        RawArray::upload(&self.0, "data", data.shape().element, &data.source()?, Lifetime::Lasting).map(wrap_array)
    }

    pub fn zeros(&self, class: JsValue, length: JsValue) -> Result<JsValue> {
        let element = Argument::new("type", class).element_type()?;
        let length = Argument::new("length", length).count(self.0.info().max_elements / element.words())?;
        RawArray::new(&self.0, "the array", Shape { element, length }, Lifetime::Lasting).map(wrap_array)
    }

    /// What `calls` throws is the user's own, and passes through.
    pub fn batch(&self, calls: JsValue) -> std::result::Result<JsValue, JsValue> {
        let function = read_calls(calls)?;
        self.0.batch(|| function.call0(&JsValue::UNDEFINED))
    }

    pub fn finish(&self) -> Promise {
        let finished = self.0.finish();
        promise(async { finished.await.map(|()| JsValue::UNDEFINED) })
    }

    pub fn tune(&self) -> Promise {
        let device = self.0.clone();
        promise(async move { Ok(write_profile(device.tune().await?, &device)) })
    }

    pub fn destroy(&self) {
        self.0.destroy();
    }
}

pub(super) fn read_calls(calls: JsValue) -> Result<Function> {
    calls.dyn_into().map_err(|calls| Argument::new("calls", calls).invalid("a function"))
}

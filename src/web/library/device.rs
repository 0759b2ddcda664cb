use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;

use super::share::{read_features, read_limits};
use crate::base::Result;
use crate::device::{Backend, Device, DeviceOptions, Lifetime, RawArray};
use crate::js::{Argument, Data, promise, wrap_array};
use crate::web::info::{read_profile, write_info, write_profile};

/// What a `Device` holds.
#[wasm_bindgen]
pub struct CoreDevice(pub(super) Device);

#[wasm_bindgen(js_name = openDevice)]
pub fn open_device(options: JsValue) -> Result<Promise> {
    let [backend, portable, profile, features, limits] = Argument::new("options", options).options([
        "backend",
        "portable",
        "profile",
        "requiredFeatures",
        "requiredLimits",
    ])?;
    let options = DeviceOptions {
        backend: backend.choice([("auto", None), ("webgpu", Some(Backend::WebGpu)), ("cpu", Some(Backend::Cpu))])?,
        portable: portable.flag()?,
        tuning: profile.given().map(read_profile).transpose()?,
        required_features: read_features(&features)?,
        required_limits: read_limits(&limits)?,
    };
    Ok(promise(async { Ok(CoreDevice(Device::open(options).await?).into()) }))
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

    /// What `calls` throws is the user's own, and passes through.
    pub fn batch(&self, calls: JsValue) -> std::result::Result<JsValue, JsValue> {
        let calls = Argument::new("calls", calls);
        let function = calls.value.dyn_ref::<Function>().ok_or_else(|| calls.invalid("a function"))?;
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

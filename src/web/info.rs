//! A device's description and its profile, which both wasm files convert.

use wasm_bindgen::prelude::*;

use crate::base::Result;
use crate::device::{Backend, DeviceInfo};
use crate::js::{Argument, object};
use crate::tuning::Tuning;

pub(super) fn write_info(info: &DeviceInfo) -> JsValue {
    object(&[
        ("backend", if info.backend == Backend::Cpu { "cpu" } else { "webgpu" }.into()),
        ("adapter", info.adapter.as_str().into()),
        ("software", info.software.into()),
        ("maxElements", info.max_elements.into()),
        ("reason", info.reason.as_deref().into()),
        ("portableReason", info.portable_reason.as_deref().into()),
    ])
}

pub(super) fn read_profile(profile: &Argument) -> Result<Tuning> {
    let [version, sort, matmul, units] = profile.fields(["version", "sort", "matmul", "units"])?;
    let whole = |number: &Argument| {
        number.count(usize::MAX).map(|count| count as u32).map_err(|_| number.invalid("a small whole number"))
    };
    if whole(&version)? != Tuning::VERSION {
        return Err(version.invalid(Tuning::VERSION));
    }
    Tuning::restore(Tuning::VERSION, &sort.text()?, &matmul.text()?, whole(&units)?)
}

#[cfg(library_js)]
pub(super) fn write_profile(tuning: Tuning, device: &crate::device::Device) -> JsValue {
    object(&[
        ("version", Tuning::VERSION.into()),
        ("adapter", device.info().adapter.as_str().into()),
        ("sort", tuning.sort().into()),
        ("matmul", tuning.matmul().into()),
        ("units", tuning.units().into()),
    ])
}

//! What a renderer needs in order to share the device.

use std::cell::RefCell;

use wasm_bindgen::prelude::*;

use super::device::{CoreDevice, read_calls};
use crate::base::{Error, Result, Shape, position};
use crate::engine::Importer;
use crate::js::{Argument, CoreArray, get, wrap_array};

thread_local! {
    static IMPORTER: RefCell<Option<Result<Importer>>> = const { RefCell::new(None) };
}

/// `wrap` and `record` cannot wait for this.
pub(super) async fn prepare_imports() {
    if IMPORTER.with_borrow(|known| !matches!(known, Some(Ok(_)))) {
        IMPORTER.set(Some(Importer::new().await));
    }
}

fn import<T>(import: impl FnOnce(&Importer) -> T) -> Result<T> {
    IMPORTER.with_borrow(|known| known.as_ref().expect("a GPU is open").as_ref().map(import).map_err(Error::clone))
}

#[wasm_bindgen]
impl CoreDevice {
    #[wasm_bindgen(js_name = gpuDevice)]
    pub fn gpu_device(&self) -> JsValue {
        self.0.wgpu().and_then(|(device, _)| device.as_webgpu()).map(JsValue::from).unwrap_or_default()
    }

    pub fn wrap(&self, buffer: JsValue, class: JsValue, length: JsValue) -> Result<JsValue> {
        self.0.shared_engine()?;
        let (buffer, element) = (Argument::new("buffer", buffer), Argument::new("type", class).element_type()?);
        let raw = buffer.instance("GPUBuffer")?;
        let buffer = import(|importer| importer.buffer(raw))?;
        let all = usize::try_from(buffer.size() / 4 / element.words() as u64).unwrap_or(usize::MAX);
        let length = Argument::new("length", length).given().map_or(Ok(all), |length| length.count(usize::MAX))?;
        self.0.wrap(buffer, Shape { element, length }).map(wrap_array)
    }

    /// For a call that starts later.
    #[wasm_bindgen(js_name = checkNotRecording)]
    pub fn check_not_recording(&self, call: &str) -> Result<()> {
        self.0.check_not_recording(call)
    }

    /// What `calls` throws is the user's own, and passes through.
    pub fn record(&self, encoder: JsValue, calls: JsValue) -> std::result::Result<JsValue, JsValue> {
        let (engine, encoder) = (self.0.shared_engine()?, Argument::new("encoder", encoder));
        let (raw, calls) = (encoder.instance("GPUCommandEncoder")?, read_calls(calls)?);
        engine.work().begin_loan(import(|importer| importer.encoder(raw))?);
        let result = calls.call0(&JsValue::UNDEFINED);
        engine.work().end_loan();
        result
    }
}

#[wasm_bindgen]
impl CoreArray {
    #[wasm_bindgen(js_name = gpuBuffer)]
    pub fn gpu_buffer(&self) -> Result<JsValue> {
        if self.0.device().engine().is_none() {
            return Ok(JsValue::UNDEFINED);
        }
        Ok(self.0.buffer()?.as_webgpu().map(JsValue::from).unwrap_or_default())
    }
}

/// The caller's `GPUDevice`, if it has what the kernels need and what the caller asks for.
pub(super) fn read_device(device: &Argument, features: &Argument, limits: &Argument) -> Result<JsValue> {
    let raw = device.instance("GPUDevice")?;
    let has = Argument::new("limits", get(raw, "limits"));
    let check = |name: &str, least: u64| {
        let found = has.entry(name)?.whole().unwrap_or(least);
        if if name.starts_with("min") { found <= least } else { found >= least } {
            return Ok(());
        }
        Err(Error::unsupported(format_args!(
            "gpuDevice's {name} is {found}; request it with {least} in requiredLimits"
        )))
    };
    // In compatibility mode these are 128 unless more is asked for.
    check("maxComputeInvocationsPerWorkgroup", 256)?;
    check("maxComputeWorkgroupSizeX", 256)?;
    for name in limits.given().map(Argument::keys).transpose()?.unwrap_or_default() {
        check(&name, limits.entry(&name)?.whole()?)?;
    }
    for name in features.given().map(Argument::items).transpose()?.into_iter().flatten() {
        let name = name?;
        if !get(raw, "features").unchecked_into::<js_sys::Set>().has(&name.value) {
            return Err(Error::unsupported(format_args!("gpuDevice lacks the feature {}", name.text()?)));
        }
    }
    Ok(raw.clone())
}

pub(super) fn read_features(names: &Argument) -> Result<wgpu::Features> {
    let mut features = wgpu::Features::empty();
    for name in names.given().map(Argument::items).transpose()?.into_iter().flatten() {
        let name = name?;
        let known = name.text()?.parse::<wgpu::Features>().ok();
        let on_the_web = known.filter(|feature| wgpu::Features::ALLOWED_ON_WEB_BACKEND.contains(*feature));
        features |= on_the_web.ok_or_else(|| name.invalid("one of the WebGPU features that wgpu can request"))?;
    }
    Ok(features)
}

pub(super) fn read_limits(wanted: &Argument) -> Result<wgpu::Limits> {
    let mut limits = wgpu::Limits::default();
    let Some(wanted) = wanted.given() else { return Ok(limits) };
    macro_rules! read {
        ($($name:ident: $field:ident),* $(,)?) => {
            let mut fields = [$(&mut limits.$field),*];
            let names = [$(stringify!($name)),*, "maxUniformBufferBindingSize", "maxStorageBufferBindingSize", "maxBufferSize"];
            let mut sizes = [
                &mut limits.max_uniform_buffer_binding_size,
                &mut limits.max_storage_buffer_binding_size,
                &mut limits.max_buffer_size,
            ];
            // What is not named is not needed, and an adapter in compatibility mode may lack it.
            fields.iter_mut().zip(names).filter(|(_, name)| name.starts_with("max")).for_each(|(field, _)| **field = 0);
            sizes.iter_mut().for_each(|size| **size = 0);
            for key in wanted.keys()? {
                let index = position("a limit's name", &key, &names)?;
                let limit = wanted.entry(&key)?;
                match index.checked_sub(fields.len()) {
                    None => *fields[index] = limit.count(usize::MAX)? as u32,
                    Some(index) => *sizes[index] = limit.whole()?,
                }
            }
        };
    }
    read! {
        maxTextureDimension1D: max_texture_dimension_1d,
        maxTextureDimension2D: max_texture_dimension_2d,
        maxTextureDimension3D: max_texture_dimension_3d,
        maxTextureArrayLayers: max_texture_array_layers,
        maxBindGroups: max_bind_groups,
        maxBindGroupsPlusVertexBuffers: max_bind_groups_plus_vertex_buffers,
        maxBindingsPerBindGroup: max_bindings_per_bind_group,
        maxDynamicUniformBuffersPerPipelineLayout: max_dynamic_uniform_buffers_per_pipeline_layout,
        maxDynamicStorageBuffersPerPipelineLayout: max_dynamic_storage_buffers_per_pipeline_layout,
        maxSampledTexturesPerShaderStage: max_sampled_textures_per_shader_stage,
        maxSamplersPerShaderStage: max_samplers_per_shader_stage,
        maxStorageBuffersPerShaderStage: max_storage_buffers_per_shader_stage,
        maxStorageBuffersInVertexStage: max_storage_buffers_in_vertex_stage,
        maxStorageBuffersInFragmentStage: max_storage_buffers_in_fragment_stage,
        maxStorageTexturesPerShaderStage: max_storage_textures_per_shader_stage,
        maxStorageTexturesInVertexStage: max_storage_textures_in_vertex_stage,
        maxStorageTexturesInFragmentStage: max_storage_textures_in_fragment_stage,
        maxUniformBuffersPerShaderStage: max_uniform_buffers_per_shader_stage,
        minUniformBufferOffsetAlignment: min_uniform_buffer_offset_alignment,
        minStorageBufferOffsetAlignment: min_storage_buffer_offset_alignment,
        maxVertexBuffers: max_vertex_buffers,
        maxVertexAttributes: max_vertex_attributes,
        maxVertexBufferArrayStride: max_vertex_buffer_array_stride,
        maxInterStageShaderVariables: max_inter_stage_shader_variables,
        maxColorAttachments: max_color_attachments,
        maxColorAttachmentBytesPerSample: max_color_attachment_bytes_per_sample,
        maxComputeWorkgroupStorageSize: max_compute_workgroup_storage_size,
        maxComputeInvocationsPerWorkgroup: max_compute_invocations_per_workgroup,
        maxComputeWorkgroupSizeX: max_compute_workgroup_size_x,
        maxComputeWorkgroupSizeY: max_compute_workgroup_size_y,
        maxComputeWorkgroupSizeZ: max_compute_workgroup_size_z,
        maxComputeWorkgroupsPerDimension: max_compute_workgroups_per_dimension,
    }
    Ok(limits)
}

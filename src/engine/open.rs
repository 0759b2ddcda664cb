//! Finds an adapter and opens its device.

use std::sync::Arc;

use super::{Engine, platform};
use crate::limits::{Capabilities, Family, MAX_GPU_ELEMENTS};
use crate::{DeviceOptions, Error, Result};

pub(crate) struct Adapter {
    pub name: String,
    pub software: bool,
}

impl Adapter {
    pub(crate) fn of(info: &wgpu::AdapterInfo, device: &wgpu::Device) -> Self {
        let name = platform::adapter_name(info, device);
        let lowercase = name.to_ascii_lowercase();
        let emulators = ["swiftshader", "llvmpipe", "lavapipe", "basic render", "warp"];
        let software =
            info.device_type == wgpu::DeviceType::Cpu || emulators.iter().any(|word| lowercase.contains(word));
        Self { name, software }
    }

    pub(super) fn capabilities(&self, device: &wgpu::Device) -> Capabilities {
        let limits = device.limits();
        let bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        Capabilities {
            family: Family::of(&self.name, self.software),
            workgroup_bytes: limits.max_compute_workgroup_storage_size,
            // Buffers are made of whole vectors.
            max_elements: (bytes / 16 * 4).min(MAX_GPU_ELEMENTS) as usize,
            timestamps: device.features().contains(wgpu::Features::TIMESTAMP_QUERY),
        }
    }
}

pub(crate) async fn open(wishes: &DeviceOptions) -> Result<(Arc<Engine>, Adapter)> {
    platform::check_api()?;
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let options =
        wgpu::RequestAdapterOptions { power_preference: wgpu::PowerPreference::HighPerformance, ..Default::default() };
    // A browser that has just started may have no adapter for the first request.
    let adapter = match instance.request_adapter(&options).await {
        Ok(adapter) => adapter,
        Err(_) => {
            (instance.request_adapter(&options).await).map_err(|_| Error::unsupported("WebGPU found no adapter"))?
        }
    };

    let (required_features, required_limits) = (wishes.required_features, wishes.required_limits.clone());
    let mut wanted = wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
    if !wishes.portable {
        let best = adapter.limits();
        wanted.required_features |= adapter.features() & wgpu::Features::TIMESTAMP_QUERY;
        let limits = &mut wanted.required_limits;
        limits.max_buffer_size = limits.max_buffer_size.max(best.max_buffer_size);
        limits.max_storage_buffer_binding_size =
            limits.max_storage_buffer_binding_size.max(best.max_storage_buffer_binding_size);
        limits.max_compute_workgroup_storage_size =
            limits.max_compute_workgroup_storage_size.max(best.max_compute_workgroup_storage_size);
    }
    let refused = |error| Error::unsupported(format_args!("the WebGPU adapter gave no device: {error}"));
    let (device, queue) = adapter.request_device(&wanted).await.map_err(refused)?;
    let adapter = Adapter::of(&adapter.get_info(), &device);
    Ok((Engine::new(device, queue, &adapter), adapter))
}

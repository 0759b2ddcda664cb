//! Finds an adapter and opens its device.

use std::sync::Arc;

use super::{Engine, platform};
use crate::base::limits::{Capabilities, Family, MAX_GPU_ELEMENTS};
use crate::base::{Error, Result};

pub(crate) struct Adapter {
    pub name: String,
    pub software: bool,
}

impl Adapter {
    pub(crate) fn of(device: &wgpu::Device) -> Self {
        Self::named(platform::describe(device))
    }

    fn named((name, is_fallback): (String, bool)) -> Self {
        let lowercase = name.to_ascii_lowercase();
        let emulators = ["swiftshader", "llvmpipe", "lavapipe", "basic render", "warp"];
        Self { software: is_fallback || emulators.iter().any(|word| lowercase.contains(word)), name }
    }

    pub(super) fn capabilities(&self, device: &wgpu::Device) -> Capabilities {
        let limits = device.limits();
        let bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        Capabilities {
            family: Family::of(&self.name, self.software),
            workgroup_bytes: limits.max_compute_workgroup_storage_size,
            workgroup_threads: limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x),
            binding_bytes: limits.max_storage_buffer_binding_size,
            // Buffers are made of whole vectors.
            max_elements: (bytes / 16 * 4).min(MAX_GPU_ELEMENTS) as usize,
            timestamps: platform::has_timestamps(device),
        }
    }
}

/// Fails unless `limits`, which are those of the `owner`, let the kernels run.
pub(crate) fn check_limits(owner: &str, limits: &wgpu::Limits) -> Result<()> {
    let needs = |limits: &wgpu::Limits| {
        [
            ("max_compute_invocations_per_workgroup", limits.max_compute_invocations_per_workgroup),
            ("max_compute_workgroup_size_x", limits.max_compute_workgroup_size_x),
            ("max_compute_workgroup_storage_size", limits.max_compute_workgroup_storage_size),
            ("max_compute_workgroups_per_dimension", limits.max_compute_workgroups_per_dimension),
            ("max_storage_buffers_per_shader_stage", limits.max_storage_buffers_per_shader_stage),
        ]
    };
    for ((name, has), (_, least)) in needs(limits).into_iter().zip(needs(&wgpu::Limits::default())) {
        if has < least {
            return Err(Error::unsupported(format_args!("the {owner}'s {name} is {has}; the kernels need {least}")));
        }
    }
    Ok(())
}

pub(crate) async fn open(
    portable: bool,
    mut required_features: wgpu::Features,
    required_limits: &wgpu::Limits,
) -> Result<(Arc<Engine>, Adapter)> {
    let offer = platform::find_adapter().await?.ok_or_else(|| Error::unsupported("WebGPU found no adapter"))?;
    let best = offer.adapter.limits();
    check_limits("adapter", &best)?;

    // In compatibility mode an adapter falls short of the defaults, in limits that no kernel needs.
    let mut limits = wgpu::Limits::default().or_worse_values_from(&best);
    if *required_limits != wgpu::Limits::default() {
        limits = limits.or_better_values_from(required_limits);
    }
    if !portable {
        if offer.has_timestamps() {
            required_features |= wgpu::Features::TIMESTAMP_QUERY;
        }
        limits.max_buffer_size = limits.max_buffer_size.max(best.max_buffer_size);
        limits.max_storage_buffer_binding_size =
            limits.max_storage_buffer_binding_size.max(best.max_storage_buffer_binding_size);
        limits.max_compute_workgroup_storage_size =
            limits.max_compute_workgroup_storage_size.max(best.max_compute_workgroup_storage_size);
        limits.max_compute_invocations_per_workgroup =
            limits.max_compute_invocations_per_workgroup.max(best.max_compute_invocations_per_workgroup);
        limits.max_compute_workgroup_size_x =
            limits.max_compute_workgroup_size_x.max(best.max_compute_workgroup_size_x);
    }
    let wanted = wgpu::DeviceDescriptor { required_features, required_limits: limits, ..Default::default() };
    let refused = |reason| Error::unsupported(format_args!("the WebGPU adapter gave no device: {reason}"));
    let (device, queue) = offer.request_device(&wanted).await.map_err(refused)?;
    let adapter = Adapter::named(offer.describe());
    Ok((Engine::new(device, queue, &adapter), adapter))
}

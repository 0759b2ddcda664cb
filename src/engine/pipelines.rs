//! Compiles shaders, built-in and custom alike, and keeps them.

#[cfg(library_js)]
use std::cell::OnceCell;
use std::sync::{Arc, Weak};

use super::Work;
use super::faults::Doing;
use super::pace::Pace;
use crate::recording::{BufferKind, BufferSlot, CustomShader, Dispatch, Shader};

#[derive(Default)]
pub(super) struct Cache {
    /// The built-in shaders have only so many variants, so these are all kept.
    built_in: Vec<Arc<Pipeline>>,
    /// Each is kept as long as its shader is.
    custom: Vec<(Weak<CustomShader>, Arc<Pipeline>)>,
}

pub(super) struct Pipeline {
    /// None for a user's.
    pub shader: Option<Shader>,
    pub pipeline: wgpu::ComputePipeline,
    layouts: Vec<wgpu::BindGroupLayout>,
    slots: Vec<BufferSlot>,
    #[cfg(library_js)]
    pub pace: OnceCell<Pace>,
}

impl Pipeline {
    /// A plain loop's cost may be far too high, as when it leaves early. So its speed says nothing of other shaders'.
    pub(super) fn pace(&self) -> Option<&Pace> {
        #[cfg(library_js)]
        return self.pace.get();
        #[cfg(not(library_js))]
        None
    }

    /// Takes a buffer for each of the shader's slots.
    pub(super) fn bind(&self, device: &wgpu::Device, buffers: &[wgpu::BufferBinding<'_>]) -> Vec<wgpu::BindGroup> {
        let mut bind_groups = Vec::new();
        for (group, layout) in (0..).zip(&self.layouts) {
            let mut entries = Vec::new();
            for (slot, buffer) in self.slots.iter().zip(buffers).filter(|(slot, _)| slot.group == group) {
                let resource = wgpu::BindingResource::Buffer(buffer.clone());
                entries.push(wgpu::BindGroupEntry { binding: slot.binding, resource });
            }
            let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
            bind_groups.push(device.create_bind_group(&descriptor));
        }
        bind_groups
    }
}

impl Work<'_> {
    pub(super) fn built_in_pipeline(&mut self, dispatch: &Dispatch) -> Arc<Pipeline> {
        if let Some(known) = self.known_pipeline(&dispatch.shader) {
            return Arc::clone(known);
        }
        let pipeline = self.compile_pipeline(&self.code(dispatch), Some(&dispatch.shader));
        self.state.pipelines.built_in.push(Arc::clone(&pipeline));
        pipeline
    }

    pub(super) fn known_pipeline(&self, shader: &Shader) -> Option<&Arc<Pipeline>> {
        self.state.pipelines.built_in.iter().find(|known| known.shader.as_ref() == Some(shader))
    }

    pub(super) fn code(&self, dispatch: &Dispatch) -> CustomShader {
        let (shader, slots) = (&dispatch.shader, dispatch.slots());
        let is_rolled = self.engine.driver_unrolls && shader.driver_may_unroll;
        let source = if is_rolled { shader.source() } else { shader.unrolled() };
        CustomShader { source, entry_point: "main".into(), constants: Vec::new(), slots }
    }

    pub(super) fn custom_pipeline(&mut self, code: &Arc<CustomShader>) -> Arc<Pipeline> {
        self.drop_unused_pipelines();
        let (custom, key) = (&self.state.pipelines.custom, Arc::downgrade(code));
        if let Some((_, known)) = custom.iter().find(|(known, _)| known.ptr_eq(&key)) {
            return Arc::clone(known);
        }
        let pipeline = self.compile_pipeline(code, None);
        self.state.pipelines.custom.push((key, Arc::clone(&pipeline)));
        pipeline
    }

    pub(crate) fn drop_unused_pipelines(&mut self) {
        self.state.pipelines.custom.retain(|(known, _)| known.strong_count() > 0);
    }

    fn compile_pipeline(&mut self, code: &CustomShader, shader: Option<&Shader>) -> Arc<Pipeline> {
        self.state.compilations += 1;
        Arc::new(self.guarded(Doing::Compiling, |device| make_pipeline(device, code, shader)))
    }
}

pub(super) fn make_pipeline(device: &wgpu::Device, code: &CustomShader, shader: Option<&Shader>) -> Pipeline {
    let label = Some(shader.map_or("custom kernel", |shader| shader.name));
    let groups = code.slots.iter().map(|slot| slot.group + 1).max().unwrap_or(0);
    // First, as the scope keeps only its first error, and this one has the user's line.
    let source = wgpu::ShaderSource::Wgsl(code.source.as_str().into());
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
    let layouts: Vec<_> = (0..groups).map(|group| group_layout(device, &code.slots, group)).collect();
    let bind_group_layouts: Vec<_> = layouts.iter().map(Some).collect();
    let layout = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &bind_group_layouts, immediate_size: 0 };
    let constants: Vec<_> = code.constants.iter().map(|(key, value)| (key.as_str(), *value)).collect();
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label,
        layout: Some(&device.create_pipeline_layout(&layout)),
        module: &module,
        entry_point: Some(&code.entry_point),
        compilation_options: wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() },
        cache: None,
    });
    Pipeline {
        shader: shader.cloned(),
        pipeline,
        layouts,
        slots: code.slots.clone(),
        #[cfg(library_js)]
        pace: OnceCell::new(),
    }
}

fn group_layout(device: &wgpu::Device, slots: &[BufferSlot], group: u32) -> wgpu::BindGroupLayout {
    let mut entries = Vec::new();
    for slot in slots.iter().filter(|slot| slot.group == group) {
        let ty = match slot.kind {
            BufferKind::Uniform => wgpu::BufferBindingType::Uniform,
            kind => wgpu::BufferBindingType::Storage { read_only: kind == BufferKind::ReadOnly },
        };
        entries.push(wgpu::BindGroupLayoutEntry {
            binding: slot.binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        });
    }
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

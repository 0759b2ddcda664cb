//! Runs users' own shaders.

use super::Work;
use super::buffers::GpuArray;
use super::faults::Doing;
use crate::runtime::{BufferKind, CustomShader};

/// Enough for a ping-pong whose other inputs alternate too.
const MAX_BOUND: usize = 8;

pub(crate) struct CustomPipeline {
    shader: CustomShader,
    compiled: Option<Compiled>,
}

struct Compiled {
    /// After a failure this is compiled again, as it may be what failed.
    generation: u64,
    pipeline: wgpu::ComputePipeline,
    layouts: Vec<wgpu::BindGroupLayout>,
    /// By the identities of their buffers, oldest first.
    bound: Vec<(Vec<u64>, Vec<wgpu::BindGroup>)>,
}

impl CustomPipeline {
    /// It is compiled when first launched.
    pub(crate) fn new(shader: CustomShader) -> Self {
        Self { shader, compiled: None }
    }
}

impl Work<'_> {
    /// `arrays` come with their lengths, one for each of the shader's slots.
    pub(crate) fn launch_custom(
        &mut self,
        custom: &mut CustomPipeline,
        arrays: &[(GpuArray, usize)],
        groups: [u32; 3],
    ) {
        let CustomPipeline { shader, compiled } = custom;
        compiled.take_if(|compiled| compiled.generation != self.generation());
        let Compiled { pipeline, layouts, bound, .. } = compiled.get_or_insert_with(|| self.compile_custom(shader));

        let ids: Vec<_> = arrays.iter().map(|(array, _)| array.allocation.id).collect();
        let index = bound.iter().position(|(known, _)| *known == ids).unwrap_or_else(|| {
            if bound.len() == MAX_BOUND {
                bound.remove(0);
            }
            bound.push((ids, self.guarded(Doing::Running, |device| bind(device, shader, layouts, arrays))));
            bound.len() - 1
        });

        let is_timed = self.state.observer.begin_call();
        let mut pass = self.state.unsent.pass.take().filter(|_| !is_timed).unwrap_or_else(|| self.begin_pass());
        pass.set_pipeline(pipeline);
        for (group, bind_group) in (0..).zip(&bound[index].1) {
            pass.set_bind_group(group, bind_group, &[]);
        }
        pass.dispatch_workgroups(groups[0], groups[1], groups[2]);
        self.state.unsent.pass = Some(pass);

        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        for ((array, _), slot) in arrays.iter().zip(&shader.slots) {
            reads.push(array.health.clone());
            if slot.kind == BufferKind::Writable {
                writes.push(array.health.clone());
            }
        }
        self.state.unsent.events.compute(reads, writes);
        self.send_unless_batching();
    }

    pub(crate) fn copy_array(&mut self, from: &GpuArray, to: &GpuArray, words: usize) {
        self.encoder().copy_buffer_to_buffer(&from.allocation.buffer, 0, &to.allocation.buffer, 0, 4 * words as u64);
        self.state.unsent.events.compute(vec![from.health.clone()], vec![to.health.clone()]);
        self.send_unless_batching();
    }

    fn compile_custom(&mut self, shader: &CustomShader) -> Compiled {
        self.state.compilations += 1;
        let (generation, label) = (self.generation(), Some("custom kernel"));
        let groups = shader.slots.iter().map(|slot| slot.group + 1).max().unwrap_or(0);
        self.guarded(Doing::Compiling, |device| {
            // First, as the scope keeps only its first error, and this one has the user's line.
            let source = wgpu::ShaderSource::Wgsl(shader.source.as_str().into());
            let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
            let layouts: Vec<_> = (0..groups).map(|group| group_layout(device, shader, group)).collect();
            let bind_group_layouts: Vec<_> = layouts.iter().map(Some).collect();
            let layout =
                wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &bind_group_layouts, immediate_size: 0 };
            let constants: Vec<_> = shader.constants.iter().map(|(key, value)| (key.as_str(), *value)).collect();
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: Some(&device.create_pipeline_layout(&layout)),
                module: &module,
                entry_point: Some(&shader.entry_point),
                compilation_options: wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() },
                cache: None,
            });
            Compiled { generation, pipeline, layouts, bound: Vec::new() }
        })
    }
}

fn group_layout(device: &wgpu::Device, shader: &CustomShader, group: u32) -> wgpu::BindGroupLayout {
    let mut entries = Vec::new();
    for slot in shader.slots.iter().filter(|slot| slot.group == group) {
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

fn bind(
    device: &wgpu::Device,
    shader: &CustomShader,
    layouts: &[wgpu::BindGroupLayout],
    arrays: &[(GpuArray, usize)],
) -> Vec<wgpu::BindGroup> {
    let mut bind_groups = Vec::new();
    for (group, layout) in (0..).zip(layouts) {
        let mut entries = Vec::new();
        for ((array, words), slot) in arrays.iter().zip(&shader.slots).filter(|(_, slot)| slot.group == group) {
            // The exact size, so that `arrayLength` does not count the buffer's padding.
            let size = wgpu::BufferSize::new(4 * *words as u64);
            let buffer = wgpu::BufferBinding { buffer: &array.allocation.buffer, offset: 0, size };
            entries
                .push(wgpu::BindGroupEntry { binding: slot.binding, resource: wgpu::BindingResource::Buffer(buffer) });
        }
        bind_groups.push(device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        }));
    }
    bind_groups
}

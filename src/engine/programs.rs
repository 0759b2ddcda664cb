//! Turns recordings into pipelines and bind groups, and keeps them, so that a repeated call only encodes.

use std::any::Any;
use std::sync::Arc;

use super::Work;
use super::buffers::{Allocation, GpuArray, Owned};
use super::faults::Doing;
use crate::limits::MAX_GROUPS_A_DISPATCH;
use crate::recording::{Access, Dispatch, Operation, Recording, Slot, Step};
use crate::shader::Shader;

const MAX_PROGRAMS: usize = 64;
const MAX_BOUND: usize = 256;
/// WebGPU's default alignment of a uniform's offset, which no device exceeds.
const UNIFORM_STEP: usize = 256;

#[derive(Default)]
pub(super) struct Cache {
    /// The built-in shaders have only so many variants, so these are all kept.
    pipelines: Vec<Arc<Pipeline>>,
    /// The most recently used come last.
    programs: Vec<(Box<dyn Any + Send>, Arc<Program>)>,
    bound: Vec<Arc<Bound>>,
}

pub(super) struct Pipeline {
    pub shader: Shader,
    pub pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
}

/// A recording, compiled.
pub(super) struct Program {
    scratch: Vec<u32>,
    pub steps: Vec<Step<Launch>>,
    pub uniforms: Owned,
}

/// A dispatch that is within the limit on workgroups.
pub(super) struct Launch {
    pub pipeline: Arc<Pipeline>,
    bindings: Vec<Access>,
    pub uniform_at: u64,
    pub first_group: u32,
    pub groups: u32,
    pub cost_a_group: u64,
}

/// A program with its buffers.
pub(super) struct Bound {
    pub program: Arc<Program>,
    /// The arguments, then the scratch.
    buffers: Vec<Allocation>,
    /// One for each launch.
    pub bind_groups: Vec<wgpu::BindGroup>,
}

impl Program {
    fn launches(&self) -> impl Iterator<Item = &Launch> {
        self.steps.iter().filter_map(|step| if let Step::Dispatch(launch) = step { Some(launch) } else { None })
    }

    pub(super) fn cost(&self) -> u64 {
        self.launches().map(|launch| u64::from(launch.groups) * launch.cost_a_group).sum()
    }
}

impl Bound {
    pub(super) fn buffer(&self, slot: Slot) -> &wgpu::Buffer {
        let index = match slot {
            Slot::Argument(index) => index,
            Slot::Scratch(index) => self.buffers.len() - self.program.scratch.len() + index,
        };
        &self.buffers[index].buffer
    }

    fn bind_group(&self, device: &wgpu::Device, launch: &Launch) -> wgpu::BindGroup {
        let size = wgpu::BufferSize::new(UNIFORM_STEP as u64);
        let uniform = wgpu::BufferBinding { buffer: &self.program.uniforms.0, offset: launch.uniform_at, size };
        let arrays = launch.bindings.iter().map(|access| self.buffer(access.slot()).as_entire_buffer_binding());
        let entries: Vec<_> = (0..)
            .zip([uniform].into_iter().chain(arrays))
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::Buffer(buffer) })
            .collect();
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &launch.pipeline.layout,
            entries: &entries,
        })
    }
}

/// Moves the newest match to the end, where it is safest from eviction.
fn touch<T>(items: &mut Vec<T>, matches: impl Fn(&T) -> bool) -> Option<&T> {
    let item = items.remove(items.iter().rposition(matches)?);
    items.push(item);
    items.last()
}

impl Work<'_> {
    /// Queues an operation. Its outputs are the `arguments` from `first_output` on, and `overwrites` says whether
    /// nothing of their old contents is left.
    pub(crate) fn play<O: Operation>(
        &mut self,
        operation: O,
        arguments: &[&GpuArray],
        first_output: usize,
        overwrites: bool,
    ) {
        let known = touch(&mut self.state.programs.programs, |(key, _)| key.downcast_ref() == Some(&operation));
        let program = match known {
            Some((_, program)) => Arc::clone(program),
            None => self.compile(Box::new(operation), &operation.record()),
        };
        let scratch: Vec<_> = program.scratch.iter().map(|words| self.borrow_array(*words)).collect();
        let bound =
            self.bind(program, arguments.iter().copied().chain(&scratch).map(|array| &array.allocation).collect());

        let healths = |arrays: &[&GpuArray]| arrays.iter().map(|array| array.health.clone()).collect();
        let (inputs, outputs) = arguments.split_at(first_output);
        self.encode(&bound, healths(if overwrites { inputs } else { arguments }), healths(outputs));
        scratch.into_iter().for_each(|array| self.release(array));
        self.send_unless_batching();
    }

    fn bind(&mut self, program: Arc<Program>, buffers: Vec<&Allocation>) -> Arc<Bound> {
        let same_buffers = |bound: &Bound| bound.buffers.iter().zip(&buffers).all(|(old, new)| old.id == new.id);
        let cache = &mut self.state.programs.bound;
        if let Some(bound) = touch(cache, |bound| Arc::ptr_eq(&bound.program, &program) && same_buffers(bound)) {
            return Arc::clone(bound);
        }
        if cache.len() == MAX_BOUND {
            cache.remove(0);
        }
        let mut bound = Bound { program, buffers: buffers.into_iter().cloned().collect(), bind_groups: Vec::new() };
        bound.bind_groups = self.guarded(Doing::Running, |device| {
            bound.program.launches().map(|launch| bound.bind_group(device, launch)).collect()
        });
        let bound = Arc::new(bound);
        self.state.programs.bound.push(Arc::clone(&bound));
        bound
    }

    fn compile(&mut self, key: Box<dyn Any + Send>, recording: &Recording) -> Arc<Program> {
        let (mut steps, mut uniforms) = (Vec::new(), Vec::<u32>::new());
        for step in &recording.steps {
            match *step {
                Step::Clear { slot, words } => steps.push(Step::Clear { slot, words }),
                Step::Copy { from, to, words } => steps.push(Step::Copy { from, to, words }),
                Step::Dispatch(ref dispatch) => {
                    let pipeline = self.pipeline(dispatch);
                    for first_group in (0..dispatch.groups).step_by(MAX_GROUPS_A_DISPATCH as usize) {
                        steps.push(Step::Dispatch(Launch {
                            pipeline: Arc::clone(&pipeline),
                            bindings: dispatch.bindings.clone(),
                            uniform_at: 4 * uniforms.len() as u64,
                            first_group,
                            groups: (dispatch.groups - first_group).min(MAX_GROUPS_A_DISPATCH),
                            cost_a_group: dispatch.cost_a_group,
                        }));
                        uniforms.push(first_group);
                        uniforms.extend(&dispatch.params);
                        uniforms.resize(uniforms.len().next_multiple_of(UNIFORM_STEP / 4), 0);
                    }
                }
            }
        }
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let buffer = self.create_buffer(4 * uniforms.len() as u64, usage, None);
        self.write_buffer(&buffer, 0, &crate::host::HostSource::Slice(&uniforms));
        let program = Arc::new(Program { scratch: recording.scratch.clone(), steps, uniforms: Owned(buffer) });

        let cache = &mut self.state.programs;
        if cache.programs.len() == MAX_PROGRAMS {
            let (_, oldest) = cache.programs.remove(0);
            cache.bound.retain(|bound| !Arc::ptr_eq(&bound.program, &oldest));
        }
        cache.programs.push((key, Arc::clone(&program)));
        program
    }

    fn pipeline(&mut self, Dispatch { shader, bindings, .. }: &Dispatch) -> Arc<Pipeline> {
        if let Some(known) = self.state.programs.pipelines.iter().find(|known| known.shader == *shader) {
            return Arc::clone(known);
        }
        self.state.compilations += 1;
        let storage = bindings.iter().map(|access| wgpu::BufferBindingType::Storage { read_only: !access.writes() });
        let entries: Vec<_> = (0..)
            .zip([wgpu::BufferBindingType::Uniform].into_iter().chain(storage))
            .map(|(binding, ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
                count: None,
            })
            .collect();
        let pipeline = Arc::new(self.guarded(Doing::Compiling, |device| {
            let label = Some(shader.name);
            let source = wgpu::ShaderSource::Wgsl(shader.unrolled().into());
            let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
            let layouts =
                wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&layout)], immediate_size: 0 };
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: Some(&device.create_pipeline_layout(&layouts)),
                module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
                entry_point: None,
                compilation_options: wgpu::PipelineCompilationOptions::default(),
                cache: None,
            });
            Pipeline { shader: shader.clone(), pipeline, layout }
        }));
        self.state.programs.pipelines.push(Arc::clone(&pipeline));
        pipeline
    }
}

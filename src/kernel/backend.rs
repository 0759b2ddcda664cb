//! What compiles and runs a kernel: the device's engine, or in a browser with no WebGPU, WebGL.

use std::sync::Arc;

use crate::base::{Result, Shape};
use crate::compiler::{Answer, Request};
use crate::device::{Device, Lifetime, RawArray};
use crate::engine::Boxed;
use crate::recording::{BufferKind, CustomShader, Recordable, Recording, Setting, Slot, Step, Trial, Usage};
use crate::tuning::Tuning;

pub(crate) trait KernelBackend: wgpu::WasmNotSendSync {
    fn device(&self) -> &Device;

    /// `output` is the bundle's name for it.
    fn compile(&self, request: &Request, output: &str) -> Result<Answer>;

    fn check_length(&self, name: &str, length: usize) -> Result<()> {
        self.device().check_length(name, length)
    }

    fn zeros(&self, name: &str, shape: Shape) -> Result<RawArray> {
        RawArray::new(self.device(), name, shape, Lifetime::Lasting)
    }

    /// Takes an array for each of the shader's slots, and how long the launch may take.
    fn launch(
        &self,
        shader: &Arc<CustomShader>,
        arrays: &[RawArray],
        groups: [u32; 3],
        microseconds: u64,
    ) -> Result<()> {
        let usage = |kind| Usage { reads: true, writes: kind == BufferKind::Writable };
        let arguments: Vec<_> =
            arrays.iter().zip(&shader.slots).map(|(array, slot)| (array, usage(slot.kind))).collect();
        let bytes = arrays.iter().map(|array| array.shape().bytes()).collect();
        self.device().queue(&Launch { shader: Arc::clone(shader), bytes, groups }, &arguments, microseconds)
    }

    fn copy(&self, from: &RawArray, to: &RawArray) -> Result<()> {
        self.device().copy(from, to)
    }

    /// Lets the device's other calls see what has been launched.
    fn publish(&self) -> Result<()> {
        Ok(())
    }

    /// Waits for what the device's own queue does not hold.
    fn finished(&self) -> Option<Boxed<Result<()>>> {
        None
    }
}

/// Compute shaders, on the device's own engine.
pub(crate) struct Compute<Compiler>(pub Device, pub Compiler);

impl<Compiler: Fn(&Request) -> Result<Answer> + wgpu::WasmNotSendSync> KernelBackend for Compute<Compiler> {
    fn device(&self) -> &Device {
        &self.0
    }

    fn compile(&self, request: &Request, _: &str) -> Result<Answer> {
        self.1(request)
    }
}

#[derive(Clone)]
struct Launch {
    shader: Arc<CustomShader>,
    /// Each array's exact size, so that `arrayLength` does not count its buffer's padding.
    bytes: Vec<u64>,
    groups: [u32; 3],
}

impl PartialEq for Launch {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shader, &other.shader) && (&self.bytes, self.groups) == (&other.bytes, other.groups)
    }
}

impl Recordable for Launch {
    fn record(&self, _: Setting) -> Recording {
        let arrays =
            self.bytes.iter().enumerate().map(|(index, bytes)| Slot::argument(index).range(0, *bytes)).collect();
        let step = Step::Custom { shader: Arc::clone(&self.shader), arrays, groups: self.groups };
        Recording { scratch: Vec::new(), steps: vec![step] }
    }

    /// Only its author knows the answer.
    fn trial(&self, _: Tuning) -> Option<Trial> {
        None
    }
}

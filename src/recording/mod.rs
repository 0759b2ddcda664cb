//! Plain data that says what the GPU is to do. Operations and kernels write recordings, and the engine plays them.

mod custom;
mod operands;
mod operation;
mod params;
mod shader;
#[cfg(library_js)]
mod status;
mod steps;
mod trial;

pub(crate) use custom::{BufferKind, BufferSlot, CustomShader};
pub(crate) use operands::{Extent, Operand, Overlap, Role, Usage, check_operands};
pub(crate) use operation::{CpuArray, CpuArrays, Operation, Recordable, Setting};
pub(crate) use params::{Param, Params, params};
pub(crate) use shader::{Shader, wgsl};
#[cfg(library_js)]
pub(crate) use status::{Faults, STATUS_WORDS, Status, returned};
pub(crate) use steps::{Access, Dispatch, Memory, Recording, Slot, Step, Transfer};
pub(crate) use trial::{KnownAnswer, Trial, scrambled};

//! Runs plain JavaScript loops, as crates/loops has planned them. www/library/loops/protocol.ts is what the two agree on.

mod cpu;
mod plan;
mod runner;
mod shaders;
mod value;

pub(crate) use plan::{Binding, Outline, OutlineStep, Plan};
pub(crate) use runner::{Loop, Outcome, Source};
pub(crate) use value::{Array, Value, ValueShape};

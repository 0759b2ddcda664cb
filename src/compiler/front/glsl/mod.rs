//! Translates compute GLSL to WGSL: `read` gives its `syntax`, `lower` makes that a `program`, and `write` prints it.
//!
//! naga's own GLSL front end lacks atomics, memory barriers and sizes from constants, and gives wrong results for
//! some ordinary code, such as a side effect after `&&`. Here naga reads the WGSL, as it does a user's.

mod interface;
mod layout;
mod lower;
mod mistake;
mod program;
mod read;
mod syntax;
mod types;
mod value;
mod write;

pub(super) use write::Text;

use super::Constants;
use crate::base::Result;
use crate::compiler::Interface;

/// The interface does not yet say how the buffers are used.
pub(super) fn translate(source: &str, constants: &Constants) -> Result<(Text, Interface)> {
    let lowered = read::parse(source).and_then(|shader| lower::lower(shader, constants));
    let (program, bindings) = lowered.map_err(|mistake| mistake.into_error(source))?;
    Ok((write::write(&program), bindings.interface(source)?))
}

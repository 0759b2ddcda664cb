//! A browser never tells when the caller's encoder has run, and destroying a buffer before that would fail all of it. So a
//! buffer that was lent is spared: once the engine lets go, the browser collects it after its last use.

use std::sync::Arc;

use js_sys::{Object, WeakSet};
use wasm_bindgen::JsCast;

use super::encode;
use crate::engine::State;
use crate::engine::programs::Bound;

thread_local! {
    static SPARED: WeakSet = WeakSet::new();
}

/// Each call is encoded at once, as the caller may put commands of its own between two.
pub(in crate::engine) struct Loan(wgpu::CommandEncoder);

impl Loan {
    pub(in crate::engine) fn add(&mut self, programs: &[Arc<Bound>]) {
        encode(&mut self.0, programs);
        programs
            .iter()
            .flat_map(|bound| bound.all_buffers())
            .for_each(|buffer| _ = spared(buffer, |set, raw| set.add(raw).is_object()));
    }
}

fn spared(buffer: &wgpu::Buffer, ask: fn(&WeakSet, &Object) -> bool) -> bool {
    buffer.as_webgpu().is_some_and(|raw| SPARED.with(|set| ask(set, raw.unchecked_ref())))
}

pub(in crate::engine) fn is_spared(buffer: &wgpu::Buffer) -> bool {
    spared(buffer, WeakSet::has)
}

/// The device is ending, and with it whatever was recorded and not submitted.
pub(in crate::engine) fn recall(state: &State) {
    let lent = state.programs.bound.iter().flat_map(|bound| bound.all_buffers());
    lent.for_each(|buffer| _ = spared(buffer, WeakSet::delete));
    state.loans.log.iter().for_each(|log| log.buffer.destroy());
}

#[cfg(library_js)]
impl crate::engine::Work<'_> {
    pub(crate) fn begin_loan(&mut self, encoder: wgpu::CommandEncoder) {
        self.state.loans.open.push((crate::engine::platform::thread_id(), Loan(encoder)));
    }

    pub(crate) fn end_loan(&mut self) {
        self.state.loans.open.pop();
    }
}

//! wgpu makes pipelines one after another, on the thread of the browser that also moves the data. Chromium can make them
//! side by side on other threads, and then finds them again when wgpu asks.

use js_sys::{Array, Promise};
use wasm_bindgen::JsCast;

use super::pipelines::make_pipeline;
use super::{Play, Work, platform};
use crate::recording::Step;

impl Work<'_> {
    /// Starts to compile what `play` will need. The promise keeps the pipelines, and never rejects: whatever fails here
    /// fails again when it is needed. None if there is nothing to gain.
    pub(crate) fn compile_ahead(&mut self, play: Play<'_>) -> Option<Promise> {
        if self.is_shared() || self.has_program(play) || !platform::is_browser("Chrome/") {
            return None;
        }
        let (trial, device) = (play.work.trial(play.setting.tuning)?, &self.engine.device);
        let (mut shaders, pipelines) = (Vec::new(), Array::new());
        // The last shaders are usually the longest.
        for step in trial.record(play.setting).steps.into_iter().rev() {
            let Step::Dispatch { dispatch, .. } = step else { continue };
            if self.known_pipeline(&dispatch.shader).is_none() && !shaders.contains(&dispatch.shader) {
                let (code, _ignored) = (self.code(&dispatch), device.push_error_scope(wgpu::ErrorFilter::Validation));
                let make = || drop(make_pipeline(device, &code, Some(&dispatch.shader)));
                pipelines.push(&platform::pipeline_later(device, make));
                self.engine.waiter.flush();
                shaders.push(dispatch.shader);
            }
        }
        platform::take_exception();
        (!shaders.is_empty() && self.prepare_proof(trial, play.setting, play.distrust).is_ok())
            .then(|| Promise::all_settled(&pipelines).unchecked_into())
    }
}

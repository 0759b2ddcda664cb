//! The public classes live in TypeScript, so that importing them fetches no wasm. These hooks reach them.

use std::cell::OnceCell;

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use crate::base::{Error, Result};
#[cfg(library_js)]
use {super::CoreArray, crate::device::RawArray};

#[wasm_bindgen]
extern "C" {
    pub type Hooks;
    #[wasm_bindgen(method)]
    fn error(this: &Hooks, code: &str, message: &str) -> JsValue;
    #[cfg(library_js)]
    #[wasm_bindgen(method, js_name = wrapArray)]
    fn wrap_array(this: &Hooks, array: CoreArray) -> JsValue;
    #[cfg(library_js)]
    #[wasm_bindgen(method, js_name = shareArray)]
    fn share_array(this: &Hooks, value: &JsValue) -> Option<CoreArray>;
}

thread_local! {
    static HOOKS: OnceCell<Hooks> = const { OnceCell::new() };
}

pub(crate) fn set_hooks(hooks: Hooks) {
    HOOKS.with(|cell| _ = cell.set(hooks));
}

fn with_hooks<R: Default>(call: impl FnOnce(&Hooks) -> R) -> R {
    HOOKS.with(|cell| cell.get().map(call).unwrap_or_default())
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        with_hooks(|hooks| hooks.error(error.code(), &error.to_string()))
    }
}

#[cfg(library_js)]
pub(crate) fn wrap_array(array: RawArray) -> JsValue {
    with_hooks(|hooks| hooks.wrap_array(CoreArray(array)))
}

#[cfg(library_js)]
pub(super) fn unwrap_array(value: &JsValue) -> Option<RawArray> {
    with_hooks(|hooks| hooks.share_array(value)).map(|array| array.0)
}

pub(crate) fn promise(future: impl Future<Output = Result<JsValue>> + 'static) -> Promise {
    let future: std::pin::Pin<Box<dyn Future<Output = Result<JsValue>>>> = Box::pin(future);
    boxed_promise(future)
}

/// One copy of the promise machinery serves every export.
fn boxed_promise(future: std::pin::Pin<Box<dyn Future<Output = Result<JsValue>>>>) -> Promise {
    wasm_bindgen_futures::future_to_promise(async { Ok(future.await?) })
}

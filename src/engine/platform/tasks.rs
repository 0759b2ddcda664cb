//! The browser's next task. Unlike a timer, a message is neither coarse nor slowed in a hidden tab.

use std::rc::Rc;

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

#[wasm_bindgen]
extern "C" {
    type MessageChannel;
    type Port;
    #[wasm_bindgen(constructor)]
    fn new() -> MessageChannel;
    #[wasm_bindgen(method, getter)]
    fn port1(this: &MessageChannel) -> Port;
    #[wasm_bindgen(method, getter)]
    fn port2(this: &MessageChannel) -> Port;
    #[wasm_bindgen(method, setter)]
    fn set_onmessage(this: &Port, callback: &JsValue);
    #[wasm_bindgen(method, js_name = postMessage)]
    fn post_message(this: &Port, message: u32);
}

/// Serves one wait at a time.
#[derive(Clone)]
pub struct Alarm(Rc<MessageChannel>);

impl Default for Alarm {
    fn default() -> Self {
        Self(Rc::new(MessageChannel::new()))
    }
}

impl Alarm {
    pub(super) async fn next_task(&self) {
        let message = Promise::new(&mut |wake, _| self.0.port1().set_onmessage(&wake));
        self.0.port2().post_message(0);
        _ = JsFuture::from(message).await;
        // A port with a listener is never collected.
        self.0.port1().set_onmessage(&JsValue::NULL);
    }

    pub fn set(&self, ring: impl FnOnce() + 'static) {
        let alarm = self.clone();
        spawn_local(async move {
            alarm.next_task().await;
            ring();
        });
    }
}

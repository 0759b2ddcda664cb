//! A browser looks for finished work on each submission, and otherwise only now and then: every 2 ms in Chromium, every
//! 100 ms in Firefox. So while anything waits, this submits nothing, over and over.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::Alarm;
use super::browser::is_browser;

/// Timers are too coarse for a short wait, so for this long messages keep the thread awake, though never blocked.
const EAGER_MS: f64 = 3.0;
const EAGER_STEP_MS: f64 = 0.15;

#[wasm_bindgen]
extern "C" {
    type NudgedQueue;
    #[wasm_bindgen(method)]
    fn submit(this: &NudgedQueue, commands: &Array);

    #[wasm_bindgen(js_name = setTimeout)]
    pub(super) fn set_timeout(callback: &JsValue, milliseconds: u32);
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

pub struct Waiter(Rc<Nudger>);

struct Nudger {
    queue: Option<NudgedQueue>,
    alarm: Alarm,
    /// Whether a long wait needs nudging too.
    polls_rarely: bool,
    watchers: Cell<u32>,
    eager_until: Cell<f64>,
    is_running: Cell<bool>,
}

impl Waiter {
    pub fn new(_: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self(Rc::new(Nudger {
            queue: queue.as_webgpu().map(|raw| raw.clone().unchecked_into()),
            alarm: Alarm::default(),
            polls_rarely: is_browser("Firefox/"),
            watchers: Cell::new(0),
            eager_until: Cell::new(0.0),
            is_running: Cell::new(false),
        }))
    }

    /// Has the browser start on what it was asked so far, which it would otherwise keep until the caller yields.
    #[cfg(library_js)]
    pub fn flush(&self) {
        self.0.submit_nothing();
    }

    /// Sees that the callbacks registered so far get called soon. Keep the result until they have been.
    pub fn watch(&self) -> Watch {
        let nudger = &self.0;
        nudger.watchers.update(|count| count + 1);
        nudger.eager_until.set(now() + EAGER_MS);
        if !nudger.is_running.replace(true) {
            spawn_local(Rc::clone(nudger).run());
        }
        Watch(Rc::clone(nudger))
    }
}

impl Nudger {
    fn submit_nothing(&self) {
        self.queue.iter().for_each(|queue| queue.submit(&Array::new()));
    }

    async fn run(self: Rc<Self>) {
        let mut last = now();
        while self.watchers.get() > 0 {
            if now() - last >= EAGER_STEP_MS {
                self.submit_nothing();
                last = now();
            }
            let is_eager = now() < self.eager_until.get();
            if !is_eager && !self.polls_rarely {
                break;
            }
            if is_eager {
                self.alarm.next_task().await;
            } else {
                _ = JsFuture::from(Promise::new(&mut |wake, _| set_timeout(&wake, 1))).await;
            }
        }
        self.is_running.set(false);
    }
}

pub struct Watch(Rc<Nudger>);

impl Drop for Watch {
    fn drop(&mut self) {
        self.0.watchers.update(|count| count - 1);
    }
}

//! The engine keeps a pipeline as long as its shader lives. So equal text is one shader, in every plan of every loop.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use crate::recording::{BufferSlot, CustomShader};

thread_local! {
    static LIVING: RefCell<Vec<Weak<CustomShader>>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn shader(source: &str, slots: Vec<BufferSlot>) -> Arc<CustomShader> {
    LIVING.with_borrow_mut(|living| {
        living.retain(|shader| shader.strong_count() > 0);
        let known = living.iter().filter_map(Weak::upgrade).find(|known| known.source == source);
        known.unwrap_or_else(|| {
            let shader =
                CustomShader { source: source.into(), entry_point: "main".into(), constants: Vec::new(), slots };
            let shader = Arc::new(shader);
            living.push(Arc::downgrade(&shader));
            shader
        })
    })
}

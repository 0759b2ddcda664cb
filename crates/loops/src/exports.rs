//! The wasm file's exports: bytes in, bytes out. www/library/bare-wasm.ts is the other side.

use std::cell::RefCell;
use wasm_bindgen::prelude::wasm_bindgen;

thread_local! {
    /// The request, and then the reply.
    static MESSAGE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Gives the address of the message, with this length.
#[wasm_bindgen]
pub fn message(length: usize) -> *mut u8 {
    MESSAGE.with_borrow_mut(|message| {
        message.resize(length, 0);
        message.as_mut_ptr()
    })
}

/// Gives the length of the reply.
#[wasm_bindgen]
pub fn serve() -> usize {
    MESSAGE.with_borrow_mut(|message| {
        *message = crate::serve(message);
        message.len()
    })
}

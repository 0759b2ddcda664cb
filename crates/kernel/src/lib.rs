//! The compiler's wasm file: bytes in, bytes out. It needs no glue, so a fresh instance can follow a trap.
//! www/library/bare-wasm.ts is the other side.

#![cfg(target_arch = "wasm32")]

use std::cell::RefCell;

thread_local! {
    /// The request, and then the reply.
    static MESSAGE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Gives the address of the message, with this length.
#[unsafe(no_mangle)]
pub extern "C" fn message(length: usize) -> *mut u8 {
    MESSAGE.with_borrow_mut(|message| {
        message.resize(length, 0);
        message.as_mut_ptr()
    })
}

/// Gives the length of the reply.
#[unsafe(no_mangle)]
pub extern "C" fn serve() -> usize {
    MESSAGE.with_borrow_mut(|message| {
        *message = gpu_crossover::serve(message);
        message.len()
    })
}

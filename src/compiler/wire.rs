//! Requests and answers as bytes, between the library's wasm file and the compiler's. Both come from one build.

use super::{Answer, Request};

/// A failure crosses as its code and its message.
type Reply = std::result::Result<Answer, (String, String)>;

#[cfg(compiler_js)]
/// Answers a request.
pub fn serve(request: &[u8]) -> Vec<u8> {
    let Ok(request) = postcard::from_bytes::<Request>(request) else { return Vec::new() };
    let reply: Reply = super::compile(&request).map_err(|error| (error.code().into(), error.to_string()));
    postcard::to_allocvec(&reply).unwrap_or_default()
}

/// `exchange` gives None after a trap.
#[cfg(library_js)]
pub(crate) fn ask(request: &Request, exchange: impl FnOnce(&[u8]) -> Option<Vec<u8>>) -> crate::base::Result<Answer> {
    let reply = postcard::to_allocvec(request).ok().and_then(|request| exchange(&request));
    let reply: Reply = reply.and_then(|reply| postcard::from_bytes(&reply).ok()).ok_or_else(super::gave_up)?;
    reply.map_err(|(code, message)| crate::base::Error::relayed(&code, message))
}

//! What [`export!`](crate::export) expands to. It is no part of the crate's interface.
//!
//! Requests and answers pass through one buffer, each as a line of JSON and then any bytes. The
//! host sizes the buffer, fills it, calls, and reads it. Rust owns it throughout, and so never
//! follows a pointer of the host's. `js/engine.js` is the other side.

use std::cell::RefCell;

use reprise_core::Registry;
use reprise_core::json::to_exact_vec;
use serde_json::{Value, json};

use crate::fault::Panic;
use crate::reply::{Error, Reply};
use crate::session::Session;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
}

/// Gives the buffer this length, and tells where it is.
pub fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// The buffer's length. After a trap it is 0, unless a panic has left its message there.
pub fn length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

/// Replaces the request in the buffer with its answer.
pub fn call(registry: fn() -> Result<Registry, Box<dyn std::error::Error>>) {
    let input = BUFFER.take();
    let mut parts = input.splitn(2, |&byte| byte == b'\n');
    let request = parts.next().unwrap_or_default();
    let bytes = parts.next().unwrap_or_default();
    let answer = SESSION.with_borrow_mut(|session| {
        let session = match session {
            Some(session) => session,
            None => {
                std::panic::set_hook(Box::new(|info| put(&json!(Panic::of(info)), &[])));
                let registry = registry().map_err(|error| Error::new("bad_module", error))?;
                session.insert(Session::new(registry))
            }
        };
        session.answer(request, bytes)
    });
    match answer {
        Ok(Reply { value, bytes }) => put(&json!({"value": value}), &bytes),
        Err(failure) => put(&json!({"error": failure}), &[]),
    }
}

fn put(line: &Value, bytes: &[u8]) {
    // Writing a `Value` to memory cannot fail.
    let line = to_exact_vec(line).unwrap_or_default();
    BUFFER.set([&line[..], b"\n", bytes].concat());
}

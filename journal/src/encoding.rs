//! How the journal's own types are turned into bytes and back.

use serde::{Deserialize, Serialize};

use crate::error::StoreError;

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    // Nearly every row and entry header fits on the stack, and is then copied once.
    match postcard::to_slice(value, &mut [0; 256]) {
        Ok(bytes) => bytes.to_vec(),
        Err(_) => postcard::to_allocvec(value).expect("the journal's own types always encode"),
    }
}

pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, StoreError> {
    postcard::from_bytes(bytes)
        .map_err(|e| StoreError::Damaged(format!("an entry is unreadable ({e})")))
}

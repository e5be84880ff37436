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

pub(crate) fn encode_into(value: &impl Serialize, out: &mut Vec<u8>) {
    let encoded = postcard::to_extend(value, std::mem::take(out));
    *out = encoded.expect("the journal's own types always encode");
}

/// Bytes that are encoded as a slice of them is, but in one copy.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Raw<'a>(pub(crate) &'a [u8]);

impl Serialize for Raw<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, StoreError> {
    postcard::from_bytes(bytes)
        .map_err(|e| StoreError::Damaged(format!("an entry is unreadable ({e})")))
}

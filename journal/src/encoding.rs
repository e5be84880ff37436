//! How the journal's own types are turned into bytes and back.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::StoreError;

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    // Nearly every row and entry header fits on the stack, and is then copied once.
    match postcard::to_slice(value, &mut [0; 256]) {
        Ok(bytes) => bytes.to_vec(),
        Err(_) => postcard::to_allocvec(value).expect("the journal's own types always encode"),
    }
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, StoreError> {
    postcard::from_bytes(bytes)
        .map_err(|e| StoreError::Damaged(format!("an entry is unreadable ({e})")))
}

/// Something that holds encoded values by key.
pub(crate) trait Lookup {
    fn get<T: DeserializeOwned>(&self, key: &[u8]) -> Result<Option<T>, StoreError>;
}

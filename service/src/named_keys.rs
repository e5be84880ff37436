//! What the journal holds of the keys that an admin has made. A key's text is `key.ID.SECRET`, and only its hash is
//! stored. The secret is 32 random bytes, so a fast hash is enough.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::key::Key;
use crate::keys;
use crate::service::Service;

pub(crate) const PREFIX: &str = "key.";

/// It is a stored format. Both times are in Unix milliseconds.
#[derive(Serialize, Deserialize)]
pub(crate) struct NamedKey {
    pub(crate) key: Key,
    pub(crate) hash: [u8; 32],
    pub(crate) created_at: u64,
    pub(crate) revoked_at: Option<u64>,
}

pub(crate) fn stored(service: &Service, id: &str) -> Result<Option<NamedKey>> {
    service.note(&keys::named_key(id))
}

/// The key with this text, even if it has been revoked.
pub(crate) fn with_text(service: &Service, text: &str) -> Result<Option<Key>> {
    let Some((id, _)) = text.strip_prefix(PREFIX).and_then(|rest| rest.split_once('.')) else {
        return Ok(None);
    };
    // The equality of a `blake3::Hash` takes constant time.
    let hash = blake3::hash(text.as_bytes());
    Ok(stored(service, id)?.filter(|named| hash == named.hash).map(|named| named.key))
}

pub(crate) fn is_revoked(service: &Service, key: &Key) -> Result<bool> {
    Ok(!key.is_fixed() && stored(service, &key.id)?.is_some_and(|it| it.revoked_at.is_some()))
}

//! What the journal holds of the keys that an admin has made. A key's text is `key.ID.SECRET`, and only its hash is
//! stored. The secret is 32 random bytes, so a fast hash is enough.

use reprise_journal::{End, Extras};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::Result;
use crate::key::Key;
use crate::service::Service;
use crate::{audit, keys};

pub(crate) const PREFIX: &str = "key.";

/// It is a stored format. Both times are in Unix milliseconds.
#[derive(Serialize, Deserialize)]
pub(crate) struct NamedKey {
    pub(crate) key: Key,
    pub(crate) hash: [u8; 32],
    pub(crate) created_at: u64,
    pub(crate) revoked_at: Option<u64>,
    /// Whether it came out of a backup, and waits for an admin to resume it.
    pub(crate) is_suspended: bool,
    /// The commit of the journal's latest restore when the key was made or resumed. That restore does not suspend it.
    pub(crate) trusted_after_restore: Option<u64>,
}

impl NamedKey {
    /// Stores it, with an entry in the audit trail.
    pub(crate) fn store(
        &self,
        service: &Service,
        by: &Key,
        action: &str,
        reason: Option<&str>,
    ) -> Result<()> {
        let mut extras = Extras::default();
        extras.updates.push((keys::named_key(&self.key.id), Some(keys::encode(self)?)));
        let entry = audit::Entry::new(service, by, action).with_details(json!({"key": self.key}));
        entry.store(service, reason, extras)
    }
}

/// Every key, the oldest first.
pub(crate) fn all(service: &Service) -> Result<Vec<NamedKey>> {
    let (first, last) = keys::all_with(keys::NAMED_KEY);
    let notes = service.journal().notes(&*first..=&*last, End::Low, usize::MAX)?;
    let mut named: Vec<NamedKey> =
        notes.iter().map(|(_, value)| keys::decode(value)).collect::<Result<_>>()?;
    named.sort_by_key(|named| named.created_at);
    Ok(named)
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

//! Makes, lists, revokes and resumes named keys.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::key::{Key, Role};
use crate::named_keys::{self, NamedKey};
use crate::service::Service;
use crate::{audit, clock, keys};

const NAME_CHARACTERS: usize = 64;

/// A key to make.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewKey {
    /// Whose it is. The audit trail keeps this for good.
    #[schemars(length(min = 1, max = NAME_CHARACTERS))]
    name: String,
    /// What it may do.
    role: Role,
    /// Why, for the audit trail.
    #[schemars(length(max = audit::REASON_CHARACTERS))]
    reason: Option<String>,
}

/// A key, without its secret.
#[derive(Serialize, JsonSchema)]
pub struct KeyInfo {
    #[serde(flatten)]
    holder: Key,
    /// When it was made. Null for the key that the service is started with.
    created_at: Option<String>,
    /// When it was revoked.
    revoked_at: Option<String>,
    /// Whether a restore has suspended it, so that it works only once it is resumed.
    suspended: bool,
}

impl KeyInfo {
    fn fixed() -> Self {
        Self { holder: Key::backend(), created_at: None, revoked_at: None, suspended: false }
    }
}

impl From<NamedKey> for KeyInfo {
    fn from(named: NamedKey) -> Self {
        Self {
            holder: named.key,
            created_at: Some(clock::rfc3339(named.created_at)),
            revoked_at: named.revoked_at.map(clock::rfc3339),
            suspended: named.is_suspended,
        }
    }
}

/// A key that has just been made.
#[derive(Serialize, JsonSchema)]
pub struct CreatedKey {
    #[serde(flatten)]
    info: KeyInfo,
    /// The bearer token. It is shown only this once.
    key: String,
}

/// Every key.
#[derive(Serialize, JsonSchema)]
pub struct KeyList {
    /// The oldest first, and revoked ones too.
    keys: Vec<KeyInfo>,
}

/// Makes a key.
pub fn create(service: &Service, by: &Key, request: NewKey) -> Result<CreatedKey> {
    let name = request.name.trim();
    if !(1..=NAME_CHARACTERS).contains(&name.chars().count()) || name.contains(char::is_control) {
        let detail = format!("`name` is one line of 1 to {NAME_CHARACTERS} characters");
        return Err(Error::invalid("bad_request", detail));
    }
    let id = service.new_id();
    let text = format!("{}{id}.{}", named_keys::PREFIX, hex::encode(service.random_seed()?.0));
    let named = NamedKey {
        key: Key { id, name: name.to_owned(), role: request.role },
        hash: blake3::hash(text.as_bytes()).into(),
        created_at: service.now(),
        revoked_at: None,
        is_suspended: false,
        trusted_after_restore: latest_restore(service),
    };
    named.store(service, by, "create_key", request.reason.as_deref())?;
    Ok(CreatedKey { info: named.into(), key: text })
}

/// Lists the keys.
pub fn list(service: &Service) -> Result<KeyList> {
    let named = named_keys::all(service)?.into_iter().map(KeyInfo::from);
    Ok(KeyList { keys: [KeyInfo::fixed()].into_iter().chain(named).collect() })
}

/// Revokes a key, and with it the passes that it issued. Repeating the request changes nothing.
pub fn revoke(service: &Service, by: &Key, id: &str, reason: Option<&str>) -> Result<KeyInfo> {
    if id == Key::backend().id {
        let detail = "the service is started with this key; to change it, set another REPRISE_TOKEN \
                      or delete `backend-key` in the journal's folder, and restart the service";
        return Err(Error::conflict("key_is_fixed", detail));
    }
    let _held = service.locks.hold_note(&keys::named_key(id));
    let mut named = find(service, id)?;
    if named.revoked_at.is_none() {
        named.revoked_at = Some(service.now());
        named.is_suspended = false;
        named.store(service, by, "revoke_key", reason)?;
    }
    Ok(named.into())
}

/// Lets a key that a restore has suspended work again. Repeating the request changes nothing.
pub fn resume(service: &Service, by: &Key, id: &str, reason: Option<&str>) -> Result<KeyInfo> {
    if id == Key::backend().id {
        return Ok(KeyInfo::fixed());
    }
    let _held = service.locks.hold_note(&keys::named_key(id));
    let mut named = find(service, id)?;
    if named.revoked_at.is_some() {
        return Err(Error::conflict(
            "key_ended",
            "the key has been revoked for good; make another",
        ));
    }
    // A command can resume a key before the first start after the restore has suspended it.
    let restore = latest_restore(service);
    if named.is_suspended || named.trusted_after_restore != restore {
        named.is_suspended = false;
        named.trusted_after_restore = restore;
        named.store(service, by, "resume_key", reason)?;
    }
    Ok(named.into())
}

fn find(service: &Service, id: &str) -> Result<NamedKey> {
    let missing = || Error::not_found("no_such_key", "no key has that id");
    named_keys::stored(service, id)?.ok_or_else(missing)
}

fn latest_restore(service: &Service) -> Option<u64> {
    service.journal().restored().map(|restored| restored.commit)
}

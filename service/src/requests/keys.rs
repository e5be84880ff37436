//! Makes, lists and revokes named keys.

use reprise_journal::{End, Extras};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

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
}

impl From<NamedKey> for KeyInfo {
    fn from(named: NamedKey) -> Self {
        Self {
            holder: named.key,
            created_at: Some(clock::rfc3339(named.created_at)),
            revoked_at: named.revoked_at.map(clock::rfc3339),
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
    };
    store(service, by, "create_key", request.reason.as_deref(), &named)?;
    Ok(CreatedKey { info: named.into(), key: text })
}

/// Lists the keys.
pub fn list(service: &Service) -> Result<KeyList> {
    let (first, last) = keys::all_with(keys::NAMED_KEY);
    let notes = service.journal().notes(&*first..=&*last, End::Low, usize::MAX)?;
    let mut named: Vec<NamedKey> =
        notes.iter().map(|(_, value)| keys::decode(value)).collect::<Result<_>>()?;
    named.sort_by_key(|named| named.created_at);
    let fixed = KeyInfo { holder: Key::backend(), created_at: None, revoked_at: None };
    Ok(KeyList { keys: [fixed].into_iter().chain(named.into_iter().map(KeyInfo::from)).collect() })
}

/// Revokes a key, and with it the passes that it issued. Repeating the request changes nothing.
pub fn revoke(service: &Service, by: &Key, id: &str, reason: Option<&str>) -> Result<KeyInfo> {
    if id == Key::backend().id {
        let detail = "the service is started with this key; to change it, set another REPRISE_TOKEN \
                      or delete `backend-key` in the journal's folder, and restart the service";
        return Err(Error::conflict("key_is_fixed", detail));
    }
    let _held = service.locks.hold_note(&keys::named_key(id));
    let missing = || Error::not_found("no_such_key", "no key has that id");
    let mut named = named_keys::stored(service, id)?.ok_or_else(missing)?;
    if named.revoked_at.is_none() {
        named.revoked_at = Some(service.now());
        store(service, by, "revoke_key", reason, &named)?;
    }
    Ok(named.into())
}

fn store(
    service: &Service,
    by: &Key,
    action: &str,
    reason: Option<&str>,
    named: &NamedKey,
) -> Result<()> {
    let mut extras = Extras::default();
    extras.updates.push((keys::named_key(&named.key.id), Some(keys::encode(named)?)));
    let entry = audit::Entry::new(service, by, action).with_details(json!({"key": named.key}));
    entry.store(service, reason, extras)
}

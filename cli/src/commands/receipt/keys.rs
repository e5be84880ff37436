//! The journal's keys: `reprise receipt keys`, `rotate` and `revoke`.

use reprise_journal::PublicKey;
use reprise_service::access::{JournalAccess, key_set};

use crate::error::Result;
use crate::output::{self, Out};

/// Does work that may make a signing key, and announces a new one: checkers need its public half.
pub(super) fn announcing<T>(
    journal: &dyn JournalAccess,
    work: impl FnOnce() -> Result<T>,
) -> Result<(T, Vec<PublicKey>)> {
    let known = journal.public_keys()?;
    let done = work()?;
    let keys = journal.public_keys()?;
    for PublicKey { kid, .. } in keys.iter().filter(|key| !known.contains(key)) {
        output::aside(format_args!(
            "made the signing key {kid}; give checkers the output of `receipt keys`"
        ));
    }
    Ok((done, keys))
}

pub(super) fn print(journal: &dyn JournalAccess, rotate: bool, one_line: bool) -> Result<u8> {
    let (current, keys) = announcing(journal, || Ok(journal.signing_key(rotate)?))?;
    let jwks = key_set(&keys)?.to_jwks(&current.kid);
    let mut out = Out::new();
    if one_line { out.json(&jwks) } else { out.lines(&format!("{jwks:#}")) }?;
    out.flush()?;
    Ok(0)
}

/// Revokes a key, and prints the keys that are left, with the one that signs from now on.
pub(super) fn revoke(journal: &dyn JournalAccess, kid: &str, one_line: bool) -> Result<u8> {
    announcing(journal, || Ok(journal.revoke_key(kid.to_owned())?))?;
    output::aside(format_args!(
        "the key {kid} is revoked; replace each copy of the JWKS that checkers hold, and make a \
         backup, because older backups still trust this key"
    ));
    print(journal, false, one_line)
}

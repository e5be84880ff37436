//! Keeps a restore from giving back what was taken away after the backup: a revoked key or pass, or an erased name.

use reprise_journal::Extras;

use crate::access::JournalAccess;
use crate::error::{Error, Result};
use crate::key::Key;
use crate::requests::erasures;
use crate::service::Service;
use crate::{audit, keys, named_keys};

/// Call this before [`void_restored`](crate::sweeper::void_restored), which records that the restore has been dealt
/// with. Until then every start repeats it, which is safe.
pub(crate) fn secure(service: &Service) -> Result<()> {
    let journal = service.journal();
    let Some(restored) = journal.restored() else { return Ok(()) };
    if journal.note(&keys::voided(restored.commit))?.is_some() {
        return Ok(());
    }
    if !restored.keeps_keys {
        suspend_keys(service, restored.commit)?;
        end_passes(service)?;
    }
    repeat_removals(service)
}

/// Nothing in the backup says which keys were revoked later, so each waits for an admin's word.
fn suspend_keys(service: &Service, restored_at: u64) -> Result<()> {
    for mut named in named_keys::all(service)? {
        let is_trusted = named.trusted_after_restore == Some(restored_at);
        if is_trusted || named.is_suspended || named.revoked_at.is_some() {
            continue;
        }
        tracing::warn!(key = named.key.id, "a key is suspended until an admin resumes it");
        named.is_suspended = true;
        named.store(service, &Key::service(), "suspend_key", Some(audit::RESTORED))?;
    }
    Ok(())
}

fn end_passes(service: &Service) -> Result<()> {
    let mut extras = Extras::default();
    extras.updates.push((keys::PASSES_ENDED.to_vec(), Some(keys::encode(&service.now())?)));
    service.journal().apply(extras)??;
    Ok(())
}

fn repeat_removals(service: &Service) -> Result<()> {
    let Some(file) = &service.access.removals_file else { return Ok(()) };
    if !file.path().exists() {
        tracing::warn!(
            file = %file.path().display(),
            "there is no list of removals; if players were erased after the backup, run `journal erasures --apply FILE`"
        );
    }
    let removals = file.read().map_err(|cause| {
        let detail = format!("{cause}; mend that file, or move it aside to go on without it");
        Error::internal("journal_error", detail)
    })?;
    for key in service.journal().public_keys()? {
        if removals.revoked_receipt_keys.contains(&key.kid) {
            tracing::warn!(kid = key.kid, "revoking a receipt key again");
            service.access.revoke_key(key.kid)?;
        }
    }
    erasures::apply(service, &Key::service(), &removals.erasures, Some(audit::RESTORED)).map(drop)
}

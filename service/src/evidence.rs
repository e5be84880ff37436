//! Keeps each refused submission, tied to the token that sent it, within a quota for each player.

use reprise_core::{Hash, limits};
use reprise_journal::{Extras, NewRejection};
use reprise_verifier::Report;

use crate::access::judgement;
use crate::caller::Caller;
use crate::clock::DAY_MS;
use crate::error::Result;
use crate::keys;
use crate::service::Service;

/// The most refused submissions that are recorded for one player in a day (UTC).
const DAILY_REJECTIONS: i64 = 100;
/// The most bytes of refused submissions that are kept for one player. Past it, only verdicts are.
const PLAYER_BYTES: i64 = limits::RUN_BYTES as i64;

/// A log that has been refused.
pub(crate) struct RefusedLog<'a> {
    pub(crate) caller: &'a Caller,
    pub(crate) report: &'a Report,
    pub(crate) bytes: &'a [u8],
    /// Whether it costs its player a ticket. Its verdict is then recorded whatever the quota.
    pub(crate) spends_ticket: bool,
}

impl RefusedLog<'_> {
    /// Records it, unless it repeats an earlier one. For a player's token, the caller holds the locks
    /// of the player and of the run.
    pub(crate) fn keep(&self, service: &Service) -> Result<()> {
        let journal = service.journal();
        let token_run =
            if let Caller::Player { run, .. } = *self.caller { Some(run) } else { None };
        if service.access.is_erased(token_run)? || service.access.is_erased(self.report.run)? {
            return Ok(());
        }
        let mut log =
            NewRejection::new(self.report.run, judgement(self.report), self.bytes.to_vec());
        log.digest = Some(self.digest(self.bytes)?);
        let Caller::Player { run, seat } = *self.caller else {
            return Ok(journal.reject(vec![log]).map(drop)?);
        };
        log.run = Some(run);
        let Some(info) = journal.info(run)? else {
            // A restore has lost the token's run, so the player is unknown and their quota cannot
            // be used. To bound the space taken, the token gets one record for each cause, and the
            // bytes are kept only for a log that would otherwise have passed.
            log.digest = Some(self.digest(&[])?);
            log.keeps_bytes = self.report.code.as_deref() == Some("unknown_custody");
            return Ok(journal.reject(vec![log]).map(drop)?);
        };

        let Some(&player) = info.persons.get(usize::from(seat)) else { return Ok(()) };
        let count_key = keys::rejections(player, service.now() / DAY_MS);
        let bytes_key = keys::evidence_bytes(player);
        let used = |key| journal.counts(key).map(|sums| sums.first().copied().unwrap_or(0));
        if used(&count_key)? >= DAILY_REJECTIONS && !self.spends_ticket {
            return Ok(());
        }
        let size = self.bytes.len() as i64;
        log.submitted_by = Some(player);
        log.keeps_bytes = used(&bytes_key)? + size <= PLAYER_BYTES;

        let mut extras = Extras::default();
        extras.counts.extend(log.keeps_bytes.then(|| (bytes_key, vec![size])));
        extras.counts.push((count_key, vec![1]));
        journal.reject_with(log, &info, extras)??;
        Ok(())
    }

    /// The hash by which a repeated rejection is recognised. The same bytes count as a new
    /// rejection if another token sends them, or if they are refused for another cause.
    fn digest(&self, bytes: &[u8]) -> Result<Hash> {
        let token = match *self.caller {
            Caller::Player { run, seat } => Some((run, seat)),
            _ => None,
        };
        let bytes = Hash::of("reprise service 1 submission", bytes);
        let facts = (token, self.report.verdict.to_string(), &self.report.code, bytes);
        Ok(Hash::of("reprise service 1 rejection", &keys::encode(&facts)?))
    }
}

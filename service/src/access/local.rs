//! A journal that this process holds.

use std::io::Write;
use std::sync::Arc;

use reprise_core::log::{ForfeitReason, Header, SealedLog, UnverifiedLog};
use reprise_core::{GameInfo, Hash, Part, Registry, catch_panic};
use reprise_journal::{
    Checked, Filter, Journal, Judgement, NewRejection, Owner, Position, PublicKey, Rejection,
    RemovalCause, RunInfo, Stored,
};
use reprise_verifier::input::Entry;
use reprise_verifier::receipt::{self, Claims, SigningKey};
use reprise_verifier::{Assurance, Judged, Pace, Severity, Unproved, Verdict, custody, verify};
use serde_json::json;

use super::{
    Cause, Error, ImportError, JournalAccess, Listed, Result, WriteResults, judgement, played,
};
use crate::clock::{self, Clock, SystemClock};
use crate::games::{self, AddError, JournalGames};
use crate::grace::Grace;
use crate::outline::Outline;
use crate::removals_file::RemovalsFile;
use crate::status::Status;
use crate::{challenge, challenge_runs, progress};

/// A journal, with the rules that judge its runs.
pub struct LocalJournal {
    pub(crate) journal: Arc<Journal>,
    pub(crate) registry: Registry,
    pub(crate) clock: Arc<dyn Clock>,
    pub(crate) grace: Grace,
    pub(crate) removals_file: Option<RemovalsFile>,
}

impl LocalJournal {
    /// Takes over an open journal. The games that it stores join those of `registry`.
    pub fn new(journal: Journal, registry: Registry) -> Self {
        Self::sharing(Arc::new(journal), registry, Arc::new(SystemClock::default()))
    }

    /// [`new`](Self::new), for a journal that others use too.
    pub fn sharing(journal: Arc<Journal>, registry: Registry, clock: Arc<dyn Clock>) -> Self {
        let registry = registry.with_store(Arc::new(JournalGames(Arc::clone(&journal))));
        Self { journal, registry, clock, grace: Grace::default(), removals_file: None }
    }

    /// The games of the build and of the journal.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// See [`Grace::time_for_secrets`].
    pub(crate) fn time_for_secrets(&self) -> u64 {
        self.grace.time_for_secrets(&self.journal, self.clock.now())
    }

    /// Brings the [`RemovalsFile`] up to date, if there is one.
    pub(crate) fn note_removals(&self) {
        if let Some(file) = &self.removals_file {
            file.update(&self.journal);
        }
    }

    fn listed(&self, run: RunInfo) -> Result<Listed> {
        let verdict = self.journal.verdict(&run)?;
        Ok((run, verdict))
    }

    /// Evidence of such a run would bring a name back.
    pub(crate) fn is_erased(&self, run: Option<Hash>) -> Result<bool> {
        let removed = run.map(|run| self.journal.removed(Owner::Run(run))).transpose()?.flatten();
        Ok(removed.is_some_and(|it| it.cause == RemovalCause::Erasure))
    }

    fn key(&self, rotate: bool) -> Result<SigningKey> {
        let seed = self.journal.signing_key(rotate, |seed| public(&SigningKey::from_seed(seed)))?;
        Ok(SigningKey::from_seed(&seed))
    }

    /// The claims of a stored run's receipt. They come from playing it again, unless its log is gone.
    fn current_claims(&self, run: &RunInfo) -> Result<Result<Claims>> {
        if run.removed.is_some() {
            return self.recorded_claims(run);
        }
        let mut judged = verify(&Entry::binary(self.journal.bytes(run)?), &self.registry);
        custody::prove(&mut judged, &(self as &dyn JournalAccess), &self.registry)?;
        Ok(self.claims(run, &judged))
    }

    /// The claims of a run that has been pruned or erased, from its stored verdict and its outline.
    fn recorded_claims(&self, run: &RunInfo) -> Result<Result<Claims>> {
        let Outline { header, forfeit, claim } =
            Outline::of(&self.journal, run).map_err(|error| Error::fault(error.detail))?;
        let status = Status::of(run, forfeit);
        let stored = self.journal.verdict(run)?;
        let Some((judgement, accepted)) = status.result(stored.as_ref()).zip(run.accepted_at)
        else {
            return Ok(Err(no_receipt(run, Severity::Rejected, "it has no result")));
        };
        let rules = self.registry.for_encoding(&header);
        let outcome = catch_panic(|| rules.as_ref().ok()?.to_json(Part::Outcome, &claim?).ok());
        let Some(outcome) = outcome.ok().flatten() else {
            return Ok(Err(no_receipt(
                run,
                Verdict::Unsupported.severity(),
                "its outcome cannot be read",
            )));
        };
        let is_refereed_attempt =
            header.challenge.is_some() && judgement.assurance == Assurance::Refereed.to_string();
        let doubts = self.is_seed_exposed(run.id)?.then_some(Unproved::SeedSecrecy);
        let claims = json!({
            "receipt": receipt::VERSION,
            "run": run.id,
            "players": run.players,
            "ruleset": run.ruleset,
            "rules_version": run.rules_version,
            "content": header.content,
            "events": run.events,
            "head": run.head,
            "outcome": outcome,
            "scores": status.scores(Some(judgement)),
            "challenge": header.challenge,
            "iat": accepted / 1000,
            "accepted_at": clock::rfc3339(accepted),
            "verdict": judgement.verdict,
            "assurance": judgement.assurance,
            "pace": JournalAccess::pace(self, run.id)?,
            "unproved": is_refereed_attempt.then_some(doubts.as_slice()),
            "journal": self.journal.position(run.commit)?,
        });
        Ok(serde_json::from_value(claims).map_err(Error::fault))
    }

    /// Signs the receipt of a stored run, from `judged`, a fresh replay. Receipts are not stored, so each is signed with
    /// the current key.
    pub(crate) fn sign(&self, run: &RunInfo, judged: &Judged) -> Result<String> {
        self.sign_claims(run, &self.claims(run, judged)?)
    }

    fn sign_claims(&self, run: &RunInfo, claims: &Claims) -> Result<String> {
        let signed = receipt::sign(claims, &self.key(false)?);
        signed.map_err(|error| no_receipt(run, error.severity(), &error.to_string()))
    }

    fn claims(&self, run: &RunInfo, judged: &Judged) -> Result<Claims> {
        let report = &judged.report;
        let refuse = |severity, why: &str| no_receipt(run, severity, why);
        if !report.verdict.is_storable() {
            let cause = report.message.as_deref().unwrap_or("");
            let code = report.code.as_deref().unwrap_or("");
            return Err(refuse(
                report.verdict.severity(),
                &format!("it is {}: {cause} [{code}]", report.verdict),
            ));
        }
        // A run that a restore has voided may have ended properly before, and have a receipt for that.
        if judged
            .log
            .as_deref()
            .and_then(UnverifiedLog::forfeit)
            .is_some_and(|it| it.reason == ForfeitReason::Void)
        {
            return Err(refuse(Severity::Rejected, "it is void"));
        }
        let agrees = (report.run, report.head) == (Some(run.id), Some(run.head));
        let (true, Some(accepted), Some(at)) =
            (agrees, run.accepted_at, self.journal.position(run.commit)?)
        else {
            return Err(refuse(
                Severity::Fault,
                "the journal's index disagrees with it; run `journal check`",
            ));
        };
        let failed = |error: receipt::Error| refuse(error.severity(), &error.to_string());
        Claims::new(judged, accepted, at).map_err(failed)
    }
}

fn no_receipt(run: &RunInfo, severity: Severity, why: &str) -> Error {
    Error::new(Cause::Run(severity), format_args!("run {:.12} gets no receipt: {why}", run.id))
}

fn public(key: &SigningKey) -> PublicKey {
    let public = key.public();
    PublicKey { kid: public.kid().to_owned(), bytes: public.to_bytes() }
}

fn write_results(
    answers: Vec<std::result::Result<Stored, reprise_journal::InvalidWrite>>,
) -> WriteResults {
    answers.into_iter().map(|answer| answer.map_err(ImportError::from)).collect()
}

impl JournalAccess for LocalJournal {
    fn find(&self, prefix: String) -> Result<RunInfo> {
        Ok(self.journal.find(&prefix)?)
    }

    fn info(&self, run: Hash) -> Result<Option<Listed>> {
        self.journal.info(run)?.map(|run| self.listed(run)).transpose()
    }

    fn list(&self, filter: Filter) -> Result<Vec<Listed>> {
        self.journal.list(&filter)?.into_iter().map(|run| self.listed(run)).collect()
    }

    fn logs(&self, runs: Vec<RunInfo>) -> Result<Vec<Result<Vec<u8>>>> {
        Ok(runs.iter().map(|run| Ok(self.journal.bytes(run)?)).collect())
    }

    fn is_withheld(&self, run: Hash) -> Result<bool> {
        let Some(info) = self.journal.info(run)? else { return Ok(false) };
        Outline::header_of(&self.journal, &info)
            .and_then(|header| {
                challenge::is_withheld(&self.journal, &info, &header, || self.time_for_secrets())
            })
            .map_err(|error| Error::fault(error.detail))
    }

    fn is_seed_exposed(&self, run: Hash) -> Result<bool> {
        let Some(info) = self.journal.info(run)? else { return Ok(false) };
        Outline::header_of(&self.journal, &info)
            .and_then(|header| challenge_runs::is_seed_exposed(&self.journal, &info, &header))
            .map_err(|error| Error::fault(error.detail))
    }

    fn pace(&self, run: Hash) -> Result<Option<Pace>> {
        progress::stored_pace(&self.journal, run).map_err(|error| Error::fault(error.detail))
    }

    fn status(&self, run: RunInfo) -> Result<Status> {
        let outline =
            Outline::of(&self.journal, &run).map_err(|error| Error::fault(error.detail))?;
        Ok(Status::of(&run, outline.forfeit))
    }

    fn count(&self) -> Result<u64> {
        Ok(self.journal.count())
    }

    fn head(&self) -> Result<Position> {
        Ok(self.journal.head())
    }

    fn position(&self, commit: u64) -> Result<Option<Position>> {
        Ok(self.journal.position(commit)?)
    }

    fn commit_of(&self, head: Hash) -> Result<u64> {
        for commit in (0..=self.journal.head().commit).rev() {
            if self.journal.position(commit)?.is_some_and(|position| position.head == head) {
                return Ok(commit);
            }
        }
        Err(reprise_journal::Error::NotInHistory { dir: self.journal.dir().to_owned(), head }
            .into())
    }

    fn import(&self, logs: Vec<Vec<u8>>) -> Result<WriteResults> {
        let mut passed = Vec::new();
        let mut failures = Vec::new();
        for bytes in logs {
            let mut judged = verify(&Entry::binary(bytes), &self.registry);
            custody::prove(&mut judged, &(self as &dyn JournalAccess), &self.registry)?;
            let found = judgement(&judged.report);
            let denied = ImportError::by_service(&judged.report);
            let log = judged.into_storable_log();
            failures.push(log.is_none().then_some(Err(denied)));
            passed.extend(log.map(|log| (log, found)));
        }
        let mut stored = self.accept(&passed)?.into_iter();
        Ok(failures.into_iter().filter_map(|failure| failure.or_else(|| stored.next())).collect())
    }

    fn accept(&self, logs: &[(SealedLog, Judgement)]) -> Result<WriteResults> {
        Ok(write_results(self.journal.accept(logs)?))
    }

    fn open_played(&self, header: Header) -> Result<()> {
        played::open(&self.journal, &self.registry, &header)
    }

    fn append_played(&self, expected: Hash, batch: Vec<u8>) -> Result<Option<Judgement>> {
        played::append(&self.journal, &self.registry, expected, &batch)
    }

    fn reject(&self, logs: Vec<NewRejection>) -> Result<WriteResults> {
        let mut kept = Vec::new();
        let mut dropped = Vec::new();
        for log in logs {
            let is_erased = self.is_erased(log.run)?;
            dropped.push(is_erased.then_some(Ok(Stored::Already)));
            kept.extend((!is_erased).then_some(log));
        }
        let mut stored = write_results(self.journal.reject(kept)?).into_iter();
        Ok(dropped.into_iter().filter_map(|answer| answer.or_else(|| stored.next())).collect())
    }

    fn rejection(&self, number: u64) -> Result<Option<Rejection>> {
        Ok(self.journal.rejection(number)?)
    }

    fn evidence(&self, rejection: Rejection) -> Result<Option<Vec<u8>>> {
        Ok(self.journal.evidence(&rejection)?)
    }

    fn add_game(&self, file: Vec<u8>) -> Result<(GameInfo, Stored)> {
        games::add(&self.journal, &self.registry, file).map_err(|error| match error {
            AddError::File(_) | AddError::Taken(_) => Error::usage(error),
            AddError::Journal(_) | AddError::Record(_) => Error::fault(error),
        })
    }

    fn games(&self) -> Result<Vec<GameInfo>> {
        games::list(&self.journal).map_err(Error::fault)
    }

    fn game_file(&self, game: GameInfo) -> Result<Vec<u8>> {
        games::file(&self.journal, &game).map_err(Error::fault)
    }

    fn check(&self, expect: Option<Hash>) -> Result<Checked> {
        Ok(self.journal.check(expect)?)
    }

    fn public_keys(&self) -> Result<Vec<PublicKey>> {
        Ok(self.journal.public_keys()?)
    }

    fn revoked_keys(&self) -> Result<Vec<PublicKey>> {
        Ok(self.journal.revoked_keys()?)
    }

    fn revoke_key(&self, kid: String) -> Result<()> {
        self.journal.revoke_key(&kid, |seed| public(&SigningKey::from_seed(seed)))?;
        self.note_removals();
        Ok(())
    }

    fn signing_key(&self, rotate: bool) -> Result<PublicKey> {
        self.key(rotate).map(|key| public(&key))
    }

    fn receipt(&self, prefix: String) -> Result<(Hash, String)> {
        let run = self.journal.find(&prefix)?;
        Ok((run.id, self.sign_claims(&run, &self.current_claims(&run)??)?))
    }

    fn receipt_claims(&self, run: RunInfo) -> Result<Result<String>> {
        let claims = self.current_claims(&run)?;
        Ok(claims.and_then(|claims| serde_json::to_string(&claims).map_err(Error::fault)))
    }

    fn backup(&self, since: u64, out: &mut dyn Write) -> Result<Position> {
        Ok(self.journal.backup(since, out)?.until)
    }
}

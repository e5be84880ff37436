//! Raises a verdict's assurance with the help of a trusted record of runs, called a witness. It can prove
//! that a service held the run, and that each opponent's team really comes from another run.

use reprise_core::ladder::Provenance;
use reprise_core::log::chain::Chain;
use reprise_core::log::{Action, ForfeitReason, UnverifiedLog};
use reprise_core::{Hash, Panic, Registry, ReplayError, Replayer, Ruleset, catch_panic};

use crate::report::FailedVerdict;
use crate::{Assurance, Judged, Pace, Report, Unproved, Verdict};

/// A trusted record of runs, such as a service's journal.
pub trait Witness {
    /// The error when the record cannot be read.
    type Error;

    /// The head at which a run ended in custody, and the assurance that it was given.
    fn ended(&self, run: Hash) -> Result<Option<(Hash, Assurance)>, Self::Error>;

    /// The pace of a ticket that has ended, if it was paced.
    fn pace(&self, _run: Hash) -> Result<Option<Pace>, Self::Error> {
        Ok(None)
    }

    /// Whether another attempt with the same seed was opened before this refereed one ended.
    fn is_seed_exposed(&self, _run: Hash) -> Result<bool, Self::Error> {
        Ok(false)
    }

    /// Whether it had a run's log, which has since been pruned or erased.
    fn is_removed(&self, _run: Hash) -> Result<bool, Self::Error> {
        Ok(false)
    }

    /// A run's log so far, and whether the service opened it.
    fn log(&self, run: Hash) -> Result<Option<(UnverifiedLog, bool)>, Self::Error>;
}

/// Raises the assurance of a log that passed, if the witness has the same run id and head. A log with
/// an opponent that the witness shows to be forged becomes `unauthorized`. An opponent from a run
/// whose log is gone accuses nobody, and stays unproved.
pub fn prove<W: Witness>(
    judged: &mut Judged,
    witness: &W,
    registry: &Registry,
) -> Result<(), W::Error> {
    let Judged { report, log: Some(log) } = judged else { return Ok(()) };
    let claims_custody = report.verdict.is_storable() && log.header.custody.is_some();
    let (true, Some(run), Ok(ruleset)) =
        (claims_custody, report.run, registry.for_header(&log.header))
    else {
        return Ok(());
    };
    let held = witness.ended(run)?.filter(|&(head, _)| Some(head) == report.head);
    let mut lacks_opponent = false;
    for (event, step) in (1..).zip(&log.events) {
        let Ok(Some(from)) = catch_panic(|| ruleset.provenance(&step.action)) else { continue };
        if witness.is_removed(from.run)? {
            lacks_opponent = true;
            continue;
        }
        let flaw = match witness.log(from.run)? {
            // The run was not held here, so it may come from another service, whose opponents this journal
            // never had.
            None if held.is_none() => continue,
            None => Err("the journal has no such run"),
            Some((source, _)) if held.is_none() && may_have_gone_on(&source, from.event) => {
                continue;
            }
            Some((_, false)) if held.is_some() => Err("that run was never in custody"),
            Some((source, _)) => {
                match catch_panic(|| check(log, &step.action, from, &source, ruleset)).flatten() {
                    Ok(checked) => checked,
                    Err(fault) => {
                        report.fail(
                            FailedVerdict::new(Verdict::EngineFault, fault.code(), fault).at(event),
                        );
                        return Ok(());
                    }
                }
            }
        };
        if let Err(why) = flaw {
            let Provenance { run, event: theirs, .. } = from;
            let message =
                format!("the opponent is not the team of run {run:.12} at event {theirs}: {why}");
            report.fail(
                FailedVerdict::new(Verdict::Unauthorized, "forged_snapshot", message).at(event),
            );
            return Ok(());
        }
    }
    if let Some((_, assurance)) = held {
        report.assure(assurance);
        if assurance == Assurance::Ticketed {
            report.pace = witness.pace(run)?;
        } else if report.challenge.is_some() && witness.is_seed_exposed(run)? {
            report.unproved.push(Unproved::SeedSecrecy);
        }
    }
    if lacks_opponent && !report.unproved.contains(&Unproved::Opponents) {
        report.unproved.push(Unproved::Opponents);
    }
    Ok(())
}

/// Whether the source run may have gone on past what the journal has. That can be so if the journal was
/// restored from an older backup.
fn may_have_gone_on(source: &UnverifiedLog, event: u32) -> bool {
    match source.forfeit() {
        Some(it) if it.reason == ForfeitReason::Void => event as usize >= source.events.len(),
        _ => source.seal.is_none() && event as usize > source.events.len(),
    }
}

/// Replays the run that an opponent is said to come from, and checks that it gives the same `assignment`. The
/// inner error says why the opponent is forged.
fn check(
    log: &UnverifiedLog,
    assignment: &Action,
    from: Provenance,
    source: &UnverifiedLog,
    ruleset: &Ruleset,
) -> Result<Result<(), &'static str>, Panic> {
    let last = match named_event(log, from, source) {
        Ok(event) => event,
        Err(why) => return Ok(Err(why)),
    };
    let replayed = Replayer::start(ruleset, source).and_then(|mut replayer| {
        for _ in 1..from.event {
            replayer.step().or_else(ReplayError::ignore_divergence)?;
        }
        Ok(replayer.into_run())
    });
    let run = match replayed {
        Ok(run) => run,
        Err(ReplayError::Panicked { panic, .. }) => return Err(panic),
        Err(_) => return Ok(Err("that run does not play")),
    };
    let Some(snapshot) = run.snapshot(last) else {
        return Ok(Err("no team enters a battle there"));
    };
    let is_real = ruleset.assignment(&snapshot, from).is_some_and(|real| real == *assignment);
    Ok(if is_real { Ok(()) } else { Err("that run has another team there") })
}

/// The action of `source` that `from` names, if `source` could have supplied an opponent for `log`
/// and has the named head at that event.
fn named_event<'a>(
    log: &UnverifiedLog,
    from: Provenance,
    source: &'a UnverifiedLog,
) -> Result<&'a Action, &'static str> {
    let ours = &log.header;
    let theirs = &source.header;
    if (&ours.ruleset, ours.rules_version, ours.content)
        != (&theirs.ruleset, theirs.rules_version, theirs.content)
    {
        return Err("that run has other rules");
    }
    if theirs.players.iter().any(|player| ours.players.contains(player)) {
        return Err("that run is the player's own");
    }
    let steps = source.events.get(..from.event as usize).and_then(<[_]>::split_last);
    let (last, earlier) = steps.ok_or("that run has no such event")?;
    let mut chain = Chain::new(from.run);
    for step in earlier.iter().chain([last]) {
        chain.link(&step.action, &step.state.ok_or("that run lacks a hash")?);
    }
    if chain.head() != from.head {
        return Err("that run has another head there");
    }
    Ok(&last.action)
}

impl Report {
    /// Records that a journal or a receipt vouches for this run id and head.
    pub fn assure(&mut self, assurance: Assurance) {
        if assurance > Assurance::Replayed {
            self.assurance = assurance;
            self.unproved.retain(|unproved| *unproved == Unproved::Outcome);
        }
    }

    /// Turns a pass with less than this assurance into `unauthorized`. A stated result has no
    /// assurance of its outcome at all, so it meets no requirement.
    pub fn require(&mut self, least: Assurance) {
        if self.verdict == Verdict::Stated {
            let message = format!("its result is only stated, and {least} is required");
            self.unauthorize("low_assurance", message);
        } else if self.verdict.passes() && self.assurance < least {
            let message = format!("its assurance is {}, and {least} is required", self.assurance);
            self.unauthorize("low_assurance", message);
        }
    }

    /// Gives the verdict `unauthorized`.
    pub fn unauthorize(&mut self, code: &'static str, message: impl std::fmt::Display) {
        self.fail(FailedVerdict::new(Verdict::Unauthorized, code, message));
    }
}

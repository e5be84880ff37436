//! Annuls runs, and undoes that. An annulled run is withdrawn in the journal, which takes its teams out of the pool
//! of opponents. What its end added to standings is subtracted again, in the season in which it counted.

use std::collections::BTreeMap;

use reprise_journal::{Extras, PersonId, RunInfo};

use crate::attempts::Attempt;
use crate::error::Result;
use crate::key::Key;
use crate::ladder::Ladder;
use crate::service::Service;
use crate::standing::{RatingChange, Standing, StandingChanges};
use crate::{audit, keys};

/// How many runs are annulled in one commit.
const BATCH: usize = 500;

/// How a player's best score at a challenge changes.
pub(crate) struct ScoreChange {
    pub(crate) person: PersonId,
    pub(crate) challenge: String,
    pub(crate) before: Option<i64>,
    pub(crate) after: Option<i64>,
}

#[derive(Default)]
pub(crate) struct Effects {
    pub(crate) ratings: Vec<RatingChange>,
    pub(crate) scores: Vec<ScoreChange>,
}

/// What annulling `runs`, or putting them back, would change, with the records that do it.
pub(crate) fn plan(
    service: &Service,
    runs: &[RunInfo],
    is_annulled: bool,
) -> Result<(Effects, Extras)> {
    let journal = service.journal();
    let mut extras = Extras::default();
    let mut standings = StandingChanges::default();
    let mut challenges = BTreeMap::new();
    for run in runs {
        extras.withdrawn.push((run.id, is_annulled));
        let header = service.header(run)?;
        if let (Some(challenge), &[person]) = (header.challenge, &run.persons[..]) {
            challenges.entry((person, challenge)).or_insert_with(Vec::new).push(run.id);
        }
        let Some(custody) = header.custody else { continue };
        let ladder = Ladder::new(&run.ruleset, custody);
        for (key, sums) in journal.counted_with(run)? {
            let Some((person, season)) = keys::read_standing(&key) else { continue };
            let change = Standing::default()
                .plus(Standing::from_sums(&sums), if is_annulled { -1 } else { 1 });
            if change != Standing::default() {
                standings.add(person, &ladder, season, change);
            }
        }
    }
    let mut effects =
        Effects { ratings: standings.add_to(journal, &mut extras)?, scores: Vec::new() };
    for ((person, challenge), runs) in challenges {
        let before = Attempt::best(journal, &challenge, person, |_| None)?;
        let after = Attempt::best(journal, &challenge, person, |run| {
            runs.contains(&run).then_some(is_annulled)
        })?;
        if before.as_ref().map(|it| it.run) != after.as_ref().map(|it| it.run) {
            let place = after.as_ref().map(Attempt::place).transpose()?;
            extras.places.push((keys::leaderboard(&challenge), person, place));
            let [before, after] = [before, after].map(|best| best.map(|best| best.score));
            effects.scores.push(ScoreChange { person, challenge, before, after });
        }
    }
    Ok((effects, extras))
}

/// Annuls runs that have ended and are not annulled, or puts back runs that are. Each gets an entry in the audit trail.
/// The caller holds the lock on operations.
pub(crate) fn carry_out(
    service: &Service,
    by: &Key,
    reason: Option<&str>,
    runs: &[RunInfo],
    is_annulled: bool,
) -> Result<Effects> {
    let mut all = Effects::default();
    for batch in runs.chunks(BATCH) {
        let _held = service.locks.hold_standings(batch.iter().flat_map(|run| run.persons.clone()));
        let (effects, mut extras) = plan(service, batch, is_annulled)?;
        for run in batch {
            let entry =
                audit::Entry::new(service, by, if is_annulled { "annul" } else { "undo_annul" });
            entry.about_run(run.id).add_to(service.journal(), reason, &mut extras)?;
        }
        service.journal().apply(extras)??;
        all.ratings.extend(effects.ratings);
        all.scores.extend(effects.scores);
    }
    // A rating or a score that several batches change is listed once.
    all.ratings.sort_by_cached_key(|it| (it.person, it.ladder.clone(), it.season));
    all.ratings.dedup_by(|later, first| {
        let is_same = (later.person, &later.ladder, later.season)
            == (first.person, &first.ladder, first.season);
        first.after = if is_same { later.after } else { first.after };
        is_same
    });
    all.scores.sort_by_cached_key(|it| (it.person, it.challenge.clone()));
    all.scores.dedup_by(|later, first| {
        let is_same = (later.person, &later.challenge) == (first.person, &first.challenge);
        first.after = if is_same { later.after } else { first.after };
        is_same
    });
    Ok(all)
}

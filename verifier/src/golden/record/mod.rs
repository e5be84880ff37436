//! Records a small set of fixtures that covers a game, out of many simulated runs.

mod explore;
mod feature;
mod survey;

use std::collections::BTreeSet;

use reprise_core::log::binary;
use reprise_core::simulate::{SimulateError, Simulation};
use reprise_core::{Panic, Registry, Ruleset, catch_panic};
use serde::Serialize;

use self::feature::Feature;
use self::survey::Survey;
use super::check::stored;
use super::file::{Golden, Summary};
use super::observe::observe;
use super::{Files, add, content, golden_name, is_log};
use crate::Verdict;
use crate::batch::Pool;

/// The new fixtures, and what the folder covers with them.
#[derive(Debug)]
#[non_exhaustive]
pub struct Recording {
    /// The files to write. There are none if the folder covers all that the runs reached.
    pub files: Files,
    /// The names of the logs among them.
    pub logs: Vec<String>,
    /// What the old and the new fixtures cover together.
    pub covered: Coverage,
    /// What the game is known to have, and no run reached.
    pub unreached: Coverage,
    /// What else limits the coverage, in sentences.
    pub notes: Vec<String>,
}

/// Things that can happen in a run, by name.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// Kinds of command.
    pub commands: Vec<String>,
    /// Kinds of effect.
    pub effects: Vec<String>,
    /// The game's names for its endings, and values of its outcome such as `reason=checkmate`.
    pub endings: Vec<String>,
    /// Scores of any player, lowest first.
    pub scores: BTreeSet<i64>,
}

/// Why nothing was recorded.
#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    /// Every run failed, and this is why the first did.
    #[error(transparent)]
    NoRun(#[from] SimulateError),
    /// The rules panicked.
    #[error(transparent)]
    Panic(#[from] Panic),
    /// The folder's fixtures of this rules version fail, or a chosen run cannot be added.
    #[error("{0}")]
    Refused(String),
}

/// Plays `runs` runs, and chooses a few that add to `files` whatever its fixtures lack. The result
/// does not depend on the number of threads. `on_progress` is told each number of finished runs.
pub fn record(
    files: &Files,
    simulation: &Simulation<'_>,
    runs: u32,
    registry: &Registry,
    pool: &Pool,
    on_progress: impl Fn(u64),
) -> Result<Recording, RecordError> {
    let ruleset = simulation.ruleset;
    let mut covered = covered_by(files, ruleset, registry)?;

    let mut survey = Survey::new(&feature::declared(ruleset) | &covered);
    let mut failures = 0;
    let mut first_failure = None;
    let try_run = |index| {
        catch_panic(|| {
            let run = explore::play(simulation, index)?;
            let actions = run.log.events.iter().map(|event| &event.action);
            let features = if run.is_stated {
                BTreeSet::new()
            } else {
                feature::of_run(ruleset, &run.log.header, actions)?
            };
            Ok((index, run.log.events.len(), features, run.offered))
        })
    };
    let take_results = |results: Vec<Result<Result<_, SimulateError>, Panic>>| {
        on_progress(results.len() as u64);
        for result in results {
            match result? {
                Ok((index, events, features, offered)) => {
                    survey.add(index, events, features, offered);
                }
                Err(error) => {
                    failures += 1;
                    first_failure.get_or_insert(error);
                }
            }
        }
        Ok::<(), Panic>(())
    };
    pool.map(0..runs, |_| 0, try_run, take_results)?;

    let mut notes = Vec::new();
    match first_failure {
        Some(error) if failures == runs => return Err(error.into()),
        Some(error) => {
            notes.push(format!("{failures} of {runs} runs did not end, as when {error}"))
        }
        None => {}
    }
    if ruleset.effect_kinds().is_empty() {
        notes.push("the game gives no `effect_kinds`, so unreached effects are unknown".to_owned());
    }
    if ruleset.schemas().is_none() {
        let note = "the game gives no `schemas`, so unreached endings are unknown, as are commands \
                    that were never legal";
        notes.push(note.to_owned());
    }
    notes.extend(survey.drop_free_text());
    survey.drop_lone_variant();

    let mut new_files = Files::new();
    let mut logs = Vec::new();
    for index in survey.choose(&covered) {
        let log = catch_panic(|| explore::play(simulation, index))??.log;
        let identity = ruleset.identity();
        let name = format!("{}-{}-{:.12}", identity.name, identity.version, log.head());
        let added = add(files, &binary::write(&log), Some(&name), None, registry);
        let refused = |why| RecordError::Refused(format!("run {index} cannot be kept: {why}"));
        new_files.extend(added.map_err(refused)?);
        logs.push(format!("{name}.rpl"));
        covered.extend(survey.features_of(index).cloned());
    }
    covered.retain(|feature| survey.knows(feature));

    let unreached = survey.known().filter(|feature| !covered.contains(feature)).collect();
    let covered: Coverage = covered.iter().collect();
    if covered.scores.len() == 1 {
        notes.push("every score was the same, so a change to the scoring may pass".to_owned());
    }
    Ok(Recording { files: new_files, logs, covered, unreached, notes })
}

/// What the folder's verified fixtures of this rules version cover. They must still hold, because
/// new fixtures would otherwise pin a change that the old ones reject.
fn covered_by(
    files: &Files,
    ruleset: &Ruleset,
    registry: &Registry,
) -> Result<BTreeSet<Feature>, RecordError> {
    let outdated = |name: &str| {
        RecordError::Refused(format!("{name} no longer holds; see `fixtures check` first"))
    };
    let record = content::name(ruleset);
    if files.get(&record).is_some_and(|bytes| !content::moved(bytes, ruleset).is_empty()) {
        return Err(outdated(&record));
    }
    let identity = ruleset.identity();
    let mut covered = BTreeSet::new();
    for (name, log) in files.iter().filter(|(name, _)| is_log(name, registry)) {
        let is_of_other_run = |summary: Summary| {
            summary.ruleset.as_ref() != Some(&identity.name)
                || summary.rules_version != Some(identity.version)
                || summary.verdict != Verdict::Verified
        };
        let golden = files.get(&golden_name(name));
        if golden.is_none_or(|bytes| Summary::read(bytes).is_ok_and(is_of_other_run)) {
            continue;
        }
        let today = observe(log, registry).map_err(|_| outdated(name))?;
        let golden = stored(files, name, &today.golden).map_err(RecordError::Refused)?;
        let golden = golden.filter(|golden| golden.plays_like(&today.golden));
        let (Golden { summary, .. }, unverified) =
            golden.zip(today.log).ok_or_else(|| outdated(name))?;
        let actions = unverified.events.iter().map(|step| &step.action);
        let features = catch_panic(|| feature::of_run(ruleset, &unverified.header, actions))??;
        let is_pinned = |feature: &Feature| {
            summary.scores.is_some() || !matches!(feature, Feature::Score { .. })
        };
        covered.extend(features.into_iter().filter(is_pinned));
    }
    Ok(covered)
}

impl<'a> FromIterator<&'a Feature> for Coverage {
    fn from_iter<I: IntoIterator<Item = &'a Feature>>(features: I) -> Self {
        let mut coverage = Self::default();
        for feature in features {
            match feature {
                Feature::Command(kind) => coverage.commands.push(kind.clone()),
                Feature::Forfeit => coverage.commands.push("forfeit".to_owned()),
                Feature::Effect(kind) => coverage.effects.push(kind.clone()),
                Feature::Ending(name) => coverage.endings.push(name.clone()),
                Feature::Outcome { field, value } => {
                    coverage.endings.push(format!("{field}={value}"));
                }
                Feature::Score { score, .. } => drop(coverage.scores.insert(*score)),
            }
        }
        coverage
    }
}

//! Compares a folder of fixtures with how they play today.

use std::collections::BTreeSet;

use reprise_core::{Identity, Registry, Ruleset};
use serde::Serialize;

use super::file::{Golden, Summary};
use super::observe::observe;
use super::{
    CONTENT, Files, GOLDEN, compare, content, extension, golden_name, is_log, is_side_file, stem,
};

/// One file, and what differs.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Case {
    /// The file's name.
    pub name: String,
    /// Lines for people. There are none if the case passes.
    pub differences: Vec<String>,
}

impl Case {
    pub(super) fn new(name: &str, differences: Vec<String>) -> Self {
        Self { name: name.to_owned(), differences }
    }
}

/// A case for each log, each file that does not belong, and each rules version of the folder's
/// [`games`]. A registered game that the folder does not have is not checked.
pub fn check(files: &Files, registry: &Registry) -> Vec<Case> {
    let mut logs = Vec::new();
    let mut seen = Vec::<(&str, Summary)>::new();
    for (name, log) in files.iter().filter(|(name, _)| is_log(name, registry)) {
        let compared = observe(log, registry).and_then(|mut today| {
            let old = stored(files, name, &today.golden)?.ok_or_else(|| {
                format!("{} is missing; restore it, or `fixtures bless` the log", golden_name(name))
            })?;
            if old.summary.scores.is_none() {
                today.golden.summary.scores = None;
            }
            let mut lines = compare::moved(&old, &today);
            // An outcome can be large, and a summary is kept for every log.
            let summary = Summary { outcome: None, scores: None, ..old.summary };
            let twin = seen.iter().find(|(other, its)| {
                stem(other) == stem(name) || files[*other] == *log || summary.is_duplicate_of(its)
            });
            lines.extend(twin.map(|(other, _)| format!("it is a duplicate of {other}")));
            seen.push((name, summary));
            Ok(lines)
        });
        logs.push(Case::new(name, compared.unwrap_or_else(|why| vec![why])));
    }

    let mut cases = Vec::new();
    if logs.is_empty() {
        let advice = "there are no fixtures; `fixtures record RULESET` makes a set";
        cases.push(Case::new("(folder)", vec![advice.to_owned()]));
    }
    for ruleset in rulesets(files, registry) {
        let name = content::name(ruleset);
        let identity = ruleset.identity();
        let is_covered = seen.iter().any(|(_, it)| {
            it.ruleset.as_ref() == Some(&identity.name)
                && it.rules_version == Some(identity.version)
                && it.verdict.is_storable()
        });
        let mut lines = match files.get(&name) {
            Some(record) => content::moved(record, ruleset),
            None if is_covered => vec!["it is missing; `fixtures bless` writes it".to_owned()],
            None => Vec::new(),
        };
        if !is_covered {
            let name = &identity.name;
            let version = identity.version;
            lines.push(format!("`{name}` {version} has no fixture of a log that passes"));
        }
        cases.push(Case::new(&name, lines));
    }
    cases.into_iter().chain(logs).chain(strays(files, registry)).collect()
}

/// The rules that a folder must cover: every version of its [`games`], but of the built-in versions only those that
/// it has. So a release that adds a version fails nobody's check.
pub(super) fn rulesets<'a>(files: &Files, registry: &'a Registry) -> Vec<&'a Ruleset> {
    let games = games(files);
    let mut versions = BTreeSet::from_iter(versions(files));
    let goldens = files.iter().filter(|(name, _)| extension(name) == GOLDEN);
    let summaries = goldens.filter_map(|(_, bytes)| Summary::read(bytes).ok());
    versions.extend(summaries.filter_map(|summary| summary.ruleset.zip(summary.rules_version)));
    let is_needed = |ruleset: &&Ruleset| {
        let Identity { name, version, .. } = ruleset.identity();
        // A program's own version of the same number has the content record of that name.
        let is_replaced =
            || registry.version(name, *version).is_ok_and(|last| !std::ptr::eq(last, *ruleset));
        match registry.is_builtin(ruleset.identity()) {
            true => versions.contains(&(name.clone(), *version)) && !is_replaced(),
            false => games.contains(name),
        }
    };
    registry.iter().filter(is_needed).collect()
}

/// The games that a folder has: those that a golden file or a content record names, at any version.
pub fn games(files: &Files) -> BTreeSet<String> {
    let game = |(name, bytes): (&String, &Vec<u8>)| match extension(name) {
        _ if name.starts_with('.') => None,
        GOLDEN => Summary::read(bytes).ok()?.ruleset,
        CONTENT => stem(name).rsplit_once('-').map(|(game, _version)| game.to_owned()),
        _ => None,
    };
    files.iter().filter_map(game).collect()
}

/// The name and version in each content record of a folder.
pub fn versions(files: &Files) -> Vec<(String, u32)> {
    let version = |file: &String| {
        let (game, version) = stem(file).rsplit_once('-').filter(|_| extension(file) == CONTENT)?;
        Some((game.to_owned(), version.parse().ok()?))
    };
    files.keys().filter_map(version).collect()
}

/// The golden file of a log, if it has one. `today` is what the log gives.
pub(super) fn stored(files: &Files, log: &str, today: &Golden) -> Result<Option<Golden>, String> {
    let name = golden_name(log);
    let golden = files.get(&name).map(|bytes| Golden::read(bytes, today)).transpose();
    golden
        .map_err(|why| format!("{name} cannot be read: {why}; restore it, or delete it and bless"))
}

pub(super) fn strays(files: &Files, registry: &Registry) -> Vec<Case> {
    let has_log = |golden: &str| {
        files.keys().any(|file| is_log(file, registry) && golden_name(file) == golden)
    };
    let stray = |name: &String| {
        let why = match extension(name) {
            _ if name.starts_with('.') || is_side_file(name) || is_log(name, registry) => {
                return None;
            }
            "md" => return None,
            GOLDEN if name.contains('/') => "a fixture in a sub-folder is not checked; move it up",
            GOLDEN if has_log(name) => return None,
            GOLDEN => "its log is missing; restore the log, or delete this file",
            CONTENT if registry.iter().any(|it| content::name(it) == *name) => return None,
            CONTENT => "this build lacks that rules version; register it, or delete this file",
            _ => "it is no part of a fixture; move it out of the folder",
        };
        Some(Case::new(name, vec![why.to_owned()]))
    };
    files.keys().filter_map(stray).collect()
}

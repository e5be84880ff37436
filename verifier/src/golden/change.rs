//! Adds fixtures, and brings them up to date.

use reprise_core::log::{Claim, UnverifiedLog, binary, text};
use reprise_core::{Hash, Registry, Ruleset, Run, catch_panic};

use super::check::{Case, check, rulesets, stored, strays};
use super::file::{Golden, Summary};
use super::observe::{observe, rules_for};
use super::{CONTENT, Files, compare, content, extension, golden_name, is_log, stem};
use crate::Verdict;

/// The new files that make `log` a fixture, or why it cannot be one. It must have the verdict
/// `expect`, or else pass.
pub fn add(
    files: &Files,
    log: &[u8],
    name: Option<&str>,
    expect: Option<Verdict>,
    registry: &Registry,
) -> Result<Files, String> {
    let today = observe(log, registry)?;
    let summary = &today.golden.summary;
    if !expect.map_or(today.report.verdict.is_storable(), |verdict| verdict == today.report.verdict)
    {
        let cause = today.report.message.map(|it| format!(": {it}")).unwrap_or_default();
        let found = summary.judgement();
        let verdict = &summary.verdict;
        return Err(format!("the log is {found}{cause}; to keep it so, give --expect {verdict}"));
    }
    let ruleset = today.log.as_ref().and_then(|unverified| rules_for(unverified, registry));
    let new_stem = match (name, ruleset, summary.run) {
        (Some(name), ..) => name.to_owned(),
        (None, Some(ruleset), Some(run)) => format!("{}-{run:.12}", ruleset.identity().name),
        _ => return Err("the log has no run of a known ruleset; give --name".to_owned()),
    };
    if let Some(taken) = files.keys().find(|file| stem(file).eq_ignore_ascii_case(&new_stem)) {
        return Err(format!("{taken} exists; give another --name"));
    }
    let is_twin = |file: &str| {
        files[file] == log
            || (files.get(&golden_name(file)).and_then(|golden| Summary::read(golden).ok()))
                .is_some_and(|other| summary.is_duplicate_of(&other))
    };
    if let Some(twin) = files.keys().find(|file| is_log(file, registry) && is_twin(file)) {
        return Err(format!("the log is a fixture already, as {twin}"));
    }

    let file = format!("{new_stem}.{}", today.ending);
    let mut new = Files::from([(golden_name(&file), today.golden.write()?), (file, log.to_vec())]);
    if let Some(ruleset) = ruleset {
        let name = content::name(ruleset);
        match files.get(&name).map(|record| content::moved(record, ruleset)).as_deref() {
            None => drop(new.insert(name, content::write(ruleset))),
            Some([]) => {}
            Some([first, ..]) => {
                return Err(format!("{name} differs ({first}); see `fixtures bless` first"));
            }
        }
    }
    Ok(new)
}

/// What it takes to bring a folder up to date.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Blessing {
    /// What changes.
    pub changes: Vec<Case>,
    /// What cannot change. If there is any, `files` is empty.
    pub refusals: Vec<Case>,
    /// The files to write.
    pub files: Files,
}

const PINNED: &str = "this changes an existing rules version: ship it as a new version, or give \
                      --rewrite if this one is not released";

/// Works out the new golden files. Hashes, verdicts, scores and content change only with `rewrite`.
pub fn bless(files: &Files, rewrite: bool, registry: &Registry) -> Blessing {
    let mut plan = Blessing { refusals: strays(files, registry), ..Blessing::default() };
    for name in files.keys().filter(|name| is_log(name, registry)) {
        if let Err(why) = bless_log(files, name, rewrite, registry, &mut plan) {
            plan.refusals.push(Case::new(name, vec![why]));
        }
    }
    // A log that has just got its golden file may be the folder's first of its game.
    let mut after = files.clone();
    after.extend(plan.files.clone());
    for ruleset in rulesets(&after, registry) {
        bless_content(files, ruleset, rewrite, &mut plan);
    }
    // An edit of the content is the cause of what moved in the logs, so it is listed first.
    plan.changes.sort_by_key(|case| extension(&case.name) != CONTENT);
    after.extend(plan.files.clone());
    if plan.refusals.is_empty() {
        let logs = check(&after, registry).into_iter().filter(|it| is_log(&it.name, registry));
        plan.refusals.extend(logs.filter(|case| !case.differences.is_empty()));
    }
    if !plan.refusals.is_empty() {
        plan.files.clear();
    }
    plan
}

fn bless_content(files: &Files, ruleset: &Ruleset, rewrite: bool, plan: &mut Blessing) {
    let name = content::name(ruleset);
    let moved = files.get(&name).map(|record| content::moved(record, ruleset));
    if moved.as_ref().is_some_and(Vec::is_empty) {
        return;
    }
    if moved.is_some() && !rewrite {
        plan.refusals.push(Case::new(&name, vec![PINNED.to_owned()]));
    }
    plan.changes.push(Case::new(&name, moved.unwrap_or_else(|| vec!["new".to_owned()])));
    plan.files.insert(name, content::write(ruleset));
}

fn bless_log(
    files: &Files,
    name: &str,
    rewrite: bool,
    registry: &Registry,
    plan: &mut Blessing,
) -> Result<(), String> {
    let mut today = observe(&files[name], registry)?;
    match stored(files, name, &today.golden)? {
        Some(old) if old == today.golden => return Ok(()),
        Some(old) => {
            plan.changes.push(Case::new(name, compare::moved(&old, &today)));
            if !rewrite && !old.plays_like(&today.golden) {
                return Err(PINNED.to_owned());
            }
            let expected = old.summary.judgement();
            if today.golden.summary.judgement() != expected {
                let replace = |why: String| {
                    format!(
                        "its commands no longer give {expected}: {why}; delete it and {}, and \
                         `fixtures add` a new run in its place",
                        golden_name(name)
                    )
                };
                let unverified =
                    today.log.ok_or_else(|| replace("it cannot be read".to_owned()))?;
                let log = catch_panic(|| record_again(unverified, &old, extension(name), registry));
                let log = log.map_err(|fault| fault.to_string())?.map_err(replace)?;
                today = observe(&log, registry)?;
                let found = today.golden.summary.judgement();
                if found != expected {
                    return Err(replace(today.stop.unwrap_or(format!("the log is {found}"))));
                }
                plan.files.insert(name.to_owned(), log);
            }
        }
        None if today.report.verdict.is_storable() => {
            // A log without hashes passes under any rules that allow its commands, so only its golden file
            // pinned them.
            if !rewrite && today.log.is_none_or(|unverified| unverified.head().is_none()) {
                return Err("it has neither hashes nor a golden file; restore that, or give \
                            --rewrite to take today's hashes"
                    .to_owned());
            }
            plan.changes.push(Case::new(name, vec!["new".to_owned()]));
        }
        None => {
            let found = today.golden.summary.judgement();
            return Err(format!("it is {found}; move it out, and use `fixtures add --expect`"));
        }
    }
    plan.files.insert(golden_name(name), today.golden.write()?);
    Ok(())
}

/// Records the log's commands again under today's content. A hash, head or claim that was false on purpose
/// stays false, so that a fixture of a forgery stays one.
fn record_again(
    mut unverified: UnverifiedLog,
    old: &Golden,
    ending: &str,
    registry: &Registry,
) -> Result<Vec<u8>, String> {
    let ruleset = rules_for(&unverified, registry).ok_or("this build lacks its rules version")?;
    let old_head = unverified.head();
    unverified.header.content = ruleset.identity().content;
    let mut run = Run::start(ruleset, &unverified.header).ok();
    for (event, step) in (1..).zip(&mut unverified.events) {
        run = run.and_then(|mut run| run.apply(&step.action).is_ok().then_some(run));
        let was_true = step.state == old.events_played.get(event).map(|played| played.hash);
        if let Some(run) = run.as_mut().filter(|_| was_true || step.state.is_none()) {
            step.state = Some(run.state_hash());
        }
        step.state.get_or_insert(Hash::of("reprise 1 unplayed event", &[]));
    }
    let head = unverified.head();
    let events = unverified.events.len() as u32;
    if let Some(seal) = &mut unverified.seal {
        seal.events.get_or_insert(events);
        if seal.head.is_none() || seal.head == old_head {
            seal.head = head;
        }
        let outcome = run.and_then(|run| run.outcome());
        if let Some(outcome) = outcome.filter(|_| old.summary.verdict != Verdict::FalseClaim) {
            seal.claim = Claim::Encoded(outcome);
        }
    }
    let log = unverified.into_log().ok_or("its seal cannot be written again")?;
    match ending {
        "rpl" => Ok(binary::write(&log)),
        "jsonl" => text::write(&log, ruleset).map(String::into_bytes).map_err(|it| it.to_string()),
        _ => Err(format!("a .{ending} file cannot be recorded again")),
    }
}

//! `reprise similar`

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fmt;
use std::path::PathBuf;

use reprise_core::log::{Header, UnverifiedLog};
use reprise_core::{Hash, Registry, Run, catch_panic};
use reprise_verifier::similarity::{Fingerprint, Index};
use serde::Serialize;

use crate::context::Context;
use crate::error::{Error, FAULT, Result};
use crate::inputs::{Input, Inputs, Origin};
use crate::options::Jobs;
use crate::output::{self, Out, counted};
use crate::verdicts::{Line, Tally};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files, folders, `-` for standard input, or run ids in the journal, the earliest first
    #[arg(value_name = "LOG or DIR", required = true)]
    logs: Vec<PathBuf>,

    /// Do not compare logs that name the same players, as a challenge does not
    #[arg(long)]
    ignore_own: bool,

    #[command(flatten)]
    jobs: Jobs,
}

/// What logs must share to be compared. The seed is no part of it, since each game record has one of its own.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Start {
    ruleset: String,
    rules_version: u32,
    content: Hash,
    state: Hash,
}

/// Which log a result is about.
#[derive(Serialize)]
struct Attempt {
    #[serde(flatten)]
    origin: Origin,
    run: Hash,
    players: Vec<String>,
}

/// The logs with one start, each with its place among all the attempts.
struct Group {
    header: Header,
    fingerprints: Vec<(usize, Fingerprint)>,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    attempt: &'a Attempt,
    similarity: f64,
    copy_of: Option<&'a Attempt>,
    /// How many earlier logs have the same start.
    compared_with: usize,
    states: u32,
    shared_states: u32,
    rare_states: u32,
    evidence_bits: f64,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let registry = &context.registry;
    let inputs = Inputs::find_in_order(context, &args.logs, false, with_numbers_by_value)?;
    let skipped = inputs.skipped;
    let progress = output::progress(inputs.total());
    let mut tally = Tally::new(true);
    let mut attempts = Vec::new();
    let mut groups = BTreeMap::<Start, Group>::new();

    let work = |input: Input| -> Result<_> {
        let (origin, judged) = input.verify(registry)?;
        let log = judged.log.filter(|_| judged.report.verdict.is_storable());
        let failed = || Error::new(FAULT, format_args!("the game's code failed on {origin}"));
        let played =
            log.map(|log| play(log.into_unverified(), registry).ok_or_else(failed)).transpose()?;
        Ok((origin, judged.report, played))
    };
    args.jobs.pool()?.map(inputs.logs(), Input::size, work, |results| {
        progress.inc(results.len() as u64);
        for result in results {
            let unread = |error| progress.suspend(|| tally.add_error(error));
            let Ok((origin, report, played)) = result.map_err(unread) else { continue };
            tally.add(&report);
            let Some((header, start, fingerprint)) = played else {
                progress.suspend(|| output::aside(Line { origin: &origin, report: &report }));
                continue;
            };
            let attempt = Attempt { origin, run: header.id(), players: header.players.clone() };
            let group = groups.entry(start).or_insert(Group { header, fingerprints: Vec::new() });
            group.fingerprints.push((attempts.len(), fingerprint));
            attempts.push(attempt);
        }
        Ok::<_, Error>(())
    })?;
    progress.finish_and_clear();

    let starts = groups.len();
    let mut rows = BTreeMap::new();
    for group in groups.into_values() {
        rows.extend(compare(group, &attempts, args.ignore_own, registry)?);
    }
    let mut out = Out::new();
    for row in rows.values() {
        if context.json { out.json(row) } else { out.line(row) }?;
    }
    out.flush()?;
    if starts > 1 {
        output::aside(format_args!(
            "note: the logs begin in {starts} different states, as with different seeds; \
             only those that begin alike are compared"
        ));
    }
    let copies = rows.values().filter(|row| row.copy_of.is_some()).count() as u64;
    if copies > 0 {
        output::aside(
            "note: of two like logs, the one that is listed first counts as the original",
        );
    }
    let copies = counted(copies, "log");
    output::aside(format_args!("{}; {copies} marked as copied", tally.summary(skipped)));
    Ok(tally.exit)
}

/// Puts `9.rpl` before `10.rpl`.
fn with_numbers_by_value(one: &OsStr, other: &OsStr) -> Ordering {
    let padded = |name: &OsStr| {
        let parts =
            name.as_encoded_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        let width = |part: &[u8]| {
            if part[0].is_ascii_digit() { 20_usize.saturating_sub(part.len()) } else { 0 }
        };
        parts.flat_map(|part| [&b"0".repeat(width(part))[..], part].concat()).collect::<Vec<u8>>()
    };
    padded(one).cmp(&padded(other)).then_with(|| one.cmp(other))
}

fn play(log: UnverifiedLog, registry: &Registry) -> Option<(Header, Start, Fingerprint)> {
    let ruleset = registry.for_header(&log.header).ok()?;
    let fingerprint = Fingerprint::of(&log, ruleset)?;
    let header = log.header;
    let state = catch_panic(|| Run::start(ruleset, &header).map(|run| run.inspect())).ok()?.ok()?;
    let state = Hash::of("start", state.to_string().as_bytes());
    let Header { rules_version, content, .. } = header;
    let start = Start { ruleset: header.ruleset.clone(), rules_version, content, state };
    Some((header, start, fingerprint))
}

/// The row of each of a group's attempts, by its place.
fn compare<'a>(
    group: Group,
    attempts: &'a [Attempt],
    ignores_own: bool,
    registry: &Registry,
) -> Result<Vec<(usize, Row<'a>)>> {
    let mut index = Index::new(registry.for_header(&group.header)?, &group.header);
    let mut places = Vec::new();
    for (place, fingerprint) in group.fingerprints {
        let players = &attempts[place].players;
        let author = if ignores_own { format!("{players:?}") } else { place.to_string() };
        index.add(Hash::of("author", author.as_bytes()), fingerprint);
        places.push(place);
    }
    let row = |number: usize| {
        let comparison = index.compare(number);
        let original = comparison.nearest.filter(|_| comparison.is_copy);
        Row {
            attempt: &attempts[places[number]],
            similarity: comparison.similarity,
            copy_of: original.map(|original| &attempts[places[original]]),
            compared_with: number,
            states: comparison.states,
            shared_states: comparison.shared_states,
            rare_states: comparison.rare_states,
            evidence_bits: comparison.evidence_bits,
        }
    };
    Ok(places.iter().enumerate().map(|(number, &place)| (place, row(number))).collect())
}

impl fmt::Display for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let players = self.players.join(", ");
        if self.origin.is_journal() {
            write!(f, "{:.12} ({players})", self.run)
        } else {
            write!(f, "{} ({players})", self.origin)
        }
    }
}

impl fmt::Display for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>4.0}%  {}", (self.similarity * 100.0).floor(), self.attempt)?;
        let Some(original) = self.copy_of else { return Ok(()) };
        let Self { states, shared_states, rare_states, .. } = self;
        write!(
            f,
            "  copy of {original}: shares {shared_states} of {states} states, {rare_states} rare"
        )
    }
}

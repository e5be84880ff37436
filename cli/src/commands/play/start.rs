//! A new run, or an open one from the journal.

use reprise_core::log::{Header, UnverifiedLog, binary};
use reprise_core::{Difficulty, Part, Refusal, Ruleset, Run, Seed};
use reprise_journal::{Filter, Journal, Origin, RunInfo};
use reprise_service::access::JournalAccess;
use serde_json::{Map, Value};

use super::Args;
use super::stored_run::{DIFFICULTY, StoredRun};
use crate::context::Context;
use crate::error::{Error, FAULT, Result};
use crate::inputs;
use crate::options::check_difficulty;
use crate::output::{Out, counted};

/// The label that marks a run as played here. Its value is the person's seat.
const SEAT: &str = "terminal_seat";

pub(super) fn start<'a>(args: &Args, context: &'a Context, out: &mut Out) -> Result<StoredRun<'a>> {
    let name = args.ruleset.as_deref().unwrap_or_default();
    let ruleset = context.ruleset(name)?;
    if !ruleset.has_view() {
        return Err(Error::usage(Refusal::no_view()));
    }
    check_difficulty(args.difficulty, ruleset)?;
    let seat = args.seat;
    let (fewest, most) = ruleset.players().into_inner();
    if seat >= most {
        let seats = counted(most.into(), "seat");
        return Err(Error::usage(format_args!(
            "--as {seat}: `{name}` has {seats}, counted from 0"
        )));
    }
    let count = fewest.max(seat + 1);
    let players = (0..count).map(|each| match each {
        _ if each == seat => args.player.clone(),
        _ if count == 2 => "bot".to_owned(),
        _ => format!("bot{each}"),
    });
    let seed = args.seed.as_deref().map_or_else(random, |it| Ok(Seed::from_phrase(it)))?;
    let mut header = Header::new(ruleset.identity(), seed, players.collect(), Vec::new());
    // A random nonce gives each game its own run id, even when a seed is used again.
    header.nonce = Some(random()?.0[..8].iter().map(|byte| format!("{byte:02x}")).collect());
    header.labels.insert(SEAT.to_owned(), seat.to_string());
    if args.difficulty != Difficulty::Normal {
        header.labels.insert(DIFFICULTY.to_owned(), args.difficulty.to_string());
    }
    header.check().map_err(Error::usage)?;
    let given = args.setup.clone().unwrap_or_default();
    let setup = complete(&given, &header, ruleset)?;
    header.setup = encode(&setup, &header, ruleset)?;

    let journal = context.hold_journal(|folder| Journal::open_or_create(folder))?;
    context.store_game_of(&header, &*journal)?;
    journal.open_played(header.clone())?;
    let stored_run = StoredRun::new(context, journal, UnverifiedLog::new(header), seat)?;
    greet(&stored_run, "New", out)?;
    if setup != given {
        out.line(format_args!("Chosen for you: --setup '{}'", Value::Object(setup)))?;
        out.line(format_args!("`reprise rules {name}` lists the other choices."))?;
    }
    Ok(stored_run)
}

fn random() -> Result<Seed> {
    let bytes = reprise_journal::system::random_bytes();
    bytes
        .map(Seed)
        .map_err(|why| Error::new(FAULT, format_args!("the system gives no randomness: {why}")))
}

/// A setup's encoding, if the rules accept it.
fn encode(setup: &Map<String, Value>, header: &Header, ruleset: &Ruleset) -> Result<Vec<u8>> {
    let mut header = header.clone();
    header.setup = ruleset
        .from_json(Part::Setup, &Value::Object(setup.clone()))
        .map_err(|why| Error::usage(format_args!("--setup cannot be read: {why}")))?;
    Run::start(ruleset, &header)
        .map_err(|why| Error::usage(format_args!("the rules refuse the setup: {why}")))?;
    Ok(header.setup)
}

/// Completes the setup that the person gave. It adds the bot's choices, and then drops each of them that the
/// rules do not need.
fn complete(
    given: &Map<String, Value>,
    header: &Header,
    ruleset: &Ruleset,
) -> Result<Map<String, Value>> {
    if encode(given, header, ruleset).is_ok() {
        return Ok(given.clone());
    }
    let mut setup = given.clone();
    ruleset.bot_setup(&mut setup, &mut header.seed.stream("bot setup", 0));
    encode(&setup, header, ruleset)?;
    let added: Vec<_> = setup.keys().filter(|&key| !given.contains_key(key)).cloned().collect();
    for key in added.iter().rev() {
        let mut less = setup.clone();
        less.shift_remove(key);
        if encode(&less, header, ruleset).is_ok() {
            setup = less;
        }
    }
    Ok(setup)
}

pub(super) fn resume<'a>(
    ruleset: Option<&str>,
    prefix: Option<&str>,
    context: &'a Context,
    out: &mut Out,
) -> Result<StoredRun<'a>> {
    let ruleset = ruleset.map(|name| context.ruleset(name)).transpose()?;
    let ruleset = ruleset.map(|ruleset| ruleset.identity().name.as_str());
    let journal = context.hold_journal(|folder| Journal::open(folder))?;
    let (log, seat) = match prefix {
        Some(prefix) => named(&*journal, prefix, ruleset)?,
        None => newest(&*journal, ruleset)?,
    };
    // The run's game may have to come from the journal, which this process cannot open twice.
    drop(journal);
    context.registry.for_header(&log.header)?;
    let journal = context.hold_journal(|folder| Journal::open(folder))?;
    let stored_run = StoredRun::new(context, journal, log, seat)?;
    greet(&stored_run, "Resumed", out).map(|()| stored_run)
}

fn named(
    journal: &dyn JournalAccess,
    prefix: &str,
    ruleset: Option<&str>,
) -> Result<(UnverifiedLog, u8)> {
    let info = journal.find(prefix.to_owned())?;
    inputs::check_has_log(&info)?;
    let refuse = |why: &str| Error::usage(format_args!("run {:.12} {why}", info.id));
    if ruleset.is_some_and(|name| name != info.ruleset) {
        return Err(refuse(&format!("is a run of `{}`", info.ruleset)));
    }
    if info.accepted_at.is_some() {
        return Err(refuse("has ended; `reprise view` shows it"));
    }
    let log = read(journal, &info)?;
    match seat(&log.header) {
        Some(seat) => Ok((log, seat)),
        None if log.header.custody.is_some() => {
            Err(refuse("is in a service's custody, and is played through that service"))
        }
        None => Err(refuse("was not begun by `reprise play`")),
    }
}

fn newest(journal: &dyn JournalAccess, ruleset: Option<&str>) -> Result<(UnverifiedLog, u8)> {
    let mut filter = Filter::default();
    let mut open = Vec::new();
    filter.ruleset = ruleset.map(str::to_owned);
    for listed in inputs::runs(journal, filter) {
        let (info, _) = listed?;
        let is_open = info.accepted_at.is_none() && info.removed.is_none();
        open.extend((info.origin == Origin::Opened && is_open).then_some(info));
    }
    for info in open.iter().rev() {
        let log = read(journal, info)?;
        if let Some(seat) = seat(&log.header) {
            return Ok((log, seat));
        }
    }
    let name = ruleset.unwrap_or("RULESET");
    Err(Error::usage(format_args!("there is no run to resume; `reprise play {name}` begins one")))
}

fn read(journal: &dyn JournalAccess, info: &RunInfo) -> Result<UnverifiedLog> {
    binary::read(&journal.bytes(info)?, 0).map_err(|error| Error::new(FAULT, error))
}

/// The person's seat, if the run is one to play here.
fn seat(header: &Header) -> Option<u8> {
    let seat = header.labels.get(SEAT).filter(|_| header.custody.is_none())?.parse().ok()?;
    (usize::from(seat) < header.players.len()).then_some(seat)
}

fn greet(stored_run: &StoredRun<'_>, how: &str, out: &mut Out) -> Result<()> {
    let header = &stored_run.header;
    let seat = match header.players.len() {
        1 => String::new(),
        _ => format!(" You are player {}.", stored_run.seat),
    };
    out.line(format_args!("{how} run {:.12} of {}.{seat}", header.id(), header.ruleset))
}

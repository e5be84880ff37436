//! `reprise diff`

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use reprise_core::log::UnverifiedLog;
use reprise_verifier::fields::changes;
use reprise_verifier::trace::{self, FirstDifference, TraceError};
use reprise_verifier::{Point, State, diff, input, state_at};
use serde_json::{Value, json};

use crate::context::Context;
use crate::error::{Error, FAULT, REJECTED, Result, UNREADABLE};
use crate::inputs::OneLog;
use crate::output::{self, Out};

/// How many fields of each list a person is shown. `--json` gives them all.
const SHOWN: usize = 40;
const TRACES: &str = "a trace is compared with another, without --at, and as `trace` wrote it";

/// A file or a pipe whose start has been looked at.
type Opened = BufReader<Box<dyn Read + Send>>;

enum Side {
    Trace(Opened),
    /// `None` if the path is not an open file. It is then a run id, or a mistake that reading it will report.
    Log(Option<Opened>),
}

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A log or a trace
    left: PathBuf,

    /// Another of the same kind. Leave it out to compare two moments of one run
    right: Option<PathBuf>,

    /// Compare the states at this moment, N or N.E, or after tick T. Give it twice for two moments
    #[arg(long, value_name = "N[.E]|tT")]
    at: Vec<Point>,

    /// Which log of a file that holds several, from 0. Give it twice for one on each side
    #[arg(long, value_name = "N")]
    index: Vec<usize>,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let is_pair = args.right.is_some() || args.index.len() == 2;
    if args.at.len() > 2 || args.index.len() > 2 || (!is_pair && args.at.len() < 2) {
        return Err(Error::usage("give two logs, two traces, or one log with --at twice"));
    }
    let paths = [&*args.left, args.right.as_deref().unwrap_or(&args.left)];
    let mut out = Out::new();
    let is_pipe = paths[0] == Path::new("-") || paths[0].exists() && !paths[0].is_file();
    if is_pair && paths[0] == paths[1] && is_pipe && !paths[0].is_dir() {
        return Err(Error::usage("a pipe can be read only once; save it to a file first"));
    }
    let is_same =
        match (open(paths[0], context)?, is_pair.then(|| open(paths[1], context)).transpose()?) {
            (Side::Trace(left), Some(Side::Trace(right))) if args.at.is_empty() => {
                traces([left, right], paths, &mut out, context)?
            }
            (Side::Trace(_), _) | (_, Some(Side::Trace(_))) => return Err(Error::usage(TRACES)),
            (Side::Log(left), right) => {
                let read = |path, index: Option<&usize>, file| {
                    let log = OneLog::new(path, index.copied());
                    match file {
                        Some(file) => log.read_from(file, context),
                        None => log.read(context),
                    }
                };
                let left = read(paths[0], args.index.first(), left)?;
                let right = match right {
                    Some(Side::Log(right)) => read(paths[1], args.index.last(), right)?,
                    _ => left.clone(),
                };
                match args.at.first().zip(args.at.last()) {
                    Some((&one, &other)) => {
                        let both = [exact(&left, one, context)?, exact(&right, other, context)?];
                        let is_frame = |state: &State| state.hash.is_none() && state.tick.is_none();
                        if is_frame(&both[0]) != is_frame(&both[1]) {
                            output::aside("note: a state inside an event has fields of its own");
                        }
                        states(both.map(|it| it.state), [one, other], &mut out, context)?
                    }
                    None => {
                        logs(&diff::logs(&left, &right, &context.registry)?, &mut out, context)?
                    }
                }
            }
        };
    if is_same && !context.json {
        out.line("no difference")?;
    }
    out.flush().map(|()| if is_same { 0 } else { REJECTED })
}

/// The state at exactly this moment. For an effect without a frame, `state_at` falls back to the event's end,
/// which would mislead here.
fn exact(unverified: &UnverifiedLog, at: Point, context: &Context) -> Result<State> {
    let state = state_at(unverified, at, None, &context.registry)?;
    if state.effect.is_some() && state.hash.is_some() {
        return Err(Error::usage(format_args!(
            "the game gives no state of its own at {at}; compare whole events, as in --at {}",
            state.at
        )));
    }
    Ok(state)
}

fn open(path: &Path, context: &Context) -> Result<Side> {
    let file: Box<dyn Read + Send> = match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => match File::open(path) {
            Ok(file) if !path.is_dir() => Box::new(file),
            _ => return Ok(Side::Log(None)),
        },
    };
    let failed = |error| Error::io(path.display(), error);
    let mut file: Opened =
        BufReader::new(Box::new(input::decoded(file, context.encoding).map_err(failed)?));
    let is_trace = trace::detect(file.fill_buf().map_err(failed)?);
    Ok(if is_trace { Side::Trace(file) } else { Side::Log(Some(file)) })
}

/// Prints a difference as JSON, with `same` first.
fn json_line(out: &mut Out, is_same: bool, difference: Value) -> Result<bool> {
    let mut line = json!({"same": is_same});
    difference.as_object().into_iter().flatten().for_each(|(key, value)| line[key] = value.clone());
    out.json(&line).map(|()| is_same)
}

fn states(
    [left, right]: [Value; 2],
    [from, to]: [Point; 2],
    out: &mut Out,
    context: &Context,
) -> Result<bool> {
    let fields = changes(&left, &right);
    if context.json {
        return json_line(out, fields.is_empty(), json!({"fields": fields}));
    }
    out.list(&format!("From {from} to {to}"), &fields, usize::MAX).map(|()| fields.is_empty())
}

fn logs(diff: &diff::LogDiff, out: &mut Out, context: &Context) -> Result<bool> {
    if context.json {
        return json_line(out, diff.is_same(), json!(diff));
    }
    if let Some(event) = diff.event {
        let tick = diff.tick.map(|tick| format!("tick {tick}, in ")).unwrap_or_default();
        out.line(format_args!("the logs first differ at {tick}event {event}"))?;
    }
    out.list("The headers", &diff.header, SHOWN)?;
    out.list(
        if diff.tick.is_some() { "That tick's inputs" } else { "That event's records" },
        &diff.record,
        SHOWN,
    )?;
    out.list("The states after it", &diff.fields, SHOWN)?;
    out.list("The seals", &diff.seal, SHOWN)?;
    out.list("Notes", &diff.notes, SHOWN).map(|()| diff.is_same())
}

fn traces(
    [left, right]: [Opened; 2],
    paths: [&Path; 2],
    out: &mut Out,
    context: &Context,
) -> Result<bool> {
    let diff = trace::compare(left, right).map_err(|error| {
        let (exit, side) = match error {
            TraceError::Io(side, _) => (FAULT, side),
            TraceError::Malformed(side, ..) | TraceError::Unsupported(side, _) => {
                (UNREADABLE, side)
            }
            _ => (FAULT, 0),
        };
        Error::new(exit, format_args!("{}: {error}", paths[side].display()))
    })?;
    if context.json {
        return json_line(out, diff.first.is_none(), json!(diff));
    }
    if let Some((first, tick)) = diff.first.as_ref().and_then(|first| Some((first, first.tick?))) {
        out.line(format_args!("the traces first differ at tick {tick}, in event {}", first.event))?;
        out.list("What that tick changes", &first.state, SHOWN)?;
        if first.state.is_empty() {
            out.list("The lines", &lines(first), 2)?;
        }
    } else if let Some(first) = &diff.first {
        out.line(format_args!(
            "the traces first differ at {}, in the {}",
            first.moment(),
            first.what
        ))?;
        out.list("The fields", &first.fields, SHOWN)?;
        if first.what != "state" {
            out.list("The lines", &lines(first), 2)?;
            out.list("The states after that event", &first.state, SHOWN)?;
        } else if first.state.is_empty() {
            out.line(
                "only the hashes differ: the game hashes something that its JSON does not show",
            )?;
        }
    }
    out.list("Their origins", &diff.header, SHOWN).map(|()| diff.first.is_none())
}

fn lines(first: &FirstDifference) -> [String; 2] {
    [("left: ", &first.left), ("right:", &first.right)]
        .map(|(side, line)| format!("{side} {:.400}", line.to_string()))
}

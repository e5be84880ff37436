//! `reprise simulate`

mod refereed;

use std::path::PathBuf;

use reprise_core::log::binary;
use reprise_core::simulate::Simulation;
use reprise_core::{Difficulty, Hash, Part, Seed, catch_panic};
use serde::Serialize;
use serde_json::{Map, Value};

use super::import::{self, ImportResult};
use crate::context::Context;
use crate::edits;
use crate::error::{Error, REJECTED, Result};
use crate::options::{Jobs, check_difficulty, parse_setup, parse_word, split_version};
use crate::output::{self, Out};
use crate::save::write_new;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The game to play; `reprise rules` lists them. NAME@VERSION plays an older version
    ruleset: String,

    /// How many runs to play
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,

    /// Any text, or 64 hex digits. The same seed gives the same runs
    #[arg(long, value_name = "S", default_value = "0", allow_negative_numbers = true)]
    seed: String,

    /// Fix keys of the setup; the bot chooses the rest
    #[arg(long, value_name = "JSON or @FILE", value_parser = parse_setup)]
    setup: Option<Map<String, Value>>,

    /// A player's name; give one for each seat [default: bot1, bot2, …]
    #[arg(long = "player", value_name = "NAME")]
    players: Vec<String>,

    /// How well the bots play: easy, normal or hard. Give one for all seats, or one for each [default: normal]
    #[arg(long, value_name = "LEVEL", value_parser = parse_word::<Difficulty>, value_delimiter = ',')]
    difficulty: Vec<Difficulty>,

    /// Write one .rpl file a run into this folder, and not into the journal
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Play with a folder of edited content files. Such runs are not for the journal
    #[arg(long, value_name = "DIR", requires = "out")]
    content: Option<PathBuf>,

    #[command(flatten)]
    jobs: Jobs,
}

#[derive(Serialize)]
struct Played {
    index: u32,
    run: Hash,
    events: usize,
    head: Option<Hash>,
    outcome: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    import: Option<ImportResult>,
}

impl Played {
    fn print(&self, out: &mut Out, context: &Context) -> Result<()> {
        if context.json {
            return out.json(self);
        }
        let Self { run, events, .. } = self;
        let outcome = self.outcome.as_ref().unwrap_or_default();
        out.line(format_args!("{run:.12}  {events:>4} events  {outcome}"))
    }
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let mut ruleset = context.ruleset(&args.ruleset)?.clone();
    if let Some(folder) = &args.content {
        ruleset = edits::of_game(folder, &ruleset, &context.registry)?;
    }
    let mut simulation = Simulation::new(&ruleset, Seed::from_phrase(&args.seed));
    simulation.setup = args.setup.unwrap_or_default();
    if !args.players.is_empty() {
        simulation.players = args.players;
    }
    args.difficulty.iter().try_for_each(|&difficulty| check_difficulty(difficulty, &ruleset))?;
    let seats = simulation.players.len();
    simulation.difficulties = match args.difficulty[..] {
        [] => Vec::new(),
        [all] => vec![all; seats],
        _ if args.difficulty.len() == seats => args.difficulty,
        _ => {
            let seats = output::counted(seats as u64, "seat");
            return Err(Error::usage(format_args!(
                "the run has {seats}; give one --difficulty for all, or one for each"
            )));
        }
    };
    if let Some(server) = context.server()? {
        if args.out.is_some() {
            return Err(Error::usage("--server plays refereed runs, and takes no --out"));
        }
        if context.given_games().any(|game| game.identity() == ruleset.identity()) {
            context.store_game(&ruleset, context.journal()?)?;
        }
        let version = split_version(&args.ruleset).map_err(Error::usage)?.1;
        return refereed::simulate(&server, &simulation, version, args.runs, &args.jobs, context);
    }
    let progress = output::progress(Some(args.runs.into()));
    let mut out = Out::new();
    let mut exit = 0;

    let registry = &context.registry;
    let work = |index: u32| -> Result<_> {
        let log = catch_panic(|| simulation.play(index))??;
        let run = log.header.id();
        let seal = log.seal.as_ref();
        let name = format!("{}-{index:06}-{run:.12}.rpl", ruleset.identity().name);
        let file = args.out.as_ref().map(|folder| folder.join(name));
        if let Some(file) = &file {
            write_new(file, &binary::write(&log)).map_err(|why| Error::io(file.display(), why))?;
        }
        let played = Played {
            index,
            run,
            events: log.events.len(),
            head: seal.map(|seal| seal.head),
            outcome: seal.and_then(|seal| ruleset.to_json(Part::Outcome, &seal.claim).ok()),
            file: file.map(|file| file.display().to_string()),
            import: None,
        };
        Ok((played, args.out.is_none().then(|| import::verify_bot_run(log, registry)).transpose()?))
    };
    args.jobs.pool()?.map(
        0..args.runs,
        |_| 0,
        work,
        |group| {
            let (mut runs, logs): (Vec<_>, Vec<_>) = group.into_iter().collect::<Result<_>>()?;
            let answers = import::store(context, &logs.into_iter().flatten().collect::<Vec<_>>())?;
            progress.inc(runs.len() as u64);
            progress.suspend(|| {
                for (played, answer) in runs.iter_mut().zip(answers) {
                    played.import = Some(ImportResult::of(&answer));
                    if let Err(refused) = answer {
                        exit = REJECTED;
                        output::aside(format_args!(
                            "error: run {} is not stored: {refused}",
                            played.index
                        ));
                    }
                }
                runs.iter().try_for_each(|played| played.print(&mut out, context))?;
                out.flush()
            })
        },
    )?;

    progress.finish_and_clear();
    let place = args.out.as_deref().unwrap_or(context.journal_folder()).display();
    output::aside(format_args!("played {} into {place}", output::counted(args.runs.into(), "run")));
    Ok(exit)
}

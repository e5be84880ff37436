//! The `reprise` command line, as a library, so that a program with its own games in the registry
//! gets every command. It re-exports `reprise-core`, `schemars` and `serde_json`, so a game needs
//! only this crate and `serde`. `docs/your-game.md` walks through one.
//!
//! ```
//! use reprise::serde_json::Value;
//! use reprise::simulate::Simulation;
//! use reprise::{Actor, Actors, Game, Identity, Refusal, Registry, Seed, Sink, Start};
//!
//! /// Call the toss of a coin. The state is whether the call was right, once it is made.
//! struct Toss;
//!
//! impl Game for Toss {
//!     type Setup = ();
//!     type Command = bool;
//!     type Outcome = bool;
//!     type State = Option<bool>;
//!     type Effect = ();
//!
//!     fn identity(&self) -> Identity { Identity::new("toss", 1) }
//!     fn players(&self) -> std::ops::RangeInclusive<u8> { 1..=1 }
//!     fn start(&self, _: &(), _: &Start, _: &mut impl Sink<()>) -> Result<Self::State, Refusal> {
//!         Ok(None)
//!     }
//!     fn actors(&self, _: &Self::State) -> Actors { Actors::only(Actor::Player(0)) }
//!     fn legal(&self, _: &Self::State, _: Actor) -> Vec<bool> { vec![false, true] }
//!     fn apply(
//!         &self, state: &mut Self::State, _: Actor, heads: &bool, seed: &Seed, sink: &mut impl Sink<()>,
//!     ) -> Result<(), Refusal> {
//!         *state = Some(seed.stream("toss", 0).roll("coin", 2, sink) == u32::from(*heads));
//!         Ok(())
//!     }
//!     fn forfeit(&self, state: &mut Self::State, _: u8, _: &mut impl Sink<()>) { *state = Some(false) }
//!     fn outcome(&self, state: &Self::State) -> Option<bool> { *state }
//!     fn view(&self, state: &Self::State, _: u8) -> Value { (*state).into() }
//! }
//!
//! /// The whole `main` of a program that has `simulate toss`, `verify`, `serve` and the rest.
//! fn toss_main() -> std::process::ExitCode {
//!     reprise::main(Registry::new().with(Toss))
//! }
//!
//! let log = Simulation::new(&Toss.into(), Seed([7; 32])).play(0)?;
//! assert!(log.events.len() == 1 && log.seal.is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answers;
mod api;
mod broker;
mod commands;
mod config;
mod confirm;
mod context;
mod edits;
mod error;
mod escape;
mod fresh;
mod game_files;
mod head_file;
mod help;
mod inputs;
mod journal_place;
mod logging;
mod options;
mod output;
mod pending_file;
mod process;
mod save;
mod secrets;
mod signals;
mod testing;
mod verdicts;
mod workers;

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{FromArgMatches, Parser};
pub use reprise_core::*;
use reprise_verifier::input::Encoding;
pub use serde_json;

use crate::commands::Command;
use crate::config::ParseError;
use crate::context::Context;
use crate::game_files::{GameOptions, SandboxOptions, game_files};
use crate::journal_place::RemoteService;
pub use crate::testing::assert_deterministic;

/// Records deterministic games in hash-chained logs, and verifies a log by playing it again.
#[derive(Parser)]
#[command(name = "reprise", version)]
struct Cli {
    /// The journal's folder [default: .reprise]
    #[arg(long, global = true, value_name = "DIR", env = "REPRISE_JOURNAL")]
    #[arg(value_parser = inputs::checked_path())]
    journal: Option<PathBuf>,

    /// Use the journal of the service at this URL, with the key in REPRISE_TOKEN or REPRISE_TOKEN_FILE
    #[arg(long, global = true, value_name = "URL")]
    server: Option<String>,

    /// For --server, trust the CA certificates in this PEM file, besides the public ones and the system's
    #[arg(long, global = true, value_name = "FILE", env = "REPRISE_SERVER_CA")]
    #[arg(hide_short_help = true)]
    server_ca: Option<PathBuf>,

    /// The encoding of game records, such as gbk, big5 or utf-16le [default: UTF-8, else a guess]
    #[arg(long, global = true, value_name = "NAME", value_parser = inputs::encoding_named)]
    encoding: Option<&'static Encoding>,

    /// Print results as JSON, one value a line
    #[arg(long, global = true)]
    json: bool,

    #[command(flatten)]
    sandbox: SandboxOptions,

    #[command(subcommand)]
    command: Command,
}

/// Runs the command in the process's arguments, with the games of `registry`.
pub fn main(registry: Registry) -> ExitCode {
    process::with_room(|| parse_and_run(registry))
}

fn parse_and_run(registry: Registry) -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    let parse = |command| config::parse(command, arguments.clone(), &|name| std::env::var_os(name));
    // Parsing reads the files of `serve --config` and `--setup @FILE`. Those may be pipes, which can be read only once.
    let may_read_files =
        arguments.iter().map(|argument| argument.to_string_lossy()).any(|argument| {
            argument == "serve" || argument.starts_with('@') || argument.contains("=@")
        });
    let quickly = (!may_read_files).then(|| parse(help::command_named_by(&arguments)));
    let matches = match quickly {
        None | Some(Err(ParseError::Arguments(_))) => {
            parse(help::command(&help::program(), &registry))
        }
        Some(parsed) => parsed,
    };
    let parsed =
        matches.and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, game_files(&matches))));
    let (cli, game_files) = match parsed {
        Ok(parsed) => parsed,
        Err(ParseError::Arguments(error)) => return misused(&error),
        Err(ParseError::Setting(error)) => return ExitCode::from(output::report(error)),
    };
    quiet_caught_panics(reprise_journal::is_store_panic);
    // With a handler, a file size limit fails the write as a full disk does, and kills nothing.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default()).ok();
    ExitCode::from(run(cli, game_files, registry).unwrap_or_else(output::report))
}

fn run(cli: Cli, files: Vec<PathBuf>, registry: Registry) -> error::Result<u8> {
    let games = GameOptions { files, sandbox: cli.sandbox };
    let server = cli.server.map(|url| RemoteService::new(&url, cli.server_ca));
    let mut context = Context::new(games.add_to(registry)?, cli.journal, server, cli.json);
    context.encoding = cli.encoding;
    context.game_options = games;
    // A module's failure unwinds without a word, so one that no command has caught is reported here.
    panic::catch_unwind(AssertUnwindSafe(|| cli.command.run(&context))).unwrap_or_else(|payload| {
        Err((*payload.downcast::<Panic>().unwrap_or_else(|other| panic::resume_unwind(other)))
            .into())
    })
}

/// Clap quotes an argument as it is. That could be a URL with a password, or the name of any file
/// that a shell's `*` has caught.
fn misused(error: &clap::Error) -> ExitCode {
    let arguments: Vec<_> =
        std::env::args_os().map(|it| it.to_string_lossy().into_owned()).collect();
    let logins: Vec<_> = arguments.iter().filter_map(|argument| escape::login(argument)).collect();
    let is_plain = logins.is_empty() && !arguments.iter().any(|it| it.contains(escape::is_obeyed));
    if is_plain || !error.use_stderr() {
        error.exit();
    }
    let message =
        logins.iter().fold(error.to_string(), |message, login| message.replace(login, ""));
    message.lines().for_each(output::aside);
    ExitCode::from(error::USAGE)
}

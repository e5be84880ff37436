//! `--game FILE`, and the options of the sandbox in which modules run.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Arg, ArgAction, ArgMatches, Command};
use etcetera::BaseStrategy;
use reprise_core::{Registry, Ruleset, limits};
use reprise_sandbox::{Limits, Sandbox};
use reprise_verifier::input;

use crate::error::{Error, Result};
use crate::inputs::{checked_path, read_up_to};

const GAME: &str = "game";

#[derive(Default)]
pub(crate) struct GameOptions {
    pub(crate) files: Vec<PathBuf>,
    pub(crate) sandbox: SandboxOptions,
}

/// Adds `--game` to a command and to all below it. As a global option of clap's, the files after a subcommand
/// would replace those before it.
pub(crate) fn with_game_option(command: Command) -> Command {
    let option = Arg::new(GAME)
        .long(GAME)
        .value_name("FILE")
        .value_parser(clap::value_parser!(PathBuf))
        .action(ArgAction::Append)
        .help("Also play the game in this file: a WebAssembly module or a content pack. It can be repeated");
    command.arg(option).mut_subcommands(with_game_option)
}

/// Every `--game`, in the order given.
pub(crate) fn game_files(matches: &ArgMatches) -> Vec<PathBuf> {
    let levels = std::iter::successors(Some(matches), |level| Some(level.subcommand()?.1));
    levels.filter_map(|level| level.get_many(GAME)).flatten().cloned().collect()
}

#[derive(clap::Args, Default)]
pub(crate) struct SandboxOptions {
    /// The fuel that a module may use for one event [default: 4000000000]
    #[arg(
        long,
        global = true,
        value_name = "N",
        env = "REPRISE_EVENT_FUEL",
        hide_short_help = true
    )]
    event_fuel: Option<u64>,

    /// The fuel that a module may use for one run [default: 200000000000]
    #[arg(long, global = true, value_name = "N", env = "REPRISE_RUN_FUEL", hide_short_help = true)]
    run_fuel: Option<u64>,

    /// The memory that a module may use for one run [default: 256]
    #[arg(
        long,
        global = true,
        value_name = "MIB",
        env = "REPRISE_GAME_MEMORY",
        hide_short_help = true
    )]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=4096))]
    game_memory: Option<u32>,

    /// The folder for compiled modules [default: reprise in your cache folder]
    #[arg(long, global = true, value_name = "DIR", env = "REPRISE_CACHE", hide_short_help = true)]
    #[arg(value_parser = checked_path())]
    cache: Option<PathBuf>,
}

impl SandboxOptions {
    fn sandbox(&self) -> Sandbox {
        let default = Limits::default();
        let limits = Limits {
            event_fuel: self.event_fuel.unwrap_or(default.event_fuel),
            run_fuel: self.run_fuel.unwrap_or(default.run_fuel),
            memory: self.game_memory.map_or(default.memory, |mib| (mib as usize) << 20),
        };
        let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("reprise"));
        Sandbox { limits, cache: self.cache.clone().or_else(usual) }
    }

    /// The arguments that give another process of this program the same limits.
    pub(crate) fn limits(&self) -> Vec<String> {
        let limits = self.sandbox().limits;
        vec![
            format!("--event-fuel={}", limits.event_fuel),
            format!("--run-fuel={}", limits.run_fuel),
            format!("--game-memory={}", limits.memory >> 20),
        ]
    }

    /// The arguments that give it the same sandbox.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let mut arguments = self.limits();
        arguments.extend(self.sandbox().cache.map(|dir| format!("--cache={}", dir.display())));
        arguments
    }
}

impl GameOptions {
    /// Whether `path` is the file of a `--game`. A rebuild would not bring it back, since that has another hash.
    pub(crate) fn has_file(&self, path: &Path) -> bool {
        let Ok(path) = path.canonicalize() else { return false };
        self.files.iter().any(|file| file.canonicalize().is_ok_and(|file| file == path))
    }

    /// `registry` with a sandbox, and with the game of each `--game`.
    pub(crate) fn add_to(&self, registry: Registry) -> Result<Registry> {
        let sandbox = self.sandbox.sandbox();
        let load = move |file| sandbox.load(file).map_err(|error| error.to_string());
        self.files.iter().try_fold(registry.with_modules(Arc::new(load)), |registry, path| {
            read_game(path, &registry).map(|game| registry.with(game))
        })
    }
}

pub(crate) fn read_game(path: &Path, registry: &Registry) -> Result<Ruleset> {
    let refused =
        |cause: &dyn std::fmt::Display| Error::usage(format_args!("{}: {cause}", path.display()));
    if path.is_dir() {
        return Err(refused(&"it is a folder; `game pack` makes one file of edited content"));
    }
    let file = read_up_to(path, limits::GAME_BYTES).map_err(|error| refused(&error))?;
    // A content pack may have been saved as UTF-16.
    let file = if let Cow::Owned(text) = input::decode(&file) { text } else { file };
    registry.read_game(file).map_err(|error| refused(&error))
}

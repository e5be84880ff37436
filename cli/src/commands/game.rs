//! `reprise game`

use std::path::PathBuf;

use reprise_core::{ContentPack, GameInfo, Identity, Ruleset};
use reprise_journal::Stored;
use reprise_service::requests::games::{AddedGame, StoredGame};

use crate::broker::Nats;
use crate::context::Context;
use crate::edits;
use crate::error::{Error, Result};
use crate::game_files::read_game;
use crate::output::{self, Out};
use crate::save::write_new;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Store games in the journal. A service that holds it plays them at once
    Add {
        /// WebAssembly modules or content packs
        #[arg(value_name = "FILE", required = true)]
        paths: Vec<PathBuf>,
    },
    /// List the games that the journal stores
    List,
    /// Make a game of edited content, as one file for `game add` or --game
    Pack(PackArgs),
    /// Give games to the workers of a NATS queue. `verify --nats` does this by itself
    #[command(mut_arg("nats", |it| it.required(true)))]
    Publish {
        /// WebAssembly modules or content packs [default: every game that the journal stores]
        #[arg(value_name = "FILE")]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        nats: Nats,
    },
}

#[derive(clap::Args)]
struct PackArgs {
    /// The built-in game whose rules play the content. The pack pins its newest version
    ruleset: String,

    /// A folder of edited content files; `rules RULESET --out DIR` writes them
    #[arg(long, value_name = "DIR")]
    content: PathBuf,

    /// The name of your game
    #[arg(long)]
    name: String,

    /// The version of your game. Raise it with every change
    #[arg(long, value_name = "N", default_value_t = 1)]
    rules_version: u32,

    /// The file to write. Another pack that is there is not replaced
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    match args.action {
        Action::Add { paths } => add(&paths, context),
        Action::List => list(context),
        Action::Pack(args) => pack(&args, context),
        Action::Publish { paths, nats } => publish(&paths, &nats, context),
    }
    .map(|()| 0)
}

fn add(paths: &[PathBuf], context: &Context) -> Result<()> {
    // Each file is checked before the journal is opened, so that a bad one makes no journal.
    let games = paths.iter().map(|path| read_game(path, &context.registry));
    let games = games.collect::<Result<Vec<_>>>()?;
    let mut out = Out::new();
    for file in games.iter().filter_map(|game| game.file()) {
        let (game, stored) = context.journal_to_write()?.add_game(file.to_vec())?;
        if context.json {
            out.json(&AddedGame::new(game, stored))?;
        } else {
            let result = if stored == Stored::New { "stored" } else { "present" };
            out.line(format_args!("{result:<8} {}", line(&game)))?;
        }
        out.flush()?;
    }
    Ok(())
}

fn list(context: &Context) -> Result<()> {
    let games = context.journal()?.games()?;
    if games.is_empty() {
        output::aside("the journal stores no games; `rules` lists the built-in ones");
    }
    show(games, context)
}

fn show(games: Vec<GameInfo>, context: &Context) -> Result<()> {
    let mut out = Out::new();
    for game in games {
        if context.json { out.json(&StoredGame::from(game)) } else { out.line(line(&game)) }?;
    }
    out.flush()
}

fn line(game: &GameInfo) -> String {
    let name = format!("{} {}", game.name, game.version);
    let kilobytes = game.size.div_ceil(1000);
    format!("{name:<14} {:.12} {kilobytes:>6} kB  {}", game.content, game.summary)
        .trim_end()
        .to_owned()
}

fn pack(args: &PackArgs, context: &Context) -> Result<()> {
    let ruleset = context.ruleset(&args.ruleset)?;
    if ruleset.file().is_some() {
        return Err(Error::usage(format_args!("`{}` is not a built-in game", args.ruleset)));
    }
    // A pack names its rules only by name and version, so it would be played by the built-in ones.
    let Identity { name, version, .. } = ruleset.identity();
    let is_namesake =
        |other: &&Ruleset| other.identity().name == *name && other.identity().version == *version;
    if context.registry.iter().filter(is_namesake).count() > 1 {
        return Err(Error::usage(format_args!(
            "this program has two versions {version} of `{name}`; pack the version that yours is built on, as `{name}@1`"
        )));
    }
    let edited = edits::of_game(&args.content, ruleset, &context.registry)?;
    let file = ContentPack::new(&args.name, args.rules_version, &edited).to_file();
    let game = context.registry.read_game(file.clone());
    let game = game.map_err(|error| Error::usage(format_args!("the pack is refused: {error}")))?;
    context.check_outside_journal(&args.out)?;
    // Logs may pin the pack that is there, so it is never replaced.
    write_new(&args.out, &file)
        .map_err(|why| Error::usage(format_args!("{}: {why}", args.out.display())))?;
    let rules = edited.identity();
    output::aside(format_args!(
        "packed `{}` {} ({:.12}), for the rules of `{}` {}",
        args.name,
        args.rules_version,
        game.identity().content,
        rules.name,
        rules.version
    ));
    Ok(())
}

fn publish(paths: &[PathBuf], nats: &Nats, context: &Context) -> Result<()> {
    let broker = nats.broker()?.ok_or_else(|| Error::usage("publishing needs --nats URL"))?;
    let games: Result<Vec<_>> = if paths.is_empty() {
        let stored = context.journal()?.games()?;
        stored.iter().map(|game| Ok(context.registry.get(game)?.clone())).collect()
    } else {
        paths.iter().map(|path| read_game(path, &context.registry)).collect()
    };
    let games = games?;
    reprise_nats::publish_games(&broker, &games)?;
    show(games.iter().map(GameInfo::of).collect(), context)
}

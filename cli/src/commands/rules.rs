//! `reprise rules`

use std::path::{Path, PathBuf};

use reprise_core::{GameInfo, Ruleset};
use serde_json::{Value, json};

use crate::context::Context;
use crate::edits;
use crate::error::{Error, Result};
use crate::options::split_version;
use crate::output::{self, Out};
use crate::save::write_new;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Show this ruleset in full: each version, with its content and JSON Schemas. NAME@VERSION shows one version
    ruleset: Option<String>,

    /// Write the content files into this folder, to edit. Those of an older version go into a sub-folder
    #[arg(long, value_name = "DIR", requires = "ruleset")]
    out: Option<PathBuf>,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let wanted = args.ruleset.as_deref();
    let named = wanted.map(|name| context.ruleset(name)).transpose()?;
    if let Some((ruleset, folder)) = named.zip(args.out.as_deref()) {
        return write_sources(ruleset, folder, context);
    }

    let mut out = Out::new();
    let version = wanted.and_then(|named| split_version(named).ok()?.1);
    for game in
        games(named, context).into_iter().filter(|game| version.is_none_or(|it| it == game.version))
    {
        let details =
            if wanted.is_some() { details(context.registry.get(&game)?) } else { Vec::new() };
        if context.json {
            let mut line = json!({
                "ruleset": game.name,
                "rules_version": game.version,
                "content": game.content,
                "players": {"min": game.fewest_players, "max": game.most_players},
                "summary": game.summary,
            });
            details.into_iter().for_each(|(key, value)| line[key] = value);
            out.json(&line)?;
        } else {
            let name = format!("{} {}", game.name, game.version);
            out.line(format_args!("{name:<14} {:.12}  {}", game.content, game.summary))?;
            for (key, value) in details.iter().filter(|(_, value)| !value.is_null()) {
                out.lines(&format!("\n{key}: {value:#}"))?;
            }
        }
    }
    out.flush().map(|()| 0)
}

/// Every version of the game that is asked for, or else every game. A journal is opened only if the game is a
/// stored one, or to list them all.
fn games(wanted: Option<&Ruleset>, context: &Context) -> Vec<GameInfo> {
    let added = || context.registry.iter().map(GameInfo::of).collect();
    let mut games: Vec<_> = match wanted {
        Some(ruleset) if ruleset.file().is_none() => added(),
        _ => context.registry.games().unwrap_or_else(|cause| {
            output::aside(format_args!("warning: {cause}"));
            added()
        }),
    };
    games.retain(|game| wanted.is_none_or(|ruleset| ruleset.identity().name == game.name));
    games
}

fn write_sources(ruleset: &Ruleset, folder: &Path, context: &Context) -> Result<u8> {
    context.check_outside_journal(folder)?;
    let name = &ruleset.identity().name;
    let short_name = edits::short_name(ruleset, &context.registry);
    let folder = if short_name == *name { folder.to_owned() } else { folder.join(short_name) };
    let files: Vec<_> =
        ruleset.sources().into_iter().map(|(name, text)| (folder.join(name), text)).collect();
    if files.is_empty() {
        return Err(Error::usage(format_args!("`{name}` has no content files")));
    }
    for (path, text) in &files {
        if std::fs::read(path).is_ok_and(|held| held != text.as_bytes()) {
            let path = path.display();
            return Err(Error::usage(format_args!(
                "{path} exists and differs; choose another --out"
            )));
        }
    }
    let mut out = Out::new();
    for (path, text) in &files {
        write_new(path, text.as_bytes()).map_err(|why| Error::io(path.display(), why))?;
        let path = path.display().to_string();
        if context.json { out.json(&json!({"file": path})) } else { out.line(path) }?;
    }
    out.flush().map(|()| 0)
}

fn details(ruleset: &Ruleset) -> Vec<(&'static str, Value)> {
    vec![("catalogue", ruleset.catalogue()), ("schemas", json!(ruleset.schemas()))]
}

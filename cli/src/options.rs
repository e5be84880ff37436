//! Options that several commands share.

use std::num::NonZeroUsize;
use std::path::Path;

use reprise_core::{Difficulty, Ruleset, json, limits};
use reprise_verifier::batch::Pool;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::error::{Error, Result};
use crate::inputs::read_text;

/// The option of every command that works on many runs.
#[derive(clap::Args, Default)]
pub(crate) struct Jobs {
    /// How many threads to use [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    pub(crate) fn count(&self) -> Option<NonZeroUsize> {
        self.jobs.and_then(|jobs| NonZeroUsize::new(jobs.into()))
    }

    pub(crate) fn pool(&self) -> Result<Pool> {
        Pool::new(self.count()).map_err(|error| Error::io("starting threads", error))
    }
}

/// The value of `--setup`: JSON, or `@` and a file that holds it.
pub(crate) fn parse_setup(text: &str) -> std::result::Result<Map<String, Value>, String> {
    let read = |path| read_text(Path::new(path), limits::LINE_BYTES, "bytes in a setup");
    let held = text.strip_prefix('@').map(read).transpose().map_err(|why| why.to_string())?;
    match json::parse(held.as_deref().unwrap_or(text).as_bytes()) {
        Ok(Value::Object(setup)) => Ok(setup),
        Ok(_) => Err("a setup is a JSON object".to_owned()),
        Err(error) if text.starts_with('{') && !text.contains('"') => {
            Err(format!("{error}; if the shell has taken the double quotes away, give @FILE"))
        }
        Err(error) if held.is_none() && Path::new(text).is_file() => {
            Err(format!("{error}; a file is given as @{text}"))
        }
        Err(error) => Err(error.to_string()),
    }
}

/// Parses an enum from its JSON name, such as `verified`. The error for a typo suggests the nearest name.
pub(crate) fn parse_word<T: DeserializeOwned>(word: &str) -> std::result::Result<T, String> {
    json::from_value(&word.trim().into())
        .map_err(|error| error.message.replacen("variant", "word", 1))
}

/// Splits `xiangqi@1` into a game's name and its version.
pub(crate) fn split_version(text: &str) -> std::result::Result<(&str, Option<u32>), &'static str> {
    let Some((name, version)) = text.split_once('@') else { return Ok((text, None)) };
    Ok((name, Some(version.parse().map_err(|_| "a version is a number")?)))
}

/// Refuses a difficulty that the game's bot does not have.
pub(crate) fn check_difficulty(difficulty: Difficulty, ruleset: &Ruleset) -> Result<()> {
    if difficulty == Difficulty::Normal || ruleset.has_difficulties() {
        return Ok(());
    }
    let name = &ruleset.identity().name;
    Err(Error::usage(format_args!("--difficulty {difficulty}: `{name}` has only a normal bot")))
}

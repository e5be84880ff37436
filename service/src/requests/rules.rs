//! The games that the service has. Any token may ask for these.

use std::collections::BTreeSet;

use reprise_core::{Hash, catch_panic};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::service::Service;

/// The games of this build, and those that the journal stores.
#[derive(Serialize, JsonSchema)]
pub struct Games {
    /// Their names, whether or not the operator allows new runs of them.
    rulesets: BTreeSet<String>,
}

/// The names of the games.
pub fn list(service: &Service) -> Result<Games> {
    let rulesets = service.games()?.into_iter().map(|game| game.name).collect();
    Ok(Games { rulesets })
}

/// The rules that a new run of a game takes.
#[derive(Serialize, JsonSchema)]
pub struct Rules {
    /// The game.
    ruleset: String,
    /// Its version.
    rules_version: u32,
    /// The hash of its content.
    content: Hash,
    /// How many players a run may have.
    players: PlayerCount,
    /// Whether its bot has an easy and a hard difficulty.
    has_difficulties: bool,
    /// For a real-time game, the ticks in a second.
    tick_rate: Option<u32>,
    /// That content: units, spells, ships.
    catalogue: Value,
    /// JSON Schemas of its `setup`, `command` and `outcome`. Null if the game gives none.
    schemas: Value,
}

#[derive(Serialize, JsonSchema)]
struct PlayerCount {
    min: u8,
    max: u8,
}

/// The rules that a new run of the game `name` takes.
pub fn get(service: &Service, name: &str) -> Result<Rules> {
    service.registry().latest(name).map_err(|lack| Error::not_found(lack.code(), lack))?;
    let ruleset = service.allowed(name, None)?;
    let (catalogue, schemas) = catch_panic(|| (ruleset.catalogue(), json!(ruleset.schemas())))?;
    let identity = ruleset.identity();
    Ok(Rules {
        ruleset: identity.name.clone(),
        rules_version: identity.version,
        content: identity.content,
        players: PlayerCount { min: *ruleset.players().start(), max: *ruleset.players().end() },
        has_difficulties: ruleset.has_difficulties(),
        tick_rate: ruleset.tick_rate(),
        catalogue,
        schemas,
    })
}

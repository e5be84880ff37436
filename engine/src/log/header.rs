//! The header: all that is fixed before a run's first event.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::limits::{self, Exceeded};
use crate::{Hash, Identity, Seed};

/// The start of a log. The order of the fields is part of the format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Header {
    /// The ruleset's name.
    pub ruleset: String,
    /// The version of its rules.
    pub rules_version: u32,
    /// The hash of its content.
    pub content: Hash,
    /// The source of all randomness.
    pub seed: Seed,
    /// The players' ids, by seat. A log cannot be edited later, so opaque ids are better than names.
    pub players: Vec<String>,
    /// The game's setup, encoded.
    pub setup: Vec<u8>,
    /// How a service holds the run. Anyone can write this, so only a journal or a receipt proves
    /// it.
    pub custody: Option<Custody>,
    /// The challenge that the run is an attempt at.
    pub challenge: Option<String>,
    /// Any text. It gives different ids to runs whose headers are otherwise the same, such as two
    /// attempts at one challenge.
    pub nonce: Option<String>,
    /// Free text.
    pub labels: BTreeMap<String, String>,
}

/// How a service holds a run. The order of the variants is part of the format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Custody {
    /// The service issues the seed, the player plays offline, and the service accepts one log for
    /// that seed.
    Ticketed,
    /// The service keeps the seed secret, and takes each command as it is played.
    Refereed,
}

/// A header that no log may have.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HeaderError {
    /// Something is too long, or there are too many.
    #[error("the header is {0}")]
    Limit(#[from] Exceeded),
    /// A name has no characters.
    #[error("the header has an empty {0}")]
    Empty(&'static str),
}

impl HeaderError {
    /// A stable word for the cause.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Limit(_) => "limit",
            Self::Empty(_) => "empty_name",
        }
    }
}

impl Header {
    /// A header without custody, challenge, nonce or labels.
    pub fn new(ruleset: &Identity, seed: Seed, players: Vec<String>, setup: Vec<u8>) -> Self {
        Self {
            ruleset: ruleset.name.clone(),
            rules_version: ruleset.version,
            content: ruleset.content,
            seed,
            players,
            setup,
            custody: None,
            challenge: None,
            nonce: None,
            labels: BTreeMap::new(),
        }
    }

    /// Checks the header against the limits of the format.
    pub fn check(&self) -> Result<(), HeaderError> {
        limits::check(self.players.len(), limits::PLAYERS, "players")?;
        limits::check(self.labels.len(), limits::LABELS, "labels")?;
        limits::check(self.setup.len(), limits::PAYLOAD_BYTES, "bytes in a setup")?;
        name(&self.ruleset, "ruleset")?;
        self.players.iter().try_for_each(|player| name(player, "player name"))?;
        self.challenge.iter().try_for_each(|challenge| name(challenge, "challenge"))?;
        self.nonce.iter().try_for_each(|nonce| name(nonce, "nonce"))?;
        for (key, value) in &self.labels {
            name(key, "label key")?;
            limits::check(value.len(), limits::LABEL_BYTES, "bytes in a label")?;
        }
        Ok(())
    }
}

fn name(text: &str, what: &'static str) -> Result<(), HeaderError> {
    if text.is_empty() {
        return Err(HeaderError::Empty(what));
    }
    Ok(limits::check(text.len(), limits::NAME_BYTES, "bytes in a name")?)
}

//! What the journal holds of a flag, which asks a moderator to look at a player. A flag changes no result.

use std::fmt;
use std::str::FromStr;

use reprise_core::Hash;
use reprise_journal::{ActionId, PersonId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Why a flag is raised. The order of the variants is part of the stored format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FlagReason {
    /// An attempt passes through the rare states of an earlier one.
    Copy,
    /// One player wins again and again against the same other.
    WinTrading,
    /// Commands or inputs come faster or more evenly than a person's.
    Timing,
    /// A player gives the commands of the game's own bot.
    Bot,
    /// A name looks like an earlier one.
    SimilarName,
}

/// What has become of a flag. The order of the variants is part of the stored format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FlagStatus {
    /// It waits for a moderator.
    Open,
    /// A moderator has found nothing wrong.
    Dismissed,
    /// Its run has been annulled.
    Annulled,
    /// Its player has been banned.
    Banned,
    /// The service has taken it back, because later attempts show that the line is common, or a player was erased.
    Withdrawn,
}

/// Eight bytes of the time at which it was raised, so that ids sort by that, and four random ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FlagId(pub(crate) [u8; 12]);

impl FlagId {
    pub(crate) const FIRST: Self = Self([0; 12]);
    pub(crate) const LAST: Self = Self([0xff; 12]);
}

impl fmt::Display for FlagId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::encode(self.0))
    }
}

impl FromStr for FlagId {
    type Err = hex::FromHexError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hex::FromHex::from_hex(text).map(Self)
    }
}

/// It is a stored format, and says nothing of any player. Both times are in Unix milliseconds.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct StoredFlag {
    pub(crate) id: FlagId,
    /// Its entry in the feed, which owns its [`Grounds`].
    pub(crate) action: ActionId,
    pub(crate) reason: FlagReason,
    pub(crate) status: FlagStatus,
    pub(crate) raised_at: u64,
    pub(crate) closed_at: Option<u64>,
}

/// What a check has found. It holds no name, command or state, since every role can read it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Finding {
    /// One sentence.
    pub(crate) summary: String,
    /// An object of named numbers.
    pub(crate) figures: Value,
}

/// Whom a flag is about, and why. It is stored as JSON, and is erased with either player.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Grounds {
    pub(crate) person: PersonId,
    pub(crate) run: Hash,
    pub(crate) other_person: Option<PersonId>,
    pub(crate) other_run: Option<Hash>,
    pub(crate) finding: Finding,
}

impl Grounds {
    /// Those of a flag about one player alone.
    pub(crate) fn new(person: PersonId, run: Hash, finding: Finding) -> Self {
        Self { person, run, other_person: None, other_run: None, finding }
    }
}

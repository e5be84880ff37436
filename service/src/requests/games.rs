//! Adding a game to a running service, and listing those that its journal stores.

use reprise_core::{GameInfo, Hash};
use reprise_journal::Stored;
use schemars::JsonSchema;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::games::{self, AddError};
use crate::service::Service;

/// A game that the journal stores.
#[derive(Serialize, JsonSchema)]
pub struct StoredGame {
    /// Its name.
    ruleset: String,
    /// Its version.
    rules_version: u32,
    /// The hash of its file, which a log's header pins.
    content: Hash,
    /// How many players a run may have.
    players: PlayerCount,
    /// One line on what it is.
    summary: String,
    /// The size of its file.
    bytes: u32,
}

/// The fewest and the most players.
#[derive(Serialize, JsonSchema)]
struct PlayerCount {
    min: u8,
    max: u8,
}

impl From<GameInfo> for StoredGame {
    fn from(game: GameInfo) -> Self {
        Self {
            ruleset: game.name,
            rules_version: game.version,
            content: game.content,
            players: PlayerCount { min: game.fewest_players, max: game.most_players },
            summary: game.summary,
            bytes: game.size,
        }
    }
}

/// A game that has been handed in.
#[derive(Serialize, JsonSchema)]
pub struct AddedGame {
    #[serde(flatten)]
    game: StoredGame,
    /// False if the journal had this very file already.
    new: bool,
}

impl AddedGame {
    /// The answer for a game that the journal now has.
    pub fn new(game: GameInfo, stored: Stored) -> Self {
        Self { game: game.into(), new: stored == Stored::New }
    }
}

/// Stores a module or a content pack. If it is its game's highest version, new runs take it at once. Runs
/// that are open keep the version that they began with.
pub fn add(service: &Service, file: Vec<u8>) -> Result<AddedGame> {
    match games::add(service.journal(), service.registry(), file) {
        Ok((game, stored)) => Ok(AddedGame::new(game, stored)),
        Err(AddError::File(error)) => {
            Err(Error::refused(error.code(), format_args!("the file is refused: {error}")))
        }
        Err(error @ AddError::Taken(_)) => Err(Error::conflict("version_exists", error)),
        Err(AddError::Journal(error)) => Err(error.into()),
        Err(AddError::Record(cause)) => Err(Error::internal("journal_error", cause)),
    }
}

/// The games that the journal stores.
#[derive(Serialize, JsonSchema)]
pub struct StoredGames {
    /// By name and then by version. Built-in games are not among them.
    games: Vec<StoredGame>,
}

/// Every version of every game that the journal stores.
pub fn list(service: &Service) -> Result<StoredGames> {
    let games =
        games::list(service.journal()).map_err(|cause| Error::internal("journal_error", cause))?;
    Ok(StoredGames { games: games.into_iter().map(StoredGame::from).collect() })
}

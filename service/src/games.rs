//! The games that a journal stores: modules and content packs. They are kept as notes, so every backup,
//! restore and copy of the journal carries them.

use std::sync::Arc;

use reprise_core::{GameFileError, GameInfo, GameStore, Registry, codec, limits};
use reprise_journal::{End, Journal, Stored};

use crate::keys;

/// A file is cut into parts of this size. It is part of the stored format.
const PART_BYTES: usize = 512 << 10;
const _: () = assert!(PART_BYTES <= limits::RECORD_BYTES);

/// Why a game is not stored.
#[derive(Debug, thiserror::Error)]
pub(crate) enum AddError {
    #[error(transparent)]
    File(#[from] GameFileError),
    #[error(
        "the journal has `{}` {} already, with other bytes ({:.12}); a stored game never changes, and \
         a rebuild differs in its bytes, so give this one a higher version",
        .0.name, .0.version, .0.content
    )]
    Taken(GameInfo),
    #[error(transparent)]
    Journal(#[from] reprise_journal::Error),
    #[error("{0}")]
    Record(String),
}

/// Checks a game's file and stores it. Storing the same file again changes nothing.
pub(crate) fn add(
    journal: &Journal,
    registry: &Registry,
    file: Vec<u8>,
) -> Result<(GameInfo, Stored), AddError> {
    let ruleset = registry.read_game(file)?;
    let game = GameInfo::of(&ruleset);
    let key = keys::game(&game.name, game.version);
    let check_not_taken = || match journal.note(&key)?.map(|note| read_info(&note)).transpose() {
        Ok(Some(other)) if other.content != game.content => Err(AddError::Taken(other)),
        other => other.map(drop).map_err(AddError::Record),
    };
    let put = |key, value| {
        journal.put_note(key, value)?.map_err(|error| AddError::Record(error.to_string()))
    };

    check_not_taken()?;
    // The parts come first, so that a crash never leaves a game without its file. They are put even if the
    // game is there, which mends a file that a salvage has lost parts of.
    for (number, part) in (0..).zip(ruleset.file().unwrap_or_default().chunks(PART_BYTES)) {
        put(keys::game_file(game.content, number), part.to_vec())?;
    }
    let stored = put(
        key.clone(),
        codec::encode(&game).map_err(|error| AddError::Record(error.to_string()))?,
    )?;
    // A key keeps its first value, so of two builds that arrive at once, one finds the other's here.
    check_not_taken()?;
    registry.note_stored(ruleset);
    Ok((game, stored))
}

/// Every stored game, by name and then by version.
pub(crate) fn list(journal: &Journal) -> Result<Vec<GameInfo>, String> {
    let (low, high) = keys::all_with(b'g');
    let notes =
        journal.notes(&*low..=&*high, End::Low, usize::MAX).map_err(|error| error.to_string())?;
    let mut games = notes.iter().map(|(_, note)| read_info(note)).collect::<Result<Vec<_>, _>>()?;
    games.sort_by(|one, other| (&one.name, one.version).cmp(&(&other.name, other.version)));
    Ok(games)
}

pub(crate) fn file(journal: &Journal, game: &GameInfo) -> Result<Vec<u8>, String> {
    let mut file = Vec::new();
    for number in 0..game.size.div_ceil(PART_BYTES as u32) {
        let part = journal
            .note(&keys::game_file(game.content, number))
            .map_err(|error| error.to_string())?;
        file.extend(part.ok_or("the journal has lost part of its file; add the same file again")?);
    }
    Ok(file)
}

fn read_info(note: &[u8]) -> Result<GameInfo, String> {
    codec::decode(note)
        .map_err(|error| format!("the journal's record of a game is unreadable: {error}"))
}

/// A journal as the store of a [`Registry`].
pub(crate) struct JournalGames(pub(crate) Arc<Journal>);

impl GameStore for JournalGames {
    fn games(&self) -> Result<Vec<GameInfo>, String> {
        list(&self.0)
    }

    fn file(&self, game: &GameInfo) -> Result<Vec<u8>, String> {
        file(&self.0, game)
    }
}

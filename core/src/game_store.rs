//! Games that are kept outside the program, such as in a journal, and are loaded when first needed.

use std::sync::{Mutex, OnceLock, PoisonError};

use reprise_engine::{Hash, Ruleset};
use serde::{Deserialize, Serialize};

/// What is known of a game without loading it.
// A journal stores this, so the order of the fields is part of its format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameInfo {
    /// Its name.
    pub name: String,
    /// Its rules version.
    pub version: u32,
    /// The hash that a log's header pins.
    pub content: Hash,
    /// The fewest players that it takes.
    pub fewest_players: u8,
    /// The most.
    pub most_players: u8,
    /// One line on what it is.
    pub summary: String,
    /// The size of its file in bytes, or 0 if it is compiled in.
    pub size: u32,
}

impl GameInfo {
    /// The description of a game that is loaded.
    pub fn of(ruleset: &Ruleset) -> Self {
        let identity = ruleset.identity();
        let (fewest_players, most_players) = ruleset.players().into_inner();
        Self {
            name: identity.name.clone(),
            version: identity.version,
            content: identity.content,
            fewest_players,
            most_players,
            summary: ruleset.summary().to_owned(),
            size: ruleset.file().map_or(0, |file| file.len() as u32),
        }
    }
}

/// A place that keeps games' files. It may gain games at any time, and never loses or changes one. An error
/// is a sentence for people.
pub trait GameStore: Send + Sync {
    /// Every game that it has.
    fn games(&self) -> Result<Vec<GameInfo>, String>;

    /// The file of one of those games.
    fn file(&self, game: &GameInfo) -> Result<Vec<u8>, String>;

    /// Whether it can have several builds of one name and version. If so, a log must name its build.
    fn may_have_rebuilds(&self) -> bool {
        false
    }
}

/// The games that have been loaded from a store so far.
#[derive(Default)]
pub(crate) struct LoadedGames {
    /// Nothing is ever removed, so a `&Ruleset` stays good while other threads add more.
    slots: boxcar::Vec<Slot>,
    adding_slot: Mutex<()>,
}

struct Slot {
    content: Hash,
    /// Compiling takes seconds, so one thread does it. Threads that need other games do not wait.
    loading: Mutex<()>,
    ruleset: OnceLock<Ruleset>,
}

impl LoadedGames {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Ruleset> {
        self.slots.iter().filter_map(|(_, slot)| slot.ruleset.get())
    }

    /// The game with this content hash. `load` is called unless it is loaded already.
    pub(crate) fn get_or_load<E>(
        &self,
        content: Hash,
        load: impl FnOnce() -> Result<Ruleset, E>,
    ) -> Result<&Ruleset, E> {
        let slot = self.slot(content);
        let _loading = slot.loading.lock().unwrap_or_else(PoisonError::into_inner);
        match slot.ruleset.get() {
            Some(ruleset) => Ok(ruleset),
            None => load().map(|ruleset| slot.ruleset.get_or_init(|| ruleset)),
        }
    }

    fn slot(&self, content: Hash) -> &Slot {
        let _adding = self.adding_slot.lock().unwrap_or_else(PoisonError::into_inner);
        let found = self.slots.iter().find(|(_, slot)| slot.content == content);
        let new = || Slot { content, loading: Mutex::new(()), ruleset: OnceLock::new() };
        &self.slots[found.map_or_else(|| self.slots.push(new()), |(index, _)| index)]
    }
}

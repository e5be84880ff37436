//! The names that only the service gives: those of bots and of guests.

use reprise_core::Difficulty;

use crate::error::{Error, Result};

const GUEST_PREFIX: &str = "(guest ";

/// The name in a seat that the service plays itself.
pub(crate) fn bot_name(difficulty: Difficulty) -> &'static str {
    match difficulty {
        Difficulty::Easy => "(easy bot)",
        Difficulty::Normal => "(normal bot)",
        Difficulty::Hard => "(hard bot)",
    }
}

/// The difficulty of the bot that has this name.
pub(crate) fn bot_named(name: &str) -> Option<Difficulty> {
    Difficulty::ALL.into_iter().find(|&difficulty| bot_name(difficulty) == name)
}

/// A name for someone who accepts an invitation without a pass, from a random id. It lasts for one game.
pub(crate) fn guest_name(id: &str) -> String {
    format!("{GUEST_PREFIX}{id:.12})")
}

/// Whether only the service may give this name. Its holder could otherwise take over a guest's seat, or have
/// everyone's games against a bot erased.
pub(crate) fn is_reserved(name: &str) -> bool {
    bot_named(name).is_some() || is_guest(name)
}

fn is_guest(name: &str) -> bool {
    name.starts_with(GUEST_PREFIX) && name.ends_with(')')
}

/// The name whose share of the service a seat uses. All guests of one host have one share between them, or else a pass
/// could make any number of shares.
pub(crate) fn share_holder(players: &[String], seat: usize) -> Option<String> {
    match players {
        [guest, host] | [host, guest] if players.get(seat) == Some(guest) && is_guest(guest) => {
            Some(format!("{GUEST_PREFIX}of {host})"))
        }
        _ => players.get(seat).cloned(),
    }
}

/// Refuses to ban or erase a bot, which would end or remove everyone's games against it.
pub(crate) fn check_not_bot(name: &str) -> Result<()> {
    bot_named(name)
        .map_or(Ok(()), |_| Err(Error::refused("reserved_name", "that name stands for a bot")))
}

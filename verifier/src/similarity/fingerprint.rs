//! What a run did, in the form that an index takes.

use reprise_core::log::{Action, UnverifiedLog};
use reprise_core::{Replayer, Ruleset, catch_panic, limits};
use serde::{Deserialize, Serialize};

use super::digest;
use super::reading::{FieldId, Reading};
use super::surprise::{Choices, Surprise};

/// How many of an attempt's first steps are weighed, and kept for later attempts to be compared with.
pub(super) const KEPT_STEPS: usize = 512;

/// The states that a run passes through, and how surprising each of its choices is.
///
/// It has an entry for every event, so padding pushes nothing out. The limit on a log's events bounds its size,
/// which is about 150 bytes an event. An [`Index`](super::Index) keeps much less of it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Fingerprint {
    pub(super) events: Vec<Event>,
    /// The first seat's, or 0 in a game without scores.
    pub(super) score: i64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Event {
    /// What the event adds to the digest of each field that it changes.
    pub(super) changes: Box<[(FieldId, u64)]>,
    pub(super) command: u32,
    pub(super) surprise: Surprise,
}

impl Fingerprint {
    /// Replays `log`, and asks the game's bot about its choices. Returns `None` if the log does not play.
    pub fn of(log: &UnverifiedLog, ruleset: &Ruleset) -> Option<Self> {
        if log.events.len() > limits::EVENTS {
            return None;
        }
        catch_panic(|| Self::replay(log, ruleset)).ok()?
    }

    fn replay(log: &UnverifiedLog, ruleset: &Ruleset) -> Option<Self> {
        let mut replayer = Replayer::start(ruleset, log).ok()?;
        let mut choices = Choices::new(ruleset, log.header.seed);
        let mut before = Reading::of(replayer.run());
        let mut events = Vec::with_capacity(log.events.len());
        while let Some(next) = replayer.next_event() {
            let surprise = if events.len() < KEPT_STEPS {
                choices.weigh(replayer.run(), &next.action)
            } else {
                Surprise::default()
            };
            replayer.step().ok()?;
            let after = Reading::of(replayer.run());
            let changes = before.changes(&after);
            let changes = changes.map(|(id, old, new)| (id, new.digest.wrapping_sub(old.digest)));
            let command = command_digest(&next.action);
            events.push(Event { changes: changes.collect(), command, surprise });
            before = after;
        }
        let score = replayer.run().scores().and_then(|scores| scores.first().copied());
        Some(Self { events, score: score.unwrap_or(0) })
    }
}

fn command_digest(action: &Action) -> u32 {
    match action {
        Action::Command { command, .. } => digest::pair(0, digest::bytes(command)) as u32,
        Action::Forfeit(_) => 0,
    }
}

//! What a service needs from the rules to store a run, besides its verdict.

use reprise_core::ladder::{self, Provenance, Snapshot};
use reprise_core::log::{Action, UnverifiedLog};
use reprise_core::{Actor, ChainedRun, Ruleset, Run};
use serde::{Deserialize, Serialize};

/// What the end of a run means for its players' standings.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ending {
    /// By seat. It is empty if the run is not rated.
    pub rating_changes: Vec<i32>,
    /// The seat that gave the game up.
    pub abandoned_by: Option<u8>,
}

impl Ending {
    /// Asks the rules, which may panic. `ratings` are the players', if the run is rated. A real-time game that gives
    /// no changes of its own is rated as a match between each pair of its players.
    pub fn of(run: &Run, ruleset: &Ruleset, ratings: Option<&[u32]>) -> Self {
        let changes = ratings.and_then(|ratings| {
            let by_pairs =
                || ruleset.tick_rate().and_then(|_| ladder::elo_by_pairs(&run.scores()?, ratings));
            run.rating_changes(ratings).or_else(by_pairs)
        });
        Self { rating_changes: changes.unwrap_or_default(), abandoned_by: run.abandoned_by() }
    }
}

/// A team that a player has sent into battle.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Team {
    /// The player's seat.
    pub seat: u8,
    /// The event that sent it.
    pub from: Provenance,
    /// The team itself.
    pub snapshot: Snapshot,
    /// Whether the game finds it fit for its round.
    pub is_credible: bool,
}

/// What a ticket's true log adds to the journal.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TicketResult {
    /// In the order of their events.
    pub teams: Vec<Team>,
    /// The changes to the standings.
    pub ending: Ending,
}

impl TicketResult {
    /// Plays a verified log a second time, and asks the rules on the way. They may panic. It gives `None` if they
    /// play the log differently this time, so rules that are not deterministic rate nobody.
    ///
    /// `ratings` are the players', unless the ticket is unrated. An unrated ticket supplies no teams either.
    pub fn of(log: &UnverifiedLog, ruleset: &Ruleset, ratings: Option<&[u32]>) -> Option<Self> {
        let id = log.header.id();
        let mut chained = ChainedRun::start(ruleset, &log.header).ok()?;
        let mut teams = Vec::new();
        for (event, step) in (1..).zip(&log.events) {
            let snapshot = ratings.and_then(|_| chained.run().snapshot(&step.action));
            let played = chained.record(step.action.clone()).ok()?;
            if step.state != Some(played.state) {
                return None;
            }
            if let Some(snapshot) = snapshot
                && let Action::Command { by: Actor::Player(seat), .. } = step.action
            {
                let from = Provenance { run: id, event, head: chained.head() };
                let is_credible = ruleset.is_credible(&snapshot);
                teams.push(Team { seat, from, snapshot, is_credible });
            }
        }
        let run = chained.run();
        run.outcome()?;
        let ratings = ratings.filter(|_| !run.is_stated());
        Some(Self { teams, ending: Ending::of(run, ruleset, ratings) })
    }
}

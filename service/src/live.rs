//! An open run in memory: its state, its deadlines, and the events that are not yet stored.

use reprise_core::ladder::Provenance;
use reprise_core::log::{Action, Custody, Event, Forfeit, ForfeitReason, Header, UnverifiedLog};
use reprise_core::{
    Actor, ChainedRun, Difficulty, Hash, Refusal, Replayer, Ruleset, Run, catch_panic, limits,
};
use reprise_journal::Note;
use reprise_verifier::ending::Team;
use serde::{Deserialize, Serialize};

use crate::blame::{self, Activity, VOID};
use crate::error::{Error, Result};
use crate::pairing::Pairing;
use crate::reserved_names;

/// How many bytes of a log the players' commands may take, in equal shares. The rest is kept for the
/// header, the hashes, the referee's events, a forfeit and the seal.
const PLAYERS_BYTES: usize = limits::RUN_BYTES / 4 * 3;

/// How long a game from the queue waits for each player's first command.
const FIRST_COMMAND_MS: u64 = 120_000;

/// What the service fixes as it opens a run, besides the header. It is a stored format.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Terms {
    /// Each player's rating.
    pub(crate) ratings: Vec<u32>,
    /// When the run's life is over, or its challenge closes, in Unix milliseconds.
    pub(crate) ends_at: Option<u64>,
    /// The milliseconds that a player has for each command.
    pub(crate) deadline: Option<u64>,
}

/// An open run. Hold the run's lock for as long as you have one. It is taken out of the cache while
/// it is played on, so after any failure the next request rebuilds it from the journal.
pub(crate) struct LiveRun {
    pub(crate) id: Hash,
    pub(crate) header: Header,
    pub(crate) terms: Terms,
    /// How its players came together, if passes opened it for two.
    pub(crate) pairing: Option<Pairing>,
    pub(crate) ruleset: Ruleset,
    pub(crate) chained: ChainedRun,
    pub(crate) activity: Activity,
    /// The run's head in the journal.
    pub(crate) stored_head: Hash,
    /// The events that have been played since that head.
    pub(crate) new_events: Vec<Event>,
    /// The teams that they have sent into battle.
    pub(crate) new_teams: Vec<Team>,
    /// What else is stored with them if the run counts.
    pub(crate) new_notes: Vec<Note>,
}

impl LiveRun {
    /// A run before its first event.
    pub(crate) fn start(ruleset: &Ruleset, header: Header, terms: Terms, now: u64) -> Result<Self> {
        let chained = contain(header.id(), || ChainedRun::start(ruleset, &header))??;
        let players = header.players.len();
        let activity = contain(header.id(), || Activity::new(players, chained.run(), now))?;
        Ok(Self::stored(ruleset, header, terms, chained, activity))
    }

    /// Rebuilds a run from its log. The times of its events are not stored, so all count as `now`.
    pub(crate) fn replay(
        ruleset: &Ruleset,
        log: UnverifiedLog,
        terms: Terms,
        head: Hash,
        now: u64,
    ) -> Result<Self> {
        let id = log.header.id();
        let replay = || {
            let mut replayer = Replayer::start(ruleset, &log).ok()?;
            let mut activity = Activity::new(log.header.players.len(), replayer.run(), now);
            while let Some(event) = replayer.next_event() {
                replayer.step().ok()?;
                activity.record(&event.action, replayer.run(), now);
            }
            activity.is_timed = false;
            Some((replayer.into_run(), activity))
        };
        let (run, activity) = contain(id, replay)?
            .filter(|_| log.head() == Some(head))
            .ok_or_else(|| Error::engine_fault(id, "do not play its log as it is stored"))?;
        Ok(Self::stored(ruleset, log.header, terms, ChainedRun::resume(run, head), activity))
    }

    /// A run all of whose events are in the journal.
    pub(crate) fn stored(
        ruleset: &Ruleset,
        header: Header,
        terms: Terms,
        chained: ChainedRun,
        activity: Activity,
    ) -> Self {
        Self {
            id: header.id(),
            header,
            terms,
            pairing: None,
            ruleset: ruleset.clone(),
            stored_head: chained.head(),
            chained,
            activity,
            new_events: Vec::new(),
            new_teams: Vec::new(),
            new_notes: Vec::new(),
        }
    }

    /// The error for rules that misbehave in this run. `what` completes "the rules …".
    pub(crate) fn fault(&self, what: &str) -> Error {
        Error::engine_fault(self.id, what)
    }

    /// Asks the rules something about the run, and catches a panic.
    pub(crate) fn ask<T>(&self, question: impl FnOnce(&Run) -> T) -> Result<T> {
        contain(self.id, || question(self.chained.run()))
    }

    /// Plays an action, without storing it. A refusal, which is the inner error, changes nothing.
    pub(crate) fn play(
        &mut self,
        action: Action,
        now: u64,
    ) -> Result<std::result::Result<(), Refusal>> {
        let played = contain(self.id, || {
            let snapshot = self.chained.run().snapshot(&action);
            let snapshot = snapshot.map(|snapshot| (self.ruleset.is_credible(&snapshot), snapshot));
            let event = self.chained.record(action)?;
            self.activity.record(&event.action, self.chained.run(), now);
            Ok((event, snapshot))
        })?;
        let (event, snapshot) = match played {
            Ok(played) => played,
            Err(refusal) => return Ok(Err(refusal)),
        };
        // Every attempt at a challenge has the same draft, so its teams must stay out of the pool.
        let supplies_teams = self.ratings().is_some();
        if let Some((is_credible, snapshot)) = snapshot.filter(|_| supplies_teams)
            && let Actor::Player(seat) = event.action.by()
        {
            let number = self.chained.run().events();
            let from = Provenance { run: self.id, event: number, head: self.chained.head() };
            self.new_teams.push(Team { seat, from, snapshot, is_credible });
        }
        self.new_events.push(event);
        Ok(Ok(()))
    }

    /// Ends the run with a forfeit, without storing it.
    pub(crate) fn forfeit(&mut self, forfeit: Forfeit, now: u64) -> Result<()> {
        let played = self.play(Action::Forfeit(forfeit), now)?;
        if played.is_err() || self.ask(Run::outcome)?.is_none() {
            return Err(self.fault("do not end it on a forfeit"));
        }
        Ok(())
    }

    pub(crate) fn is_friendly(&self) -> bool {
        self.pairing.is_some_and(Pairing::is_friendly)
    }

    /// Its players' ratings, unless it is friendly or an attempt at a challenge, and so is unrated.
    pub(crate) fn ratings(&self) -> Option<&[u32]> {
        (self.header.challenge.is_none() && !self.is_friendly()).then_some(&self.terms.ratings)
    }

    /// The seat and the difficulty of a bot that the run waits for.
    pub(crate) fn awaited_bot(&self) -> Option<(u8, Difficulty)> {
        let seats = (0..).zip(&self.activity.seats).zip(&self.header.players);
        let mut awaited = seats.filter(|((_, seat), _)| seat.is_awaited);
        awaited.find_map(|((number, _), name)| Some((number, reserved_names::bot_named(name)?)))
    }

    /// The forfeit that ends the run if the log is full, or if a player has used up their share.
    pub(crate) fn out_of_room(&self) -> Option<Forfeit> {
        let run = self.chained.run();
        let seats = &self.activity.seats;
        if !run.has_room(Actor::Referee) {
            return Some(blame::at_full_log(seats));
        }
        let share = PLAYERS_BYTES / seats.len();
        let (player, _) = (0..).zip(seats).find(|&(number, seat)| {
            seat.bytes > share || (seat.is_awaited && !run.has_room(Actor::Player(number)))
        })?;
        Some(Forfeit { player, reason: ForfeitReason::EventLimit })
    }

    /// The forfeit that ends a ticket for this reason. With several players, the log is their server's work, so none
    /// of them is blamed.
    pub(crate) fn ticket_forfeit(&self, reason: ForfeitReason) -> Forfeit {
        if self.header.players.len() == 1 { Forfeit { player: 0, reason } } else { VOID }
    }

    /// When the run times out if nobody acts, and the forfeit that then ends it.
    ///
    /// Any event restarts the deadline for every player. Where two players act at once, one could
    /// otherwise keep changing the head, so that the other's commands failed until their time ran out.
    pub(crate) fn timeout(&self) -> Timeout {
        let Activity { seats, last_event_at, .. } = &self.activity;
        if !seats.iter().any(|seat| seat.is_awaited) || self.awaited_bot().is_some() {
            // A run waits for the referee or a bot only if the service crashed while opening it.
            return Timeout { at: 0, forfeit: VOID };
        }
        let end_of_life = self.terms.ends_at.unwrap_or(u64::MAX);
        // The service cannot see a ticket being played. If a lapsed ticket were void, a player could
        // drop every seed that they disliked at no cost.
        if self.header.custody == Some(Custody::Ticketed) {
            return Timeout { at: end_of_life, forfeit: self.ticket_forfeit(ForfeitReason::Lapse) };
        }
        let deadline = last_event_at.saturating_add(self.terms.deadline.unwrap_or(u64::MAX));
        // The queue can pair someone who has just closed their page, and who must not lose a game that they never saw.
        if self.pairing == Some(Pairing::Queue)
            && seats.iter().any(|seat| seat.is_awaited && seat.commands == 0)
        {
            let at = last_event_at.saturating_add(FIRST_COMMAND_MS).min(deadline).min(end_of_life);
            return Timeout { at, forfeit: VOID };
        }
        if deadline <= end_of_life {
            return Timeout { at: deadline, forfeit: blame::at_deadline(seats) };
        }
        let idle = end_of_life.saturating_sub(*last_event_at);
        Timeout { at: end_of_life, forfeit: blame::at_end_of_life(seats, idle) }
    }
}

/// How a run ends if nobody acts.
pub(crate) struct Timeout {
    /// In Unix milliseconds.
    pub(crate) at: u64,
    pub(crate) forfeit: Forfeit,
}

/// Calls a game's rules on a state that may be hidden. A panic's message could quote the state, so it is left
/// out of the error, and is logged only at the level `debug`.
pub(crate) fn contain<T>(run: Hash, rules: impl FnOnce() -> T) -> Result<T> {
    catch_panic(rules).map_err(|fault| {
        tracing::debug!(%run, error = fault.message(), "the rules of a live run failed");
        Error::engine_fault(
            run,
            &format!("fail [{}]; the log level `debug` shows their error", fault.code()),
        )
    })
}

//! An open run in the service's hands. Whoever has one holds the run's lock. It leaves the cache while
//! it is played on, so after any failure the next request starts again from the journal.

use reprise_core::ladder::Provenance;
use reprise_core::log::chain::Chain;
use reprise_core::log::{Action, Event, Forfeit, ForfeitReason, Header};
use reprise_core::{Actor, Hash, Refusal, Ruleset, Run, limits};
use reprise_journal::{Extras, RunInfo};
use reprise_verifier::{Judged, guarded};
use serde::{Deserialize, Serialize};

use crate::blame::{self, Seat};
use crate::clock::is_void;
use crate::problem::{Problem, Result};
use crate::service::Service;
use crate::{ending, keys, matching};

/// The bytes of a log that the players share. The rest is for the header, hashes, the referee's
/// events, the forfeit and the seal.
const PLAYERS_BYTES: usize = limits::RUN_BYTES / 4 * 3;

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

pub(crate) struct Live {
    pub(crate) id: Hash,
    pub(crate) header: Header,
    pub(crate) terms: Terms,
    pub(crate) ruleset: Ruleset,
    pub(crate) run: Run,
    pub(crate) seats: Vec<Seat>,
    /// When the last event came, or else when the run was opened or the service started.
    pub(crate) last_event_at: u64,
    /// The head in the journal.
    pub(crate) stored: Hash,
    /// What has been played since, and what goes with it.
    chain: Chain,
    events: Vec<Event>,
    extras: Extras,
}

impl Live {
    /// A run before its first event.
    pub(crate) fn start(ruleset: &Ruleset, header: Header, terms: Terms, now: u64) -> Result<Self> {
        let (id, ruleset) = (header.id(), ruleset.clone());
        let run = contain(id, || Run::start(&ruleset, &header))??;
        let mut live = Self {
            id,
            seats: vec![Seat::default(); header.players.len()],
            last_event_at: now,
            header,
            terms,
            ruleset,
            run,
            stored: id,
            chain: Chain::new(id),
            events: Vec::new(),
            extras: Extras::default(),
        };
        live.update_awaited()?;
        Ok(live)
    }

    /// Notes in each seat whether the run now waits for it.
    fn update_awaited(&mut self) -> Result<()> {
        let awaited = self.ask(Run::actors)?;
        for (player, seat) in (0..).map(Actor::Player).zip(&mut self.seats) {
            if !seat.is_awaited {
                seat.silent_since = self.run.events();
            }
            seat.is_awaited = awaited.contains(player);
            seat.was_awaited |= seat.is_awaited;
        }
        Ok(())
    }

    /// An open run: from the cache, or else by playing its log, as once after a restart.
    pub(crate) fn take(service: &Service, info: &RunInfo) -> Result<Self> {
        if let Some(live) = service.cache.take(info.id, service.registry())
            && live.stored == info.head
        {
            return Ok(live);
        }
        let draft = service.draft(info)?;
        let lost = || Problem::conflict("not_in_custody", "this service did not open the run");
        if draft.header.custody.is_none() {
            return Err(lost());
        }
        let terms = match service.note(&keys::terms(info.id))? {
            Some(terms) => terms,
            // A salvage may have lost them, and the run is only to be voided.
            None if is_void(service, info) => {
                Terms { ratings: Vec::new(), ends_at: None, deadline: None }
            }
            None => return Err(lost()),
        };
        // No player loses the time for which the service was down.
        let since =
            if info.commit <= service.started.1 { service.started.0 } else { service.now() };
        let mut live = Self::start(service.rules_of(&draft.header)?, draft.header, terms, since)?;
        for step in draft.steps {
            live.play(step.action, since)?.map_err(|_| live.fault("refuse its log"))?;
        }
        if live.chain.head() != info.head {
            return Err(live.fault("play its log to another head"));
        }
        if info.events > 0 {
            service.metrics.replays.inc();
        }
        live.stand_at(info.head);
        Ok(live)
    }

    /// Takes the state as that of the journal at this head.
    pub(crate) fn stand_at(&mut self, head: Hash) {
        (self.stored, self.chain) = (head, Chain::new(head));
        (self.events, self.extras) = Default::default();
    }

    pub(crate) fn head(&self) -> Hash {
        self.chain.head()
    }

    pub(crate) fn fault(&self, what: &str) -> Problem {
        Problem::engine_fault(self.id, what)
    }

    /// Asks the rules something.
    pub(crate) fn ask<T>(&self, question: impl FnOnce(&Run) -> T) -> Result<T> {
        contain(self.id, || question(&self.run))
    }

    /// Plays an action, which is not yet stored. A refusal changes nothing.
    pub(crate) fn play(
        &mut self,
        action: Action,
        now: u64,
    ) -> Result<std::result::Result<(), Refusal>> {
        let run = &mut self.run;
        let played = contain(self.id, || {
            let snapshot = run.snapshot(&action);
            run.apply(&action).map(|()| (snapshot, run.state_hash()))
        })?;
        let (snapshot, state) = match played {
            Ok(played) => played,
            Err(refusal) => return Ok(Err(refusal)),
        };
        for seat in self.seats.iter_mut().filter(|seat| seat.is_awaited) {
            seat.waited += now.saturating_sub(self.last_event_at);
        }
        self.last_event_at = now;
        if let Action::Command { by: Actor::Player(number), command } = &action
            && let Some(seat) = self.seats.get_mut(usize::from(*number))
        {
            seat.commands += 1;
            seat.bytes += command.len();
            seat.silent_since = self.run.events();
        }
        self.update_awaited()?;
        self.chain.link(&action, &state);
        // A challenge's team would give its draft away.
        if let Some((snapshot, Actor::Player(seat))) = snapshot.map(|it| (it, action.by()))
            && self.header.challenge.is_none()
        {
            let from = Provenance { run: self.id, event: self.run.events(), head: self.head() };
            self.extras.notes.push(matching::note(&self.header, seat, from, snapshot)?);
        }
        self.events.push(Event { action, state });
        Ok(Ok(()))
    }

    /// Plays the referee's part, until the run waits for a player or has ended.
    pub(crate) fn referee(&mut self, service: &Service, now: u64) -> Result<()> {
        while let awaited = self.ask(|run| run.actors().iter().collect::<Vec<_>>())?
            && let Some(&first) = awaited.first()
        {
            if let Some(forfeit) = self.out_of_room() {
                return self.forfeit(forfeit, now);
            }
            if first != Actor::Referee {
                break;
            }
            if let Some(assignment) = matching::opponent(service, self)?
                && self.play(assignment, now)?.is_ok()
            {
                continue;
            }
            let command = self.ask(|run| run.legal(Actor::Referee).into_iter().next())?;
            let command = command.ok_or_else(|| self.fault("list no command for the referee"))?;
            self.play(Action::command(Actor::Referee, &command), now)?
                .map_err(|_| self.fault("refuse a listed command of the referee"))?;
        }
        Ok(())
    }

    /// The forfeit that ends the run if the log is full, or if a player has used up their share.
    fn out_of_room(&self) -> Option<Forfeit> {
        if !self.run.has_room(Actor::Referee) {
            return Some(blame::at_full_log(&self.seats));
        }
        let share = PLAYERS_BYTES / self.seats.len();
        let (player, _) = (0..).zip(&self.seats).find(|&(number, seat)| {
            seat.bytes > share || (seat.is_awaited && !self.run.has_room(Actor::Player(number)))
        })?;
        Some(Forfeit { player, reason: ForfeitReason::EventLimit })
    }

    pub(crate) fn forfeit(&mut self, forfeit: Forfeit, now: u64) -> Result<()> {
        let played = self.play(Action::Forfeit(forfeit), now)?;
        match played.is_ok() && self.ask(Run::outcome)?.is_some() {
            true => Ok(()),
            false => Err(self.fault("do not end it on a forfeit")),
        }
    }

    /// Makes what has been played durable, with the seal and all that follows from it if the run has
    /// ended. `judged` is the verdict on the whole log, if the caller has it.
    pub(crate) fn store(
        &mut self,
        service: &Service,
        info: &RunInfo,
        judged: Option<&Judged>,
    ) -> Result<()> {
        let (events, mut extras) =
            (std::mem::take(&mut self.events), std::mem::take(&mut self.extras));
        let seal = ending::seal(self)?;
        if let Some(seal) = &seal {
            let again;
            let judged = match judged {
                Some(judged) => judged,
                None => {
                    again = ending::judge(service, info, &events, seal)?;
                    &again
                }
            };
            ending::settle(service, self, judged, &mut extras)?;
        }
        let journal = service.journal();
        self.stored =
            journal.append_with(self.id, self.stored, &events, seal.as_ref(), extras)??;
        service.metrics.events.inc_by(events.len() as u64);
        Ok(())
    }
}

/// Runs the rules on what may be hidden.
pub(crate) fn contain<T>(run: Hash, rules: impl FnOnce() -> T) -> Result<T> {
    guarded(rules).map_err(|_| Problem::engine_fault(run, "panic"))
}

//! A run and its journal, kept in step: an event is durable before anyone is told of it.

use reprise_core::log::chain::Chain;
use reprise_core::log::{Action, Event, Header, Log, Seal, UnverifiedLog, binary};
use reprise_core::{Actor, Hash, Refusal, Ruleset, Run};
use reprise_journal::{Journal, Judgement};
use reprise_service::access::JournalAccess;

use super::news::{News, Onlooker};
use crate::context::Context;
use crate::error::{Error, FAULT, Result};

/// Where the person and a bot may both act, the bot goes first, but only so many times in a row.
const BOT_STREAK: u32 = 64;

pub(super) struct Table<'a> {
    pub(super) ruleset: &'a Ruleset,
    pub(super) header: Header,
    pub(super) run: Run,
    /// The person's.
    pub(super) seat: u8,
    /// The journal's, once it has the seal.
    pub(super) verdict: Option<Judgement>,
    context: &'a Context,
    journal: Option<Box<dyn JournalAccess>>,
    head: Hash,
    /// The events since the person's last.
    streak: u32,
}

impl<'a> Table<'a> {
    /// Plays what the journal has of a run.
    pub(super) fn new(
        context: &'a Context,
        journal: Box<dyn JournalAccess>,
        UnverifiedLog { header, events: steps, .. }: UnverifiedLog,
        seat: u8,
    ) -> Result<Self> {
        let ruleset = context.registry.for_header(&header)?;
        let id = header.id();
        let differs = |event: u32| {
            let why = format!("this build plays run {id:.12} differently at event {event}");
            Error::new(FAULT, format_args!("{why}; `reprise explain {id:.12}` says how"))
        };
        let mut run = Run::start(ruleset, &header).map_err(|_| differs(0))?;
        let mut chain = Chain::new(id);
        for (event, step) in (1..).zip(&steps) {
            run.apply(&step.action).map_err(|_| differs(event))?;
            let state = step.state.filter(|&state| state == run.state_hash());
            chain.link(&step.action, &state.ok_or_else(|| differs(event))?);
        }
        let others = steps.iter().rev().take_while(|it| it.action.by() != Actor::Player(seat));
        let head = chain.head();
        let streak = others.count() as u32;
        let journal = Some(journal);
        Ok(Self { ruleset, header, run, seat, verdict: None, context, journal, head, streak })
    }

    pub(super) fn person(&self) -> Actor {
        Actor::Player(self.seat)
    }

    /// The bot's command for a seat. It depends on the log alone, so a resumed run goes the same way.
    pub(super) fn bot(&self, seat: u8) -> Option<Action> {
        self.run.bot(seat, &mut self.header.seed.stream("terminal bot", self.run.events()))
    }

    /// What a bot or the referee does before the person is asked.
    pub(super) fn reply(&self) -> Option<Action> {
        let actors = self.run.actors();
        let may_act = actors.contains(self.person());
        if may_act && self.streak >= BOT_STREAK {
            return None;
        }
        actors.iter().filter(|&by| by != self.person()).find_map(|by| match by {
            Actor::Player(seat) => self.bot(seat),
            Actor::Referee if may_act => None,
            Actor::Referee => Some(Action::command(by, self.run.legal(by).first()?)),
        })
    }

    /// Plays an action, and makes it durable. A refusal changes nothing.
    pub(super) fn play(&mut self, action: &Action) -> Result<std::result::Result<News, Refusal>> {
        let mut onlooker = Onlooker::new(&self.run, self.seat);
        if let Err(refusal) = self.run.apply_observed(action, &mut onlooker) {
            return Ok(Err(refusal));
        }
        let state = self.run.state_hash();
        self.store(vec![Event { action: action.clone(), state }])?;
        self.streak = if action.by() == self.person() { 0 } else { self.streak + 1 };
        Ok(Ok(onlooker.news(&self.run, self.ruleset)))
    }

    /// Appends events, with the seal if the run has ended.
    pub(super) fn store(&mut self, events: Vec<Event>) -> Result<()> {
        let head = reprise_core::log::chain::extend(self.head, &events);
        let seal = self.run.outcome().map(|claim| Seal { events: self.run.events(), head, claim });
        let stretch = binary::write(&Log { header: self.header.clone(), events, seal });
        let journal = match self.journal.take() {
            Some(journal) => journal,
            None => self.context.hold_journal(|folder| Journal::open(folder))?,
        };
        self.verdict = journal.append_played(self.head, stretch)?;
        self.head = head;
        self.journal = Some(journal);
        Ok(())
    }

    /// Frees the journal for other commands, until the next event.
    pub(super) fn let_go(&mut self) {
        self.journal = None;
    }
}

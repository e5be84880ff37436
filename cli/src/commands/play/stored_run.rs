//! A run that is played in the terminal. Each event is stored durably in the journal before it is shown.

use reprise_core::log::{Action, Event, Header, Log, UnverifiedLog, binary};
use reprise_core::visibility::EffectCollector;
use reprise_core::{Actor, ChainedRun, Frame, Hash, Refusal, ReplayError, Replayer, Ruleset, Run};
use reprise_journal::{Journal, Judgement};
use reprise_service::access::JournalAccess;

use super::event_report::EventReport;
use crate::context::Context;
use crate::error::{Error, FAULT, Result};
use crate::options::parse_word;

/// The label that holds the bots' difficulty, unless that is normal.
pub(super) const DIFFICULTY: &str = "terminal_difficulty";

/// Where the person and a bot may both act, the bot goes first, but only so many times in a row.
const BOT_STREAK: u32 = 64;

pub(super) struct StoredRun<'a> {
    pub(super) ruleset: &'a Ruleset,
    pub(super) header: Header,
    chained: ChainedRun,
    /// The person's seat.
    pub(super) seat: u8,
    /// The journal's verdict, once the run is sealed.
    pub(super) verdict: Option<Judgement>,
    context: &'a Context,
    journal: Option<Box<dyn JournalAccess>>,
    /// The run's head in the journal.
    stored_head: Hash,
    /// How many events have been played since the person's last command.
    streak: u32,
}

impl<'a> StoredRun<'a> {
    /// Replays the events that the journal has, so that play can go on after them.
    pub(super) fn new(
        context: &'a Context,
        journal: Box<dyn JournalAccess>,
        log: UnverifiedLog,
        seat: u8,
    ) -> Result<Self> {
        let ruleset = context.registry.for_header(&log.header)?;
        let id = log.header.id();
        let replayed = Replayer::start(ruleset, &log).and_then(Replayer::finish);
        let run = replayed.map_err(|error| match error {
            ReplayError::Panicked { panic, .. } => panic.into(),
            error => {
                let event = error.event();
                let why = format!("this build plays run {id:.12} differently at event {event}");
                Error::new(FAULT, format_args!("{why}; `reprise explain {id:.12}` says how"))
            }
        })?;
        let head = log.head().ok_or_else(|| Error::new(FAULT, "the stored log lacks a hash"))?;
        let events = log.events.iter().rev();
        let streak = events.take_while(|event| event.action.by() != Actor::Player(seat)).count();
        Ok(Self {
            ruleset,
            header: log.header,
            chained: ChainedRun::resume(run, head),
            seat,
            verdict: None,
            context,
            journal: Some(journal),
            stored_head: head,
            streak: streak as u32,
        })
    }

    pub(super) fn run(&self) -> &Run {
        self.chained.run()
    }

    pub(super) fn person(&self) -> Actor {
        Actor::Player(self.seat)
    }

    /// The bot's command for a seat. It depends on the log alone, so a resumed run goes the same way.
    /// A hint for the person comes from the normal bot.
    pub(super) fn bot(&self, seat: u8) -> Option<Action> {
        let label = self.header.labels.get(DIFFICULTY).filter(|_| seat != self.seat);
        let difficulty = label.and_then(|label| parse_word(label).ok()).unwrap_or_default();
        let mut random = self.header.seed.stream("terminal bot", self.run().events());
        self.run().bot_at(difficulty, seat, &mut random)
    }

    /// What a bot or the referee does before the person is asked.
    pub(super) fn next_automatic_action(&self) -> Option<Action> {
        let actors = self.run().actors();
        let may_act = actors.contains(self.person());
        if may_act && self.streak >= BOT_STREAK {
            return None;
        }
        actors.iter().filter(|&by| by != self.person()).find_map(|by| match by {
            Actor::Player(seat) => self.bot(seat),
            Actor::Referee if may_act => None,
            Actor::Referee => Some(Action::command(by, self.run().legal(by).first()?)),
        })
    }

    /// Plays an action, and makes it durable. A refusal changes nothing.
    pub(super) fn play(
        &mut self,
        action: &Action,
    ) -> Result<std::result::Result<EventReport, Refusal>> {
        let view_before = self.run().view(self.seat).unwrap_or_default();
        let mut last_drawing = None;
        let keep_drawing = |frame: Frame| last_drawing = frame.drawing;
        let mut collector = EffectCollector::new(Some(self.run()), Some(self.seat), keep_drawing);
        match self.chained.record_observed(action.clone(), &mut collector) {
            Ok(event) => self.store(vec![event])?,
            Err(refusal) => return Ok(Err(refusal)),
        }
        self.streak = if action.by() == self.person() { 0 } else { self.streak + 1 };
        let visible = collector.finish(self.run(), self.ruleset);
        let view_after = self.run().view(self.seat).unwrap_or_default();
        Ok(Ok(EventReport::new(visible, last_drawing, &view_before, &view_after)))
    }

    /// Appends events, with the seal if the run has ended.
    pub(super) fn store(&mut self, events: Vec<Event>) -> Result<()> {
        let seal = self.chained.seal();
        let batch = binary::write(&Log { header: self.header.clone(), events, seal });
        let journal = match self.journal.take() {
            Some(journal) => journal,
            None => self.context.hold_journal(|folder| Journal::open(folder))?,
        };
        self.verdict = journal.append_played(self.stored_head, batch)?;
        self.stored_head = self.chained.head();
        self.journal = Some(journal);
        Ok(())
    }

    /// Frees the journal for other commands, until the next event.
    pub(super) fn release_journal(&mut self) {
        self.journal = None;
    }
}

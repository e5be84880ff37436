//! The one loop that replays a log against its recorded hashes. The verifier, the referee, the viewer and the
//! debugging tools all use [`Replayer`], so they check the same things.

use crate::log::{UnverifiedEvent, UnverifiedLog};
use crate::{Cancellation, Hash, Observer, Panic, Refusal, Ruleset, Run, catch_panic};

/// Why a log does not replay. Events are numbered from 1.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ReplayError {
    /// The rules refuse the header's setup.
    #[error("the rules refuse the setup: {0}")]
    IllegalSetup(Refusal),
    /// The rules refuse an event.
    #[error("the rules refuse event {event}: {refusal}")]
    IllegalCommand {
        /// The event's number.
        event: u32,
        /// Why they refuse it.
        refusal: Refusal,
    },
    /// The rules accept an event, but reach another state than the log records. This is the only
    /// error after which the replay can go on.
    #[error("at event {event} the rules reach state {reached:.12}, not {recorded:.12}")]
    Diverged {
        /// The event's number.
        event: u32,
        /// The hash of the state that the rules reach.
        reached: Hash,
        /// The hash in the log.
        recorded: Hash,
    },
    /// The rules panicked.
    #[error("{panic}")]
    Panicked {
        /// The event's number, or 0 for the setup.
        event: u32,
        /// What the panic said.
        panic: Panic,
    },
}

impl ReplayError {
    /// For `or_else` on the result of a step, in a tool that shows what these rules make of a log
    /// whatever hashes it records. It turns [`Diverged`](Self::Diverged) into a success.
    pub fn ignore_divergence(self) -> Result<Option<Hash>, Self> {
        match self {
            Self::Diverged { reached, .. } => Ok(Some(reached)),
            other => Err(other),
        }
    }

    /// The number of the event at fault, or 0 for the setup.
    pub fn event(&self) -> u32 {
        match *self {
            Self::IllegalSetup(_) => 0,
            Self::IllegalCommand { event, .. }
            | Self::Diverged { event, .. }
            | Self::Panicked { event, .. } => event,
        }
    }
}

/// Plays the events of a log in order, and checks each against the rules and against its recorded
/// state hash. It does not look at the seal.
pub struct Replayer<'a> {
    run: Run,
    events: &'a [UnverifiedEvent],
}

impl<'a> Replayer<'a> {
    /// Stands before the first event of `log`.
    pub fn start(ruleset: &Ruleset, log: &'a UnverifiedLog) -> Result<Self, ReplayError> {
        Self::start_with(log, || Run::start(ruleset, &log.header))
    }

    /// [`start`](Self::start), reporting the effects of the setup to `effects`.
    pub fn start_observed(
        ruleset: &Ruleset,
        log: &'a UnverifiedLog,
        effects: &mut dyn Observer,
    ) -> Result<Self, ReplayError> {
        Self::start_with(log, || Run::start_observed(ruleset, &log.header, effects))
    }

    fn start_with(
        log: &'a UnverifiedLog,
        start: impl FnOnce() -> Result<Run, Refusal>,
    ) -> Result<Self, ReplayError> {
        let started = catch_panic(start).map_err(|panic| ReplayError::Panicked { event: 0, panic });
        Ok(Self { run: started?.map_err(ReplayError::IllegalSetup)?, events: &log.events })
    }

    /// The event that [`step`](Self::step) plays next, unless the log has ended.
    pub fn next_event(&self) -> Option<&'a UnverifiedEvent> {
        self.events.get(self.run.events() as usize)
    }

    /// Plays the next event, and returns the hash of the state after it, or `None` at the log's end.
    pub fn step(&mut self) -> Result<Option<Hash>, ReplayError> {
        self.step_with(None)
    }

    /// [`step`](Self::step), reporting the event's effects to `effects`.
    pub fn step_observed(
        &mut self,
        effects: &mut dyn Observer,
    ) -> Result<Option<Hash>, ReplayError> {
        self.step_with(Some(effects))
    }

    fn step_with(
        &mut self,
        effects: Option<&mut dyn Observer>,
    ) -> Result<Option<Hash>, ReplayError> {
        let Some(next) = self.next_event() else { return Ok(None) };
        let event = self.run.events() + 1;
        let run = &mut self.run;
        let apply = || {
            Cancellation::check();
            run.apply_with(&next.action, effects).map(|()| run.state_hash())
        };
        let reached = catch_panic(apply)
            .map_err(|panic| ReplayError::Panicked { event, panic })?
            .map_err(|refusal| ReplayError::IllegalCommand { event, refusal })?;
        match next.state {
            Some(recorded) if recorded != reached => {
                Err(ReplayError::Diverged { event, reached, recorded })
            }
            _ => Ok(Some(reached)),
        }
    }

    /// Plays on up to and including event number `event`, or to the end of a shorter log.
    pub fn play_to(&mut self, event: u32) -> Result<(), ReplayError> {
        while self.run.events() < event && self.step()?.is_some() {}
        Ok(())
    }

    /// Plays every event that is left, and returns the run.
    pub fn finish(mut self) -> Result<Run, ReplayError> {
        self.play_to(u32::MAX)?;
        Ok(self.run)
    }

    /// The run after the events played so far.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// Stops replaying, and returns the run after the events played so far.
    pub fn into_run(self) -> Run {
        self.run
    }
}

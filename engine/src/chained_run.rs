//! The one place where a new event is made: apply the action, hash the state, and link the chain.

use crate::log::chain::Chain;
use crate::log::{Action, Event, Header, Seal};
use crate::{Hash, Observer, Refusal, Ruleset, Run};

/// A run together with the head of its hash chain. It hands each new event to the caller, who
/// stores it. [`Recorder`](crate::Recorder) is the same with the events kept in memory.
pub struct ChainedRun {
    run: Run,
    chain: Chain,
}

impl ChainedRun {
    /// A run before its first event.
    pub fn start(ruleset: &Ruleset, header: &Header) -> Result<Self, Refusal> {
        Ok(Self::resume(Run::start(ruleset, header)?, header.id()))
    }

    /// Goes on with a run whose events so far hash to `head`.
    pub fn resume(run: Run, head: Hash) -> Self {
        Self { run, chain: Chain::new(head) }
    }

    /// Plays an action, and returns its event. A refusal changes neither the state nor the head.
    pub fn record(&mut self, action: Action) -> Result<Event, Refusal> {
        self.run.apply(&action)?;
        Ok(self.link(action))
    }

    /// [`record`](Self::record), reporting the action's effects to `effects`.
    pub fn record_observed(
        &mut self,
        action: Action,
        effects: &mut dyn Observer,
    ) -> Result<Event, Refusal> {
        self.run.apply_observed(&action, effects)?;
        Ok(self.link(action))
    }

    fn link(&mut self, action: Action) -> Event {
        let state = self.run.state_hash();
        self.chain.link(&action, &state);
        Event { action, state }
    }

    /// The run as it stands.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// The chain's hash after the last event.
    pub fn head(&self) -> Hash {
        self.chain.head()
    }

    /// The record that closes the log, once the run has ended.
    pub fn seal(&self) -> Option<Seal> {
        self.run.outcome().map(|claim| Seal { events: self.run.events(), head: self.head(), claim })
    }
}

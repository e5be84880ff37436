//! Writes a log while a run is played.

use crate::log::{Action, Header, Log};
use crate::{ChainedRun, Hash, Refusal, Ruleset, Run};

/// A run and its log, kept in step: only a command that the rules accept is recorded.
///
/// The front page of `reprise-core` has an example.
pub struct Recorder {
    chained: ChainedRun,
    log: Log,
}

impl Recorder {
    /// Starts a run.
    ///
    /// # Errors
    ///
    /// If the header is past a limit, or the rules refuse its setup or its number of players.
    pub fn start(ruleset: &Ruleset, header: Header) -> Result<Self, Refusal> {
        let chained = ChainedRun::start(ruleset, &header)?;
        Ok(Self { chained, log: Log { header, events: Vec::new(), seal: None } })
    }

    /// Plays an action and records it.
    ///
    /// # Errors
    ///
    /// If the rules refuse the action. The state and the log are then unchanged.
    pub fn record(&mut self, action: Action) -> Result<(), Refusal> {
        self.log.events.push(self.chained.record(action)?);
        Ok(())
    }

    /// The run as it stands.
    pub fn run(&self) -> &Run {
        self.chained.run()
    }

    /// The chain's hash after the last event.
    pub fn head(&self) -> Hash {
        self.chained.head()
    }

    /// The header that the run started from.
    pub fn header(&self) -> &Header {
        &self.log.header
    }

    /// A copy of the log so far, sealed with the outcome if the run has ended.
    pub fn to_log(&self) -> Log {
        Log { seal: self.chained.seal(), ..self.log.clone() }
    }

    /// [`to_log`](Self::to_log), without the copy.
    pub fn finish(self) -> Log {
        Log { seal: self.chained.seal(), ..self.log }
    }
}

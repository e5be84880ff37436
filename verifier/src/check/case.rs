//! The run that a check plays: the bot's, or a log's.

use reprise_core::log::{Action, Header, UnverifiedLog};
use reprise_core::simulate::{SimulateError, Simulation};
use reprise_core::{Hash, Run, catch_panic, limits};

use super::{Cause, CheckError, Origin, Pass};

/// A run to check.
#[derive(Debug, Clone)]
pub struct Case {
    pub(super) origin: Origin,
    pub(super) header: Header,
    pub(super) actions: Vec<Action>,
    /// The hash after each event when the run was first played, where it is known.
    pub(super) recorded: Vec<Option<Hash>>,
    /// Why the bot did not finish the run. It is reported only if no pass finds another fault, which would
    /// likely be the cause.
    pub(super) unfinished: Option<(Cause, String)>,
}

impl Case {
    /// The events of a log, which is the one at `index` in `source`.
    pub fn logged(log: UnverifiedLog, source: &str, index: u64) -> Self {
        let (actions, recorded) = log.events.into_iter().map(|it| (it.action, it.state)).unzip();
        let origin = Origin::Log { source: source.to_owned(), index };
        Self { origin, header: log.header, actions, recorded, unfinished: None }
    }

    /// Run `index` of a simulation. If a command is refused or panics, the case ends with that command.
    pub fn seeded(simulation: &Simulation<'_>, index: u32) -> Result<Self, CheckError> {
        let origin = Origin::Seeded { seed: simulation.seed, index };
        let header = catch_panic(|| simulation.header(index)).map_err(|panic| {
            origin.finding(simulation.ruleset, Pass::Record, Cause::Panic, 0, panic)
        })??;
        let mut case =
            Self { origin, header, actions: Vec::new(), recorded: Vec::new(), unfinished: None };
        case.unfinished = match catch_panic(|| case.play_bot(simulation, index)) {
            Ok(Ok(())) => None,
            Ok(Err(error @ SimulateError::IllegalSetup(_))) => return Err(error.into()),
            Ok(Err(error)) => Some((Cause::Bot, error.to_string())),
            Err(panic) => Some((Cause::Panic, panic.to_string())),
        };
        case.actions.truncate(limits::EVENTS);
        Ok(case)
    }

    /// Plays as [`Simulation::play`] does, but keeps what comes before a fault.
    fn play_bot(&mut self, simulation: &Simulation<'_>, index: u32) -> Result<(), SimulateError> {
        let mut run =
            Run::start(simulation.ruleset, &self.header).map_err(SimulateError::IllegalSetup)?;
        let mut random = simulation.seed.stream("bot", index);
        while run.outcome().is_none() {
            let number = run.events() + 1;
            let action = run.next_bot(&mut random);
            let action = action.ok_or(SimulateError::Stuck(number))?;
            self.actions.push(action.clone());
            run.apply(&action).map_err(|why| SimulateError::IllegalCommand(number, why))?;
            self.recorded.push(Some(run.state_hash()));
        }
        Ok(())
    }
}

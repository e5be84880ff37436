//! The determinism check. It plays one run in several ways, called passes, none of which may change the
//! result.
//!
//! Each pass relies only on what the passes before it have shown, so the first that fails names
//! the fault.

mod case;
mod compare;
mod finding;
mod passes;
mod playing;
mod process;
mod sample;

use reprise_core::simulate::SimulateError;
use reprise_core::{Ruleset, catch_panic};

pub use self::case::Case;
pub use self::finding::{Cause, Finding, Origin, Pass};
use self::passes::Passes;
pub use self::process::{FreshProcess, answer};

/// Why a check does not pass.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// The game has a fault.
    #[error("{0}")]
    Found(Box<Finding>),
    /// No run can start with this setup.
    #[error(transparent)]
    Setup(#[from] SimulateError),
    /// The other process gave no answer.
    #[error("the run could not be played in a fresh process: {0}")]
    Process(String),
}

/// Puts a run through every pass, and gives the number of its events.
pub fn check(ruleset: &Ruleset, case: &Case, fresh: &FreshProcess<'_>) -> Result<u32, CheckError> {
    let shared = catch_panic(|| ruleset.in_one_instance())
        .map_err(|panic| case.origin.finding(ruleset, Pass::Twice, Cause::Panic, 0, panic))?;
    let passes = Passes::new(shared.as_ref().unwrap_or(ruleset), case);
    match passes.all(fresh) {
        // Two plays can agree by luck, as the orders of a small hash map often do. A module has no luck.
        Err(CheckError::Found(finding)) if finding.pass != Pass::Twice && shared.is_none() => {
            (0..EXTRA_REPEATS).try_for_each(|_| passes.twice().map(drop))?;
            Err(CheckError::Found(finding))
        }
        result => result.map(|()| case.actions.len() as u32),
    }
}

/// Before a later pass is blamed, the first pass is repeated this often, in case it passed by luck.
const EXTRA_REPEATS: u32 = 16;

//! The pass that plays a run in a fresh process: the request and its answer. The caller starts the process.

use std::cell::Cell;

use reprise_core::log::{Action, Event, Log, binary};
use reprise_core::{Hash, Registry, catch_panic};

use super::CheckError;
use super::playing::{Checkpoint, Observe, Script};

/// Has a new process of this program call [`answer`] with a request, and gives what that returns.
pub type FreshProcess<'a> = dyn Fn(&[u8]) -> Result<Vec<u8>, String> + Sync + 'a;

/// One play without effects and one with them, or else the event and message of a panic.
pub(super) type Answer = Result<[Vec<Checkpoint>; 2], (u32, String)>;

/// Plays the run in a request of [`FreshProcess`]. It fails if `registry` lacks the run's rules.
pub fn answer(request: &[u8], registry: &Registry) -> Result<Vec<u8>, String> {
    let log = binary::read(request, 0).map_err(|error| error.to_string())?;
    let ruleset = registry.for_header(&log.header).map_err(|error| error.to_string())?;
    let actions: Vec<Action> = log.events.into_iter().map(|step| step.action).collect();
    let script = Script { ruleset, header: &log.header, actions: &actions, event: Cell::new(0) };
    let answer: Answer =
        catch_panic(|| [Observe::Off, Observe::Effects].map(|it| script.plain(it)))
            .map_err(|panic| (script.event.get(), panic.to_string()));
    serde_json::to_vec(&answer).map_err(|error| error.to_string())
}

/// The answers of this process and of a fresh one, if they differ. Both go through JSON text, which
/// need not give back a float exactly.
pub(super) fn ask(
    script: &Script<'_>,
    own: &[Vec<Checkpoint>; 2],
    fresh: &FreshProcess<'_>,
) -> Result<Option<[Answer; 2]>, CheckError> {
    let event = |action: &Action| Event { action: action.clone(), state: Hash([0; 32]) };
    let events = script.actions.iter().map(event).collect();
    let request = binary::write(&Log { header: script.header.clone(), events, seal: None });
    let theirs = fresh(&request).map_err(CheckError::Process)?;
    let unreadable = |error: serde_json::Error| CheckError::Process(error.to_string());
    let ours = serde_json::to_vec(&Ok::<_, ()>(own)).map_err(unreadable)?;
    if ours == theirs {
        return Ok(None);
    }
    let read = |bytes| serde_json::from_slice(bytes).map_err(unreadable);
    Ok(Some([read(&ours)?, read(&theirs)?]))
}

//! Keeps a run's log true whatever a module does in a query or before a refusal.
//!
//! A module's memory cannot be rolled back, and its state cannot be rebuilt from JSON. So a run has up to two
//! replicas, and either can be rebuilt by playing the events again:
//!
//! - The *clean* replica has seen only accepted events, just as a verifier's will. Every state that is
//!   recorded comes from it.
//! - The *scratch* replica answers queries, and tries each command first. A query or a refused command
//!   then costs no replay, unless it has changed the state.
//!
//! Verifying a log asks no queries and stops at the first refusal, so it only ever has the clean one.

use std::cell::RefCell;
use std::sync::{Arc, Mutex};

use reprise_engine::{Cancellation, Observer, Refusal};
use serde::{Deserialize, Serialize};

use crate::fault::{self, Result};
use crate::module::Module;
use crate::replica::{Answer, Event, Opening, Replica, SharedInstance};
use crate::status::Status;

/// All that it takes to go on with a run.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct History {
    pub(crate) opening: Opening,
    events: Vec<Event>,
    /// Where the run stands after them.
    pub(crate) status: Status,
}

/// Where the replicas of a run get their instances.
#[derive(Clone)]
pub(crate) struct Instances {
    pub(crate) module: Arc<Module>,
    /// For `reprise check`, the one instance that everything shares. Nothing is then guarded against, since the
    /// check is there to find it.
    pub(crate) shared: Option<SharedInstance>,
}

impl Instances {
    fn start(
        &self,
        opening: &Opening,
        observer: Option<&mut dyn Observer>,
    ) -> Answer<(Replica, Status)> {
        let instance = match &self.shared {
            Some(shared) => Arc::clone(shared),
            None => Arc::new(Mutex::new(self.module.instantiate()?)),
        };
        Replica::start(Arc::clone(&self.module), instance, opening, observer)
    }
}

/// Each replica that is present stands after the last event of `history`.
pub(crate) struct GuardedRun {
    instances: Instances,
    history: History,
    clean: RefCell<Option<Replica>>,
    scratch: RefCell<Option<Replica>>,
}

impl GuardedRun {
    pub(crate) fn start(
        instances: Instances,
        opening: Opening,
        observer: Option<&mut dyn Observer>,
    ) -> Answer<Self> {
        Ok(instances.start(&opening, observer)?.map(|(replica, status)| Self {
            instances,
            history: History { opening, events: Vec::new(), status },
            clean: RefCell::new(Some(replica)),
            scratch: RefCell::new(None),
        }))
    }

    pub(crate) fn module(&self) -> &Module {
        &self.instances.module
    }

    pub(crate) fn history(&self) -> &History {
        &self.history
    }

    /// Goes back or forward to another history. It is replayed only when a replica is next needed.
    pub(crate) fn restore(&mut self, history: History) {
        self.history = history;
        self.clean.take();
        self.scratch.take();
    }

    pub(crate) fn play(&mut self, event: Event, observer: Option<&mut dyn Observer>) -> Answer<()> {
        let before = &self.history.status.state;
        let mut tried = None;
        match self.scratch.take() {
            Some(scratch) if self.instances.shared.is_some() => {
                *self.clean.get_mut() = Some(scratch)
            }
            Some(mut scratch) => match scratch.play(&event, None)? {
                Ok(status) => tried = Some((scratch, status.state)),
                Err(refusal) if scratch.has_state(before) => {
                    return Ok(self.keep_refused(scratch, refusal));
                }
                // It has changed the state, so it is dropped, and the clean replica decides.
                Err(_) => {}
            },
            None => {}
        }

        let mut clean = self.clean.take().map_or_else(|| self.replay(), Ok)?;
        let status = match clean.play(&event, observer)? {
            Ok(status) => status,
            Err(refusal) if clean.has_state(before) => return Ok(self.keep_refused(clean, refusal)),
            Err(refusal) => return Ok(Err(refusal)),
        };
        let scratch = tried.filter(|(_, state)| *state == status.state);
        *self.scratch.get_mut() = scratch.map(|(replica, _)| replica);
        *self.clean.get_mut() = Some(clean);
        self.history.events.push(event);
        self.history.status = status;
        Ok(Ok(()))
    }

    /// A replica that has refused a command may have changed what its state does not show, so from now on it
    /// is only scratch.
    fn keep_refused(&self, replica: Replica, refusal: Refusal) -> std::result::Result<(), Refusal> {
        self.scratch.replace(Some(replica));
        Err(refusal)
    }

    /// Asks something of the scratch replica. If there is none, the clean one becomes it, so that a run which
    /// is only looked at after its last event is played once.
    pub(crate) fn ask<T>(&self, question: impl FnOnce(&mut Replica) -> Result<T>) -> Result<T> {
        let replica = self.scratch.take().or_else(|| self.clean.take());
        let mut replica = replica.map_or_else(|| self.replay(), Ok)?;
        let answer = question(&mut replica)?;
        // A view that turns its player's cards face up must not leave them so for the next player's view.
        if self.instances.shared.is_some() || replica.has_state(&self.history.status.state) {
            self.scratch.replace(Some(replica));
        }
        Ok(answer)
    }

    fn replay(&self) -> Result<Replica> {
        let unstable =
            || fault::trap("the same commands led to another state when they were played again");
        let History { opening, events, status: expected } = &self.history;
        let (mut replica, mut status) =
            self.instances.start(opening, None)?.map_err(|_| unstable())?;
        for event in events {
            Cancellation::check();
            status = replica.play(event, None)?.map_err(|_| unstable())?;
        }
        if status.state == expected.state { Ok(replica) } else { Err(unstable()) }
    }
}

//! One copy of a run inside an instance.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use reprise_engine::log::Custody;
use reprise_engine::{Observer, Refusal, Seed, Stream};
use serde::{Deserialize, Serialize};

use crate::bindings::rules;
use crate::fault::{self, Result};
use crate::host::Random;
use crate::instance::Instance;
use crate::module::Module;
use crate::status::{Status, state_bytes};

/// What a run starts from.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Opening {
    /// Canonical JSON.
    pub(crate) setup: String,
    pub(crate) seed: Seed,
    pub(crate) players: u8,
    pub(crate) custody: Option<Custody>,
}

/// An event, as the module is given it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Event {
    /// With no seat, it is the referee's.
    Command {
        seat: Option<u8>,
        command: String,
    },
    Forfeit {
        player: u8,
    },
}

/// The rules' answer to a setup or an event. A failure of the module is the error of the outer `Result`.
pub(crate) type Answer<T> = Result<std::result::Result<T, Refusal>>;

/// An instance, which only `reprise check` shares between replicas.
pub(crate) type SharedInstance = Arc<Mutex<Instance>>;

pub(crate) struct Replica {
    module: Arc<Module>,
    instance: SharedInstance,
    /// Its number in the instance.
    run: u32,
    seed: Seed,
    players: u8,
    events: u32,
    fuel_used: u64,
}

impl Replica {
    pub(crate) fn start(
        module: Arc<Module>,
        instance: SharedInstance,
        opening: &Opening,
        observer: Option<&mut dyn Observer>,
    ) -> Answer<(Self, Status)> {
        let run = lock(&instance).take_run();
        let Opening { seed, players, .. } = *opening;
        let mut replica = Self { module, instance, run, seed, players, events: 0, fuel_used: 0 };
        let custody = opening.custody.map(|custody| match custody {
            Custody::Ticketed => rules::Custody::Ticketed,
            _ => rules::Custody::Refereed,
        });
        let header =
            rules::Header { setup: opening.setup.clone(), players, seed: seed.0.to_vec(), custody };
        let is_observed = observer.is_some();
        let answer =
            lock(&replica.instance).call(Random::Event(seed, 0), observer, |rules, store| {
                rules.call_start(store, run, &header, is_observed)
            })?;
        replica.count_fuel()?;
        Ok(replica.read(answer)?.map(|status| (replica, status)))
    }

    pub(crate) fn play(
        &mut self,
        event: &Event,
        observer: Option<&mut dyn Observer>,
    ) -> Answer<Status> {
        let random = Random::Event(self.seed, self.events + 1);
        let is_observed = observer.is_some();
        let answer = lock(&self.instance).call(random, observer, |rules, store| match event {
            Event::Command { seat, command } => {
                let by = seat.map_or(rules::Actor::Referee, rules::Actor::Player);
                rules.call_apply(store, self.run, by, command, is_observed)
            }
            Event::Forfeit { player } => {
                rules.call_forfeit(store, self.run, *player, is_observed).map(Ok)
            }
        })?;
        // A forfeit is not counted, so that a run which has used up its fuel can still be ended.
        if answer.is_ok() && matches!(event, Event::Command { .. }) {
            self.count_fuel()?;
        }
        Ok(self.read(answer)?.inspect(|_| self.events += 1))
    }

    /// Adds the fuel of the last call to the run's.
    fn count_fuel(&mut self) -> Result<()> {
        let limit = self.module.limits.run_fuel;
        self.fuel_used = self.fuel_used.saturating_add(lock(&self.instance).fuel_used);
        if self.fuel_used > limit { Err(fault::out_of_fuel(limit, "one run")) } else { Ok(()) }
    }

    fn read(&self, answer: std::result::Result<rules::Status, rules::Refusal>) -> Answer<Status> {
        match answer {
            Ok(status) => Status::read(status, self.players).map(Ok),
            Err(rules::Refusal { code, message }) => {
                let code = self.module.names.intern(&code).unwrap_or("refused");
                Ok(Err(Refusal::new(code, fault::shortened(&message))))
            }
        }
    }

    /// The state as the module has it now, which a query or a refused command may have changed.
    pub(crate) fn state(&mut self) -> Result<rules::State> {
        lock(&self.instance)
            .call(Random::UNRELATED, None, |rules, store| rules.call_current_state(store, self.run))
    }

    pub(crate) fn has_state(&mut self, expected: &[u8]) -> bool {
        self.state().is_ok_and(|state| state_bytes(state) == expected)
    }

    pub(crate) fn query(
        &mut self,
        feature: &str,
        argument: &str,
        bot: Option<&mut Stream>,
    ) -> Result<String> {
        lock(&self.instance).query(Some(self.run), feature, argument, bot)
    }
}

impl Drop for Replica {
    fn drop(&mut self) {
        lock(&self.instance).free_run(self.run);
    }
}

fn lock(instance: &SharedInstance) -> MutexGuard<'_, Instance> {
    instance.lock().unwrap_or_else(PoisonError::into_inner)
}

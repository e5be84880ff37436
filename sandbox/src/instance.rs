//! One instance of a module, with its own memory. Every call into it gets its fuel here.

use std::sync::Arc;

use reprise_engine::{Observer, Stream};
use wasmtime::Store;

use crate::bindings::rules::Guest;
use crate::bindings::{Game, GamePre};
use crate::fault::{self, Result};
use crate::host::{self, Call, Host, Random};
use crate::limits::{Limits, OUTPUT_BYTES};
use crate::names::Names;

pub(crate) struct Instance {
    store: Store<Host>,
    game: Game,
    /// The fuel that the last call took.
    pub(crate) fuel_used: u64,
    /// How many run numbers have been handed out, and those of them that are free again.
    runs: u32,
    free_runs: Vec<u32>,
}

impl Instance {
    pub(crate) fn new(
        linked: &GamePre<Host>,
        limits: Limits,
        names: Arc<Names>,
    ) -> wasmtime::Result<Self> {
        let mut store = Store::new(linked.engine(), Host::new(limits, names));
        store.limiter(|host| host);
        store.set_hostcall_fuel(OUTPUT_BYTES);
        store.set_fuel(limits.event_fuel)?;
        let game = linked.instantiate(&mut store)?;
        Ok(Self { store, game, fuel_used: 0, runs: 0, free_runs: Vec::new() })
    }

    /// A run number that is not in use.
    pub(crate) fn take_run(&mut self) -> u32 {
        self.free_runs.pop().unwrap_or_else(|| {
            self.runs += 1;
            self.runs - 1
        })
    }

    pub(crate) fn free_run(&mut self, run: u32) {
        self.free_runs.push(run);
    }

    /// Calls one of the module's functions. After a failure, wasmtime refuses every further call.
    pub(crate) fn call<T>(
        &mut self,
        random: Random,
        observer: Option<&mut dyn Observer>,
        function: impl FnOnce(&Guest, &mut Store<Host>) -> wasmtime::Result<T>,
    ) -> Result<T> {
        let Self { store, game, .. } = self;
        let fuel = store.data().limits.event_fuel;
        store.data_mut().call = Call::new(random, observer.is_some());
        let answer = store
            .set_fuel(fuel)
            .and_then(|()| host::observed(observer, || function(game.reprise_game_rules(), store)));
        // Showing frames is not part of playing, so an event never counts for more than its own limit.
        let given = fuel.saturating_add(store.data().call.extra_fuel);
        self.fuel_used = given.saturating_sub(store.get_fuel().unwrap_or(0)).min(fuel);
        answer.map_err(|error| fault::of(&error, fuel))
    }

    /// Asks a query. If it is for a bot, it draws from `bot`.
    pub(crate) fn query(
        &mut self,
        run: Option<u32>,
        feature: &str,
        argument: &str,
        bot: Option<&mut Stream>,
    ) -> Result<String> {
        let random =
            bot.as_deref().cloned().map(Box::new).map_or(Random::UNRELATED, Random::Stream);
        let answer =
            self.call(random, None, |rules, store| rules.call_query(store, run, feature, argument));
        if let (Some(bot), Random::Stream(drawn)) = (bot, &self.store.data().call.random) {
            bot.clone_from(drawn);
        }
        answer
    }
}

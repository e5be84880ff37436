//! The module's exports. Each finds its run, and leaves the work to [`run`] or [`query`].

#[allow(unreachable_pub, reason = "wit-bindgen makes its items public")]
mod bindings;
mod heap;
mod query;
mod run;
mod sink;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::error::Error;
use std::panic::{self, PanicHookInfo};

use reprise_engine::Game;

use self::bindings::host;
use self::bindings::rules::{Actor, Guest, Header, Refusal, State, Status};
use self::run::Run;
use crate::module::Module;

thread_local! {
    static INSTALLED: RefCell<Option<Box<dyn Rules>>> = const { RefCell::new(None) };
}

/// This runs at build time. The panic hook and the game are then part of the module's memory.
pub(crate) fn install<G: Game>(construct: fn() -> Result<Module<G>, Box<dyn Error>>) {
    panic::set_hook(Box::new(report_panic));
    match construct() {
        Ok(module) => INSTALLED.set(Some(Box::new(Instance {
            description: query::describe(&module),
            module,
            runs: BTreeMap::new(),
        }))),
        Err(error) => fail(&error.to_string()),
    }
    heap::fill_gaps();
}

fn report_panic(info: &PanicHookInfo<'_>) {
    let message = info.payload_as_str().unwrap_or("no message");
    let place = info.location().map(|place| format!(" (at {place})")).unwrap_or_default();
    fail(&format!("{message}{place}"))
}

fn fail(message: &str) -> ! {
    host::fail(message);
    std::process::abort()
}

fn with_rules<T>(call: impl FnOnce(&mut dyn Rules) -> T) -> T {
    INSTALLED.with_borrow_mut(|installed| match installed {
        Some(rules) => call(&mut **rules),
        None => fail("the game was never constructed: make the module with `reprise-game-build`"),
    })
}

/// The WIT interface `rules`, for a game of any type.
trait Rules {
    fn describe(&self) -> String;
    fn start(&mut self, run: u32, header: Header, is_observed: bool) -> Result<Status, Refusal>;
    fn apply(
        &mut self,
        run: u32,
        by: Actor,
        command: &str,
        is_observed: bool,
    ) -> Result<Status, Refusal>;
    fn forfeit(&mut self, run: u32, player: u8, is_observed: bool) -> Status;
    fn current_state(&self, run: u32) -> State;
    fn query(&self, run: Option<u32>, feature: &str, argument: &str) -> String;
}

struct Instance<G: Game> {
    module: Module<G>,
    description: String,
    /// Boxed, since a node of the map has room for eleven values and a state can be large.
    runs: BTreeMap<u32, Box<Run<G>>>,
}

const NOT_STARTED: &str = "the host names a run that it has not started";

impl<G: Game> Rules for Instance<G> {
    fn describe(&self) -> String {
        self.description.clone()
    }

    fn start(&mut self, run: u32, header: Header, is_observed: bool) -> Result<Status, Refusal> {
        let started = Run::start(&self.module.game, header, is_observed)?;
        let status = started.status(&self.module.game);
        self.runs.insert(run, Box::new(started));
        Ok(status)
    }

    fn apply(
        &mut self,
        run: u32,
        by: Actor,
        command: &str,
        is_observed: bool,
    ) -> Result<Status, Refusal> {
        let run = self.runs.get_mut(&run).expect(NOT_STARTED);
        run.apply(&self.module.game, by.into(), command, is_observed)?;
        Ok(run.status(&self.module.game))
    }

    fn forfeit(&mut self, run: u32, player: u8, is_observed: bool) -> Status {
        let run = self.runs.get_mut(&run).expect(NOT_STARTED);
        run.forfeit(&self.module.game, player, is_observed);
        run.status(&self.module.game)
    }

    fn current_state(&self, run: u32) -> State {
        self.runs.get(&run).expect(NOT_STARTED).encoded_state(&self.module.game)
    }

    fn query(&self, run: Option<u32>, feature: &str, argument: &str) -> String {
        match run.map(|run| self.runs.get(&run).expect(NOT_STARTED)) {
            Some(run) => query::about_run(&self.module, run, feature, argument),
            None => query::about_game(&self.module, feature, argument),
        }
    }
}

struct Exports;

impl Guest for Exports {
    fn describe() -> String {
        with_rules(|rules| rules.describe())
    }

    fn start(run: u32, header: Header, is_observed: bool) -> Result<Status, Refusal> {
        with_rules(|rules| rules.start(run, header, is_observed))
    }

    fn apply(run: u32, by: Actor, command: String, is_observed: bool) -> Result<Status, Refusal> {
        with_rules(|rules| rules.apply(run, by, &command, is_observed))
    }

    fn forfeit(run: u32, player: u8, is_observed: bool) -> Status {
        with_rules(|rules| rules.forfeit(run, player, is_observed))
    }

    fn current_state(run: u32) -> State {
        with_rules(|rules| rules.current_state(run))
    }

    fn query(run: Option<u32>, feature: String, argument: String) -> String {
        with_rules(|rules| rules.query(run, &feature, &argument))
    }
}

bindings::export!(Exports with_types_in bindings);

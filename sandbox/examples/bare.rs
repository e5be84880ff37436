//! Plays text logs in a component with no host around it, for `bench/compare modules`: one instance
//! for all runs, and no hashes, limits or checks of what the game returns.
//!
//! `bare MODULE LOGS.jsonl defaults|host` compiles the module, with wasmtime's default settings or
//! with Reprise's. It then plays the logs once for each line of standard input, and prints the
//! seconds that took and the number of runs that reached their claim.

use std::time::Instant;
use std::{env, fs, io};

use reprise_engine::{Seed, Stream};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use wasmtime::component::{Component, HasSelf, Linker};
use wasmtime::{Config, Engine, Result, Store, bail, format_err};

use self::bindings::Game;
use self::bindings::exports::reprise::game::rules::{Actor, Guest, Header, Refusal};
use self::bindings::reprise::game::host;

mod bindings {
    #![allow(unreachable_pub, reason = "wasmtime makes its items public")]
    wasmtime::component::bindgen!({ world: "game", path: "wit" });
}

/// A line of a text log, as Reprise writes it. Its setup or command is already canonical.
#[derive(Deserialize)]
struct Record<'a> {
    seed: Option<Seed>,
    players: Option<Vec<String>>,
    #[serde(borrow)]
    setup: Option<&'a RawValue>,
    by: Option<u8>,
    #[serde(borrow)]
    command: Option<&'a RawValue>,
    claim: Option<Value>,
}

/// The random numbers of the current event, without which a log's commands would be illegal.
struct Random {
    seed: Seed,
    event: u32,
    stream: Option<Stream>,
}

impl Random {
    fn new(seed: Seed, event: u32) -> Self {
        Self { seed, event, stream: None }
    }
}

impl host::Host for Random {
    fn below(&mut self, bound: u32) -> u32 {
        self.stream.get_or_insert_with(|| self.seed.stream("module", self.event)).below(bound)
    }

    fn fraction(&mut self) -> f64 {
        let high = f64::from(self.below(1 << 27));
        let low = f64::from(self.below(1 << 26));
        (high * 2_f64.powi(26) + low) / 2_f64.powi(53)
    }

    fn effect(&mut self, _: String) {}

    fn draw(&mut self, _: String, _: u32, _: u32) {}

    fn wants_frame(&mut self) -> bool {
        false
    }

    fn frame(&mut self, _: String, _: Option<String>, _: bool) {}

    fn fail(&mut self, message: String) {
        panic!("the game failed: {message}");
    }
}

/// Returns the number of runs that end with the outcome that they claim.
fn play(rules: &Guest, store: &mut Store<Random>, records: &[Record<'_>]) -> Result<u32> {
    let refused = |refusal: Refusal| format_err!("the game refuses a log: {}", refusal.message);
    let mut ending = None;
    let mut true_claims = 0;
    for record in records {
        match record {
            Record { seed: Some(seed), players: Some(players), setup: Some(setup), .. } => {
                *store.data_mut() = Random::new(*seed, 0);
                let header = Header {
                    setup: setup.get().to_owned(),
                    players: players.len().try_into()?,
                    seed: seed.0.to_vec(),
                    custody: None,
                };
                ending = rules.call_start(&mut *store, 0, &header, false)?.map_err(refused)?.ending;
            }
            Record { by: Some(seat), command: Some(command), .. } => {
                *store.data_mut() = Random::new(store.data().seed, store.data().event + 1);
                let by = Actor::Player(*seat);
                let answer = rules.call_apply(&mut *store, 0, by, command.get(), false)?;
                ending = answer.map_err(refused)?.ending;
            }
            Record { claim: Some(claim), .. } => {
                let outcome = ending.take().map(|ending| ending.outcome.parse::<Value>());
                true_claims += u32::from(outcome.transpose()?.as_ref() == Some(claim));
            }
            _ => bail!("a line of the logs is not a header, a player's command or a seal"),
        }
    }
    Ok(true_claims)
}

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let (module, logs, has_host_settings) = match &arguments[..] {
        [module, logs, settings] if settings == "defaults" => (module, logs, false),
        [module, logs, settings] if settings == "host" => (module, logs, true),
        _ => bail!("usage: bare MODULE LOGS.jsonl defaults|host"),
    };
    let logs = fs::read_to_string(logs)?;
    let records: Vec<Record<'_>> =
        logs.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;

    let config = if has_host_settings { reprise_sandbox::engine_config() } else { Config::new() };
    let engine = Engine::new(&config)?;
    let component = Component::from_file(&engine, module)?;
    let mut linker = Linker::new(&engine);
    Game::add_to_linker::<_, HasSelf<_>>(&mut linker, |random| random)?;
    linker.allow_shadowing(true).define_unknown_imports_as_traps(&component)?;
    let mut store = Store::new(&engine, Random::new(Seed([0; 32]), 0));
    if has_host_settings {
        store.set_fuel(u64::MAX)?;
    }
    let game = Game::instantiate(&mut store, &component, &linker)?;

    for request in io::stdin().lines() {
        request?;
        let start = Instant::now();
        let runs = play(game.reprise_game_rules(), &mut store, &records)?;
        println!("{}", json!({"seconds": start.elapsed().as_secs_f64(), "work": runs}));
    }
    Ok(())
}

//! The requests, and what an instance keeps between them. The host can rebuild all of that.

use std::collections::BTreeMap;

use reprise_core::Registry;
use reprise_core::log::UnverifiedLog;
use reprise_verifier::input::{self, Entry};
use reprise_verifier::verify;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::fault::{self, Panic};
use crate::logs;
use crate::recording::{Ask, Move, Recording};
use crate::reply::{Error, Reply, Result};

/// Changes whenever a request or an answer does. `js/engine.js` has the same number.
const PROTOCOL: u32 = 1;

/// An `index` is of a log in the file that was last split, and an `id` is of a recording.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Hello {},
    Split {},
    Verify { index: usize },
    Locate { index: usize },
    Fault { index: Option<usize>, panic: Panic },
    State { index: usize, at: Option<String>, player: Option<Value> },
    Trace { index: usize },
    Fixtures { sizes: Vec<(String, usize)> },
    Open { id: u64, header: Map<String, Value>, moves: Vec<Move> },
    Ask { id: u64, ask: Ask },
    Close { id: u64 },
}

pub(crate) struct Session {
    registry: Registry,
    entries: Vec<Entry>,
    recordings: BTreeMap<u64, Recording>,
}

impl Session {
    pub(crate) fn new(registry: Registry) -> Self {
        Self { registry, entries: Vec::new(), recordings: BTreeMap::new() }
    }

    pub(crate) fn answer(&mut self, request: &[u8], bytes: &[u8]) -> Result {
        let registry = &self.registry;
        match serde_json::from_slice(request).map_err(Error::argument)? {
            Request::Hello {} => self.hello(),
            Request::Split {} => {
                let entries = input::split(bytes, registry).collect::<std::io::Result<_>>();
                self.entries = entries.map_err(|error| Error::new("unreadable", error))?;
                Reply::json(self.entries.len())
            }
            Request::Verify { index } => Reply::json(verify(self.entry(index)?, registry).report),
            Request::Locate { index } => {
                if let Ok(log) = self.read(index) {
                    fault::locate(&log, registry);
                }
                Reply::json(())
            }
            Request::Fault { index, panic } => {
                let log = index.and_then(|index| self.read(index).ok());
                Reply::json(fault::report(log, panic, registry))
            }
            Request::State { index, at, player } => {
                logs::state(&self.read(index)?, at.as_deref(), player.as_ref(), registry)
            }
            Request::Trace { index } => logs::trace(&self.read(index)?, registry),
            Request::Fixtures { sizes } => logs::fixtures(sizes, bytes, registry),
            Request::Open { id, header, moves } => {
                let mut recording = Recording::start(header, registry)?;
                moves.iter().try_for_each(|next| recording.play(next))?;
                let identity = recording.identity()?;
                self.recordings.insert(id, recording);
                Ok(identity)
            }
            Request::Ask { id, ask } => {
                let recording = self.recordings.get_mut(&id);
                recording.ok_or_else(|| Error::argument("the recording is not open"))?.answer(ask)
            }
            Request::Close { id } => Reply::json(self.recordings.remove(&id).is_some()),
        }
    }

    fn hello(&self) -> Result {
        let rulesets = self.registry.iter().map(|ruleset| {
            let identity = ruleset.identity();
            let players = ruleset.players();
            json!({
                "ruleset": identity.name,
                "rules_version": identity.version,
                "content": identity.content,
                "players": {"min": players.start(), "max": players.end()},
                "summary": ruleset.summary(),
            })
        });
        Reply::json(json!({"protocol": PROTOCOL, "rulesets": rulesets.collect::<Vec<_>>()}))
    }

    fn entry(&self, index: usize) -> Result<&Entry> {
        self.entries.get(index).ok_or_else(|| {
            let last = self.entries.len().saturating_sub(1);
            Error::new("no_such_log", format!("there is no index {index}; the last is {last}"))
        })
    }

    fn read(&self, index: usize) -> Result<UnverifiedLog> {
        Ok(self.entry(index)?.read(&self.registry)?)
    }
}

//! A client's own copy of the rules, to play a ticket or to write a false log.

use std::sync::LazyLock;

use reprise_core::log::{Action, Header, Log, text};
use reprise_core::{Actor, Part, Recorder, Registry, Ruleset, Seed};
use serde_json::{Value, json};

use crate::lines;

pub(crate) static REGISTRY: LazyLock<Registry> = LazyLock::new(|| Registry::builtin().unwrap());

pub(crate) fn rules(header: &Header) -> &'static Ruleset {
    REGISTRY.for_header(header).unwrap()
}

pub(crate) fn header(line: &Value) -> Header {
    text::read(format!("{line}\n").as_bytes(), 1, &REGISTRY).unwrap().header
}

pub(crate) fn read(log: &str) -> Log {
    text::read(log.as_bytes(), 1, &REGISTRY).unwrap().into_log().unwrap()
}

pub(crate) fn write(log: &Log) -> String {
    text::write(log, rules(&log.header)).unwrap()
}

/// A log's claim.
pub(crate) fn claim(log: &str) -> Value {
    lines(log).pop().unwrap()["claim"].take()
}

/// An autobattler's run in play.
pub(crate) struct Offline {
    recorder: Recorder,
    rules: &'static Ruleset,
}

impl Offline {
    pub(crate) fn new(line: &Value) -> Self {
        let rules = rules(&header(line));
        let header = header(line);
        Self { recorder: Recorder::start(rules, header).unwrap(), rules }
    }

    pub(crate) fn act(mut self, action: Action) -> Self {
        self.recorder.record(action).unwrap();
        self
    }

    pub(crate) fn give(self, by: Actor, command: &Value) -> Self {
        let command = self.rules.from_json(Part::Command, command).unwrap();
        self.act(Action::command(by, &command))
    }

    /// The bot plays on until it has given `fight` so often, or the run ends.
    pub(crate) fn fight(mut self, mut battles: u32) -> Self {
        let mut random = Seed::from_phrase("offline").stream("bot", 0);
        let fight = self.rules.from_json(Part::Command, &json!("fight")).unwrap();
        while battles > 0
            && let Some(action) = self.recorder.run().bot(0, &mut random)
        {
            battles -= u32::from(action == Action::command(Actor::Player(0), &fight));
            self = self.act(action);
        }
        self
    }

    /// The text log, after `abandon` if the run has not ended.
    pub(crate) fn end(mut self) -> String {
        if self.recorder.run().outcome().is_none() {
            self = self.give(Actor::Player(0), &json!("abandon"));
        }
        write(&self.recorder.finish())
    }
}

/// The log of a run that the bot plays to its end.
pub(crate) fn played(header: &Value) -> String {
    Offline::new(header).fight(u32::MAX).end()
}

/// The log of a run that is abandoned at once, which costs 60 points.
pub(crate) fn abandoned(header: &Value) -> String {
    Offline::new(header).end()
}

/// A header with one field changed or, by null, left out.
pub(crate) fn edited(header: &Value, key: &str, value: Value) -> Value {
    let mut header = header.clone();
    header[key] = value;
    header.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    header
}

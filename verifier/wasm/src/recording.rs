//! A run that is being played and recorded.

use reprise_core::log::{Action, FORMAT, binary, text};
use reprise_core::{Actor, Actors, Part, Recorder, Registry, Ruleset, limits};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::reply::{Error, Reply, Result};

/// The `by` and `command` of a text log's event.
#[derive(Deserialize)]
pub(crate) struct Move {
    by: Value,
    command: Value,
}

/// What may be asked of a recording.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ask {
    Play(Move),
    Status {},
    Legal { by: Option<Value> },
    View { player: u8 },
    Bot { player: Option<u8> },
    Binary {},
    Text {},
}

pub(crate) struct Recording {
    ruleset: Ruleset,
    recorder: Recorder,
}

impl Recording {
    /// Starts from a text log's first line, whose format and version may be left out.
    pub(crate) fn start(mut header: Map<String, Value>, registry: &Registry) -> Result<Self> {
        header.entry("reprise").or_insert(FORMAT.into());
        if let Some(name) = header.get("ruleset").and_then(Value::as_str) {
            let latest = registry.latest(name)?.identity().version;
            header.entry("rules_version").or_insert(latest.into());
        }
        let header = text::read(Value::from(header).to_string().as_bytes(), 1, registry)?.header;
        let ruleset = registry.for_header(&header)?.clone();
        Ok(Self { recorder: Recorder::start(&ruleset, header)?, ruleset })
    }

    /// The run id, and the header with nothing left out.
    pub(crate) fn identity(&self) -> Result {
        let header = self.recorder.header();
        let line = text::header_json(header, &self.ruleset)?;
        Reply::json(json!({"run": header.id(), "header": line}))
    }

    /// A refusal changes nothing.
    pub(crate) fn play(&mut self, Move { by, command }: &Move) -> Result<()> {
        let command = (self.ruleset.from_json(Part::Command, command))
            .map_err(|error| Error::new("bad_command", format_args!("command: {error}")))?;
        Ok(self.recorder.record(Action::command(actor(by)?, &command))?)
    }

    pub(crate) fn answer(&mut self, ask: Ask) -> Result {
        match ask {
            Ask::Play(next) => self.play(&next).and_then(Reply::json),
            Ask::Status {} => self.status(),
            Ask::Legal { by } => self.legal(by.as_ref().map(actor).transpose()?),
            Ask::View { player } => Reply::json(self.recorder.run().view(player)?),
            Ask::Bot { player } => self.bot(player),
            Ask::Binary {} => Ok(Reply::bytes(binary::write(&self.recorder.to_log()))),
            Ask::Text {} => {
                let text = text::write(&self.recorder.to_log(), &self.ruleset)?;
                limits::check(text.len(), limits::RUN_BYTES, "bytes in a run")
                    .map_err(|limit| Error::new("limit", limit))?;
                Ok(Reply::bytes(text.into_bytes()))
            }
        }
    }

    fn status(&self) -> Result {
        let run = self.recorder.run();
        let outcome = run.outcome().map(|it| self.ruleset.to_json(Part::Outcome, &it));
        Reply::json(json!({
            "events": run.events(),
            "actors": run.actors().iter().collect::<Vec<_>>(),
            "ended": outcome.is_some(),
            "outcome": outcome.transpose()?,
            "scores": run.scores(),
        }))
    }

    fn legal(&self, only: Option<Actor>) -> Result {
        let run = self.recorder.run();
        Reply::json(run.legal_json(only.map_or_else(|| run.actors(), Actors::only))?)
    }

    /// The choice depends on the seed and the log alone, so it is the same in any instance.
    fn bot(&self, only: Option<u8>) -> Result {
        let run = self.recorder.run();
        let mut random = self.recorder.header().seed.stream("bot", run.events());
        let action = match only {
            Some(player) => run.bot(player, &mut random),
            None => run.next_bot(&mut random),
        };
        Reply::json(action.map(|it| text::action_json(&it, &self.ruleset)).transpose()?)
    }
}

fn actor(by: &Value) -> Result<Actor> {
    Actor::from_json(by).map_err(Error::argument)
}

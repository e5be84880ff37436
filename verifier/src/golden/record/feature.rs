//! What fixtures should cover: what one run shows, and what a game declares that it has.

use std::collections::BTreeSet;

use reprise_core::log::{Action, Header};
use reprise_core::simulate::SimulateError;
use reprise_core::{Part, Ruleset, Run};
use serde_json::Value;

/// The field name for an outcome that is itself an enum.
pub(super) const WHOLE_OUTCOME: &str = "outcome";

/// One thing that can happen in a run.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Feature {
    Command(String),
    Forfeit,
    Effect(String),
    /// What [`Game::ending`](reprise_core::Game::ending) calls the outcome.
    Ending(String),
    /// A field of the outcome that holds an enum's variant or a boolean.
    Outcome {
        field: String,
        value: String,
    },
    Score {
        seat: usize,
        score: i64,
    },
}

/// The variant's name if the game's command is an enum. Otherwise all commands are of one kind.
pub(super) fn command_kind(ruleset: &Ruleset, command: &[u8]) -> String {
    let json = ruleset.to_json(Part::Command, command).unwrap_or_default();
    variant(&json).unwrap_or("command").to_owned()
}

/// Serde writes a variant as its name, or as an object with its name as the only key.
fn variant(value: &Value) -> Option<&str> {
    match value {
        Value::Object(fields) if fields.len() == 1 => fields.keys().next().map(String::as_str),
        _ => value.as_str(),
    }
}

/// Plays a run that has ended, and gives all that happens in it.
pub(super) fn of_run<'a>(
    ruleset: &Ruleset,
    header: &'a Header,
    actions: impl Iterator<Item = &'a Action> + Clone,
) -> Result<BTreeSet<Feature>, SimulateError> {
    let mut features = BTreeSet::new();
    let mut run = Run::start(ruleset, header).map_err(SimulateError::IllegalSetup)?;
    for (number, action) in (1..).zip(actions.clone()) {
        run.apply(action).map_err(|refusal| SimulateError::IllegalCommand(number, refusal))?;
        features.insert(match action {
            Action::Command { command, .. } => Feature::Command(command_kind(ruleset, command)),
            _ => Feature::Forfeit,
        });
    }
    let counts = ruleset.count(header, actions);
    let counts = counts.map_err(|refusal| SimulateError::IllegalCommand(run.events(), refusal))?;
    let effects = counts.effects.into_iter().filter(|(_, count)| *count > 0);
    features.extend(effects.map(|(kind, _)| Feature::Effect(kind)));
    features.extend(counts.outcomes.into_keys().map(Feature::Ending));

    let outcome = run.outcome().and_then(|bytes| ruleset.to_json(Part::Outcome, &bytes).ok());
    let outcome = outcome.unwrap_or_default();
    features.extend(variant(&outcome).map(|name| in_outcome(WHOLE_OUTCOME, name)));
    for (field, value) in outcome.as_object().into_iter().flatten() {
        let flag = value.as_bool().map(|flag| if flag { "true" } else { "false" });
        features.extend(flag.or(variant(value)).map(|name| in_outcome(field, name)));
    }
    let scores = run.scores().into_iter().flatten().enumerate();
    features.extend(scores.map(|(seat, score)| Feature::Score { seat, score }));
    Ok(features)
}

fn in_outcome(field: &str, value: &str) -> Feature {
    Feature::Outcome { field: field.to_owned(), value: value.to_owned() }
}

/// What the game says that it has, in its list of effects and in its JSON Schemas.
pub(super) fn declared(ruleset: &Ruleset) -> BTreeSet<Feature> {
    let effects = ruleset.effect_kinds().iter().cloned().map(Feature::Effect);
    let mut features: BTreeSet<_> = effects.chain([Feature::Forfeit]).collect();
    let Some(schemas) = ruleset.schemas() else { return features };

    let commands = variants(&schemas.command, &schemas.command);
    features.extend(commands.into_iter().map(|kind| Feature::Command(kind.to_owned())));
    let outcome = &schemas.outcome;
    let fields = outcome["properties"].as_object().into_iter().flatten();
    let fields = fields.map(|(field, schema)| (field.as_str(), schema));
    for (field, schema) in fields.chain([(WHOLE_OUTCOME, outcome)]) {
        features.extend(variants(schema, outcome).into_iter().map(|name| in_outcome(field, name)));
    }
    features
}

/// The variants of the enum that `schema` describes, as schemars writes one. `root` holds `$defs`.
fn variants<'a>(schema: &'a Value, root: &'a Value) -> Vec<&'a str> {
    let items = |list: &'a Value| list.as_array().into_iter().flatten();
    let resolve = |schema: &'a Value| {
        let pointer = schema["$ref"].as_str().and_then(|reference| reference.strip_prefix('#'));
        pointer.and_then(|pointer| root.pointer(pointer)).unwrap_or(schema)
    };
    let mut names = Vec::new();
    // An `Option` of an enum is `anyOf` the enum and null.
    for schema in items(&schema["anyOf"]).chain([schema]).map(resolve) {
        names.extend(items(&schema["enum"]));
        for choice in items(&schema["oneOf"]) {
            names.extend(items(&choice["enum"]).chain(items(&choice["required"])));
            names.push(&choice["const"]);
        }
    }
    names.into_iter().filter_map(Value::as_str).collect()
}

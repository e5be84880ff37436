//! Interprets a typed line. An incomplete command only narrows the list of choices and plays nothing, so a
//! typo can never resign the game.

use reprise_core::log::Action;
use reprise_core::{Actor, Part, Ruleset, json, spelling};
use serde_json::{Value, json};

use super::choices::{Choice, NOTHING};

pub(super) enum Meaning<'a> {
    /// A whole command, which the rules may yet refuse.
    Command(Action),
    /// The choices that fit.
    Narrowed(Vec<&'a Choice>),
    /// Why the line is no command.
    Unclear(String),
}

pub(super) fn read<'a>(
    line: &str,
    choices: &'a [Choice],
    by: Actor,
    ruleset: &Ruleset,
) -> Meaning<'a> {
    let command = |encoded: Vec<u8>| Meaning::Command(Action::command(by, &encoded));
    if line.bytes().all(|byte| byte.is_ascii_digit()) {
        return match choices.iter().find(|it| line.parse() == Ok(it.number)) {
            Some(choice) => Meaning::Command(choice.action.clone()),
            None => Meaning::Unclear(format!("the choices go from 1 to {}", choices.len())),
        };
    }
    if line.starts_with(['{', '[', '"']) {
        let read =
            json::parse(line.as_bytes()).and_then(|it| ruleset.from_json(Part::Command, &it));
        return read.map_or_else(|why| Meaning::Unclear(why.to_string()), command);
    }
    let words: Vec<_> = line.split_whitespace().collect();
    // The kind may be left out.
    for skipped in [0, 1] {
        let mut same = choices.iter().filter(|it| are_same(it.words().skip(skipped), &words));
        if let (Some(choice), None) = (same.next(), same.next()) {
            return Meaning::Command(choice.action.clone());
        }
    }
    // Choices that begin with the typed words are preferred to those that merely contain them.
    for fits in [begins, holds] {
        let narrowed: Vec<_> = choices.iter().filter(|it| fits(it, &words)).collect();
        if !narrowed.is_empty() {
            return Meaning::Narrowed(narrowed);
        }
    }
    unlisted(&words, choices, ruleset).map_or_else(Meaning::Unclear, command)
}

fn are_same<'a>(words: impl Iterator<Item = &'a str>, typed: &[&str]) -> bool {
    words.map(str::to_lowercase).eq(typed.iter().map(|word| word.to_lowercase()))
}

/// A number must be whole: `1` does not stand for `11`.
fn stands_for(typed: &str, word: &str) -> bool {
    let is_number = typed.parse::<i64>().is_ok();
    typed == word || !is_number && word.to_lowercase().starts_with(&typed.to_lowercase())
}

fn begins(choice: &Choice, typed: &[&str]) -> bool {
    let mut words = choice.words();
    typed.iter().all(|typed| words.next().is_some_and(|word| stands_for(typed, word)))
}

fn holds(choice: &Choice, typed: &[&str]) -> bool {
    let mut words = choice.words();
    typed.iter().all(|typed| words.any(|word| stands_for(typed, word)))
}

/// Encodes words that are none of the choices, so that the rules can give their reason.
fn unlisted(words: &[&str], choices: &[Choice], ruleset: &Ruleset) -> Result<Vec<u8>, String> {
    let encode = |kind: &str, fields: &[String], values: &[&str]| {
        let command = match (fields, values) {
            ([], []) => json!(kind),
            ([], [only]) => json!({kind: value(only)}),
            _ if fields.len() == values.len() => {
                let pairs = fields.iter().cloned().zip(values.iter().map(|it| value(it)));
                json!({kind: Value::Object(pairs.collect())})
            }
            ([], _) => return Err(format!("`{kind}` takes fewer words")),
            _ => return Err(format!("it is `{kind} {}`", fields.join(" ").to_uppercase())),
        };
        ruleset.from_json(Part::Command, &command).map_err(|why| why.to_string())
    };
    let [kind, values @ ..] = words else { return Err("the line is empty".to_owned()) };
    if let Some(like) = choices.iter().find(|it| it.kind == *kind) {
        return encode(kind, &like.fields, values).map_err(|why| format!("{why}; try `{like}`"));
    }
    if let Some(fields) = declared_fields(kind, ruleset) {
        return encode(kind, &fields, values);
    }
    if let Ok(command) = encode(kind, &[], values) {
        return Ok(command);
    }
    let kinds: Vec<_> = choices.chunk_by(|a, b| a.kind == b.kind).map(|kind| &kind[0]).collect();
    let names = || kinds.iter().map(|it| &*it.kind);
    let mut readings = kinds.iter().filter_map(|it| encode(&it.kind, &it.fields, words).ok());
    match (readings.next(), readings.next(), spelling::nearest(kind, names())) {
        (Some(only), None, None) => Ok(only),
        _ => Err(format!("there is no command `{kind:.40}`; {}", spelling::hint(kind, names()))),
    }
}

/// The fields of a kind of command, by the game's schema.
fn declared_fields(kind: &str, ruleset: &Ruleset) -> Option<Vec<String>> {
    let schema = ruleset.schemas()?.command;
    let variant = schema["oneOf"].as_array()?.iter().find_map(|it| it["properties"].get(kind))?;
    Some(variant["properties"].as_object().into_iter().flat_map(|it| it.keys().cloned()).collect())
}

fn value(word: &str) -> Value {
    match word {
        NOTHING => Value::Null,
        _ => json::parse(word.as_bytes()).unwrap_or_else(|_| word.into()),
    }
}

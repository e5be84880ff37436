//! Finds a player's name in what others have written: rejected logs, and the reasons for actions.

use std::ops::Range;

use reprise_core::{Registry, codec};
use reprise_journal::{ERASED_NAME, PersonId, Rejection};
use reprise_verifier::input;

use crate::error::Result;
use crate::rejected_log;
use crate::service::Service;

/// A shorter name is too likely to be in a text by chance.
const SHORTEST_DISTINCT_NAME: usize = 4;

/// The first place at which `text` has `name` as a whole word, in any case. So `ann` is not found in `annul`. A script
/// that has no spaces has no such test, so only ASCII counts as part of a word.
fn find(text: &str, name: &str) -> Option<Range<usize>> {
    let is_word = |it: Option<char>| it.is_some_and(|it| it.is_ascii_alphanumeric() || it == '_');
    text.char_indices().find_map(|(start, _)| {
        let mut rest = text[start..].chars();
        let mut is_next = |wanted: char| {
            rest.next().is_some_and(|it| it.to_lowercase().eq(wanted.to_lowercase()))
        };
        let is_there = !name.is_empty() && name.chars().all(&mut is_next);
        let end = text.len() - rest.as_str().len();
        let is_joined = (is_word(text[..start].chars().next_back())
            && is_word(name.chars().next()))
            || (is_word(rest.next()) && is_word(name.chars().next_back()));
        (is_there && !is_joined).then_some(start..end)
    })
}

pub(crate) fn is_in(text: &str, name: &str) -> bool {
    find(text, name).is_some()
}

/// The text with a placeholder for the name.
pub(crate) fn without(mut text: &str, name: &str) -> String {
    let mut redacted = String::new();
    while let Some(place) = find(text, name) {
        redacted.extend([&text[..place.start], ERASED_NAME]);
        text = &text[place.end..];
    }
    redacted + text
}

/// The rejections that are about a player, or have their name. It reads all the evidence.
pub(crate) fn rejections_of(
    service: &Service,
    name: &str,
    person: Option<PersonId>,
) -> Result<Vec<Rejection>> {
    let journal = service.journal();
    let mut found = Vec::new();
    for number in 1..=journal.rejections() {
        let Some(rejection) = journal.rejection(number)?.filter(|it| !it.is_erased) else {
            continue;
        };
        let run = rejection.run.map(|run| journal.info(run)).transpose()?.flatten();
        let is_theirs = rejection.submitted_by.as_deref() == Some(name)
            || run.zip(person).is_some_and(|(run, person)| run.persons.contains(&person));
        let message = rejection.judgement.message.as_deref().unwrap_or_default();
        if is_theirs
            || is_in_log(
                &journal.evidence(&rejection)?.unwrap_or_default(),
                message,
                name,
                service.registry(),
            )
        {
            found.push(rejection);
        }
    }
    Ok(found)
}

/// In a log that can be read, only its players count. Otherwise the erasure of a player called `move` would take
/// everybody's evidence. Any other is searched for the name as a log would hold it, or as a word.
fn is_in_log(bytes: &[u8], message: &str, name: &str, registry: &Registry) -> bool {
    if let Some((_, players)) = rejected_log::names(bytes, registry) {
        let is_named = players.iter().any(|player| player == name);
        if is_named || input::Entry::only(bytes, registry).is_some() {
            return is_named;
        }
    }
    let decoded = input::decode(bytes);
    let text = String::from_utf8_lossy(&decoded);
    let in_binary_log = codec::encode(&name).unwrap_or_default();
    let is_distinct = name.len() >= SHORTEST_DISTINCT_NAME;
    text.contains(&serde_json::json!(name).to_string())
        || bytes.windows(in_binary_log.len().max(1)).any(|it| it == in_binary_log)
        || (is_distinct && (is_in(&text, name) || is_in(message, name)))
}

#[test]
fn a_name_counts_only_as_a_whole_word() {
    for (text, name, expected) in [
        (
            "annulled, as ann asked (ann's 2nd)",
            "ann",
            "annulled, as (erased) asked ((erased)'s 2nd)",
        ),
        ("Émile and ÉMILE", "émile", "(erased) and (erased)"),
        ("user_7 and user_71", "user_7", "(erased) and user_71"),
        ("和王明串通", "王明", "和(erased)串通"),
        ("to a@b.example.", "a@b.example", "to (erased)."),
    ] {
        assert_eq!(without(text, name), expected);
    }
}

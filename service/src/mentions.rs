//! Finds a player's name in what others have written: rejected logs, and the reasons for actions.

use reprise_core::Registry;
use reprise_journal::{ERASED_NAME, PersonId, Rejection};
use reprise_verifier::input;

use crate::error::Result;
use crate::rejected_log;
use crate::service::Service;

/// The places at which `text` has `name` as a whole word. So `ann` is not found in `annul`. A script that has no
/// spaces has no such test, so only ASCII counts as part of a word.
fn places<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_word = |it: Option<char>| it.is_some_and(|it| it.is_ascii_alphanumeric() || it == '_');
    text.match_indices(name).map(|(place, _)| place).filter(move |&place| {
        let is_joined_before =
            is_word(text[..place].chars().next_back()) && is_word(name.chars().next());
        let is_joined_after =
            is_word(text[place + name.len()..].chars().next()) && is_word(name.chars().next_back());
        !is_joined_before && !is_joined_after
    })
}

pub(crate) fn is_in(text: &str, name: &str) -> bool {
    places(text, name).next().is_some()
}

/// The text with a placeholder for the name.
pub(crate) fn without(text: &str, name: &str) -> String {
    let mut redacted = String::new();
    let mut copied = 0;
    for place in places(text, name) {
        redacted.extend([&text[copied..place], ERASED_NAME]);
        copied = place + name.len();
    }
    redacted + &text[copied..]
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

/// In a log that can be read, only the header counts. Otherwise the erasure of a player called `move` would take
/// everybody's evidence. In any other, every byte counts.
fn is_in_log(bytes: &[u8], message: &str, name: &str, registry: &Registry) -> bool {
    let as_json = serde_json::json!(name).to_string();
    let is_in_bytes = || {
        let texts =
            [bytes, &input::decode(bytes)].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        is_in(message, name)
            || texts.iter().any(|text| text.contains(name) || text.contains(&as_json))
    };
    let is_one_log = || input::Entry::only(bytes, registry).is_some();
    match rejected_log::header(bytes, registry) {
        Some(header) if header.players.iter().any(|player| player == name) => true,
        Some(header) if is_one_log() => {
            let labels = header.labels.iter().flat_map(|(key, value)| [key, value]);
            labels.chain(&header.nonce).any(|text| is_in(text, name))
        }
        _ => {
            is_in_bytes()
                || rejected_log::names(bytes, registry)
                    .is_some_and(|(_, players)| players.iter().any(|it| it == name))
        }
    }
}

#[test]
fn a_name_counts_only_as_a_whole_word() {
    for (text, name, expected) in [
        (
            "annulled, as ann asked (ann's 2nd)",
            "ann",
            "annulled, as (erased) asked ((erased)'s 2nd)",
        ),
        ("user_7 and user_71", "user_7", "(erased) and user_71"),
        ("和王明串通", "王明", "和(erased)串通"),
        ("to a@b.example.", "a@b.example", "to (erased)."),
    ] {
        assert_eq!(without(text, name), expected);
    }
}

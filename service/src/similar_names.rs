//! Flags a name that looks like an earlier one. Names stay apart whatever they look like, since only the backend knows
//! who is who.

use std::collections::BTreeSet;

use reprise_core::Hash;
use reprise_journal::{End, Extras, Filter, Journal, OwnedNote, Owner, PersonId};
use serde_json::json;
use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

use crate::error::Result;
use crate::flag::{Finding, FlagReason, Grounds};
use crate::service::Service;
use crate::{flagging, keys};

/// How many players with the same look are read, to find the earliest.
const MOST_COMPARED: usize = 100;

/// What a name looks like: its skeleton by Unicode's standard on confusables, without case and spare spaces. Case goes
/// once before that and once after it, since `I` is both the capital of `i` and the image of `l`.
fn looks(name: &str) -> BTreeSet<String> {
    let plain: String = name.nfkc().collect();
    let look = |text: &str| {
        let text: String = skeleton(&text.to_lowercase()).collect();
        text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
    };
    [look(&plain), look(&skeleton(&plain).collect::<String>())].into()
}

/// Adds to `extras` the notes by which a player's name is found, unless it has them.
pub(crate) fn add(
    journal: &Journal,
    name: &str,
    person: PersonId,
    extras: &mut Extras,
) -> Result<()> {
    for look in looks(name) {
        let key = keys::name_look(&look, person);
        if journal.personal_note(&key)?.is_none() {
            let first_run = first_run(journal, name)?.map_or(journal.count() + 1, |(it, _)| it);
            let value = keys::encode(&(first_run, person))?;
            let owner = Owner::Person(person);
            extras.owned_notes.push(OwnedNote { owner, is_personal: true, key, value });
        }
    }
    Ok(())
}

/// The number and the id of a player's first run.
fn first_run(journal: &Journal, name: &str) -> Result<Option<(u64, Hash)>> {
    let mut filter = Filter::default();
    filter.player = Some(name.to_owned());
    filter.limit = Some(1);
    Ok(journal.list(&filter)?.pop().map(|run| (run.number, run.id)))
}

/// Flags a player of `run`, once, if an earlier player's name looks like theirs.
pub(crate) fn check(service: &Service, name: &str, person: PersonId, run: Hash) -> Result<()> {
    let journal = service.journal();
    let mut alike: BTreeSet<(u64, PersonId)> = BTreeSet::new();
    for look in looks(name) {
        let [low, high] = [0, 0xff].map(|byte| keys::name_look(&look, PersonId([byte; 16])));
        for (_, value) in journal.personal_notes(&*low..=&*high, End::Low, MOST_COMPARED)? {
            alike.insert(keys::decode(&value)?);
        }
    }
    let Some(&(_, earliest)) = alike.first().filter(|&&(_, it)| it != person) else {
        return Ok(());
    };
    let Some(other) = journal.name_of(earliest)? else { return Ok(()) };
    let finding = Finding {
        summary: "The name looks like that of an earlier player.".to_owned(),
        figures: json!({"similar_names": alike.len()}),
    };
    let other_run = first_run(journal, &other)?.map(|(_, run)| run);
    let grounds = Grounds { person, run, other_person: Some(earliest), other_run, finding };
    flagging::raise(service, FlagReason::SimilarName, &grounds, 0)
}

#[test]
fn names_look_alike_by_case_spaces_and_script() {
    let are_alike = |one, other| !looks(one).is_disjoint(&looks(other));
    for name in
        ["Ann", "ANN", "ann ", "\u{a0}ann", "\u{430}nn", "\u{410}nn", "ａｎｎ", "a\u{200b}nn"]
    {
        assert!(are_alike("ann", name), "{name:?}");
    }
    for (one, other) in [("Bill", "BiII"), ("ian", "IAN"), ("bob", "b0b"), ("é", "e\u{301}")] {
        assert!(are_alike(one, other), "{one} and {other}");
    }
    for (one, other) in [("ann", "anna"), ("ali", "all"), ("user_1", "user_2"), ("王明", "王朋")]
    {
        assert!(!are_alike(one, other), "{one} and {other}");
    }
}

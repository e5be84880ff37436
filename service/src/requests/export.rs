//! All that the journal holds about one player, in a form that can be handed to them.

use reprise_core::catch_panic;
use reprise_core::log::text;
use reprise_journal::{Journal, PersonId, Rejection, RunInfo};
use schemars::JsonSchema;
use serde::Serialize;

use super::audit::{Action, is_about};
use super::flags::{self, Flag};
use super::passes::{self, PassInfo};
use super::players::{self, Player};
use super::rejections::{self, Evidence};
use super::summary::Summary;
use crate::caller::Caller;
use crate::error::{Error, Result};
use crate::key::Key;
use crate::service::{self, Service};
use crate::{audit, clock, mentions};

/// All that is held about a player.
#[derive(Serialize, JsonSchema)]
pub struct Export {
    /// When this was made.
    exported_at: String,
    #[serde(flatten)]
    player: Player,
    /// Their runs, the oldest first.
    runs: Vec<WithLog<Summary>>,
    /// The rejected logs that they submitted, or that name them as a player.
    rejections: Vec<WithLog<Evidence>>,
    /// Their passes that have not expired, without the tokens.
    passes: Vec<PassInfo>,
    /// The flags that name them.
    flags: Vec<Flag>,
    /// What operators have done about them and their runs.
    actions: Vec<Action>,
}

/// A run or a rejection, with its log. Both forms are null if the log is gone, or holds a seed that is still secret.
#[derive(Serialize, JsonSchema)]
struct WithLog<T> {
    #[serde(flatten)]
    entry: T,
    /// The log as text.
    log: Option<String>,
    /// The log's bytes in hex, if it has no text.
    log_hex: Option<String>,
}

impl<T> WithLog<T> {
    fn new(entry: T, bytes: Option<Vec<u8>>, text: impl FnOnce(&[u8]) -> Option<String>) -> Self {
        let log = bytes.as_deref().and_then(text);
        Self { entry, log_hex: bytes.filter(|_| log.is_none()).map(hex::encode), log }
    }
}

fn run(service: &Service, run: RunInfo) -> Result<WithLog<Summary>> {
    let has_log = run.removed.is_none() && !service.is_withheld(&run)?;
    let bytes = has_log.then(|| service.journal().bytes(&run)).transpose()?;
    Ok(WithLog::new(Summary::of(service, run)?, bytes, |bytes| {
        let log = service::read(bytes).ok()?.into_log()?;
        let ruleset = service.rules_of(&log.header).ok()?;
        catch_panic(|| text::write(&log, ruleset)).ok()?.ok()
    }))
}

fn rejection(service: &Service, rejection: Rejection) -> Result<WithLog<Evidence>> {
    let is_withheld = rejections::refuse_if_withheld(service, rejection.run).is_err();
    let bytes = service.journal().evidence(&rejection)?.filter(|_| !is_withheld);
    let evidence = rejections::describe(service, rejection, &mut 0)?;
    Ok(WithLog::new(evidence, bytes, |bytes| String::from_utf8(bytes.to_vec()).ok()))
}

fn actions(journal: &Journal, player: &str) -> Result<Vec<Action>> {
    let mut actions = Vec::new();
    for entry in audit::entries(journal) {
        let (action, entry) = entry?;
        if is_about(journal, &entry, player)? {
            actions.push(Action::of(journal, &action, entry)?);
        }
    }
    Ok(actions)
}

/// Gathers it all, and records in the audit trail that this was done.
pub fn export(service: &Service, by: &Key, player: String, reason: Option<&str>) -> Result<Export> {
    let journal = service.journal();
    let person: Option<PersonId> = journal.person(&player)?;
    let mut rejections = Vec::new();
    for found in mentions::rejections_of(service, &player, person)? {
        // A log that only mentions them is somebody else's.
        rejections.extend(Some(rejection(service, found)?).filter(|it| it.entry.names(&player)));
    }
    if person.is_none() && rejections.is_empty() {
        return Err(Error::not_found(
            "no_such_player",
            "the journal holds nothing about that name",
        ));
    }
    let export = Export {
        exported_at: clock::rfc3339(service.now()),
        runs: service
            .runs_of(&player)?
            .into_iter()
            .map(|info| run(service, info))
            .collect::<Result<_>>()?,
        rejections,
        passes: passes::list(service, &player)?.passes,
        flags: person.map_or(Ok(Vec::new()), |person| flags::all_of(service, person))?,
        actions: actions(journal, &player)?,
        player: players::get(service, Caller::Key(by.clone()), player)?,
    };
    audit::Entry { person, ..audit::Entry::new(service, by, "export") }.store(
        service,
        reason,
        Default::default(),
    )?;
    Ok(export)
}

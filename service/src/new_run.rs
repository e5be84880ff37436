//! Writes a run that has just been started to the journal.

use std::sync::atomic::Ordering;

use reprise_core::Hash;
use reprise_core::log::Custody;
use reprise_journal::Extras;

use crate::error::Result;
use crate::ladder::Ladder;
use crate::live::LiveRun;
use crate::service::Service;
use crate::{challenge_runs, keys, referee, reserved_names, similar_names};

/// Stores the run with `extras`, and then plays whatever comes before a player's first command. The caller holds the
/// players' locks.
pub(crate) fn store(service: &Service, mut live: LiveRun, mut extras: Extras) -> Result<Hash> {
    let journal = service.journal();
    let id = live.id;
    let custody = live.header.custody.unwrap_or(Custody::Refereed);
    extras.due = Some(live.timeout().at);
    extras.notes.push((keys::terms(id), keys::encode(&live.terms)?));
    let challenge = live.header.challenge.as_deref();
    extras.notes.extend(challenge.map(|it| challenge_runs::new_note(journal, it, id)).transpose()?);
    let mut named_by_backend = Vec::new();
    for player in &live.header.players {
        let person = journal.register(player)??;
        Ladder::new(&live.header.ruleset, custody).add_open_runs(person, 1, &mut extras);
        extras.counts.extend(challenge.map(|id| (keys::attempts(id, person), vec![1])));
        if !reserved_names::is_reserved(player) {
            similar_names::add(journal, player, person, &mut extras)?;
            named_by_backend.push((player.clone(), person));
        }
    }
    let _run_held = service.locks.hold(id);
    journal.open_run_with(&live.header, extras)??;
    service.counters.runs_opened.fetch_add(1, Ordering::Relaxed);
    if custody == Custody::Refereed {
        referee::play_own_commands(service, &mut live, service.now())?;
        if !live.new_events.is_empty() {
            referee::store(service, &mut live, &service.info(id)?)?;
        }
        service.cache.put(live);
    }
    for (player, person) in named_by_backend {
        similar_names::check(service, &player, person, id)?;
    }
    Ok(id)
}

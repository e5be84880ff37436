//! What happens when a run that the service holds has ended. This is where ratings change.
//!
//! The verdict, the rating changes and the leaderboard entry all go into the commit that holds the
//! run's seal, so they happen exactly once.

use reprise_core::log::{Event, ForfeitReason, Seal, UnverifiedEvent};
use reprise_core::{Run, ladder};
use reprise_journal::{Extras, RunInfo};
use reprise_verifier::{Assurance, Judged};

use crate::access::judgement;
use crate::challenge::Attempt;
use crate::error::Result;
use crate::keys;
use crate::live::LiveRun;
use crate::service::Service;
use crate::standing::Standing;

/// Verifies the whole log: the stored events, the `last` ones and the seal. The referee has played
/// it once already, but playing it again catches rules that are not deterministic before they rate anyone.
pub(crate) fn judge(
    service: &Service,
    info: &RunInfo,
    last: &[Event],
    seal: &Seal,
) -> Result<Judged> {
    let mut log = service.read_log(info)?;
    log.events.extend(last.iter().cloned().map(UnverifiedEvent::from));
    log.seal = Some(seal.clone().into());
    Ok(reprise_verifier::judge(log, service.registry()))
}

/// The game's own changes. A real-time game that gives none is rated as a match between each pair of its players.
fn rating_changes(live: &LiveRun) -> Result<Option<Vec<i32>>> {
    let ratings = &live.terms.ratings;
    let by_pairs = |run: &Run| {
        live.ruleset.tick_rate().and_then(|_| ladder::elo_by_pairs(&run.scores()?, ratings))
    };
    live.ask(|run| run.rating_changes(ratings).or_else(|| by_pairs(run)))
}

/// Adds the run's verdict, its players' new standings and any leaderboard entry to `extras`.
pub(crate) fn settle(live: &LiveRun, judged: &Judged, extras: &mut Extras) -> Result<()> {
    let header = &live.header;
    let mut report = judged.report.clone();
    let (Some(custody), Some(log)) = (header.custody, &judged.log) else { return Ok(()) };
    let forfeit = log.forfeit();
    let counts = report.verdict.passes()
        && forfeit.is_none_or(|forfeit| forfeit.reason != ForfeitReason::Void);
    if counts {
        report.assure(Assurance::from(custody));
    } else {
        // The last teams of a run that does not count stay out of the pool of opponents.
        extras.notes.clear();
    }
    extras.verdict = Some(judgement(&report));

    // An attempt at a challenge goes on that challenge's leaderboard, and changes no rating.
    let is_rated = counts && header.challenge.is_none();
    let changes = match is_rated {
        true => rating_changes(live)?.unwrap_or_default(),
        false => Vec::new(),
    };
    let quitter = forfeit.map(|forfeit| forfeit.player).or(live.ask(Run::abandoned_by)?);
    for (seat, player) in header.players.iter().enumerate() {
        let has_quit = quitter.map(usize::from) == Some(seat);
        let change = Standing {
            points: changes.get(seat).copied().unwrap_or(0).into(),
            finished: (is_rated && !has_quit).into(),
            abandoned: (is_rated && has_quit).into(),
            open: -1,
        };
        extras.counts.push((keys::standing(player, &header.ruleset, custody), change.sums()));
    }
    if counts && forfeit.is_none() {
        extras.notes.extend(Attempt::notes(log, &report, live.activity.last_event_at)?);
    }
    Ok(())
}

//! A series is a challenge that repeats. Each occurrence is a challenge of its own, which is made when it opens, so
//! that no backup holds its seed before then. Only the first is made at once.

use reprise_journal::{End, Extras, Journal};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::blueprint::Blueprint;
use crate::challenge::{self, Challenge};
use crate::clock::DAY_MS;
use crate::error::Result;
use crate::key::Key;
use crate::service::Service;
use crate::{audit, clock, keys};

/// The bytes that an occurrence's id adds to that of its series, as in `.2030-01-31`.
pub(crate) const SUFFIX_BYTES: usize = 11;

/// How often a series opens.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Repeat {
    Daily,
    Weekly,
}

impl Repeat {
    /// In milliseconds.
    pub(crate) fn period(self) -> u64 {
        match self {
            Self::Daily => DAY_MS,
            Self::Weekly => 7 * DAY_MS,
        }
    }

    /// The first of `start`, `start` plus a period, and so on that is later than `time`.
    pub(crate) fn first_after(self, start: u64, time: u64) -> u64 {
        let periods = time.checked_sub(start).map_or(0, |passed| passed / self.period() + 1);
        start + periods * self.period()
    }
}

/// It is stored as JSON, so a field can be added. Times are in Unix milliseconds.
#[derive(Serialize, Deserialize)]
pub(crate) struct Series {
    pub(crate) id: String,
    pub(crate) blueprint: Blueprint,
    pub(crate) repeat: Repeat,
    /// How long each occurrence is open. It is at most a period, so only one is open at a time.
    pub(crate) duration: u64,
    /// The id of its first occurrence.
    pub(crate) first: String,
    /// The id of the one that was made last.
    pub(crate) newest: String,
    /// When the next one opens. `None` once the series has been stopped.
    pub(crate) next_opens_at: Option<u64>,
}

/// No request can choose an id with a dot, so an occurrence's id is never taken.
pub(crate) fn occurrence_id(series: &str, opens_at: u64) -> String {
    format!("{series}.{:.10}", clock::rfc3339(opens_at))
}

impl Challenge {
    /// The challenge with this id. The id of a series stands for its newest occurrence.
    pub(crate) fn find(journal: &Journal, id: &str) -> Result<Self> {
        Self::named(journal, id)?.ok_or_else(|| challenge::missing(id))
    }

    /// The same, after making any occurrence that is due, so that no request has to wait for the sweeper.
    pub(crate) fn current(service: &Service, id: &str) -> Result<Option<Self>> {
        catch_up(service, challenge::series_in(id))?;
        Self::named(service.journal(), id)
    }

    fn named(journal: &Journal, id: &str) -> Result<Option<Self>> {
        let series = Series::stored(journal, id)?;
        Self::stored(journal, series.as_ref().map_or(id, |series| &series.newest))
    }
}

impl Series {
    pub(crate) fn stored(journal: &Journal, id: &str) -> Result<Option<Self>> {
        journal.note(&keys::series(id))?.map(|bytes| keys::decode_json(&bytes)).transpose()
    }

    /// Sets when the next occurrence opens, and adds the series to `extras`. Hold
    /// [the lock on challenges](crate::locks::Locks::hold_challenges) until that is stored.
    pub(crate) fn schedule(&mut self, next: Option<u64>, extras: &mut Extras) -> Result<()> {
        let due = |time| keys::series_due(time, &self.id);
        extras.updates.extend(self.next_opens_at.map(|time| (due(time), None)));
        extras.updates.extend(next.map(|time| (due(time), Some(self.id.clone().into()))));
        self.next_opens_at = next;
        extras.updates.push((keys::series(&self.id), Some(keys::encode_json(self)?)));
        Ok(())
    }

    /// If the next occurrence is due, when the one after the present period opens.
    fn next_if_due(&self, now: u64) -> Option<u64> {
        self.next_opens_at.filter(|&due| due <= now).map(|due| self.repeat.first_after(due, now))
    }

    fn occurrence(&self, service: &Service, opens_at: u64) -> Result<Challenge> {
        let id = occurrence_id(&self.id, opens_at);
        let closes_at = opens_at + self.duration;
        let mut challenge = match self.blueprint.make(service, &id, opens_at, closes_at) {
            Ok(challenge) => challenge,
            // A newer version of the game may refuse the setup, and nobody is there to be told.
            Err(error) => {
                tracing::warn!(
                    challenge = id,
                    code = error.code,
                    "a series cannot take the present rules, and keeps those of its last occurrence"
                );
                let mut challenge = Challenge::find(service.journal(), &self.newest)?;
                challenge.header.seed = service.random_seed()?;
                challenge.header.challenge = Some(id);
                challenge.terms.opens_at = Some(opens_at);
                challenge.terms.commit = None;
                Challenge { closes_at, ..challenge }
            }
        };
        challenge.terms.series = Some(self.id.clone());
        Ok(challenge)
    }
}

/// The ids of the series whose next occurrence is due.
pub(crate) fn due(service: &Service) -> Result<Vec<String>> {
    let low = keys::series_due_at(0);
    let high = keys::last(&keys::series_due_at(service.now()));
    let notes = service.journal().notes(&*low..=&*high, End::Low, usize::MAX)?;
    Ok(notes.iter().map(|(_, id)| String::from_utf8_lossy(id).into_owned()).collect())
}

/// Makes the occurrence that ought to be open now, if `id` is a series that lacks it. Those that would have closed
/// already are never made.
pub(crate) fn catch_up(service: &Service, id: &str) -> Result<()> {
    let journal = service.journal();
    let behind = || -> Result<_> {
        let series = Series::stored(journal, id)?;
        Ok(series.and_then(|series| series.next_if_due(service.now()).map(|next| (series, next))))
    };
    // Most calls find nothing to do, and so take no lock.
    if behind()?.is_none() {
        return Ok(());
    }
    let _held = service.locks.hold_challenges();
    let Some((mut series, next)) = behind()? else { return Ok(()) };
    let opens_at = next - series.repeat.period();
    let mut extras = Extras::default();
    if service.now() < opens_at + series.duration {
        let challenge = series.occurrence(service, opens_at)?;
        challenge.add_to(journal, series.blueprint.pace, &mut extras)?;
        creation(service, &Key::service(), &challenge).add_to(
            service.journal(),
            None,
            &mut extras,
        )?;
        series.newest = challenge.id().to_owned();
    }
    series.schedule(Some(next), &mut extras)?;
    journal.apply(extras)??;
    Ok(())
}

/// After a restore, passes over the present period of each series that is due. The lost journal may have had that
/// occurrence, and its id must not be given to another seed.
pub(crate) fn skip_due(service: &Service) -> Result<()> {
    let _held = service.locks.hold_challenges();
    for id in due(service)? {
        let Some(mut series) = Series::stored(service.journal(), &id)? else { continue };
        let Some(next) = series.next_if_due(service.now()) else { continue };
        let mut extras = Extras::default();
        series.schedule(Some(next), &mut extras)?;
        let details = json!({"series": id, "next_opens_at": clock::rfc3339(next)});
        let entry = audit::Entry::new(service, &Key::service(), "skip_occurrence");
        entry.with_details(details).store(service, Some(audit::RESTORED), extras)?;
    }
    Ok(())
}

/// The audit trail's entry for a new challenge.
pub(crate) fn creation(service: &Service, by: &Key, challenge: &Challenge) -> audit::Entry {
    audit::Entry::new(service, by, "create_challenge").with_details(json!({
        "challenge": challenge.id(),
        "ruleset": challenge.header.ruleset,
        "series": challenge.terms.series,
        "opens_at": challenge.terms.opens_at.map(clock::rfc3339),
        "closes_at": clock::rfc3339(challenge.closes_at),
        "seeds": challenge.terms.seeds,
        "public": challenge.terms.is_public,
    }))
}

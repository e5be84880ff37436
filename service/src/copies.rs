//! Compares each attempt at a challenge with the earlier ones, and flags a copy. The results are stored. The index
//! that they come from is only in memory, and is made again from the logs after a restart.

use lru::LruCache;
use reprise_core::Hash;
use reprise_journal::{Extras, Filter, PersonId, RunInfo};
use reprise_verifier::similarity::Index;
use serde_json::json;

use crate::challenge::{Challenge, Seeds};
use crate::error::Result;
use crate::flag::{Finding, FlagReason, FlagStatus, Grounds};
use crate::resemblance::Resemblance;
use crate::service::Service;
use crate::{challenge_runs, delegation, flagging, keys};

/// Past this size, a challenge's index takes only the attempts that are worth copying: those with a top rank.
const INDEX_BYTES: usize = 64 << 20;
const TOP_RANKS: u64 = 1000;
/// Past this size in all, the index that has gone unused for longest is dropped.
const ALL_INDEXES_BYTES: usize = 256 << 20;

/// An attempt in an index.
struct Known {
    run: Hash,
    person: PersonId,
    copy_of: Option<Hash>,
}

/// The attempts at one challenge.
struct Attempts {
    challenge: Challenge,
    index: Index,
    /// By their numbers in the index.
    known: Vec<Known>,
    /// How many there were when all were last compared.
    all_compared: usize,
}

/// The challenges that are being played, by id.
pub(crate) struct Copies(LruCache<String, Attempts>);

impl Default for Copies {
    fn default() -> Self {
        Self(LruCache::unbounded())
    }
}

impl Copies {
    pub(crate) fn inspect(
        &mut self,
        service: &Service,
        run: &RunInfo,
        goes_on: &dyn Fn() -> bool,
    ) -> Result<()> {
        let Some(id) = service.header(run)?.challenge else { return Ok(()) };
        let challenge = Challenge::find(service.journal(), &id)?;
        if challenge.terms.seeds == Seeds::PerAttempt || Resemblance::of(service, run.id)?.is_some()
        {
            return Ok(());
        }
        let mut attempts = match self.0.pop(&id) {
            Some(attempts) => attempts,
            None => Attempts::load(service, challenge, run, goes_on)?,
        };
        if !goes_on() {
            return Ok(());
        }
        let compared = attempts.compare_new(service, run);
        self.0.push(id, attempts);
        let bytes = |all: &Self| all.0.iter().map(|(_, it)| it.index.bytes()).sum::<usize>();
        while bytes(self) > ALL_INDEXES_BYTES && self.0.len() > 1 {
            self.0.pop_lru();
        }
        compared
    }

    pub(crate) fn forget_closed(&mut self, now: u64) {
        let closed = self.0.iter().filter(|(_, it)| it.challenge.closes_at <= now);
        for id in closed.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            self.0.pop(&id);
        }
    }
}

impl Attempts {
    /// The index of the attempts that have been compared already. `sample` is any attempt that has its log.
    fn load(
        service: &Service,
        challenge: Challenge,
        sample: &RunInfo,
        goes_on: &dyn Fn() -> bool,
    ) -> Result<Self> {
        let header = service.header(sample)?;
        let index = Index::new(service.rules_of(&header)?, &header);
        let mut runs = challenge_runs::list(service.journal(), challenge.id(), &Filter::default())?;
        runs.sort_by_key(|(_, run)| run.commit);
        let mut attempts = Self { challenge, index, known: Vec::new(), all_compared: 0 };
        for (_, run) in
            runs.iter().filter(|(_, run)| run.removed.is_none()).take_while(|_| goes_on())
        {
            if let Some(Resemblance { copy_of, .. }) = Resemblance::of(service, run.id)?
                && attempts.has_room_for(service, run)?
            {
                attempts.add(service, run, copy_of)?;
            }
        }
        Ok(attempts)
    }

    fn has_room_for(&self, service: &Service, run: &RunInfo) -> Result<bool> {
        if self.index.bytes() < INDEX_BYTES {
            return Ok(true);
        }
        let board = service.journal().ranking(&keys::leaderboard(self.challenge.id()));
        let place = run.persons.first().map(|&person| board.place(person)).transpose()?.flatten();
        let better = place.map(|place| board.count_before(&place.order)).transpose()?;
        Ok(better.is_some_and(|better| better < TOP_RANKS))
    }

    /// Returns the attempt's number, unless it was forfeited and so has no rank.
    fn add(
        &mut self,
        service: &Service,
        run: &RunInfo,
        copy_of: Option<Hash>,
    ) -> Result<Option<usize>> {
        let log = service.read_log(run)?;
        let ruleset = service.rules_of(&log.header)?;
        let fingerprint = log
            .forfeit()
            .is_none()
            .then(|| delegation::fingerprint(service, &log, ruleset))
            .flatten();
        let Some((fingerprint, &person)) = fingerprint.zip(run.persons.first()) else {
            return Ok(None);
        };
        self.known.push(Known { run: run.id, person, copy_of });
        Ok(Some(self.index.add(Hash::of("author", &person.0), fingerprint)))
    }

    fn compare_new(&mut self, service: &Service, run: &RunInfo) -> Result<()> {
        let has_room = self.has_room_for(service, run)?;
        let Some(number) = self.add(service, run, None)? else { return Ok(()) };
        let compared = self.compare(service, number, true);
        if !has_room {
            self.index.remove_last();
            self.known.pop();
        }
        // More attempts show better what is rare. Doing this after each quarter's growth costs a fixed time for each.
        if self.known.len() > self.all_compared + self.all_compared / 4 {
            self.all_compared = self.known.len();
            (0..number).try_for_each(|earlier| self.compare(service, earlier, false))?;
        }
        compared
    }

    /// Stores an attempt's comparison if it is new or says otherwise than before, and raises or withdraws its flag.
    fn compare(&mut self, service: &Service, number: usize, is_new: bool) -> Result<()> {
        let comparison = self.index.compare(number);
        let original = comparison.nearest.filter(|_| comparison.is_copy).map(|it| &self.known[it]);
        let Known { run, person, copy_of: before } = self.known[number];
        let copy_of = original.map(|it| it.run);
        if !is_new && copy_of.is_some() == before.is_some() {
            return Ok(());
        }
        let journal = service.journal();
        let similarity_percent = (comparison.similarity * 100.0).round() as u8;
        let resemblance = Resemblance { similarity_percent, copy_of };
        let mut extras = Extras::default();
        extras.updates.push((keys::resemblance(run), Some(keys::encode(&resemblance)?)));
        let info = service.info(run)?;
        match (original, flagging::of_copy(service, run)?) {
            (Some(original), _) if info.removed.is_none() && !info.is_withdrawn => {
                let mut figures = json!(comparison);
                if let Some(figures) = figures.as_object_mut() {
                    figures
                        .retain(|name, _| !["nearest", "via", "is_copy"].contains(&name.as_str()));
                }
                figures["similarity"] = (f64::from(similarity_percent) / 100.0).into();
                let summary = format!(
                    "The attempt shares {} of its {} states with {}.",
                    comparison.shared_states,
                    comparison.states,
                    if comparison.via.is_some() {
                        "a copy of an earlier one"
                    } else {
                        "an earlier one"
                    }
                );
                let other_person = journal.name_of(original.person)?.map(|_| original.person);
                let finding = Finding { summary, figures };
                let grounds = Grounds { person, run, other_person, other_run: copy_of, finding };
                flagging::add_to(service, FlagReason::Copy, &grounds, 0, &mut extras)?;
            }
            (None, Some(flag)) => {
                flagging::close(service, &flag, FlagStatus::Withdrawn, &mut extras)?
            }
            _ => {}
        }
        journal.apply(extras)??;
        self.known[number].copy_of = copy_of;
        Ok(())
    }
}

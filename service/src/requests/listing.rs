//! Lists runs, with the filters that the list of rejections shares.

use reprise_journal::{Filter, Journal, RunInfo};
use reprise_verifier::Verdict;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::paging::{self, MOST_SEEN, Order, page_size};
use super::summary::Summary;
use crate::error::{Error, Result};
use crate::outline::Outline;
use crate::service::Service;
use crate::status::Status;

/// A run's status, or that it is annulled.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum StatusFilter {
    Open,
    Ended,
    Forfeited,
    Voided,
    Annulled,
}

impl StatusFilter {
    fn takes(self, journal: &Journal, run: &RunInfo) -> Result<bool> {
        let wanted = match self {
            Self::Annulled => return Ok(run.is_withdrawn),
            Self::Open => return Ok(Status::of(run, None) == Status::Open),
            Self::Ended => Status::Ended,
            Self::Forfeited => Status::Forfeited,
            Self::Voided => Status::Voided,
        };
        Ok(Status::of(run, Outline::of(journal, run)?.forfeit) == wanted)
    }
}

/// Which runs or rejections to list.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Listing {
    /// Only those of this ruleset.
    ruleset: Option<String>,
    /// Only those with this player.
    player: Option<String>,
    /// Only those with this verdict.
    verdict: Option<Verdict>,
    /// Only runs with this status, or only those that are `annulled`.
    status: Option<StatusFilter>,
    /// Which come first. The default is `oldest`.
    order: Option<Order>,
    /// The `next` of the page before.
    #[schemars(pattern("^[0-9]{1,19}$"))]
    cursor: Option<String>,
    /// The most on a page. The default is 50.
    #[schemars(range(min = 1, max = 200))]
    limit: Option<u16>,
}

impl Listing {
    pub(super) fn limit(&self) -> Result<usize> {
        page_size(self.limit)
    }

    /// The number of the last entry that the page before has dealt with.
    pub(super) fn after(&self) -> Result<Option<u64>> {
        paging::read_cursor(self.cursor.as_deref())
    }

    /// The numbers of the rejections to look at, of which there are `count`.
    pub(super) fn rejections(&self, count: u64) -> Result<impl Iterator<Item = u64> + use<>> {
        if self.status.is_some() {
            return Err(Error::invalid("bad_query", "a rejection has no `status`"));
        }
        Ok(paging::numbers(count, self.after()?, self.order))
    }

    pub(super) fn takes_names(&self, ruleset: Option<&String>, players: &[String]) -> bool {
        self.ruleset.as_ref().is_none_or(|it| Some(it) == ruleset)
            && self.player.as_ref().is_none_or(|it| players.contains(it))
    }

    pub(super) fn takes_verdict(&self, verdict: &str) -> bool {
        self.verdict.is_none_or(|it| it.to_string() == verdict)
    }
}

/// A page of runs.
#[derive(Serialize, JsonSchema)]
pub struct Runs {
    /// In the order asked for.
    runs: Vec<Summary>,
    /// The cursor of the next page. With a filter, even an empty page may have one.
    next: Option<String>,
}

/// One page of the runs that pass the filters.
pub fn runs(service: &Service, asked: Listing) -> Result<Runs> {
    let journal = service.journal();
    let mut filter = Filter::default();
    let limit = asked.limit()?;
    // The journal is given only one filter, for which it has an index. With two it would skip entries
    // itself, and those would not count towards `MOST_SEEN`.
    filter.ruleset = asked.ruleset.clone().filter(|_| asked.player.is_none());
    filter.player = asked.player.clone();
    filter.is_reversed = asked.order == Some(Order::Newest);
    filter.after = asked.after()?;
    filter.limit = Some(limit + 1);
    let mut runs = Vec::new();
    let mut seen = 0;
    loop {
        let batch = journal.list(&filter)?;
        let is_last = batch.len() <= limit;
        for info in batch {
            let is_wanted = asked.takes_names(Some(&info.ruleset), &info.players)
                && (asked.verdict.is_none()
                    || (info.accepted_at.is_some()
                        && journal
                            .verdict(&info)?
                            .is_some_and(|it| asked.takes_verdict(&it.verdict))))
                && asked.status.map_or(Ok(true), |status| status.takes(journal, &info))?;
            if seen == MOST_SEEN || (is_wanted && runs.len() == limit) {
                return Ok(Runs { runs, next: filter.after.map(|it| it.to_string()) });
            }
            filter.after = Some(info.number);
            seen += 1;
            runs.extend(is_wanted.then(|| Summary::of(service, info)).transpose()?);
        }
        if is_last {
            return Ok(Runs { runs, next: None });
        }
    }
}

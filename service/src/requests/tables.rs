//! Reads a page of a ladder or a leaderboard, or the part of one around a player.

use reprise_journal::{PersonId, Ranked, Ranking};

use super::paging::{bad_cursor, page_size};
use crate::error::{Error, Result};

const AROUND: u8 = 5;
pub(super) const MOST_AROUND: u8 = 100;

/// Which part of a table to read.
pub(super) struct Window<'a> {
    pub(super) cursor: Option<&'a str>,
    pub(super) limit: Option<u16>,
    /// Whether the entries around [`Window::person`] are wanted, and not a page.
    pub(super) is_around: bool,
    pub(super) around: Option<u8>,
    /// The player whose own entry is wanted, if the journal knows them.
    pub(super) person: Option<PersonId>,
}

/// Entries with their ranks, from 1. Those with the same order share a rank, and the next one skips as many.
pub(super) struct Part {
    pub(super) total: u64,
    pub(super) entries: Vec<(u64, Ranked)>,
    pub(super) own: Option<(u64, Ranked)>,
    pub(super) next: Option<String>,
}

impl Window<'_> {
    pub(super) fn read(&self, ranking: &Ranking) -> Result<Part> {
        let is_paged = self.cursor.is_some() || self.limit.is_some();
        if (self.is_around && is_paged) || (!self.is_around && self.around.is_some()) {
            let detail = "give `player` and perhaps `around`, or else `cursor` and `limit`";
            return Err(Error::invalid("bad_query", detail));
        }
        let around = Some(self.around.unwrap_or(AROUND)).filter(|&around| around <= MOST_AROUND);
        let too_far =
            || Error::invalid("bad_query", format_args!("`around` is at most {MOST_AROUND}"));
        let around = usize::from(around.ok_or_else(too_far)?);
        let place = self.person.map(|person| ranking.place(person)).transpose()?.flatten();
        let member = self.person.zip(place).map(|(person, place)| place.member(person));

        let mut next = None;
        let entries = match &member {
            _ if !self.is_around => {
                let limit = page_size(self.limit)?;
                let first =
                    hex::decode(self.cursor.unwrap_or_default()).map_err(|_| bad_cursor())?;
                let mut entries = ranking.from(&first, limit + 1)?;
                next = entries.get(limit).map(|it| hex::encode(it.place.member(it.person)));
                entries.truncate(limit);
                entries
            }
            Some(member) => {
                [ranking.before(member, around)?, ranking.from(member, around + 1)?].concat()
            }
            None => Vec::new(),
        };
        let entries = with_ranks(ranking, entries)?;
        let own = match (entries.iter().find(|(_, it)| Some(it.person) == self.person), member) {
            (None, Some(member)) => with_ranks(ranking, ranking.from(&member, 1)?)?.pop(),
            (listed, _) => listed.cloned(),
        };
        Ok(Part { total: ranking.size()?, entries, own, next })
    }
}

/// `entries` are consecutive, so only the first two ranks have to be looked up.
fn with_ranks(ranking: &Ranking, entries: Vec<Ranked>) -> Result<Vec<(u64, Ranked)>> {
    let mut ranked: Vec<(u64, Ranked)> = Vec::new();
    // The count of those before the first entry, once an entry with no equal before it has shown that.
    let mut offset = None;
    for (place, entry) in (0..).zip(entries) {
        let rank = match (ranked.last(), offset) {
            (Some((rank, last)), _) if last.place.order == entry.place.order => *rank,
            (_, Some(offset)) => offset + place + 1,
            (last, None) => {
                let better = ranking.count_before(&entry.place.order)?;
                offset = last.map(|_| better - place);
                better + 1
            }
        };
        ranked.push((rank, entry));
    }
    Ok(ranked)
}

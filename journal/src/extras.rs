//! Records that are stored in the same commit as an opening or an append.

use reprise_engine::{Hash, limits};

use crate::record::{Payload, Record};
use crate::{InvalidWrite, Judgement};

const KEY_BYTES: usize = 1024;
const COUNTS: usize = 16;

/// Records to store together with an opening or an append. They are stored only if that write is new, so a
/// retry never stores them twice.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Extras {
    /// The verdict on the run, with its seal.
    pub verdict: Option<Judgement>,
    /// When [`Journal::due`](crate::Journal::due) is to list the run, if it has no seal by then, in Unix milliseconds.
    pub due: Option<u64>,
    /// Keys with their values. A key keeps its first value.
    pub notes: Vec<(Vec<u8>, Vec<u8>)>,
    /// Keys, each with what to add to its sums.
    pub counts: Vec<(Vec<u8>, Vec<i64>)>,
}

impl Extras {
    /// The records, for a write that leaves `run` at `head`.
    pub(crate) fn records(
        self,
        run: Hash,
        head: Hash,
    ) -> Result<Vec<(Record, Payload)>, InvalidWrite> {
        let mut records = Vec::new();
        if let Some(judgement) = self.verdict {
            records.push((Record::Verdict { run, head }, judgement.payload()?));
        }
        records.extend(self.due.map(|time| (Record::Due { run, time }, Vec::new().into())));
        for (key, value) in self.notes {
            records.push(note(Some((run, head)), key, value)?);
        }
        for (key, by) in self.counts {
            limits::check(key.len(), KEY_BYTES, "bytes in a key")?;
            limits::check(by.len(), COUNTS, "sums under a key")?;
            records.push((Record::Count { with: (run, head), key, by }, Vec::new().into()));
        }
        let size = records.iter().map(|(_, payload)| payload.bytes.len() + KEY_BYTES).sum();
        limits::check(size, limits::RUN_BYTES, "bytes in the notes of a write")?;
        Ok(records)
    }
}

pub(crate) fn note(
    with: Option<(Hash, Hash)>,
    key: Vec<u8>,
    value: Vec<u8>,
) -> Result<(Record, Payload), InvalidWrite> {
    limits::check(key.len(), KEY_BYTES, "bytes in a key")?;
    limits::check(value.len(), limits::RECORD_BYTES, "bytes in a note")?;
    Ok((Record::Note { with, key }, value.into()))
}

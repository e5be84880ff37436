//! Derives the index from the records. The writer, a restore and a check all use this code, so they always
//! agree.

use crate::Origin;
use crate::commit::Span;
use crate::encoding::Lookup;
use crate::error::StoreError;
use crate::index::{
    Append, Counters, Name, RejectionRow, Row, Subject, Sums, append_key, count_key, digest_key,
    due_key, find, id_key, lost, note_key, rejection, rejection_key, row_key, signer_key,
    verdict_key,
};
use crate::record::{AppendSummary, Record, RunMetadata};
use crate::store::Changes;

/// Checks that a record can follow what the index holds, and returns the reason if it cannot. For example, a
/// verdict needs its run to be stored.
pub(crate) fn validate(
    index: &Changes,
    record: &Record,
) -> Result<Option<&'static str>, StoreError> {
    let row = record.run().map(|run| find(index, run)).transpose()?.flatten().map(|(_, row)| row);
    let rejected = |log| index.get::<u64>(&digest_key(log));
    Ok(match (record, row) {
        (Record::Import(..) | Record::Open(_), Some(_)) => Some("its run is stored already"),
        (Record::Import(_, summary), None) if summary.seal.is_none() => Some("its run has no seal"),
        (Record::Events { .. } | Record::Verdict { .. }, None) => Some("its run is missing"),
        (Record::Events { before, summary, .. }, Some(row)) => {
            let adds = summary.events > 0 || summary.seal.is_some();
            (row.seal.is_some() || row.head != *before || !adds)
                .then_some("earlier events are missing")
        }
        (Record::Verdict { head, .. }, Some(row)) => {
            (row.seal.is_none() || row.head != *head).then_some("the end of its run is missing")
        }
        (Record::Due { .. }, row) => {
            row.is_none_or(|row| row.seal.is_some()).then_some("its run is not open")
        }
        (
            Record::Note { with: Some((_, head)), .. } | Record::Count { with: (_, head), .. },
            row,
        ) if row.as_ref().is_none_or(|row| row.head != *head) => {
            Some("the events that it goes with are missing")
        }
        (Record::Note { key, .. }, _) => {
            index.get::<Span>(&note_key(key))?.map(|_| "its key has a value already")
        }
        (Record::Rejection { log, .. }, _) => rejected(*log)?.map(|_| "it is stored already"),
        (Record::Evidence { log }, _) => {
            rejected(*log)?.is_none().then_some("its verdict is missing")
        }
        _ => None,
    })
}

/// Brings the index up to date with one record of the commit made at `time`.
pub(crate) fn apply(
    index: &mut Changes,
    counters: &mut Counters,
    time: u64,
    record: Record,
    span: Span,
) -> Result<(), StoreError> {
    let existing = |index: &Changes, run| find(index, run)?.ok_or_else(|| lost("run", run));
    match record {
        Record::Import(metadata, summary) => {
            open(index, counters, time, metadata, Some(summary), span)
        }
        Record::Open(metadata) => open(index, counters, time, metadata, None, span),
        Record::Events { run, before, summary } => {
            let (number, mut row) = existing(index, run)?;
            index.put(append_key(number, before), &Append { summary, span });
            row.record_append(summary, time, span.commit);
            row.size = row.size.saturating_add(span.length);
            if let Some(due) = row.due.take_if(|_| summary.seal.is_some()) {
                index.remove(due_key(due, number));
            }
            index.put(row_key(number), &row);
        }
        Record::Verdict { run, .. } => {
            let (number, row) = existing(index, run)?;
            index.put(row_key(number), &Row { verdict: Some(span), ..row });
            counters.verdicts += 1;
            index.put(verdict_key(counters.verdicts), &Subject::Run(number));
        }
        Record::Rejection { run, log, size } => {
            counters.rejections += 1;
            let row = RejectionRow { run, log, size, time, judgement: span, evidence: None };
            index.put(digest_key(log), &counters.rejections);
            index.put(rejection_key(counters.rejections), &row);
            counters.verdicts += 1;
            index.put(verdict_key(counters.verdicts), &Subject::Rejection(counters.rejections));
        }
        Record::Evidence { log } => {
            let number = index.get(&digest_key(log))?.ok_or_else(|| lost("rejected log", log))?;
            let row = RejectionRow { evidence: Some(span), ..rejection(index, number)? };
            counters.evidence_bytes += u64::from(span.length);
            index.put(rejection_key(number), &row);
        }
        Record::Key(key) => {
            counters.keys += 1;
            index.put(signer_key(counters.keys), &key);
        }
        Record::Note { key, .. } => index.put(note_key(&key), &span),
        Record::Count { key, by, .. } => {
            let mut counter: Sums = index.get(&count_key(&key))?.unwrap_or_default();
            counter.add(&by, span.commit);
            index.put(count_key(&key), &counter);
        }
        Record::Due { run, time } => {
            let (number, mut row) = existing(index, run)?;
            if let Some(earlier) = row.due.replace(time) {
                index.remove(due_key(earlier, number));
            }
            index.put(due_key(time, number), &number);
            index.put(row_key(number), &row);
        }
    }
    Ok(())
}

fn open(
    index: &mut Changes,
    counters: &mut Counters,
    time: u64,
    metadata: RunMetadata,
    whole: Option<AppendSummary>,
    span: Span,
) {
    counters.runs += 1;
    let number = counters.runs;
    index.put(id_key(metadata.id), &number);
    index.put(Name::Ruleset(&metadata.ruleset).key(number), &());
    for player in &metadata.players {
        index.put(Name::Player(player).key(number), &());
    }
    let mut row = Row {
        head: metadata.id,
        metadata,
        origin: if whole.is_some() { Origin::Imported } else { Origin::Opened },
        opened_at: time,
        events: 0,
        size: span.length,
        seal: None,
        commit: span.commit,
        start: span,
        verdict: None,
        due: None,
    };
    if let Some(summary) = whole {
        row.record_append(summary, time, span.commit);
    }
    index.put(row_key(number), &row);
}

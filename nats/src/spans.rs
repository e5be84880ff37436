//! Reads the commits of the stream in their own order, in which a replacement stands where its span stood.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use reprise_journal::Position;

use crate::commit_stream::CommitStream;
use crate::part::Span;
use crate::scan::{Content, Scan, Stored};
use crate::{Error, Result};

/// What the headers of a stretch of the stream say.
#[derive(Default)]
pub(crate) struct Survey {
    /// Where the first span that is no replacement begins.
    first: Option<Position>,
    /// The newest whole replacement of each span that has one, by the commit before it.
    replacements: BTreeMap<u64, Stored>,
    /// The spans that lack payloads.
    lacking: Vec<Span>,
}

impl Survey {
    pub(crate) async fn make(
        stream: &CommitStream,
        sequences: RangeInclusive<u64>,
    ) -> Result<Self> {
        let mut survey = Self::default();
        let mut scan = Scan::start(stream, sequences, Content::Headers).await?;
        while let Some(stored) = scan.next().await? {
            let span = stored.span;
            if !stored.is_whole {
                continue;
            }
            survey.lacking.extend((span.needs > 0).then_some(span));
            if span.is_replacement() {
                survey.replacements.insert(span.since.commit, stored);
            } else {
                survey.first.get_or_insert(span.since);
            }
        }
        Ok(survey)
    }

    /// Where the commits begin. A trimmed stream can still have replacements of spans from long before that.
    pub(crate) fn start(&self, end: Position) -> Position {
        let replacements = self.replacements.values().rev().map(|stored| stored.span);
        let extend = |start, span: Span| if span.until == start { span.since } else { start };
        replacements.fold(self.first.unwrap_or(end), extend)
    }

    /// The last position up to which a record accounts for every missing payload.
    pub(crate) fn restorable(&mut self, end: Position) -> Position {
        self.lacking.sort_by_key(|span| Reverse(span.since.commit));
        self.lacking.iter().fold(end, |until, span| {
            let is_unaccounted = span.since.commit < until.commit && span.needs > until.commit;
            if is_unaccounted { span.since } else { until }
        })
    }
}

pub(crate) struct Spans {
    stream: CommitStream,
    sequences: RangeInclusive<u64>,
    scan: Scan,
    /// The span that the scan has reached, if it lies past a gap.
    waiting: Option<Stored>,
    /// It is made only when a span is missing, since it reads every header.
    survey: Option<Survey>,
}

impl Spans {
    pub(crate) async fn start(
        stream: &CommitStream,
        sequences: RangeInclusive<u64>,
        survey: Option<Survey>,
    ) -> Result<Self> {
        let scan = Scan::start(stream, sequences.clone(), Content::Everything).await?;
        Ok(Self { stream: stream.clone(), sequences, scan, waiting: None, survey })
    }

    /// Some commits that follow commit `at`, as a backup holds them, and the last of them.
    pub(crate) async fn after(&mut self, at: u64) -> Result<(Vec<u8>, Position)> {
        let mut found = self.replacement_after(at).await?;
        if found.is_none() {
            found = self.original_after(at).await?;
        }
        if found.is_none() && self.survey.is_none() {
            self.survey = Some(Survey::make(&self.stream, self.sequences.clone()).await?);
            found = self.replacement_after(at).await?;
        }
        let Stored { span, bytes, .. } =
            found.ok_or_else(|| Error::Gap { stream: self.stream.name(), commit: at })?;
        // A commit begins with its length.
        let mut rest = &bytes[..];
        for _ in span.since.commit..at {
            let length = rest.first_chunk().map_or(0, |length| u32::from_be_bytes(*length));
            rest = rest.get(length as usize..).unwrap_or_default();
        }
        Ok((rest.to_vec(), span.until))
    }

    async fn replacement_after(&self, at: u64) -> Result<Option<Stored>> {
        let newest = self.survey.as_ref().and_then(|it| it.replacements.range(..=at).next_back());
        let Some((_, stored)) = newest.filter(|(_, it)| it.span.until.commit > at) else {
            return Ok(None);
        };
        let mut bytes = Vec::new();
        for &sequence in &stored.messages {
            let deleted = || self.stream.failed(format_args!("message {sequence} is gone"));
            bytes.extend(self.stream.part(sequence).await?.ok_or_else(deleted)?.1);
        }
        Ok(Some(Stored { bytes, messages: Vec::new(), ..*stored }))
    }

    async fn original_after(&mut self, at: u64) -> Result<Option<Stored>> {
        let is_later = |stored: &Stored| {
            let Stored { span, is_whole, .. } = *stored;
            is_whole && !span.is_empty() && !span.is_replacement() && span.until.commit > at
        };
        while !self.waiting.as_ref().is_some_and(is_later) {
            self.waiting = self.scan.next().await?;
            if self.waiting.is_none() {
                break;
            }
        }
        Ok(self.waiting.take_if(|stored| stored.span.since.commit <= at))
    }
}

//! Reads commits, and payloads inside them, from the parts in which they are stored.

use reprise_engine::Hash;

use super::Store;
use crate::commit::{self, Preamble, Span};
use crate::error::StoreError;
use crate::part::{BYTES, FRAME, key};

impl Store {
    /// Appends the bytes at `span` to `out`, reading only the parts that they lie in.
    pub(crate) fn read_span(&self, span: Span, out: &mut Vec<u8>) -> Result<(), StoreError> {
        let mut at = span.start as usize;
        let end = at + span.length as usize;
        while at < end {
            let index = at / BYTES;
            let skip = at % BYTES;
            let take = (end - at).min(BYTES - skip);
            let value = self.value(&key(span.commit, index))?;
            let bytes =
                value.as_ref().and_then(|value| value.get(FRAME + skip..FRAME + skip + take));
            let lost =
                || StoreError::Damaged(format!("part {index} of commit {} is lost", span.commit));
            out.extend_from_slice(bytes.ok_or_else(lost)?);
            at += take;
        }
        Ok(())
    }

    pub(crate) fn payload(&self, span: Span) -> Result<Vec<u8>, StoreError> {
        let mut bytes = Vec::with_capacity((span.length as usize).min(commit::MOST_BYTES));
        self.read_span(span, &mut bytes).map(|()| bytes)
    }

    fn preamble(&self, commit: u64) -> Result<Preamble, StoreError> {
        let bytes = self.payload(Span { commit, start: 0, length: commit::PREAMBLE as u32 })?;
        Preamble::read(&bytes)
            .ok_or_else(|| StoreError::Damaged(format!("commit {commit} is cut short")))
    }

    /// The journal's head as of a commit that it has.
    pub(crate) fn commit_hash(&self, commit: u64) -> Result<Hash, StoreError> {
        if commit == 0 { Ok(commit::ORIGIN) } else { Ok(self.preamble(commit)?.hash) }
    }

    pub(crate) fn whole_commit(&self, commit: u64) -> Result<Vec<u8>, StoreError> {
        self.payload(Span { commit, start: 0, length: self.preamble(commit)?.length })
    }
}

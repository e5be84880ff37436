//! The format of the stream of commits. Consecutive commits are published together as a span, encoded as in a
//! backup. A large span is split into parts, one a message. If some of its parts never arrive, readers ignore
//! the span, and it is published again.
//!
//! After an erasure a span is published again, at the end of the stream, as a replacement. Readers take the newest
//! whole replacement in place of the span.

use std::io;

use async_nats::HeaderMap;
use async_nats::jetstream::stream::Config;
use reprise_journal::{Position, is_of_format_1};

use crate::connection::header;
use crate::seal::Seal;
use crate::{Broker, Error, Result};

const SINCE: &str = "Reprise-Since";
const UNTIL: &str = "Reprise-Until";
const PART: &str = "Reprise-Part";
const WITHOUT: &str = "Reprise-Without";
const NEEDS: &str = "Reprise-Needs";
const END: &str = "Reprise-End";
const ERASED: &str = "Reprise-Erased";
const CLAIM: &str = "Reprise-Claim";
const KEY: &str = "Reprise-Key";

/// The key that seals the stream of commits.
pub(crate) fn seal(secret: &str) -> Seal {
    Seal::new("reprise 2 stream of commits", secret)
}

/// What every part of a span says of it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Span {
    pub(crate) since: Position,
    pub(crate) until: Position,
    /// It holds nothing that the removals up to this number list.
    pub(crate) without: u64,
    /// The commit that a restore must reach to account for the payloads that it lacks, or 0.
    pub(crate) needs: u64,
    /// For a replacement, the stream's last commit when it was published.
    pub(crate) end: Option<Position>,
}

impl Span {
    /// A span of no commits.
    pub(crate) fn empty(at: Position) -> Self {
        Self { since: at, until: at, without: 0, needs: 0, end: None }
    }

    /// The stream's last commit before this span was published. It never falls along the stream.
    pub(crate) fn published_after(&self) -> Position {
        self.end.unwrap_or(self.since)
    }

    pub(crate) fn is_replacement(&self) -> bool {
        self.end.is_some()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.since == self.until
    }
}

/// What a message's headers say.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub(crate) span: Span,
    /// From 1.
    pub(crate) number: usize,
    pub(crate) of: usize,
    /// The erasures up to this number of a removal are carried out in the whole stream.
    pub(crate) erased: u64,
    /// The sequence number of the newest [claim](crate::claim), which may be this message. It is 0 in format 1.
    pub(crate) claim: u64,
}

impl Part {
    /// Returns `None` for a message that is not a part. Readers skip those.
    pub(crate) fn read(headers: Option<&HeaderMap>) -> Option<Self> {
        let position = |name| {
            let (commit, head) = header(headers, name)?.split_once(' ')?;
            Some(Position { commit: commit.parse().ok()?, head: head.parse().ok()? })
        };
        let count = |name| header(headers, name).map_or(Some(0), |text| text.parse().ok());
        let span = Span {
            since: position(SINCE)?,
            until: position(UNTIL)?,
            without: count(WITHOUT)?,
            needs: count(NEEDS)?,
            end: position(END),
        };
        let (number, of) = header(headers, PART)?.split_once('/')?;
        let number = number.parse().ok()?;
        let of = of.parse().ok()?;
        let part = Self { span, number, of, erased: count(ERASED)?, claim: count(CLAIM)? };
        // Anyone who can publish could write a part that is not sealed, so it may only hold what release 0.1 did.
        let is_of_format_1 = is_of_format_1(span.until.head) && !span.is_replacement();
        (part.claim > 0 || is_of_format_1).then_some(part)
    }

    /// The headers and the body of its message.
    pub(crate) fn seal(self, seal: &Seal, bytes: &[u8]) -> io::Result<(HeaderMap, Vec<u8>)> {
        let mut headers = HeaderMap::new();
        self.fields().into_iter().for_each(|(name, value)| headers.insert(name, value));
        headers.insert(KEY, seal.key_id.as_str());
        Ok((headers, seal.seal(&self.context(), bytes)?))
    }

    /// The bytes in its message, or `None` if that is forged or damaged.
    pub(crate) fn open(
        self,
        seal: Option<&Seal>,
        headers: Option<&HeaderMap>,
        body: &[u8],
    ) -> Result<Option<Vec<u8>>> {
        if self.claim == 0 {
            return Ok(Some(body.to_vec()));
        }
        let seal = seal.ok_or(Error::NoSecret)?;
        if header(headers, KEY).is_some_and(|key_id| key_id != seal.key_id) {
            return Err(Error::OtherSecret);
        }
        Ok(seal.open(&self.context(), body))
    }

    /// The seal covers the headers too.
    fn context(self) -> Vec<u8> {
        let lines = self.fields().into_iter().map(|(name, value)| format!("{name}: {value}\n"));
        lines.collect::<String>().into_bytes()
    }

    fn fields(self) -> Vec<(&'static str, String)> {
        let Span { since, until, without, needs, end } = self.span;
        let mut fields = Vec::new();
        for (name, position) in [(SINCE, Some(since)), (UNTIL, Some(until)), (END, end)] {
            fields.extend(
                position.map(|Position { commit, head }| (name, format!("{commit} {head}"))),
            );
        }
        fields.push((PART, format!("{}/{}", self.number, self.of)));
        let counts =
            [(WITHOUT, without), (NEEDS, needs), (ERASED, self.erased), (CLAIM, self.claim)];
        for (name, count) in counts {
            fields.extend((count > 0).then(|| (name, count.to_string())));
        }
        fields
    }

    pub(crate) fn is_last(self) -> bool {
        self.number == self.of
    }
}

/// The stream's settings. It has no limit on age or size, since a restore needs all of it.
pub(crate) fn config(broker: &Broker) -> Config {
    let subjects = vec![broker.subject("commits")];
    Config { name: broker.stream("commits"), subjects, ..Config::default() }
}

/// `FUZZ_CASES` sets how many edited messages are tried.
#[test]
fn a_message_with_an_edited_header_opens_only_if_it_says_the_same() {
    use reprise_core::{Hash, Seed};

    const LETTERS: [&str; 10] =
        ["", " ", "/", "+", "-", "0", "1", "A", "é", "99999999999999999999"];
    let at = |commit| Position { commit, head: Hash([commit as u8; 32]) };
    let span = Span { since: at(4), until: at(10), without: 2, needs: 11, end: Some(at(12)) };
    let part = Part { span, number: 1, of: 2, erased: 1, claim: 3 };
    let seal = seal("a secret");
    let (_, body) = part.seal(&seal, b"commits").unwrap();
    let mut random = Seed([1; 32]).stream("edits", 0);
    let mut below = |count: usize| random.below(count as u32) as usize;
    let mut opened = 0;
    for _ in 0..std::env::var("FUZZ_CASES").map_or(1000, |cases| cases.parse().unwrap()) {
        let mut fields = part.fields();
        let field = below(fields.len());
        let value = &mut fields[field].1;
        let start = below(value.len());
        value
            .replace_range(start..value.len().min(start + below(3)), LETTERS[below(LETTERS.len())]);
        let mut headers = HeaderMap::new();
        fields.iter().for_each(|(name, value)| headers.insert(*name, value.as_str()));
        let Some(read) = Part::read(Some(&headers)) else { continue };
        if let Some(bytes) = read.open(Some(&seal), Some(&headers), &body).unwrap() {
            assert_eq!((read.fields(), &bytes[..]), (part.fields(), &b"commits"[..]), "{fields:?}");
            opened += 1;
        }
    }
    assert!(opened > 0);
}

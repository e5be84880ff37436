//! A verdict as the payload of a record.

use reprise_engine::{Hash, limits};
use serde::{Deserialize, Serialize};

use crate::error::StoreError;
use crate::record::{Payload, Record};
use crate::{InvalidWrite, PersonId, encoding};

/// The most characters that are kept of a message.
const MESSAGE: usize = 500;

/// A verdict, as the journal stores it without reading it.
// The order of the fields is part of the format.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Judgement {
    /// Such as `verified`.
    pub verdict: String,
    /// Such as `replayed`.
    pub assurance: String,
    /// Each player's score.
    pub scores: Option<Vec<i64>>,
    /// The event at fault.
    pub at: Option<u32>,
    /// A stable word for the cause of a failure.
    pub code: Option<String>,
    /// The cause, for people. Its first 500 characters are kept.
    pub message: Option<String>,
}

impl Judgement {
    pub(crate) fn payload(&self) -> Result<Payload, InvalidWrite> {
        Ok(encoding::encode(&self.checked()?).into())
    }

    /// As it is stored.
    pub(crate) fn checked(&self) -> Result<Self, InvalidWrite> {
        let message = self.message.as_ref().map(|text| text.chars().take(MESSAGE).collect());
        let stored = Self { message, ..self.clone() };
        limits::check(
            encoding::encode(&stored).len(),
            limits::PAYLOAD_BYTES,
            "bytes in a verdict",
        )?;
        Ok(stored)
    }

    /// The record of a rejection. Its verdict and code outlast an erasure.
    pub(crate) fn rejection(
        &self,
        run: Option<Hash>,
        log: Hash,
        size: u32,
        submitted_by: Option<PersonId>,
    ) -> Record {
        let short = |word: &String| word.chars().take(limits::NAME_BYTES).collect();
        let verdict = short(&self.verdict);
        Record::Rejection {
            run,
            log,
            size,
            submitted_by,
            verdict,
            code: self.code.as_ref().map(short),
        }
    }
}

/// The judgement in the payload of a rejection of format 1, and the player who submitted the log.
pub(crate) fn read_rejection_1(payload: &[u8]) -> Result<(Judgement, Option<String>), StoreError> {
    let mut judgement: Judgement = encoding::decode(payload)?;
    let name = payload.get(encoding::encode(&judgement).len()..).filter(|name| !name.is_empty());
    // Version 0.1 recorded an import that the journal refused with the verdict of the rules alone.
    if ["verified", "stated"].contains(&judgement.verdict.as_str()) {
        judgement.verdict = "unauthorized".to_owned();
    }
    Ok((judgement, name.map(|name| String::from_utf8_lossy(name).into_owned())))
}

//! What a receipt says, and whether it says it of a given log.

use reprise_core::{Hash, Position};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Error, VERSION};
use crate::{Assurance, Judged, Pace, Report, Unproved, Verdict};

/// A receipt's claims. Those that this build does not know are ignored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Claims {
    /// The version of this format.
    pub receipt: u64,
    /// The run id, which is the hash of the whole header.
    pub run: Hash,
    /// The header's players.
    pub players: Vec<String>,
    /// The ruleset's name.
    pub ruleset: String,
    /// The ruleset's version.
    pub rules_version: u32,
    /// The hash of the ruleset's content.
    pub content: Hash,
    /// How many events the log has.
    pub events: u32,
    /// The hash of those events.
    pub head: Hash,
    /// The outcome that the rules reach.
    pub outcome: Value,
    /// Each player's score, in a game that keeps scores. One above 2^53 is signed as a decimal string, and
    /// is read from a string or a number.
    pub scores: Option<Vec<i64>>,
    /// The header's challenge.
    pub challenge: Option<String>,
    /// When the journal accepted the run, in Unix seconds.
    pub iat: u64,
    /// The same time to the millisecond, as RFC 3339.
    pub accepted_at: String,
    /// The verdict, such as `verified`.
    pub verdict: String,
    /// The assurance, such as `refereed`. It is a string, so that this build can read a level that a later
    /// one adds.
    pub assurance: String,
    /// The pace of a paced ticket. Other receipts lack this claim.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pace: Option<Pace>,
    /// For a refereed attempt at a challenge, `seed_secrecy` if that is not proved, and otherwise empty. Other
    /// receipts lack this claim, as do all of release 0.1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unproved: Option<Vec<String>>,
    /// The commit that holds the run's last record.
    pub journal: Position,
}

impl Claims {
    /// The claims on a log that passed, which a journal accepted at a time in Unix milliseconds.
    pub fn new(judged: &Judged, accepted: u64, journal: Position) -> Result<Self, Error> {
        let report = passed(&judged.report)?;
        let time = i64::try_from(accepted).ok();
        let time = time.and_then(|time| jiff::Timestamp::from_millisecond(time).ok());
        let claims = || {
            let header = &judged.log.as_ref()?.header;
            Some(Self {
                receipt: VERSION,
                run: report.run?,
                players: report.players.clone(),
                ruleset: header.ruleset.clone(),
                rules_version: header.rules_version,
                content: header.content,
                events: report.events?,
                head: report.head?,
                outcome: report.outcome.clone()?,
                scores: report.scores.clone(),
                challenge: report.challenge.clone(),
                iat: accepted / 1000,
                accepted_at: format!("{:.3}", time?),
                verdict: report.verdict.to_string(),
                assurance: report.assurance.to_string(),
                pace: report.pace,
                unproved: is_refereed_attempt(report).then(|| {
                    let doubts = report.unproved.iter().filter(|&&it| it == Unproved::SeedSecrecy);
                    doubts.map(Unproved::to_string).collect()
                }),
                journal,
            })
        };
        claims().ok_or_else(|| Error::Malformed("the run has no result, or no valid time".into()))
    }

    /// Gives the report on a log that [`matches`](Self::matches) the assurance that is signed here.
    pub fn vouch_for(&self, report: &mut Report) {
        if let (Ok(()), Ok(assurance)) = (self.matches(report), self.assurance.parse()) {
            report.assure(assurance);
            report.pace = self.pace;
            let doubt = Unproved::SeedSecrecy.to_string();
            let is_exposed = self.unproved.as_ref().is_none_or(|all| all.contains(&doubt));
            if is_refereed_attempt(report) && is_exposed {
                report.unproved.push(Unproved::SeedSecrecy);
            }
        }
    }

    /// Whether these claims are about the log that the verifier reported on. The log must pass: its
    /// head covers its events and not its claim, so a false claim can share a head with a true one.
    pub fn matches(&self, report: &Report) -> Result<(), Error> {
        let report = passed(report)?;
        // A stated result counts for no score, though receipts of release 0.1 give it one.
        let is_unscored = report.verdict == Verdict::Stated && report.scores.is_none();
        let same = [
            ("run", report.run == Some(self.run)),
            ("events", report.events == Some(self.events)),
            ("head", report.head == Some(self.head)),
            ("outcome", report.outcome.as_ref() == Some(&self.outcome)),
            ("scores", is_unscored || report.scores == self.scores),
            ("players", report.players == self.players),
            ("ruleset", report.ruleset.as_ref() == Some(&self.ruleset)),
            ("rules_version", report.rules_version == Some(self.rules_version)),
            ("challenge", report.challenge == self.challenge),
            ("verdict", report.verdict.to_string() == self.verdict),
        ];
        same.iter().find(|(_, same)| !same).map_or(Ok(()), |(name, _)| Err(Error::Mismatch(name)))
    }

    /// Whether every claim equals that of `journal`, the claims that a journal makes of the same run.
    ///
    /// They are compared as JSON, so that a claim which is added later cannot be left out.
    pub fn matches_journal(&self, journal: &Self) -> Result<(), Error> {
        let claimed = json!(self);
        let actual = json!(journal);
        let differences: Vec<_> = (claimed.as_object().into_iter().flatten())
            .filter(|&(name, value)| *value != actual[name])
            .map(|(name, value)| {
                let in_receipt = shortened(value);
                let in_journal = shortened(&actual[name]);
                format!("`{name}` is {in_receipt} in the receipt and {in_journal} in the journal")
            })
            .collect();
        if differences.is_empty() { Ok(()) } else { Err(Error::DiffersFromJournal(differences)) }
    }
}

fn is_refereed_attempt(report: &Report) -> bool {
    report.assurance == Assurance::Refereed && report.challenge.is_some()
}

fn passed(report: &Report) -> Result<&Report, Error> {
    if report.verdict.is_storable() { Ok(report) } else { Err(Error::LogFails(report.verdict)) }
}

fn shortened(value: &Value) -> String {
    let text = value.to_string();
    if text.chars().count() > 200 { format!("{text:.200}…") } else { text }
}

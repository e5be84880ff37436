//! What a module says of itself.

use reprise_engine::limits::{PLAYERS, TICK_RATE};
use serde::Deserialize;

use crate::fault::{self, Result};

const SUMMARY_CHARS: usize = 200;

/// The answer to `describe`. Unknown keys and features are ignored, so that a later SDK can add some.
#[derive(Debug, Deserialize)]
pub(crate) struct Description {
    pub(crate) name: String,
    pub(crate) version: u32,
    /// The fewest and the most.
    pub(crate) players: [u8; 2],
    #[serde(default)]
    pub(crate) summary: String,
    #[serde(default)]
    features: Vec<String>,
    #[serde(default)]
    pub(crate) effect_kinds: Vec<String>,
    /// Only a real-time game has one.
    pub(crate) tick_rate: Option<u32>,
}

impl Description {
    pub(crate) fn read(json: &str) -> Result<Self> {
        let description: Self = serde_json::from_str(json).map_err(fault::trap)?;
        let [fewest, most] = description.players;
        if fewest == 0 || fewest > most || usize::from(most) > PLAYERS {
            return Err(fault::trap(format_args!(
                "`players` is [{fewest}, {most}], but must be the fewest and the most, from 1 to {PLAYERS}"
            )));
        }
        if description.summary.chars().count() > SUMMARY_CHARS {
            return Err(fault::trap(format_args!(
                "`summary` is longer than {SUMMARY_CHARS} characters"
            )));
        }
        if description.tick_rate.is_some_and(|rate| !(1..=TICK_RATE).contains(&rate)) {
            return Err(fault::trap(format_args!("`tick_rate` must be from 1 to {TICK_RATE}")));
        }
        Ok(description)
    }

    pub(crate) fn has(&self, feature: &str) -> bool {
        self.features.iter().any(|name| name == feature)
    }
}

/// `FUZZ_CASES` sets how many edited descriptions are tried.
#[test]
fn an_edited_description_is_refused_or_is_within_the_limits() {
    const SOUND: &str =
        r#"{"name":"a","version":1,"players":[1,2],"features":["bot"],"tick_rate":60}"#;
    const LETTERS: [&str; 12] = ["", "0", "9", "-", ".5", "e9", ",", "[", "\"", "\\", "null", "é"];
    let mut random = reprise_engine::Seed([1; 32]).stream("edits", 0);
    let mut below = |count: usize| random.below(count as u32) as usize;
    let mut accepted = 0;
    for _ in 0..std::env::var("FUZZ_CASES").map_or(2000, |cases| cases.parse().unwrap()) {
        let start = below(SOUND.len());
        let end = SOUND.len().min(start + below(3));
        let edited = [&SOUND[..start], LETTERS[below(LETTERS.len())], &SOUND[end..]].concat();
        if let Ok(Description { players: [fewest, most], tick_rate, .. }) =
            Description::read(&edited)
        {
            assert!(1 <= fewest && fewest <= most && most <= 16, "{edited}");
            assert!(tick_rate.is_none_or(|rate| (1..=240).contains(&rate)), "{edited}");
            accepted += 1;
        }
    }
    assert!(accepted > 0);
}

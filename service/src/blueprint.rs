//! Makes a challenge from what its request asks for. A series keeps that, to make each occurrence from.

use reprise_core::ladder::FIRST_RATING;
use reprise_core::log::{Custody, Header};
use reprise_core::{Hash, Part, Run, catch_panic};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::challenge::{Challenge, Seeds, Terms};
use crate::error::{Error, Result};
use crate::pace::Demand;
use crate::service::{self, Service};
use crate::setup;

/// All of a challenge but its id, its times and its seed. It is stored as JSON, so a field can be added.
#[derive(Serialize, Deserialize)]
pub(crate) struct Blueprint {
    pub(crate) ruleset: String,
    /// `None` is the newest that the operator allows.
    pub(crate) rules_version: Option<u32>,
    pub(crate) custody: Custody,
    pub(crate) setup: Option<Value>,
    pub(crate) attempts: u32,
    pub(crate) pace: Option<Demand>,
    pub(crate) is_public: bool,
    pub(crate) seeds: Seeds,
    /// The digest of the request.
    pub(crate) request: Hash,
}

impl Blueprint {
    /// A challenge with a fresh seed. The times are in Unix milliseconds.
    pub(crate) fn make(
        &self,
        service: &Service,
        id: &str,
        opens_at: u64,
        closes_at: u64,
    ) -> Result<Challenge> {
        let ruleset = service.allowed(&self.ruleset, self.rules_version)?;
        if !ruleset.players().contains(&1) {
            return Err(Error::refused("player_count", "a challenge is of a game for one player"));
        }
        service::check_custody(ruleset, self.custody)?;
        if self.pace.is_some() && ruleset.tick_rate().is_none() {
            return Err(Error::refused(
                "not_real_time",
                "only a real-time game has a pace to keep",
            ));
        }
        let setup = setup::encode(ruleset, self.setup.as_ref(), &[FIRST_RATING])?;
        // The setup is tried with a throwaway seed, so that a refusal reveals nothing about the real one.
        let mut header =
            Header::new(ruleset.identity(), service.random_seed()?, vec![id.to_owned()], setup);
        header.custody = Some(self.custody);
        header.challenge = Some(id.to_owned());
        catch_panic(|| Run::start(ruleset, &header))??;
        header.seed = service.random_seed()?;
        header.players = Vec::new();

        let setup = catch_panic(|| ruleset.to_json(Part::Setup, &header.setup).ok())?;
        let terms = Terms {
            opens_at: Some(opens_at),
            is_public: self.is_public,
            seeds: self.seeds,
            setup,
            ..Terms::default()
        };
        Ok(Challenge { header, attempts: self.attempts, closes_at, request: self.request, terms })
    }
}

//! Reads the setup that a request gives for a run or a challenge.

use reprise_core::{Part, Ruleset, catch_panic};
use serde_json::{Value, json};

use crate::error::{Error, Result};

/// A client's setup, encoded, with the service's ratings in it.
pub(crate) fn encode(ruleset: &Ruleset, setup: Option<&Value>, ratings: &[u32]) -> Result<Vec<u8>> {
    catch_panic(|| {
        let setup = ruleset.from_json(Part::Setup, setup.unwrap_or(&json!({})));
        let setup = setup.map_err(|error| Error::refused("bad_setup", error))?;
        Ok(ruleset.rated_setup(&setup, ratings)?)
    })?
}

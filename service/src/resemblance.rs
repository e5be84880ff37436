//! What the journal holds of an attempt's comparison with the earlier ones.

use reprise_core::Hash;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::keys;
use crate::service::Service;

/// It is a stored format.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Resemblance {
    /// From 0 to 100.
    pub(crate) similarity_percent: u8,
    pub(crate) copy_of: Option<Hash>,
}

impl Resemblance {
    /// `None` for a run that has not been compared.
    pub(crate) fn of(service: &Service, run: Hash) -> Result<Option<Self>> {
        service.note(&keys::resemblance(run))
    }
}

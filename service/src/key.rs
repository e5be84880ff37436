//! The keys with which backends and operators call the service, and their roles.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a key may do. The order of the variants is part of the stored format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Everything. Only this role reaches backups and live seeds.
    Admin,
    /// Reads, and opens, plays and submits runs.
    Backend,
    /// Reads, annuls and bans.
    Moderator,
    /// Reads, and changes nothing.
    Viewer,
}

/// Who holds a key, as the audit trail names them. It is a stored format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Key {
    /// What the key is revoked by.
    pub id: String,
    /// Whose it is.
    pub name: String,
    /// What it may do.
    pub role: Role,
}

impl Key {
    /// The key that the service is started with.
    pub fn backend() -> Self {
        Self::admin("default", "backend key")
    }

    /// The key of commands on the service's own machine.
    pub fn command_line() -> Self {
        Self::admin("local", "command line")
    }

    /// The service itself, as when a ban expires.
    pub(crate) fn service() -> Self {
        Self::admin("service", "service")
    }

    fn admin(id: &str, name: &str) -> Self {
        Self { id: id.to_owned(), name: name.to_owned(), role: Role::Admin }
    }
}

//! The keys with which backends and operators call the service, and their roles.

use std::fmt;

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

impl Role {
    /// Every role.
    pub const ALL: [Self; 4] = [Self::Admin, Self::Backend, Self::Moderator, Self::Viewer];
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Admin => "admin",
            Self::Backend => "backend",
            Self::Moderator => "moderator",
            Self::Viewer => "viewer",
        })
    }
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

    /// Whether it comes with the service, and so cannot be revoked.
    pub(crate) fn is_fixed(&self) -> bool {
        matches!(self.id.as_str(), "default" | "local" | "service")
    }

    fn admin(id: &str, name: &str) -> Self {
        Self { id: id.to_owned(), name: name.to_owned(), role: Role::Admin }
    }
}

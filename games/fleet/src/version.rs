//! The versions of the rules, and the content that each is built with.

/// The content files of these names in one folder of `data/`, each with its text.
macro_rules! files {
    ($folder:literal: $($name:literal),+) => {
        &[$(($name, include_str!(concat!("data/", $folder, "/", $name)))),+]
    };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Version {
    V1 = 1,
    V2 = 2,
}

impl Version {
    /// Whether a protected ship leaves the battle once it is down to 1% of its hit points. If not,
    /// it fights on and takes no more damage.
    pub(super) fn has_withdrawal(self) -> bool {
        self != Self::V1
    }

    /// The name and built-in text of each content file. Only version 2 has `grades.toml`, so no
    /// edit can give the two versions the same content hash.
    pub(super) fn files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::V1 => files!("v1":
                "equipment.toml", "events.toml", "hulls.toml", "mods.toml", "squadrons.toml"),
            Self::V2 => files!("v2":
                "equipment.toml", "events.toml", "grades.toml", "hulls.toml", "mods.toml",
                "squadrons.toml"),
        }
    }
}

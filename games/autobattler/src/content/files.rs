//! The built-in content of each rules version.
//!
//! `data/` holds the files of version 1, which never change. `data/v2/` holds the lines that
//! version 2 changes in each of them, and the one file that it adds. The versions differ in nothing
//! but their content.

use reprise_engine::content::{ContentError, Source};

use super::{Content, patch};

macro_rules! files {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("data/", $name)), include_str!(concat!("data/v2/", $name)))),*]
    };
}

/// Each file's name, its text in version 1, and the patch that makes version 2 of it.
pub(super) const CHANGES_IN_V2: [(&str, &str, &str); 11] = files![
    "battle.toml",
    "auras.toml",
    "skills.toml",
    "spells.toml",
    "order.toml",
    "chaos.toml",
    "nature.toml",
    "shadow.toml",
    "arcane.toml",
    "machine.toml",
    "duel.toml"
];

/// A version of the rules of `autobattler` and `duel`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Version {
    V1 = 1,
    V2 = 2,
}

fn sources(version: Version, is_wanted: fn(&str) -> bool) -> Vec<Source> {
    let wanted = CHANGES_IN_V2.into_iter().filter(|(name, ..)| is_wanted(name));
    let source = |(name, original, changes): (&str, &str, &str)| match version {
        Version::V1 => (name.to_owned(), original.to_owned()),
        Version::V2 => (name.to_owned(), patch::apply(original, changes)),
    };
    wanted.map(source).collect()
}

impl Content {
    /// The content of `autobattler`.
    pub(crate) fn builtin(version: Version) -> Result<Self, ContentError> {
        let mut sources = sources(version, |name| name != "duel.toml");
        if version == Version::V2 {
            sources.push(("opponent.toml".into(), include_str!("data/v2/opponent.toml").into()));
        }
        Self::from_sources(&sources)
    }

    /// The content of `duel`.
    pub(crate) fn duel(version: Version) -> Result<Self, ContentError> {
        Self::from_sources(&sources(version, |name| ["battle.toml", "duel.toml"].contains(&name)))
    }
}

//! The rulesets of a build, found by name, version and content hash.

use reprise_engine::content::ContentError;
use reprise_engine::log::Header;
use reprise_engine::{Hash, Ruleset, Unsupported, spelling};

use crate::games;

/// Every ruleset that a build can play.
#[derive(Debug, Clone, Default)]
pub struct Registry {
    rulesets: Vec<Ruleset>,
}

impl Registry {
    /// A registry with no rulesets.
    pub fn new() -> Self {
        Self::default()
    }

    /// The rulesets that this crate's features turn on.
    pub fn builtin() -> Result<Self, ContentError> {
        Ok(Self { rulesets: games::builtin()? })
    }

    /// Adds a [`Game`](crate::Game) or a [`Ruleset`]. It takes the place of one with the same name,
    /// version and content.
    pub fn with(mut self, game: impl Into<Ruleset>) -> Self {
        let ruleset: Ruleset = game.into();
        self.rulesets.retain(|other| other.identity() != ruleset.identity());
        self.rulesets.push(ruleset);
        self
    }

    /// Every ruleset, in the order added.
    pub fn iter(&self) -> impl Iterator<Item = &Ruleset> {
        self.rulesets.iter()
    }

    /// The ruleset that new runs of `name` take: its highest version.
    pub fn latest(&self, name: &str) -> Result<&Ruleset, Unsupported> {
        self.named(name).max_by_key(|ruleset| ruleset.identity().version).ok_or_else(|| {
            let mut names: Vec<&str> = self.iter().map(|each| &*each.identity().name).collect();
            names.sort_unstable();
            names.dedup();
            Unsupported::Ruleset { name: name.to_owned(), hint: spelling::hint(name, names) }
        })
    }

    /// The ruleset that plays a log with this header.
    pub fn for_header(&self, header: &Header) -> Result<&Ruleset, Unsupported> {
        let version = header.rules_version;
        let content = header.content;
        let ruleset = self.for_encoding(header)?;
        match ruleset.identity().content {
            known if known == content => Ok(ruleset),
            known => {
                Err(Unsupported::Content { name: header.ruleset.clone(), version, content, known })
            }
        }
    }

    /// A ruleset that can convert this log's setup, commands and claim. Encodings belong to the
    /// version, so other content will do where the log's own is missing.
    pub fn for_encoding(&self, header: &Header) -> Result<&Ruleset, Unsupported> {
        self.nearest(&header.ruleset, header.rules_version, Some(header.content))
    }

    /// One version of `name`. Of several contents, the one that was added last.
    pub fn version(&self, name: &str, version: u32) -> Result<&Ruleset, Unsupported> {
        self.nearest(name, version, None)
    }

    /// That version of `name`, with this content if the registry has it, and else with any.
    pub(crate) fn nearest(
        &self,
        name: &str,
        version: u32,
        content: Option<Hash>,
    ) -> Result<&Ruleset, Unsupported> {
        let versioned = self.named(name).filter(|ruleset| ruleset.identity().version == version);
        match versioned.max_by_key(|ruleset| Some(ruleset.identity().content) == content) {
            Some(ruleset) => Ok(ruleset),
            None => {
                self.latest(name)?;
                let known = self.named(name).map(|each| each.identity().version.to_string());
                let known = known.collect::<Vec<_>>().join(", ");
                Err(Unsupported::Version { name: name.to_owned(), version, known })
            }
        }
    }

    fn named<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Ruleset> {
        self.iter().filter(move |ruleset| ruleset.identity().name == name)
    }
}

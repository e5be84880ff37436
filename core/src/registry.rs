//! The rulesets of a build, found by name, version and content hash.

use reprise_engine::content::ContentError;
use reprise_engine::log::Header;
use reprise_engine::{Hash, Ruleset, Unsupported, spelling};

use crate::games;

/// Every ruleset that a build can play.
///
/// ```
/// use reprise_core::Registry;
///
/// // Ship the built-in games, and a version 2 of one of them.
/// let builtin = Registry::builtin()?;
/// let next = builtin.latest("fleet")?.clone().with_version(2);
/// let registry = builtin.with(next);
/// assert_eq!(registry.latest("fleet")?.identity().version, 2);
/// assert_eq!(registry.version("fleet", 1)?.identity().version, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
    ///
    /// # Errors
    ///
    /// If a built-in content file is invalid, which is a bug in Reprise.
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
    ///
    /// # Errors
    ///
    /// If there is no ruleset of that name.
    pub fn latest(&self, name: &str) -> Result<&Ruleset, Unsupported> {
        self.named(name).max_by_key(|ruleset| ruleset.identity().version).ok_or_else(|| {
            let mut names: Vec<&str> = self.iter().map(|each| &*each.identity().name).collect();
            names.sort_unstable();
            names.dedup();
            Unsupported::Ruleset { name: name.to_owned(), hint: spelling::hint(name, names) }
        })
    }

    /// The ruleset that plays a log with this header.
    ///
    /// # Errors
    ///
    /// If no ruleset has the header's name, version and content hash.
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

    /// A ruleset that can convert this log's setup, commands and claim to and from JSON. The
    /// encodings depend only on the rules version, so a ruleset with other content will do.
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

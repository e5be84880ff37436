//! Edited content for a game that is compiled in, as one file with a name of its own.

use std::collections::BTreeMap;

use reprise_engine::{Hash, Identity, Ruleset, catch_panic, json, limits};
use serde::{Deserialize, Serialize};

use crate::game_file::GameFileError;

const FORMAT: u32 = 1;
/// The key that holds the format, by which a pack is recognised.
const KEY: &str = "reprise_content";

/// A content pack: every content file of one version of some rules. As a file it is JSON.
///
/// The order of the fields is part of the format, since the content hash covers the pack as
/// [`to_file`](Self::to_file) writes it.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ContentPack {
    reprise_content: u32,
    name: String,
    version: u32,
    /// The game whose rules play this content.
    rules: String,
    rules_version: u32,
    files: BTreeMap<String, String>,
}

impl ContentPack {
    /// The most bytes in one content file. Parsed TOML can take three hundred times its text in memory.
    pub const FILE_BYTES: usize = 512 << 10;

    /// A pack with the rules, the version and the content of `edited`.
    pub fn new(name: &str, version: u32, edited: &Ruleset) -> Self {
        Self {
            reprise_content: FORMAT,
            name: name.to_owned(),
            version,
            rules: edited.identity().name.clone(),
            rules_version: edited.identity().version,
            // A checkout on Windows has other line ends, and is still the same content.
            files: (edited.sources().into_iter())
                .map(|(file, text)| (file, text.replace("\r\n", "\n")))
                .collect(),
        }
    }

    /// The pack as its file.
    pub fn to_file(&self) -> Vec<u8> {
        format!("{}\n", serde_json::json!(self)).into_bytes()
    }

    /// Reads a pack in any layout of its JSON.
    pub(crate) fn read(file: &[u8]) -> Result<Self, GameFileError> {
        let invalid = |error| GameFileError::Invalid(format!("it is not a content pack: {error}"));
        let value = json::parse(file).map_err(invalid)?;
        match value[KEY].as_u64() {
            Some(format) if format == u64::from(FORMAT) => {
                json::from_value(&value).map_err(invalid)
            }
            Some(format) => Err(GameFileError::Invalid(format!(
                "the content pack is in format {format}, and this build reads format {FORMAT}"
            ))),
            None => Err(invalid(json::JsonError::new(format_args!("it has no key `{KEY}`")))),
        }
    }

    /// The pack as a game. Its rules must be among `compiled_in`, at exactly the version that it pins.
    pub(crate) fn into_ruleset<'a>(
        self,
        mut compiled_in: impl Iterator<Item = &'a Ruleset>,
    ) -> Result<Ruleset, GameFileError> {
        let invalid = |cause: &dyn std::fmt::Display| GameFileError::Invalid(cause.to_string());
        let Self { rules, rules_version, .. } = &self;
        let is_pinned = |ruleset: &&Ruleset| {
            ruleset.identity().name == *rules && ruleset.identity().version == *rules_version
        };
        let original = compiled_in.find(is_pinned).ok_or_else(|| {
            invalid(&format_args!("it is for `{rules}` {rules_version}, which this build lacks"))
        })?;
        // A file that is left out would come from the build, which the pack's hash does not cover.
        let mut needed = original.sources().into_iter().map(|(file, _)| file);
        if let Some(file) = needed.find(|file| !self.files.contains_key(file)) {
            return Err(invalid(&format_args!("it lacks the content file {file}")));
        }
        for (file, text) in &self.files {
            limits::check(text.len(), Self::FILE_BYTES, "bytes in a content file")
                .map_err(|limit| invalid(&format_args!("{file} is {limit}")))?;
        }
        let file = self.to_file();
        let sources = Vec::from_iter(self.files);
        let edited = catch_panic(|| original.with_sources(&sources))
            .map_err(|panic| invalid(&panic))?
            .map_err(|error| invalid(&error))?;
        let content = Hash::of("reprise 1 content pack", &file);
        let identity = Identity::new(&self.name, self.version).with_content(content);
        Ok(edited.with_file(identity, file))
    }
}

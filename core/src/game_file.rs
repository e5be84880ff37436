//! What every game that comes as a file must meet, whether it is a module or a content pack.

use reprise_engine::json::BYTE_ORDER_MARK;
use reprise_engine::{Identity, Ruleset, limits};

/// Turns a WebAssembly file into its game, or says why it cannot. `reprise-sandbox` provides one.
pub type ModuleLoader = dyn Fn(Vec<u8>) -> Result<Ruleset, String> + Send + Sync;

const NAME_BYTES: usize = 64;

/// Why a file cannot be used as a game.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GameFileError {
    /// It is larger than [`limits::GAME_BYTES`].
    #[error("it is past the limit of {} MiB for a game", limits::GAME_BYTES >> 20)]
    TooLarge,
    /// It is not a game, or is a broken one.
    #[error("{0}")]
    Invalid(String),
    /// It has the name of a game that is compiled in.
    #[error("the name `{0}` is reserved for a built-in game; give yours another")]
    ReservedName(String),
}

impl GameFileError {
    /// A stable word for the cause.
    pub fn code(&self) -> &'static str {
        match self {
            Self::TooLarge => "too_large",
            Self::Invalid(_) => "bad_game",
            Self::ReservedName(_) => "reserved_name",
        }
    }
}

/// The two kinds of file.
pub(crate) enum Kind {
    Module,
    ContentPack,
}

impl Kind {
    pub(crate) fn of(file: &[u8]) -> Result<Self, GameFileError> {
        if file.len() > limits::GAME_BYTES {
            return Err(GameFileError::TooLarge);
        }
        match file.strip_prefix(BYTE_ORDER_MARK).unwrap_or(file).trim_ascii_start() {
            _ if file.starts_with(b"\0asm") => Ok(Self::Module),
            [b'{', ..] => Ok(Self::ContentPack),
            _ => Err(GameFileError::Invalid(
                "it is not a WebAssembly component, nor a content pack in UTF-8; build your rules \
                 with an SDK first"
                    .to_owned(),
            )),
        }
    }
}

/// A name becomes part of file names, URLs and `--allow NAME@VERSION`, so it is kept plain.
pub(crate) fn check_identity(
    Identity { name, version, .. }: &Identity,
) -> Result<(), GameFileError> {
    let is_plain = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
    if !(1..=NAME_BYTES).contains(&name.len())
        || !name.bytes().all(is_plain)
        || name.starts_with(['-', '_'])
    {
        return Err(GameFileError::Invalid(format!(
            "its name is `{name:.80}`, but a name is 1 to {NAME_BYTES} small letters, digits, `-` or \
             `_`, beginning with a letter or a digit"
        )));
    }
    if *version == 0 {
        return Err(GameFileError::Invalid("its version is 0, but versions begin at 1".to_owned()));
    }
    Ok(())
}

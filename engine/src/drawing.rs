//! The code with which the replay page draws a game. `docs/viewer.md` says how to write it.

/// A JavaScript module or a style sheet of a game. The module `index.js` is the entry point.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DrawingFile {
    /// Its path within the game's `web` folder, with `/` between the parts.
    pub path: &'static str,
    /// Its contents.
    pub text: &'static str,
}

/// Embeds these files of the calling crate's `web` folder, for
/// [`Ruleset::with_drawing`](crate::Ruleset::with_drawing).
#[macro_export]
macro_rules! drawing_files {
    ($($path:literal),* $(,)?) => {
        &[$($crate::DrawingFile {
            path: $path,
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/web/", $path)),
        }),*]
    };
}

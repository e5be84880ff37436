//! The games' drawing code as data for the page, and the sandboxed frame that runs it.
//! `web/frame/host.js` reads both.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reprise_core::DrawingFile;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::bundle::{Bundle, BundleError, GameDrawing, shell_script};

/// A real-time game's rules as a classic script. It runs as it is, before the game's `index.js`.
const PLAYBACK: &str = "playback.js";

pub(crate) struct Drawings<'a> {
    /// What the frame needs of a Content Security Policy: its sources of script, and further directives.
    pub(crate) sources: String,
    /// The frame's document.
    frame: String,
    /// The script that runs in the frame's worker before a game's code.
    worker: String,
    games: Vec<Drawing<'a>>,
}

struct Drawing<'a> {
    /// The rulesets that share these files.
    rulesets: Vec<&'a str>,
    files: &'static [DrawingFile],
    /// A real-time game may have nothing but [`PLAYBACK`].
    bundle: Option<Result<Bundle, BundleError>>,
}

impl<'a> Drawings<'a> {
    /// A mistake in a game's code is not an error here. The page shows it in place of that game's picture.
    pub(crate) fn new(games: &[GameDrawing<'a>]) -> Result<Self, BundleError> {
        let mut drawings: Vec<Drawing<'a>> = Vec::new();
        for game in games.iter().filter(|game| !game.files.is_empty()) {
            if let Some(shared) = drawings.iter_mut().find(|drawing| drawing.files == game.files) {
                shared.rulesets.push(game.name);
                continue;
            }
            let has_picture = game.files.iter().any(|file| file.path != PLAYBACK);
            let bundle = has_picture.then(|| Bundle::game(game));
            drawings.push(Drawing { rulesets: vec![game.name], files: game.files, bundle });
        }

        let Bundle { script, style } = Bundle::frame()?;
        let sources = format!(
            "{} 'wasm-unsafe-eval'; worker-src blob:; style-src 'unsafe-inline'; img-src data:",
            script_source(&script)
        );
        let frame = format!(
            "<!doctype html>\n<html lang=\"en\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; \
             script-src {sources}; base-uri 'none'; form-action 'none'\">\n\
             <style>{style}</style>\n<div class=\"stage\"></div>\n<script>{script}</script>\n</html>\n"
        );
        Ok(Self { sources, frame, worker: shell_script("frame/main.js")?, games: drawings })
    }

    /// Fails with the first mistake in a game's code.
    pub(crate) fn without_problems(self) -> Result<Self, BundleError> {
        let problem = self.games.iter().find_map(|game| game.problem().cloned());
        problem.map_or(Ok(self), Err)
    }

    /// With `<` escaped, no game's code or name can end the element that holds this.
    pub(crate) fn to_inline_json(&self) -> String {
        let games = Value::from_iter(self.games.iter().map(Drawing::to_json));
        let all = json!({"frame": self.frame, "worker": self.worker, "games": games});
        all.to_string().replace('<', "\\u003c")
    }
}

impl Drawing<'_> {
    fn problem(&self) -> Option<&BundleError> {
        self.bundle.as_ref()?.as_ref().err()
    }

    fn to_json(&self) -> Value {
        let bundle = self.bundle.as_ref().and_then(|bundle| bundle.as_ref().ok());
        json!({
            "rulesets": self.rulesets,
            "script": bundle.map(|bundle| &bundle.script),
            "style": bundle.map_or("", |bundle| &bundle.style),
            "playback": self.files.iter().find(|file| file.path == PLAYBACK).map(|file| file.text),
            "problem": self.problem().map(BundleError::to_string),
        })
    }
}

/// The source in a Content Security Policy that allows one inline script.
pub(crate) fn script_source(script: &str) -> String {
    format!("'sha256-{}'", STANDARD.encode(Sha256::digest(script)))
}

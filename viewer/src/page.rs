//! The page as one HTML file. Its script and style are inline, and its Content Security Policy lets nothing
//! else run or load.

use std::io::{self, BufWriter};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use reprise_core::Registry;
use sha2::{Digest, Sha256};

use crate::bundle::{Bundle, BundleError};
use crate::games::{self, GameDrawing};
use crate::replay::Replay;

const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'\
    %3E%3Crect width='16' height='16' rx='4' fill='%230f766e'/%3E%3Cpath d='M6 4v8l6-4z' \
    fill='white'/%3E%3C/svg%3E";

/// One file that shows `replay`, and makes no request. It has the drawing code of that game only.
///
/// The replay is gzipped and in base64, so no name or label in it can be read as markup.
///
/// # Errors
///
/// Fails with a [`BundleError`] inside if the game's drawing code cannot be bundled.
pub fn offline(replay: &Replay) -> io::Result<String> {
    let game = replay.ruleset.as_deref().map(|name| GameDrawing { name, files: replay.drawing });
    let bundle = Bundle::new(game.as_slice()).map_err(io::Error::other)?;
    let mut gzip = BufWriter::new(GzEncoder::new(Vec::new(), Compression::default()));
    serde_json::to_writer(&mut gzip, replay)?;
    let packed = STANDARD.encode(gzip.into_inner()?.finish()?);
    let data = format!("<script type=\"text/plain\" id=\"replay\">{packed}</script>\n");
    Ok(html(&bundle, "'none'", &data))
}

/// The page that a service shows. It has the drawing code of every game in `registry`, and no
/// replay: it asks for a token, and fetches runs from the service that it came from.
///
/// # Errors
///
/// Fails if the drawing code of a game that is compiled in cannot be bundled. A game that came as a file can
/// never be removed from a journal, so with such code it is shown as a JSON tree instead.
pub fn served(registry: &Registry) -> Result<String, BundleError> {
    let names = games::names(registry);
    let drawings = names.iter().filter_map(|(name, &is_file)| {
        let game = GameDrawing { name, files: games::drawing(registry, name) };
        (!is_file || Bundle::new(std::slice::from_ref(&game)).is_ok()).then_some(game)
    });
    Ok(html(&Bundle::new(&Vec::from_iter(drawings))?, "'self'", ""))
}

/// `connect_src` is the policy's directive of that name, which says where the script may fetch from.
fn html(bundle: &Bundle, connect_src: &str, data: &str) -> String {
    let Bundle { script, style } = bundle;
    let script_hash = STANDARD.encode(Sha256::digest(script));
    let style_hash = STANDARD.encode(Sha256::digest(style));
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; \
         script-src 'sha256-{script_hash}'; style-src 'sha256-{style_hash}'; img-src data:; \
         connect-src {connect_src}; base-uri 'none'; form-action 'none'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta name=\"color-scheme\" content=\"light dark\">\n\
         <title>Reprise</title>\n<link rel=\"icon\" href=\"{ICON}\">\n<style>{style}</style>\n\
         <div id=\"page\"></div>\n<noscript>This page draws with JavaScript.</noscript>\n\
         {data}<script type=\"module\">{script}</script>\n</html>\n"
    )
}

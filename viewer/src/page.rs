//! The page as one HTML file. Its script and style are inline, and its Content Security Policy lets nothing
//! else run or load. The games' drawing code is in it only as data, which it hands to a sandboxed frame.

use std::io::{self, BufWriter};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use reprise_core::Registry;

use crate::bundle::{Bundle, BundleError, GameDrawing};
use crate::drawings::{Drawings, script_source};
use crate::games;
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
    let drawings = Drawings::new(game.as_slice()).and_then(Drawings::without_problems);
    let drawings = drawings.map_err(io::Error::other)?;
    let bundle = Bundle::page().map_err(io::Error::other)?;
    let mut gzip = BufWriter::new(GzEncoder::new(Vec::new(), Compression::default()));
    serde_json::to_writer(&mut gzip, replay)?;
    let packed = STANDARD.encode(gzip.into_inner()?.finish()?);
    let data = format!("<script type=\"text/plain\" id=\"replay\">{packed}</script>\n");
    Ok(html(&bundle, &drawings, "'none'", &data))
}

/// The page that a service shows. It has the drawing code of every game in `registry`, and no
/// replay: it asks for a token, and fetches runs from the service that it came from.
///
/// # Errors
///
/// Fails only if the page's own code cannot be bundled. A game whose picture cannot be is shown as a JSON
/// tree, with a warning.
pub fn served(registry: &Registry) -> Result<String, BundleError> {
    let names = games::names(registry);
    let games =
        names.iter().map(|name| GameDrawing { name, files: games::drawing(registry, name) });
    let drawings = Drawings::new(&Vec::from_iter(games))?;
    Ok(html(&Bundle::page()?, &drawings, "'self'", ""))
}

/// `connect_src` is the policy's directive of that name, which says where the script may fetch from.
///
/// A frame inherits this policy as well as having its own, so this one must allow all that the frame needs.
fn html(bundle: &Bundle, drawings: &Drawings<'_>, connect_src: &str, data: &str) -> String {
    let Bundle { script, style } = bundle;
    let page_script = script_source(script);
    let frame_sources = &drawings.sources;
    let drawings = drawings.to_inline_json();
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; \
         script-src {page_script} {frame_sources}; connect-src {connect_src}; base-uri 'none'; form-action 'none'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta name=\"color-scheme\" content=\"light dark\">\n\
         <title>Reprise</title>\n<link rel=\"icon\" href=\"{ICON}\">\n<style>{style}</style>\n\
         <div id=\"page\"></div>\n<noscript>This page draws with JavaScript.</noscript>\n\
         <script type=\"application/json\" id=\"drawings\">{drawings}</script>\n\
         {data}<script type=\"module\">{script}</script>\n</html>\n"
    )
}

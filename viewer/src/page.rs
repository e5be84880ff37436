//! The HTML. Its script and style are inside it, and its policy lets nothing else run or load.

use std::io::{self, BufWriter};
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use crate::Replay;

const SCRIPT: &str = include_str!(concat!(env!("OUT_DIR"), "/page.js"));
const STYLE: &str = include_str!(concat!(env!("OUT_DIR"), "/page.css"));

const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'\
    %3E%3Crect width='16' height='16' rx='4' fill='%230f766e'/%3E%3Cpath d='M6 4v8l6-4z' \
    fill='white'/%3E%3C/svg%3E";

/// One file that shows `film`, and makes no request.
///
/// The film is gzipped and in base64, so no name or label in it can be read as markup.
pub fn offline(film: &Replay) -> io::Result<String> {
    let mut packer = BufWriter::new(GzEncoder::new(Vec::new(), Compression::default()));
    serde_json::to_writer(&mut packer, film)?;
    let packed = STANDARD.encode(packer.into_inner()?.finish()?);
    Ok(html("'none'", &format!("<script type=\"text/plain\" id=\"film\">{packed}</script>\n")))
}

/// The same page without a film. It asks for a token, and fetches runs from the service that it
/// came from.
pub fn served() -> &'static str {
    static PAGE: LazyLock<String> = LazyLock::new(|| html("'self'", ""));
    &PAGE
}

fn html(may_fetch: &str, film: &str) -> String {
    let [script, style] = [SCRIPT, STYLE].map(|text| STANDARD.encode(Sha256::digest(text)));
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; \
         script-src 'sha256-{script}'; style-src 'sha256-{style}'; img-src data:; \
         connect-src {may_fetch}; base-uri 'none'; form-action 'none'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta name=\"color-scheme\" content=\"light dark\">\n\
         <title>Reprise</title>\n<link rel=\"icon\" href=\"{ICON}\">\n<style>{STYLE}</style>\n\
         <div id=\"page\"></div>\n<noscript>This page draws with JavaScript.</noscript>\n\
         {film}<script type=\"module\">{SCRIPT}</script>\n</html>\n"
    )
}

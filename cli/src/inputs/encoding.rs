//! The `--encoding` option.

use reprise_verifier::input::Encoding;

/// The encoding that has this name on the web.
pub(crate) fn encoding_named(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(name.as_bytes()).ok_or(
        "no encoding has that name; usual ones are utf-8, gbk, big5, utf-16le and windows-1252",
    )
}

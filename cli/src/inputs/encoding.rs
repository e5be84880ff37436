//! The `--encoding` option, and the note that a file's encoding was guessed.

use reprise_verifier::input::Encoding;

use super::Input;
use crate::output;

/// The encoding that has this name on the web.
pub(crate) fn encoding_named(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(name.as_bytes()).ok_or(
        "no encoding has that name; usual ones are utf-8, gbk, big5, utf-16le and windows-1252",
    )
}

/// The logs of one file. The first whose encoding is guessed gets a note on standard error.
pub(super) fn noting_guess(logs: impl Iterator<Item = Input>) -> impl Iterator<Item = Input> {
    let mut is_noted = false;
    logs.map(move |mut input| {
        if !is_noted
            && let Ok(entry) = &mut input.entry
            && let Some(guessed) = entry.guess_encoding()
        {
            is_noted = true;
            let file = &input.origin.source;
            let index = input.origin.index;
            output::aside(format_args!(
                "note: {file} is not valid UTF-8, so each record's encoding is guessed \
                 ({guessed} for #{index}); if names look wrong, give --encoding"
            ));
        }
        input
    })
}

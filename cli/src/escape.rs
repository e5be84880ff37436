//! Escapes untrusted text so that it cannot control a terminal, and removes passwords from messages.

use std::borrow::Cow;
use std::io::{self, Write};

/// Whether a terminal acts on the character: a control, a line break, or a change of direction.
pub(crate) fn is_obeyed(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
        )
}

fn escaped(text: &str, escape: impl Fn(char) -> String) -> Cow<'_, str> {
    // Most text is printable ASCII. Without an early exit, the compiler tests many bytes at once.
    let is_plain = text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~'));
    if is_plain || !text.contains(is_obeyed) {
        return text.into();
    }
    text.chars().map(|it| if is_obeyed(it) { escape(it) } else { it.to_string() }).collect()
}

/// One line for people.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    escaped(text, |character| character.escape_default().to_string())
}

/// One line with JSON's escapes, so a line of JSON keeps its value.
pub(crate) fn as_json(text: &str) -> Cow<'_, str> {
    escaped(text, |character| format!("\\u{:04x}", u32::from(character)))
}

/// The text without the `user:password@` or `token@` of any URL in it.
pub(crate) fn without_logins(text: &str) -> Cow<'_, str> {
    let strip = |word: &str| {
        let start = word.find("://")? + "://".len();
        let at = word.rfind('@').filter(|&at| at >= start)?;
        Some(format!("{}{}", &word[..start], &word[at + 1..]))
    };
    if !text.contains("://") {
        return text.into();
    }
    let words = text.split_inclusive(char::is_whitespace);
    words.map(|word| strip(word).unwrap_or_else(|| word.to_owned())).collect()
}

/// The `user:password@` or `token@` in a command-line argument that may be a server's address.
pub(crate) fn login(argument: &str) -> Option<&str> {
    let start = &argument[..=argument.rfind('@')?];
    let value = start.strip_prefix("--").and_then(|option| option.split_once('='));
    let value = value.map_or(start, |(_, value)| value);
    match value.split_once("://") {
        Some((_, login)) => Some(login),
        None => argument.contains(':').then_some(value),
    }
}

/// One word of a command for a person to run.
pub(crate) fn shell_word(word: &str) -> Cow<'_, str> {
    match word.chars().all(|it| it.is_alphanumeric() || "/.:=_-".contains(it)) {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")).into(),
    }
}

/// Passes each line through [`as_json`]. A line is held until it ends, or until a flush.
pub(crate) struct Escaping<W> {
    out: W,
    line: Vec<u8>,
}

impl<W: Write> Escaping<W> {
    pub(crate) fn new(out: W) -> Self {
        Self { out, line: Vec::new() }
    }

    fn pass_on(&mut self) -> io::Result<()> {
        let line = std::mem::take(&mut self.line);
        let line = String::from_utf8_lossy(&line);
        let whole = line.strip_suffix("\r\n").or_else(|| line.strip_suffix('\n'));
        let end = if whole.is_some() { "\n" } else { "" };
        self.out.write_all((as_json(whole.unwrap_or(&line)) + end).as_bytes())
    }
}

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend(part);
            if part.ends_with(b"\n") {
                self.pass_on()?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.pass_on()?;
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_shown_and_not_obeyed() {
        assert_eq!(printable("紅\u{1b}[2J\n\u{9b}\u{202e}"), r"紅\u{1b}[2J\n\u{9b}\u{202e}");
    }

    #[test]
    fn a_login_is_taken_out_of_each_url_and_nothing_else_changes() {
        assert_eq!(
            without_logins("'nats://ann:p@s/s@one:4222' or tls://token@two, not ann@three"),
            "'nats://one:4222' or tls://two, not ann@three"
        );
    }

    #[test]
    fn a_stream_keeps_its_lines_however_it_is_cut() {
        let mut stream = Escaping::new(Vec::new());
        for byte in "紅\u{9b}\r\na\rb\n\u{2066}".bytes() {
            stream.write_all(&[byte]).unwrap();
        }
        stream.flush().unwrap();
        assert_eq!(String::from_utf8(stream.out).unwrap(), "紅\\u009b\na\\u000db\n\\u2066");
    }
}

//! The layout of a WXF file, as PlayOK saves it: the line `FORMAT WXF`, header lines with a name
//! and a value, and the moves between `START{` and `}END`.

pub(super) const END: &[u8] = b"}END";

/// Whether `text` is the line that opens a game.
pub(super) fn opens_game(text: &[u8]) -> bool {
    text.strip_prefix(b"FORMAT").is_some_and(|rest| rest.trim_ascii().eq_ignore_ascii_case(b"WXF"))
}

/// The length of the `START{` that `text` begins with.
pub(super) fn start(text: &[u8]) -> Option<usize> {
    let moves = text.strip_prefix(b"START")?.trim_ascii_start().strip_prefix(b"{")?;
    Some(text.len() - moves.len())
}

/// The name and the value of a line of the header.
pub(super) fn field(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let length = line.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let (name, value) = line.split_at(length);
    let is_field = length > 0 && value.first().is_none_or(u8::is_ascii_whitespace);
    is_field.then(|| (name, value.trim_ascii()))
}

/// The PGN tags that a header line stands for. A player's line has the form `name ; rating ; …`.
pub(super) fn tags<'a>(name: &str, value: &'a str) -> Vec<(String, &'a str)> {
    let (initial, rest) = name.split_at(1);
    let name = match name {
        "FEN" => name.to_owned(),
        _ => initial.to_ascii_uppercase() + &rest.to_ascii_lowercase(),
    };
    let mut tags = if name == "Red" || name == "Black" {
        let rating = format!("{name}Elo");
        [name, rating].into_iter().zip(value.split(';').map(str::trim)).collect()
    } else {
        vec![(name, value)]
    };
    tags.retain(|(_, value)| !value.is_empty());
    tags
}

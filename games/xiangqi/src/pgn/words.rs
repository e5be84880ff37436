//! What a single word of a record means.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use super::super::wire::GameResult;
use super::mask::CHINESE;

/// Results in Chinese, in both scripts.
const CHINESE_RESULTS: [(&str, GameResult); 3] = [
    ("红胜 紅勝 红方胜 紅方勝 红先胜 紅先勝 黑负 黑負 黑先负 黑先負", GameResult::RedWins),
    ("黑胜 黑勝 黑方胜 黑方勝 黑先胜 黑先勝 红负 紅負 红先负 紅先負", GameResult::BlackWins),
    ("和棋 和局 和 红先和 紅先和 黑先和", GameResult::Draw),
];

/// Strips the check marks and annotations, such as `+` or `!?`, from the end of a word.
pub(super) fn without_marks(mut word: &[u8]) -> &[u8] {
    while let [rest @ .., b'+' | b'#' | b'!' | b'?'] = word {
        word = rest;
    }
    word
}

pub(super) fn result(word: &[u8]) -> Option<GameResult> {
    match word {
        b"1-0" => Some(GameResult::RedWins),
        b"0-1" => Some(GameResult::BlackWins),
        b"1/2-1/2" | b"1/2" | b"0.5-0.5" => Some(GameResult::Draw),
        b"*" => Some(GameResult::Unknown),
        _ => (word == "½-½".as_bytes()).then_some(GameResult::Draw),
    }
}

/// The result that a Chinese word states, in UTF-8, GBK or Big5.
pub(super) fn chinese_result(word: &[u8]) -> Option<GameResult> {
    static ENCODED: LazyLock<BTreeMap<Vec<u8>, GameResult>> = LazyLock::new(|| {
        let mut encoded = BTreeMap::new();
        for (words, result) in CHINESE_RESULTS {
            let punctuated = |word| {
                [
                    format!("{word}。"),
                    format!("{word}！"),
                    format!("（{word}）"),
                    String::from(word),
                ]
            };
            for word in words.split(' ').flat_map(punctuated) {
                encoded.extend(CHINESE.map(|encoding| {
                    let (bytes, ..) = encoding.encode(&word);
                    (bytes.into(), result)
                }));
            }
        }
        encoded
    });
    /// The first two bytes of each. No move has them, so few records need the whole list.
    static STARTS: LazyLock<Vec<u16>> = LazyLock::new(|| {
        let words = CHINESE_RESULTS.iter().flat_map(|(words, _)| words.split(' '));
        let firsts: BTreeSet<_> = words.filter_map(|it| it.chars().next()).chain(['（']).collect();
        let encoded = |first: char| CHINESE.map(|it| start_of(&it.encode(&first.to_string()).0));
        firsts.into_iter().flat_map(encoded).flatten().collect()
    });
    if STARTS.contains(&start_of(word)?) { ENCODED.get(word).copied() } else { None }
}

fn start_of(word: &[u8]) -> Option<u16> {
    word.first_chunk().copied().map(u16::from_ne_bytes)
}

/// Whether a tag name is common enough to be recognised even if its value has no quotes.
pub(super) fn is_usual_tag(name: &[u8]) -> bool {
    let usual = [
        "Game", "Event", "Site", "Date", "Round", "Red", "White", "Black", "Result", "FEN",
        "Variant",
    ];
    usual.iter().any(|usual| name.eq_ignore_ascii_case(usual.as_bytes()))
}

/// Whether the value of a `Variant` tag names the classic game. `minixiangqi` and `国际象棋`, which
/// is chess, only contain its names.
pub(super) fn names_xiangqi(variant: &str) -> bool {
    let variant = variant.to_lowercase();
    let mut rest: String =
        variant.chars().filter(|character| character.is_alphanumeric()).collect();
    let names = [
        "xiangqi",
        "chinesechess",
        "chinese",
        "中国象棋",
        "中國象棋",
        "象棋",
        "standard",
        "classic",
        "fromposition",
    ];
    for name in names {
        rest = rest.replace(name, "");
    }
    rest.is_empty()
}

/// Whether the value of a `Game` tag names another game that could be mistaken for Xiangqi. Some
/// writers put a title in that tag, so an unknown value is no reason to refuse a record.
pub(super) fn names_other_game(game: &str) -> bool {
    let others = "chess shogi janggi jieqi banqi minixiangqi manchu 揭棋 暗棋 国际象棋 國際象棋";
    let game = game.to_lowercase().replace([' ', '-'], "");
    others.split(' ').any(|other| other == game)
}

/// The value of a tag, without its escapes.
pub(super) fn unescape(mut value: &[u8]) -> Cow<'_, [u8]> {
    if !value.contains(&b'\\') {
        return value.into();
    }
    let mut out = Vec::with_capacity(value.len());
    while let [b'\\', byte @ (b'"' | b'\\'), rest @ ..] | [byte, rest @ ..] = value {
        out.push(*byte);
        value = rest;
    }
    out.into()
}

/// The start of some input, safe to print.
pub(super) fn excerpt(bytes: &[u8]) -> String {
    const CHARACTERS: usize = 40;
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(4 * CHARACTERS)]);
    let printable = |c: char| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c };
    text.chars().take(CHARACTERS).map(printable).collect()
}

//! Tests of the rules, written as scripts.
//!
//! A script is a list of commands and expectations, with spaces between:
//!
//! | Word | Meaning |
//! |---|---|
//! | `e0e1`, `pass`, `dian_bing:e3`, `wu_jian:a0,a9` | A command that is legal, and listed |
//! | `COMMAND!code` | One that is refused with this code, and not listed |
//! | `+kind`, `-kind` | The last command had such an effect, or had none |
//! | `Ke0`, `.e0` | What stands on a square |
//! | `/pointer=json` | A field of the state |

use reprise_engine::Part;
use serde_json::{Value, json};

use crate::support::{Table, ruleset, version};

/// Sets up a game. `pieces` lists pieces such as `Ke0 kd9`, with `b` at the end if Black moves
/// first. It is empty for the opening.
pub(crate) fn table(number: usize, heroes: &str, pieces: &str) -> Table {
    let heroes: Vec<_> = heroes.split(' ').map(|it| Some(it).filter(|it| *it != "-")).collect();
    let mut rows = [[b'1'; 9]; 10];
    for word in pieces.split_whitespace().map(str::as_bytes).filter(|it| it.len() == 3) {
        rows[usize::from(b'9' - word[2])][usize::from(word[1] - b'a')] = word[0];
    }
    let rows = rows.map(|row| String::from_utf8(row.into()).unwrap()).join("/");
    let fen = format!("{rows} {}", if pieces.ends_with(" b") { "b" } else { "w" });
    Table::under(
        version(number),
        json!({"heroes": heroes, "fen": Some(fen).filter(|_| !pieces.is_empty())}),
    )
}

fn command(word: &str) -> Value {
    let (name, arguments) = word.split_once(':').unwrap_or((word, ""));
    let keys = match name {
        "yong_bing" => ["pawn", "piece"],
        "yue_xia" => ["piece", "removed"],
        "wu_jian" => ["piece", "enemy"],
        "ci_jue" => ["piece", "to"],
        _ if !arguments.is_empty() => return json!({name: arguments}),
        _ if word.ends_with(|it: char| it.is_ascii_digit()) => return json!({"move": word}),
        _ => return json!(word),
    };
    json!({name: keys.into_iter().zip(arguments.split(',')).collect::<Value>()})
}

fn piece_on(table: &Table, square: &[u8]) -> char {
    let expand = |it: char| it.to_digit(10).map_or(it.to_string(), |gap| ".".repeat(gap as usize));
    let row = table.fen().split([' ', '/']).nth(usize::from(b'9' - square[1])).unwrap().to_owned();
    row.chars().map(expand).collect::<String>().chars().nth(usize::from(square[0] - b'a')).unwrap()
}

#[track_caller]
pub(crate) fn play(number: usize, heroes: &str, pieces: &str, script: &str) -> Table {
    let mut table = table(number, heroes, pieces);
    let mut effects = json!([]);
    for (place, word) in script.split_whitespace().enumerate() {
        let context =
            format!("version {number}, word {place}, `{word}`, on\n{}", table.run.draw().unwrap());
        let has = |kind: &str| effects.as_array().unwrap().iter().any(|it| it["kind"] == kind);
        match word.as_bytes() {
            [b'+', ..] => assert!(has(&word[1..]), "{context}{effects}"),
            [b'-', ..] => assert!(!has(&word[1..]), "{context}{effects}"),
            [b'/', ..] => {
                let (pointer, value) = word.split_once('=').unwrap();
                let value = serde_json::from_str(value).unwrap_or(json!(value));
                assert_eq!(table.run.inspect().pointer(pointer), Some(&value), "{context}");
            }
            [piece, square @ ..] if word.len() == 3 => {
                assert_eq!(piece_on(&table, square), char::from(*piece), "{context}");
            }
            _ => {
                let (word, code) =
                    word.split_once('!').map_or((word, None), |(word, code)| (word, Some(code)));
                let bytes = ruleset().from_json(Part::Command, &command(word)).unwrap();
                let is_listed = table.run.legal(table.mover()).contains(&bytes);
                let given = table.give(command(word));
                assert_eq!(given.as_ref().err().map(|it| it.code), code, "{context}{given:?}");
                assert_eq!(is_listed, code.is_none(), "{context}");
                effects = given.unwrap_or(effects);
            }
        }
    }
    table
}

/// Defines tests that play each script under each of the listed versions.
macro_rules! scripts {
    (versions $versions:expr; $($name:ident: $($heroes:literal, $pieces:literal, $script:literal),+;)*) => {$(
        #[test]
        fn $name() {
            for number in $versions {
                $(crate::script::play(number, $heroes, $pieces, $script);)+
            }
        }
    )*};
}

pub(crate) use scripts;

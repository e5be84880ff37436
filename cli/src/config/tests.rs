use std::fs;
use std::path::Path;

use reprise_core::Registry;

use super::environment::variable_of;
use super::setting::{is_list, is_path, is_switch};
use super::*;
use crate::game_files::game_files;

fn command() -> Command {
    crate::help::command("reprise", &Registry::new())
}

/// A command line and its variables. `FILE` in it stands for a file with the text `file`.
struct Sources<'a> {
    line: &'a str,
    variables: &'a [(&'a str, &'a str)],
    file: &'a str,
}

const SERVE_WITH_FILE: Sources = Sources { line: "serve --config FILE", variables: &[], file: "" };

impl Sources<'_> {
    fn parse_in(&self, folder: &Path) -> Result<ArgMatches, String> {
        let path = folder.join("reprise.toml");
        fs::write(&path, self.file).unwrap();
        let words = ["reprise"].into_iter().chain(self.line.split_whitespace());
        let arguments =
            words.map(|word| if word == "FILE" { path.clone().into() } else { word.into() });
        let variable = |name: &str| {
            self.variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.into())
        };
        parse(command(), arguments.collect(), &variable).map_err(|error| match error {
            ParseError::Arguments(error) => error.to_string(),
            ParseError::Setting(error) => error.message.unwrap(),
        })
    }

    fn parse(&self) -> Result<ArgMatches, String> {
        self.parse_in(tempfile::tempdir().unwrap().path())
    }

    /// The values that `serve` gets for an option, with spaces between them.
    fn values(&self, id: &str) -> String {
        let matches = self.parse().unwrap();
        let values = matches.subcommand().unwrap().1.get_raw(id).into_iter().flatten();
        values.map(|value| value.to_str().unwrap()).collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    fn assert_refused(&self, words: &[&str]) {
        let message = self.parse().unwrap_err();
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
        assert!(!message.contains("hunter2"), "{message}");
    }
}

/// A value that the option accepts, and that is not its default.
fn sample(option: &Arg) -> &'static str {
    if is_switch(option) {
        return "true";
    }
    let samples =
        ["/a/path", "3", "127.0.0.1:3", "https://a.example", "10.0.0.0/8", "warn", "17", "bot"];
    let is_accepted = |sample: &&str| {
        option.get_default_values() != [*sample]
            && Setting::values(option, String::new(), &[sample.into()]).is_ok()
    };
    samples.into_iter().find(is_accepted).unwrap_or_else(|| panic!("add a sample for {option:?}"))
}

#[test]
fn every_option_in_the_help_can_be_set_by_a_variable_and_by_a_key() {
    let mut built = command();
    built.build();
    let all = built.find_subcommand(SERVE).unwrap().get_arguments();
    let all: Vec<_> = all.filter(|option| !NOT_SETTINGS.contains(&name_of(option))).collect();
    assert!(all.len() > 20);

    // All are set at once, because some require others.
    let names: Vec<_> = all.iter().map(|option| variable_of(option)).collect();
    let variables: Vec<_> =
        names.iter().zip(&all).map(|(name, option)| (name.as_str(), sample(option))).collect();
    let line = |option: &&Arg| match is_switch(option) {
        true => format!("{} = true\n", name_of(option)),
        false => format!("{} = {:?}\n", name_of(option), sample(option)),
    };
    let file: String = all.iter().map(line).collect();
    for sources in [
        Sources { variables: &variables, ..SERVE_WITH_FILE },
        Sources { file: &file, ..SERVE_WITH_FILE },
    ] {
        let matches = sources.parse().unwrap();
        for option in &all {
            let values = matches.subcommand().unwrap().1.get_raw(option.get_id().as_str());
            assert_eq!(values.unwrap().collect::<Vec<_>>(), [sample(option)], "{option}");
        }
    }
}

#[test]
fn the_manual_lists_every_option() {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/configuration.md");
    let page = fs::read_to_string(page).unwrap();
    for option in options(&command()) {
        let kind = match (is_list(&option), is_path(&option)) {
            (true, _) => "List",
            (false, true) => "Path",
            (false, false) => "",
        };
        let row = format!("| `{}` | `{}` | {kind}", name_of(&option), variable_of(&option));
        assert!(page.contains(&row), "docs/configuration.md lacks a row that begins {row}");
    }
}

#[test]
fn no_variable_is_one_that_kubernetes_sets_for_a_service() {
    for name in options(&command()).iter().map(variable_of) {
        assert!(!name.contains("_PORT") && !name.contains("_SERVICE_HOST"), "{name}");
    }
}

#[test]
fn a_flag_overrides_a_variable_which_overrides_the_file() {
    let file = "deadline = 1\nallow = ['a', 'b@2']\njson = true";
    let from_file = Sources { file, ..SERVE_WITH_FILE };
    let variables = &[("REPRISE_DEADLINE", "2"), ("REPRISE_ALLOW", "c, d,"), ("REPRISE_JSON", "0")];
    let from_variables = Sources { variables, ..from_file };
    let line = "--json serve --config FILE --deadline 3 --allow e --";
    let from_flags = Sources { line, ..from_variables };
    let all = |sources: &Sources| ["deadline", "allow", "json"].map(|id| sources.values(id));
    assert_eq!(all(&from_file), ["1", "a b@2", "true"]);
    assert_eq!(all(&from_variables), ["2", "c d", "false"]);
    assert_eq!(all(&from_flags), ["3", "e", "true"]);

    let variables = &[("REPRISE_DEADLINE", ""), ("REPRISE_ALLOW", ""), ("REPRISE_JSON", "")];
    assert_eq!(all(&Sources { variables, ..from_file }), all(&from_file));
    let variables = &[("REPRISE_DEADLINE", "\r"), ("REPRISE_ALLOW", " , "), ("REPRISE_JSON", " ")];
    assert_eq!(all(&Sources { variables, ..from_file }), all(&from_file));
}

#[test]
fn a_value_may_be_quoted_or_have_spaces_around_it() {
    assert!(Sources { file: "ignore-flags = 'bot, copy'", ..SERVE_WITH_FILE }.parse().is_ok());
    let in_file = Sources { file: "queue = ' 5 '\r\njson = 'true'", ..SERVE_WITH_FILE };
    let variables = &[("REPRISE_QUEUE", "5\r"), ("REPRISE_JSON", "True\r")];
    for sources in [in_file, Sources { variables, ..SERVE_WITH_FILE }] {
        assert_eq!([sources.values("queue"), sources.values("json")], ["5", "true"]);
    }
}

#[test]
fn an_odd_path_is_taken_if_it_exists() {
    let folder = tempfile::tempdir().unwrap();
    let sources = Sources { file: "game = '$5.wasm'", ..SERVE_WITH_FILE };
    fs::write(folder.path().join("$5.wasm"), "").unwrap();
    let matches = sources.parse_in(folder.path()).unwrap();
    assert_eq!(game_files(&matches), [folder.path().join("$5.wasm")]);
}

/// Random lines for every option but `listen`, whose parser would look a host up. `FUZZ_CASES` sets how many files.
#[test]
fn any_file_is_read_or_refused_by_its_name_and_no_password_is_shown() {
    const PIECES: [&str; 28] = [
        "'",
        "\"",
        "[",
        "]",
        "{",
        "=",
        ",",
        "#",
        "\\",
        "\n",
        "\r",
        " ",
        "-",
        ".",
        "@",
        "*",
        "/",
        ":",
        "é",
        "0",
        "7",
        "4294967296",
        "1e400",
        "nan",
        "true",
        "2030-01-31",
        "https://a.b",
        "10.0.0.0/8",
    ];
    let cases = std::env::var("FUZZ_CASES").map_or(500, |cases| cases.parse().unwrap());
    let mut options = options(&command());
    options.retain(|option| name_of(option) != "listen");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("reprise.toml");
    let mut random = reprise_core::Seed([1; 32]).stream("files", 0);
    let mut below = |count: usize| random.below(count as u32) as usize;
    let mut accepted = 0;
    for _ in 0..cases {
        let key = name_of(&options[below(options.len())]);
        let value: String = (0..=below(4)).map(|_| PIECES[below(PIECES.len())]).collect();
        let (open, close) = [("", ""), ("'", "'"), ("\"", "\""), ("['", "']")][below(4)];
        let text = format!("{key} = {open}{value}{close}\nnats = 'nats://ann:hunter2@host'");
        fs::write(&path, &text).unwrap();
        match file::read(&path, &options).map_err(|error| error.message.unwrap()) {
            Ok(settings) => {
                let is_own =
                    |flag: &OsString| flag.to_str().unwrap().starts_with(&format!("--{key}"));
                assert!(settings[key].flags.iter().all(is_own), "{text}");
                accepted += 1;
            }
            Err(message) => {
                assert!(
                    message.contains("reprise.toml") && !message.contains("hunter2"),
                    "{text}: {message}"
                );
            }
        }
    }
    assert!((1..cases).contains(&accepted));
}

#[test]
fn a_flag_before_the_command_overrides_too() {
    let line = "--journal flag --game flag.wasm serve --config FILE";
    let sources = Sources { line, file: "journal = 'a'\ngame = ['a.wasm']", variables: &[] };
    assert_eq!(sources.values("journal"), "flag");
    assert_eq!(game_files(&sources.parse().unwrap()), [Path::new("flag.wasm")]);
}

#[test]
fn only_paths_in_the_file_are_relative_to_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = "game = ['a, b.wasm', '/c.wasm']\nallow = 'duel'";
    let sources = Sources { file, variables: &[("REPRISE_CACHE", "here")], ..SERVE_WITH_FILE };
    let matches = sources.parse_in(folder.path()).unwrap();
    assert_eq!(game_files(&matches), [folder.path().join("a, b.wasm"), "/c.wasm".into()]);
    assert_eq!([sources.values("allow"), sources.values("cache")], ["duel", "here"]);
}

#[test]
fn an_option_may_require_one_from_another_source() {
    let line = "serve --config FILE --nats-cert cert.pem";
    let without_nats = Sources { line, file: "nats-key = 'key.pem'", variables: &[] };
    without_nats.assert_refused(&["--nats <URL>", "`nats-key` in", "reprise.toml"]);
    let variables = &[("REPRISE_NATS", "nats://ann:hunter2@host")];
    assert_eq!(Sources { variables, ..without_nats }.values("nats_cert"), "cert.pem");
    Sources { variables, file: "", line }.assert_refused(&["--nats-key", "REPRISE_NATS"]);
}

#[test]
fn a_mistake_is_named_with_its_place() {
    for (file, words) in [
        ("lisen = 'a'", &["`lisen` in", "did you mean `listen`?"][..]),
        ("ticket_life = 5", &["did you mean `ticket-life`?"]),
        ("log-level = 'wran'", &["`log-level` in", "did you mean `warn`?"]),
        ("deadline = 0", &["`deadline` in", "seconds from 1"]),
        ("deadline = '2m'", &["`deadline` in", "whole number of seconds"]),
        ("allow-origin = []", &["`allow-origin` in", "the list is empty"]),
        ("deadline = [1]", &["`deadline` in", "found array"]),
        ("json = 'yes'", &["`json` in", "true or false"]),
        ("journal = ''", &["`journal` in", "empty"]),
        ("allow = ['duel@new']", &["`allow` in", "a version is a number"]),
        ("[serve]\ndeadline = 1", &["`serve` in", "no tables"]),
        ("token = 'hunter2'", &["`token` in", "REPRISE_TOKEN_FILE"]),
        ("config = 'other.toml'", &["`config` in", "no option"]),
        ("\nnats = nats://ann:hunter2@host", &["line 2", "not TOML"]),
        ("deadline = 1\ndeadline = 2", &["line 2", "duplicate key"]),
        ("TOKEN = 'hunter2'", &["`TOKEN` in", "REPRISE_TOKEN_FILE"]),
        ("REPRISE_DEADLINE = 5", &["did you mean `deadline`?"]),
        (r#"journal = "C:\Users\hunter2""#, &["line 1", "single quotes"]),
        (r#"journal = "C:\temp\reprise""#, &["`journal` in", "backslash"]),
        ("journal = '~/data'", &["`journal` in", "not expanded"]),
        ("cache = '/var/${USER}'", &["`cache` in", "not expanded"]),
        ("game = ['%GAMES%/a.wasm']", &["`game` in", "not expanded"]),
        ("nats = “nats://ann:hunter2@host”", &["line 1", "typographic"]),
        ("\nticket–life = 5", &["line 2", "typographic"]),
        ("json = true\nq\0u\0e\0", &["line 2", "save the file as UTF-8"]),
    ] {
        Sources { file, ..SERVE_WITH_FILE }.assert_refused(&[words, &["reprise.toml"]].concat());
    }
    for name in ["REPRISE_DEADLINE", "REPRISE_JSON", "REPRISE_RUN_FUEL"] {
        Sources { variables: &[(name, "hunter2")], ..SERVE_WITH_FILE }.assert_refused(&[name]);
    }
    for path in ["data\r", "data ", "\"data\"", "$HOME/data"] {
        let variables = &[("REPRISE_HEAD_FILE", path)];
        Sources { variables, ..SERVE_WITH_FILE }.assert_refused(&["REPRISE_HEAD_FILE"]);
    }
    Sources { line: "serve --config missing.toml", ..SERVE_WITH_FILE }
        .assert_refused(&["missing.toml"]);
    Sources { line: "serve --dedline 1", ..SERVE_WITH_FILE }.assert_refused(&["--deadline"]);
}

#[test]
fn other_commands_ignore_the_variables_of_serve() {
    let variables = &[("REPRISE_NATS", "nats://host"), ("REPRISE_JSON", "true")];
    let sources = Sources { line: "verify serve", variables, file: "" };
    assert_eq!([sources.values("nats"), sources.values("json")], ["", "false"]);
}

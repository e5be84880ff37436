//! The command line as this program shows it: under its own name, with examples in each `--help`.

use std::ffi::OsString;
use std::path::Path;

use clap::{Command, CommandFactory};
use reprise_core::Registry;

use crate::game_files::with_game_option;
use crate::{Cli, error};

/// Each is shown under every command that its first words name. `GAME` stands for a ruleset.
const EXAMPLES: &[&str] = &[
    "demo",
    "demo --serve",
    "demo --out tour",
    "init typescript my-game --packages packages",
    "init python my-game --packages packages",
    "init rust my-game --git https://git.example.com/reprise.git",
    "rules",
    "rules GAME --json",
    "rules GAME --out patch",
    "game add game.wasm",
    "game list",
    "game pack GAME --content patch --name my-game --out my-game.json",
    "game publish game.wasm --nats nats://127.0.0.1:4222",
    "simulate GAME --runs 100 --seed 1",
    "simulate GAME --runs 1000 --out runs",
    "simulate GAME --setup @setup.json",
    "simulate GAME@1 --difficulty hard,easy",
    "play GAME",
    "play GAME --difficulty easy",
    "play --resume",
    "verify run.rpl",
    "verify runs --json",
    "verify runs --game game.wasm",
    "verify games.pgn --allow-stated",
    "verify --all --require refereed",
    "verify run.jsonl --receipt receipt.txt --keys keys.json",
    "import runs",
    "import run.jsonl --journal archive",
    "export 3fa9 --out run.rpl",
    "export run.rpl --format jsonl",
    "journal check",
    "journal backup --out whole.backup",
    "journal backup --since 1200 --out later.backup",
    "journal restore whole.backup later.backup --journal restored",
    "journal backup --move --out move.backup",
    "journal restore move.backup --move",
    "journal cancel-move",
    "journal join",
    "journal leave --last-leader",
    "journal salvage --out recovered",
    "journal prune --older-than-days 365 --preview",
    "journal prune --before 2026-01-01 --yes",
    "journal erasures --json > erasures.json",
    "journal erasures --apply erasures.json",
    "journal evidence",
    "journal evidence 7 > rejected.rpl",
    "list",
    "list --ruleset GAME --player ann --limit 20",
    "log 3fa9",
    "log run.rpl --effects --event 8-12",
    "state 3fa9 --at 12",
    "state run.rpl --at 12 --as 0 --json",
    "view 3fa9 --out run.html",
    "diff run.rpl --at 11 --at 12",
    "diff client.rpl server.rpl",
    "diff here.trace there.trace",
    "trace run.rpl --out here.trace",
    "explain rejected.rpl",
    "explain rejected.rpl --out shortest.jsonl",
    "check GAME --runs 50",
    "check GAME runs",
    "stats runs",
    "stats --all --json",
    "similar attempts",
    "similar first.rpl second.rpl --json",
    "fixtures record GAME",
    "fixtures record GAME --runs 5000 --seed 2",
    "fixtures check --junit fixtures.xml",
    "fixtures add run.rpl --name long-game",
    "fixtures add rejected.rpl --expect illegal_command",
    "fixtures bless",
    "impact runs --content patch",
    "impact runs --to GAME@2",
    "impact --all --game new.wasm",
    "impact --all --content patch --json",
    "receipt issue 3fa9 --out receipt.txt",
    "receipt check receipt.txt --keys keys.json --log run.rpl",
    "receipt keys > keys.json",
    "receipt rotate",
    "receipt revoke kPrK_qmxVWaYVA9wwBF6Iuo3vVzz7TxHCTwXBygrS4k > keys.json",
    "serve",
    "serve --listen 127.0.0.1:8080 --allow GAME --deadline 120",
    "serve --config reprise.toml",
    "flag list --reason copy",
    "flag show 000001a2c3d4e5f6071829ab",
    "flag dismiss 000001a2c3d4e5f6071829ab --reason siblings",
    "player show ann",
    "player ban ann --reason cheating --for 7d",
    "player ban ann --reason cheating --annul-since 2026-05-01 --preview",
    "player unban ann --reason appeal",
    "player erase ann --reason request-4711",
    "player erase ann --yes --nats nats://127.0.0.1:4222",
    "player export ann --out ann.json",
    "player passes ann",
    "annul 3fa9 --reason collusion --preview",
    "annul 3fa9 --undo",
    "ladder GAME --custody refereed --limit 10",
    "ladder GAME --custody ticketed --player ann --around 3",
    "season list GAME",
    "season end GAME 1 --keep-percent 50",
    "challenge create GAME --custody refereed --id daily --for 1d --repeat daily --public",
    "challenge list --status open",
    "challenge show spring-cup",
    "challenge leaderboard spring-cup --player ann",
    "challenge stop daily",
    "key create dana --role moderator > dana.key",
    "key list",
    "key resume 5c1e09ab",
    "key revoke 5c1e09ab --reason left",
    "pass issue ann --ruleset GAME --for 2h",
    "pass revoke 9d41c7e2",
    "token revoke 3fa9 0",
    "token reissue 3fa9 1 --reason leaked",
    "webhook add https://shop.example/hooks --events run.ended,player.banned",
    "webhook list",
    "webhook resume 7be2a410",
    "webhook remove 7be2a410",
    "audit",
    "audit --player ann --action ban --json",
    "worker --nats nats://127.0.0.1:4222 --jobs 4",
    "completions bash > ~/.local/share/bash-completion/completions/PROGRAM",
    "completions zsh > ~/.zfunc/_PROGRAM",
    "completions fish > ~/.config/fish/completions/PROGRAM.fish",
];

/// The examples of the program's own `--help`.
const FIRST_STEPS: &[&str] = &["demo", "simulate GAME --runs 10 --out runs", "verify runs"];

/// The name that this process was started by, which for a user's own game is not `reprise`.
pub(crate) fn program() -> String {
    let path = std::env::args_os().next().unwrap_or_default();
    let name = Path::new(&path).file_name().and_then(|name| name.to_str()).unwrap_or("reprise");
    name.strip_suffix(std::env::consts::EXE_SUFFIX).unwrap_or(name).to_owned()
}

/// Every command and option. The examples name the first game of `registry`.
pub(crate) fn command(program: &str, registry: &Registry) -> Command {
    let game = registry.iter().next().map_or("RULESET", |ruleset| &ruleset.identity().name);
    let section = |examples: &[&str]| {
        let filled = examples.iter().map(|it| it.replace("GAME", game).replace("PROGRAM", program));
        filled.fold("Examples:".to_owned(), |text, it| format!("{text}\n  {program} {it}"))
    };
    let ending = format!("{}\n\n{}", section(FIRST_STEPS), error::EXIT_CODES);
    with_examples(with_game_option(Cli::command()), "", &section).after_help(ending)
}

/// Only the commands that `arguments` name, without examples. It is much quicker to set up than the whole [`command`],
/// and accepts the same arguments, but its help and its errors are not fit to show.
pub(crate) fn command_named_by(arguments: &[OsString]) -> Command {
    let whole = Cli::command();
    let is_named = |command: &&Command| arguments.iter().any(|it| it == command.get_name());
    let named = whole.get_subcommands().filter(is_named);
    let command = Command::new("reprise").args(whole.get_arguments()).subcommands(named);
    with_game_option(command.subcommand_required(true))
}

fn with_examples(parent: Command, words: &str, section: &impl Fn(&[&str]) -> String) -> Command {
    parent.mut_subcommands(|command| {
        let words = format!("{words}{} ", command.get_name());
        let own = EXAMPLES.iter().copied().filter(|it| format!("{it} ").starts_with(&words));
        let own: Vec<_> = own.collect();
        let command = with_examples(command, &words, section);
        if own.is_empty() { command } else { command.after_help(section(&own)) }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Parses the examples of `command` and of those under it, and counts those of the lowest.
    fn parse_examples(command: &Command, words: &str) -> usize {
        let help = command.clone().render_long_help().to_string();
        let section = help.split_once("Examples:\n").unwrap_or_else(|| panic!("{words}: none")).1;
        let examples: Vec<_> = section.lines().take_while(|line| !line.is_empty()).collect();
        for example in &examples {
            assert!(example.trim_start().starts_with(words), "{example} is under {words}");
            let arguments = example.split_whitespace().take_while(|&word| word != ">");
            let arguments = arguments.map(|word| if word == "@setup.json" { "{}" } else { word });
            if let Err(error) =
                super::command("vault", &Registry::new()).try_get_matches_from(arguments)
            {
                panic!("{example}: {error}");
            }
        }
        let shown = command.get_subcommands().filter(|it| !it.is_hide_set());
        let below = shown.map(|it| parse_examples(it, &format!("{words} {}", it.get_name())));
        below.reduce(|sum, count| sum + count).unwrap_or(examples.len())
    }

    #[test]
    fn every_command_has_examples_and_each_of_them_parses() {
        let command = command("vault", &Registry::builtin().unwrap());
        assert_eq!(parse_examples(&command, "vault"), EXAMPLES.len());
    }
}

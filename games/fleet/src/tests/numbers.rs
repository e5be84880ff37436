//! Changes each number in the content in turn, and names those that never change a run.
//!
//! The bots' commands are recorded once and played again under each edit, so a number does not
//! count merely because a bot reads it. A run has changed only if a command is now refused or the
//! outcome differs. Other hit points alone are not a change.

use std::ops::Range;

use super::*;

/// A number in a content file.
struct Number {
    /// The file's index among the sources.
    file: usize,
    span: Range<usize>,
    value: i32,
    /// Such as `hulls.toml:47 [leviathan] firepower`.
    name: String,
}

fn numbers(sources: &[Source]) -> Vec<Number> {
    let mut all = Vec::new();
    for (file, (file_name, text)) in sources.iter().enumerate() {
        let mut table = "";
        let mut offset = 0;
        for (line_number, line) in (1..).zip(text.split_inclusive('\n')) {
            if line.starts_with('[') {
                table = line.trim_end();
            }
            let mut key = "";
            let is_prose = line.starts_with('#') || line.starts_with("title");
            let is_separator = |it: char| !it.is_alphanumeric() && !matches!(it, '_' | '-');
            for piece in line.split_inclusive(is_separator) {
                let word = piece.trim_end_matches(is_separator);
                match word.parse() {
                    Ok(value) if !is_prose => {
                        let name = format!("{file_name}:{line_number} {table} {key}");
                        all.push(Number { file, span: offset..offset + word.len(), value, name });
                    }
                    _ if !word.is_empty() => key = word,
                    _ => {}
                }
                offset += piece.len();
            }
        }
    }
    all
}

/// The game with a number doubled, halved, raised by 10 or 1, or lowered by 1, wherever that is
/// valid content.
fn variants<'a>(game: &'a Fleet, number: &'a Number) -> impl Iterator<Item = Fleet> + 'a {
    let value = number.value;
    let edited = move |new: i32| {
        let mut sources = game.sources();
        let (_, text) = &mut sources[number.file];
        text.replace_range(number.span.clone(), &new.to_string());
        sources
    };
    let others = [2 * value, value / 2, value + 10, value + 1, value - 1].into_iter();
    let valid = others
        .filter(move |&new| new != value)
        .filter_map(move |new| game.with_sources(&edited(new))?.ok());
    let mut valid = valid.peekable();
    // Some numbers, such as most tiers, have no other valid value while the rest stay as they are.
    let unchecked = valid.peek().is_none().then(|| {
        let sources = edited(if value > 1 { value - 1 } else { value + 1 });
        Fleet { content: Content::parse(game.content.version, &sources).unwrap() }
    });
    valid.chain(unchecked)
}

struct Recording {
    seed: Seed,
    commands: Vec<Command>,
    outcome: Option<Outcome>,
}

impl Recording {
    fn new(game: &'static Fleet, difficulty: Difficulty, index: u32) -> Self {
        let Table { mut state, seed, .. } = Table::of(game, index);
        let mut random = Seed::from_phrase("fleet").stream("bot", index);
        let mut commands = Vec::new();
        while let Some(command) = game.bot_at(difficulty, &state, 0, &mut random) {
            game.apply(&mut state, PLAYER, &command, &seed, &mut Silent).unwrap();
            commands.push(command);
        }
        Self { seed, commands, outcome: state.outcome() }
    }

    fn changes_under(&self, game: &Fleet) -> bool {
        let start = Start::new(self.seed, 1, None);
        let mut state = game.start(&Setup {}, &start, &mut Silent).unwrap();
        let is_refused =
            |command| game.apply(&mut state, PLAYER, command, &self.seed, &mut Silent).is_err();
        self.commands.iter().any(is_refused) || state.outcome() != self.outcome
    }
}

/// The names of the numbers that change none of the runs.
fn idle(game: &Fleet, numbers: &[Number], runs: &[Recording]) -> Vec<String> {
    assert!(!runs.iter().any(|run| run.changes_under(game)), "a run changes with no edit");
    let changes_a_run = |edited: Fleet| runs.iter().any(|run| run.changes_under(&edited));
    let idle = numbers.iter().filter(|number| !variants(game, number).any(changes_a_run));
    idle.map(|number| number.name.clone()).collect()
}

/// The number of integers in a value, counted without [`numbers`].
fn count_integers(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(count_integers).sum(),
        Value::Object(fields) => fields.values().map(count_integers).sum(),
        _ => usize::from(value.as_i64().is_some_and(|number| number != 0)),
    }
}

#[test]
fn every_number_of_version_2_changes_a_run() {
    let numbers = numbers(&FLEET_2.sources());
    // As JSON, the content also has a 0 for each number that the files leave out.
    let not_zero = numbers.iter().filter(|number| number.value != 0);
    assert_eq!(not_zero.count(), count_integers(&json!(FLEET_2.content)));
    let bots = [Difficulty::Easy, Difficulty::Normal].into_iter().cycle();
    let runs: Vec<_> =
        (0..1500).zip(bots).map(|(index, bot)| Recording::new(&FLEET_2, bot, index)).collect();
    let idle = idle(&FLEET_2, &numbers, &runs);
    assert!(idle.is_empty(), "of {} numbers, these never change a run: {idle:#?}", numbers.len());
    println!("each of {} numbers changes a run", numbers.len());
}

/// In version 1 a protected ship fights on however hard it is hit, so the boss's guns do nothing
/// to a sortie that is not heavily damaged.
#[test]
fn the_firepower_of_a_flagship_is_named_in_version_1() {
    let mut numbers = numbers(&FLEET.sources());
    numbers.retain(|number| number.name.contains("[leviathan]"));
    let runs: Vec<_> =
        (0..40).map(|index| Recording::new(&FLEET, Difficulty::Normal, index)).collect();
    assert_eq!(idle(&FLEET, &numbers, &runs), ["hulls.toml:46 [leviathan] firepower"]);
}

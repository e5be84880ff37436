//! Recording fixtures: what they cover, and which changes to the rules they then catch.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use reprise_core::log::binary;
use reprise_core::simulate::Simulation;
use reprise_core::{Actor, Actors, Game, Identity, Refusal, Registry, Seed, Sink, Start, Stream};
use reprise_verifier::batch::Pool;
use reprise_verifier::golden::{self, Files, RecordError, Recording};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// One player digs up to eight holes, and one hole in ten has a coin. Most runs score nothing.
#[derive(Clone, Copy)]
struct Dig {
    coins_per_find: u32,
    points_per_coin: i64,
}

const RELEASED: Dig = Dig { coins_per_find: 1, points_per_coin: 1 };

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Command {
    Dig,
    /// The bot never quits.
    Quit,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    holes: u32,
    coins: u32,
    gave_up: bool,
}

impl Game for Dig {
    type Setup = ();
    type Command = Command;
    type Outcome = State;
    type State = State;
    type Effect = Value;

    fn identity(&self) -> Identity {
        Identity::new("dig", 1)
    }

    fn players(&self) -> std::ops::RangeInclusive<u8> {
        1..=1
    }

    fn start(&self, _: &(), _: &Start, _: &mut impl Sink<Value>) -> Result<State, Refusal> {
        Ok(State::default())
    }

    fn actors(&self, _: &State) -> Actors {
        Actors::only(Actor::Player(0))
    }

    fn legal(&self, _: &State, _: Actor) -> Vec<Command> {
        vec![Command::Dig, Command::Quit]
    }

    fn apply(
        &self,
        state: &mut State,
        _: Actor,
        command: &Command,
        seed: &Seed,
        sink: &mut impl Sink<Value>,
    ) -> Result<(), Refusal> {
        match command {
            Command::Quit => state.gave_up = true,
            Command::Dig => {
                state.holes += 1;
                if seed.stream("hole", state.holes).below(10) == 0 {
                    state.coins += self.coins_per_find;
                    sink.effect(json!({"kind": "coin"}));
                }
            }
        }
        Ok(())
    }

    fn forfeit(&self, state: &mut State, _: u8, _: &mut impl Sink<Value>) {
        state.gave_up = true;
    }

    fn outcome(&self, state: &State) -> Option<State> {
        (state.gave_up || state.holes == 8).then(|| state.clone())
    }

    fn view(&self, _: &State, _: u8) -> Value {
        Value::Null
    }

    fn scores(&self, outcome: &State) -> Option<Vec<i64>> {
        Some(vec![i64::from(outcome.coins) * self.points_per_coin])
    }

    fn bot(&self, _: &State, _: u8, _: &mut Stream) -> Option<Command> {
        Some(Command::Dig)
    }
}

fn record(files: &Files, game: Dig, jobs: usize) -> Result<Recording, RecordError> {
    let ruleset = reprise_core::Ruleset::new(game).with_effect_kinds(["coin", "dragon"]);
    let registry = Registry::new().with(ruleset);
    let simulation = Simulation::new(registry.latest("dig").unwrap(), Seed::from_phrase("dig"));
    let pool = Pool::new(NonZeroUsize::new(jobs)).unwrap();
    golden::record(files, &simulation, 600, &registry, &pool, |_| {})
}

fn differences(files: &Files, game: Dig) -> String {
    let cases = golden::check(files, &Registry::new().with(game));
    cases.into_iter().flat_map(|case| case.differences).collect::<Vec<_>>().join("\n")
}

/// One fixture, of a run that finds no coin.
fn scoreless_fixture() -> Files {
    let registry = Registry::new().with(RELEASED);
    let simulation = Simulation::new(registry.latest("dig").unwrap(), Seed::from_phrase("dig"));
    let mut logs = (0..100).map(|index| binary::write(&simulation.play(index).unwrap()));
    let is_scoreless = |log: &Vec<u8>| {
        let entry = reprise_verifier::input::Entry::binary(log.clone());
        reprise_verifier::verify(&entry, &registry).report.scores == Some(vec![0])
    };
    golden::add(&Files::new(), &logs.find(is_scoreless).unwrap(), None, None, &registry).unwrap()
}

#[test]
fn a_doubled_scoring_rule_passes_one_scoreless_fixture_and_fails_recorded_ones() {
    let mut files = scoreless_fixture();
    let doubled_in_state = Dig { coins_per_find: 2, ..RELEASED };
    let doubled_in_scores = Dig { points_per_coin: 2, ..RELEASED };
    assert_eq!(differences(&files, doubled_in_state), "");
    assert_eq!(differences(&files, doubled_in_scores), "");

    files.extend(record(&files, RELEASED, 1).unwrap().files);
    assert_eq!(differences(&files, RELEASED), "");
    let found = differences(&files, doubled_in_state);
    assert!(found.contains("state.coins: 1 -> 2"), "{found}");
    let found = differences(&files, doubled_in_scores);
    assert!(found.contains("scores[0]: 1 -> 2") && !found.contains("hash"), "{found}");

    // Neither `record` nor a plain `bless` pins the changed rule.
    let registry = Registry::new().with(doubled_in_scores);
    assert!(matches!(record(&files, doubled_in_scores, 1), Err(RecordError::Refused(_))));
    let blessing = golden::bless(&files, false, &registry);
    assert!(blessing.files.is_empty() && !blessing.refusals.is_empty());
    files.extend(golden::bless(&files, true, &registry).files);
    assert_eq!(differences(&files, doubled_in_scores), "");
}

#[test]
fn a_recording_covers_what_the_bot_never_does_and_names_what_cannot_happen() {
    let recording = record(&Files::new(), RELEASED, 1).unwrap();
    let covered = &recording.covered;
    assert_eq!(covered.commands, ["dig", "quit", "forfeit"]);
    assert_eq!(covered.effects, ["coin"]);
    assert_eq!(covered.endings, ["gave_up=false", "gave_up=true"]);
    assert!(covered.scores.is_superset(&BTreeSet::from([0, 1, 2, 3])), "{covered:?}");
    let unreached = json!({"commands": [], "effects": ["dragon"], "endings": [], "scores": []});
    assert_eq!(json!(recording.unreached), unreached);
    // Five scores, a quit and a forfeit need seven runs at most.
    assert!(recording.logs.len() <= 7, "{:?}", recording.logs);
}

#[test]
fn a_recording_is_the_same_on_any_threads_and_a_second_adds_nothing() {
    let first = record(&Files::new(), RELEASED, 1).unwrap();
    assert!(record(&Files::new(), RELEASED, 3).unwrap().files == first.files);
    let second = record(&first.files, RELEASED, 1).unwrap();
    assert!(second.files.is_empty());
    assert_eq!(json!(second.covered), json!(first.covered));
}

#[test]
fn scores_that_are_all_alike_are_pointed_out() {
    let has_note = |game| {
        let notes = record(&Files::new(), game, 1).unwrap().notes;
        notes.iter().any(|note| note.contains("every score was the same"))
    };
    assert!(has_note(Dig { points_per_coin: 0, ..RELEASED }) && !has_note(RELEASED));
}

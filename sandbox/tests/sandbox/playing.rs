//! What a module's run hashes to, whatever is asked of it in between.

use reprise_engine::log::{Action, Custody, Forfeit, ForfeitReason};
use reprise_engine::{Actor, Hash, Recorder, Ruleset, Run};
use serde_json::json;

use crate::tally::{Flaw, TALLY, Tally};
use crate::{SEED, command, header, load};

/// The total after each "add", by the rule for random numbers in `docs/wit.md`.
fn totals() -> Vec<u32> {
    let rolls = (1..=3).map(|event| 1 + SEED.stream("module", event).below(3));
    rolls.scan(0, |total, roll| Some(*total + roll).inspect(|sum| *total = *sum)).collect()
}

/// The hash of a state, by `docs/format.md`.
fn state_hash(state: &[u8]) -> Hash {
    let key = blake3::derive_key("reprise 1 state key", &SEED.0);
    Hash(blake3::keyed_hash(&key, state).into())
}

/// Plays "add" to the end, with `disturb` before each, and checks every hash.
#[track_caller]
fn assert_plays_true(ruleset: &Ruleset, disturb: impl Fn(&mut Recorder)) {
    let mut recorder = Recorder::start(ruleset, header(ruleset, 1)).unwrap();
    for (moves, total) in (1..).zip(totals()) {
        disturb(&mut recorder);
        recorder.record(command("add")).unwrap();
        let state = json!({"moves": moves, "total": total}).to_string();
        assert_eq!(recorder.run().state_hash(), state_hash(state.as_bytes()));
    }
    assert_eq!(recorder.run().scores(), Some(vec![totals()[2].into()]));
    assert_eq!(
        recorder.finish().seal.unwrap().claim,
        json!({"total": totals()[2]}).to_string().as_bytes()
    );
}

#[test]
fn a_run_draws_from_the_streams_of_its_seed() {
    assert_plays_true(&load(TALLY), |_| {});
}

#[test]
fn a_refused_command_changes_nothing_whatever_it_has_touched() {
    let ruleset = load(TALLY);
    for word in ["pass", "dirty", "sneaky"] {
        for looks_first in [false, true] {
            assert_plays_true(&ruleset, |recorder| {
                let state = looks_first.then(|| recorder.run().inspect());
                for _ in 0..2 {
                    assert_eq!(recorder.record(command(word)).unwrap_err().code, "unknown_command");
                }
                assert!(state.is_none_or(|state| state == recorder.run().inspect()));
            });
        }
    }
}

#[test]
fn a_view_that_changes_the_state_reaches_neither_the_log_nor_the_next_view() {
    assert_plays_true(&load(Tally { flaw: Flaw::ImpureView, ..TALLY }), |recorder| {
        assert_eq!(recorder.run().view(0).unwrap(), recorder.run().view(0).unwrap());
    });
}

#[test]
fn nothing_passes_from_one_run_to_the_next() {
    let ruleset = load(Tally { flaw: Flaw::Counter, ..TALLY });
    // That is enough runs for their memory to be reused.
    let heads = [(); 200].map(|()| {
        let mut recorder = Recorder::start(&ruleset, header(&ruleset, 1)).unwrap();
        (0..3).for_each(|_| recorder.record(command("add")).unwrap());
        recorder.head()
    });
    assert_eq!(heads, [heads[0]; 200]);
}

#[test]
fn any_number_of_runs_can_be_open_at_once() {
    let ruleset = load(TALLY);
    let mut runs: Vec<_> =
        (0..2000).map(|_| Run::start(&ruleset, &header(&ruleset, 1)).unwrap()).collect();
    runs.iter_mut().for_each(|run| run.apply(&command("add")).unwrap());
    assert!(runs.iter().all(|run| run.inspect() == json!({"moves": 1, "total": totals()[0]})));
}

#[test]
fn a_saved_run_goes_on_with_what_its_state_does_not_show() {
    let ruleset = load(Tally { flaw: Flaw::Counter, ..TALLY });
    let [mut first, mut second] =
        [(); 2].map(|()| Run::start(&ruleset, &header(&ruleset, 1)).unwrap());
    first.apply(&command("add")).unwrap();
    second.restore(&first.save().unwrap()).unwrap();
    second.apply(&command("add")).unwrap();
    assert_eq!(second.inspect(), json!({"moves": 2, "total": totals()[1] + 1}));
}

#[test]
fn only_canonical_json_reaches_the_module() {
    let ruleset = load(TALLY);
    let mut run = Run::start(&ruleset, &header(&ruleset, 1)).unwrap();
    for text in [&b"0.50"[..], b"5e-1", b"\"add\" ", b"\"\\u0061dd\"", b"\"a\xff\"", b""] {
        let refusal = run.apply(&Action::command(Actor::Player(0), text)).unwrap_err();
        assert_eq!(refusal.code, "unreadable_command");
    }
    run.apply(&Action::command(Actor::Player(0), b"0.5")).unwrap();
}

#[test]
fn a_game_without_a_forfeit_gets_one() {
    let ruleset = load(TALLY);
    for (players, scores) in [(1, None), (2, Some(vec![0, 1]))] {
        let mut header = header(&ruleset, players);
        header.custody = Some(Custody::Refereed);
        let mut run = Run::start(&ruleset, &header).unwrap();
        run.apply(&Action::Forfeit(Forfeit { player: 0, reason: ForfeitReason::Deadline }))
            .unwrap();
        assert_eq!(run.outcome().unwrap(), br#"{"forfeit":0}"#);
        assert_eq!(run.state_hash(), state_hash(b"{\"moves\":0,\"total\":0}\xff\0"));
        assert_eq!(run.scores(), scores);
    }
}

#[test]
fn a_game_without_a_view_shows_a_player_nothing() {
    let ruleset = load(Tally { flaw: Flaw::NoView, ..TALLY });
    let run = Run::start(&ruleset, &header(&ruleset, 1)).unwrap();
    assert_eq!(run.view(0).unwrap_err().code, "no_view");
    assert_eq!(run.inspect(), json!({"moves": 0, "total": 0}));
}

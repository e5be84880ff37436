//! The replay loop, and the rule for what a player may see, on a game that is made to test them.

use reprise_engine::log::{Action, Claim, HashedLog, Header, UnverifiedLog, UnverifiedSeal};
use reprise_engine::visibility::{EffectCollector, FrameKeeper, Visibility, may_see_command};
use reprise_engine::{
    Actor, Actors, Cancellation, Change, Frame, Game, Hash, Identity, Observer, Recorder, Refusal,
    ReplayError, Replayer, Ruleset, Run, Seed, Sink, Start,
};
use serde_json::{Value, json};

const REFUSED: u8 = 0;
const PANICS: u8 = 99;

/// Each command is added to a sum. Players see the sum only while it is even.
struct Sum;

impl Game for Sum {
    type Setup = ();
    type Command = u8;
    type Outcome = ();
    type State = u8;
    type Effect = Value;

    fn identity(&self) -> Identity {
        Identity::new("sum", 1)
    }

    fn players(&self) -> std::ops::RangeInclusive<u8> {
        2..=2
    }

    fn start(&self, (): &(), _: &Start, _: &mut impl Sink<Value>) -> Result<u8, Refusal> {
        Ok(0)
    }

    fn actors(&self, _: &u8) -> Actors {
        Actors::only(Actor::Player(0))
    }

    fn legal(&self, _: &u8, _: Actor) -> Vec<u8> {
        vec![1, 2]
    }

    fn apply(
        &self,
        sum: &mut u8,
        _: Actor,
        &more: &u8,
        _: &Seed,
        sink: &mut impl Sink<Value>,
    ) -> Result<(), Refusal> {
        assert_ne!(more, PANICS);
        if more == REFUSED {
            return Err(Refusal::new("nothing", "add something"));
        }
        *sum += more;
        sink.effect(json!({"kind": "bare"}));
        for (kind, frame) in
            [("private", Frame::private as fn(_, _) -> _), ("public", Frame::public)]
        {
            sink.effect(json!({"kind": kind}));
            if sink.wants_frame() {
                sink.frame(frame(Value::Null, None));
            }
        }
        Ok(())
    }

    fn forfeit(&self, _: &mut u8, _: u8, _: &mut impl Sink<Value>) {}

    fn outcome(&self, _: &u8) -> Option<()> {
        None
    }

    fn view(&self, sum: &u8, _: u8) -> Value {
        if sum.is_multiple_of(2) { json!(sum) } else { json!("hidden") }
    }
}

fn add(more: u8) -> Action {
    Action::command(Actor::Player(0), &[more])
}

fn recorded(commands: &[u8]) -> UnverifiedLog {
    let header =
        Header::new(&Sum.identity(), Seed([0; 32]), vec!["a".into(), "b".into()], Vec::new());
    let mut recorder = Recorder::start(&Sum.into(), header).unwrap();
    commands.iter().for_each(|&more| recorder.record(add(more)).unwrap());
    recorder.finish().into()
}

fn replay(log: &UnverifiedLog) -> Result<Run, ReplayError> {
    Replayer::start(&Sum.into(), log)?.finish()
}

#[test]
fn a_replay_names_the_first_event_at_fault() {
    let with_second = |more| {
        let mut log = recorded(&[1, 1, 1]);
        log.events[1].action = add(more);
        replay(&log)
    };
    assert_eq!(with_second(1).unwrap().inspect(), 3);
    assert!(matches!(with_second(2), Err(ReplayError::Diverged { event: 2, .. })));
    assert!(matches!(with_second(REFUSED), Err(ReplayError::IllegalCommand { event: 2, .. })));
    assert!(matches!(with_second(PANICS), Err(ReplayError::Panicked { event: 2, .. })));
}

#[test]
fn only_a_log_whose_seal_matches_its_records_becomes_a_sealed_one() {
    let mut whole = recorded(&[1, 1, 1]);
    let claim = Claim::Encoded(Vec::new());
    whole.seal = Some(UnverifiedSeal { events: Some(3), head: whole.head(), claim });
    let sealed = |change: fn(&mut UnverifiedLog)| {
        let mut log = whole.clone();
        change(&mut log);
        HashedLog::from(log).into_sealed()
    };
    assert_eq!(sealed(|_| {}).unwrap().id(), whole.header.id());
    let faults: [fn(&mut UnverifiedLog); 7] = [
        |log| log.header.seed = Seed([1; 32]),
        |log| log.events[1].action = add(2),
        |log| log.events[1].state = Some(Hash([0; 32])),
        |log| log.events[1].state = None,
        |log| log.seal.as_mut().unwrap().events = Some(2),
        |log| log.seal = None,
        |log| log.overrun = true,
    ];
    assert_eq!(faults.map(sealed), [const { None }; 7]);

    // What is filled in cannot stand in for a hash that the log gives.
    let states = || whole.events.iter().filter_map(|event| event.state);
    let filled_in = |given: Option<Hash>| {
        let mut log = whole.clone();
        log.events[0].state = None;
        log.events[1].state = given;
        let mut hashed = HashedLog::from(log);
        hashed.fill_in(states());
        hashed.into_sealed()
    };
    assert_eq!(filled_in(None), sealed(|_| {}));
    assert_eq!(filled_in(Some(Hash([0; 32]))), None);
}

#[test]
fn a_replay_can_go_on_after_a_wrong_hash() {
    let mut log = recorded(&[1, 1, 1]);
    log.events[0].state = Some(Hash([0; 32]));
    let mut replayer = Replayer::start(&Sum.into(), &log).unwrap();
    assert_eq!(replayer.step().unwrap_err().event(), 1);
    assert_eq!(replayer.finish().unwrap().inspect(), 3);
}

#[test]
fn a_cancelled_replay_plays_no_further_event_and_gives_no_result() {
    let log = recorded(&[1, 1, 1]);
    let cancellation = Cancellation::default();
    assert_eq!(cancellation.run(|| replay(&log).unwrap().events()), Some(3));

    let mut replayer = Replayer::start(&Sum.into(), &log).unwrap();
    let result = cancellation.run(|| {
        replayer.step().unwrap();
        cancellation.cancel();
        replayer.play_to(3)
    });
    assert_eq!((result, replayer.run().events()), (None, 1));
    assert_eq!(replay(&log).unwrap().events(), 3, "the thread's next replay is not cancelled");
}

/// Whether `player` sees the command that follows `earlier`, and which of its effects.
fn seen(earlier: &[u8], more: u8, player: Option<u8>) -> (bool, String) {
    let mut run = replay(&recorded(earlier)).unwrap();
    let mut collector = EffectCollector::new(Some(&run), player, drop);
    run.apply_observed(&add(more), &mut collector).unwrap();
    let event = collector.finish(&run, &Ruleset::new(Sum));
    let kinds: Vec<_> = event.effects.into_iter().map(|effect| effect.text).collect();
    (may_see_command(&add(more), player, event.is_public), kinds.join(" "))
}

#[test]
fn a_player_sees_a_command_and_bare_effects_only_where_nothing_is_hidden() {
    assert_eq!(seen(&[], 2, Some(1)), (true, "bare public".into()));
    assert_eq!(seen(&[], 1, Some(1)), (false, "public".into()), "hidden afterwards");
    assert_eq!(seen(&[1], 1, Some(1)), (false, "public".into()), "hidden before");
    assert_eq!(seen(&[], 1, Some(0)), (true, "public".into()), "their own command");
    assert_eq!(seen(&[], 1, None), (true, "bare private public".into()));
}

/// Keeps `whole` or `changes` of each frame.
struct Forms;

impl FrameKeeper<&'static str> for Forms {
    fn keep(&mut self, _: Frame) -> &'static str {
        "whole"
    }

    fn wants_changes(&self) -> bool {
        true
    }

    fn keep_changes(&mut self, _: Vec<Change>) -> Option<&'static str> {
        Some("changes")
    }
}

#[test]
fn changes_are_shown_only_if_they_follow_a_public_frame() {
    let mut collector = EffectCollector::following(Visibility::before_setup(Some(1)), Forms);
    let mut asked = Vec::new();
    let public = Some(Frame::public(Value::Null, None));
    let private = Some(Frame::private(Value::Null, None));
    // This game gives changes even when they are not wanted.
    for frame in [None, public.clone(), None, None, private, None, None, public, None] {
        collector.effect(json!({"kind": "step"}));
        asked.push(u8::from(collector.wants_changes()));
        match frame {
            Some(frame) => collector.frame(frame),
            None => collector.changes(vec![Change::new("", json!("changed"))]),
        }
    }
    assert_eq!(asked, [0, 0, 1, 1, 1, 0, 0, 0, 1]);
    let run = replay(&recorded(&[])).unwrap();
    let shown = collector.finish(&run, &Ruleset::new(Sum)).effects.into_iter();
    let shown: Vec<_> = shown.map(|effect| (effect.number, effect.frame.unwrap())).collect();
    assert_eq!(shown, [(2, "whole"), (3, "changes"), (4, "changes"), (8, "whole"), (9, "changes")]);
}

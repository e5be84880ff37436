//! Sends a ruleset legal commands, damaged ones and noise, in an order that the fuzzer's input chooses.

use reprise_core::log::{Action, Custody, Header, binary};
use reprise_core::simulate::Simulation;
use reprise_core::{Actor, Part, Recorder, Ruleset, Seed};
use reprise_verifier::Verdict;
use serde_json::json;

use crate::REGISTRY;

/// The input's first two bytes choose the seed, the setup and the custody.
pub fn play(name: &str, input: &[u8]) {
    let Some(([index, custody], input)) = input.split_first_chunk() else { return };
    let ruleset = REGISTRY.latest(name).unwrap();
    let mut header = Simulation::new(ruleset, Seed([0; 32])).header((*index).into()).unwrap();
    header.custody = (custody % 4 == 0).then_some(Custody::Refereed);
    follow(ruleset, Recorder::start(ruleset, header).unwrap(), input);
}

/// A position of Xiangqi that the rules take must be one that they can play.
pub fn play_from(fen: &str) {
    let ruleset = REGISTRY.latest("xiangqi").unwrap();
    let Ok(setup) = ruleset.from_json(Part::Setup, &json!({"fen": fen})) else { return };
    let players = vec!["red".to_owned(), "black".to_owned()];
    let header = Header::new(ruleset.identity(), Seed([0; 32]), players, setup);
    if let (Ok(()), Ok(recorder)) = (header.check(), Recorder::start(ruleset, header)) {
        follow(ruleset, recorder, &[1, 0, 0, 0, 1, 1, 0, 0, 1, 2, 0, 0]);
    }
}

/// A listed command is taken, a refusal changes nothing, and the log verifies as it was played.
fn follow(ruleset: &Ruleset, mut recorder: Recorder, input: &[u8]) {
    let mut random = Seed([1; 32]).stream("bot", 0);
    for &[way, pick, place, byte] in input.as_chunks().0 {
        let run = recorder.run();
        let actors: Vec<_> = run.actors().allowed().collect();
        let Some(&by) = actors.get(usize::from(way >> 7)).or(actors.first()) else { break };
        let bot = match by {
            Actor::Player(player) if way % 4 == 0 => run.bot(player, &mut random),
            _ => None,
        };
        let legal = if bot.is_some() { Vec::new() } else { run.legal(by) };
        let number = usize::from(u16::from_le_bytes([pick, place]));
        let listed = legal.get(number % legal.len().max(1));
        let (action, is_legal) = match (bot, listed, way % 4) {
            (Some(action), ..) => (action, true),
            (_, Some(command), 0 | 1) => (Action::command(by, command), true),
            (_, Some(command), 2) if !command.is_empty() => {
                let mut command = command.clone();
                let place = usize::from(way >> 2) % command.len();
                command[place] = byte;
                (Action::command(by, &command), false)
            }
            _ => (Action::command(by, &[pick, place, byte][..usize::from(way >> 2) % 4]), false),
        };
        let before = run.save().unwrap();
        if let Err(refusal) = recorder.record(action) {
            assert!(!is_legal, "{refusal}");
            assert_eq!(recorder.run().save().unwrap(), before);
        }
    }
    let outcome = recorder.run().outcome().map(|it| ruleset.to_json(Part::Outcome, &it).unwrap());
    recorder.run().view(0).unwrap();
    let report = crate::logs::report(&binary::write(&recorder.finish()));
    assert!(report.verdict.is_storable() || report.verdict == Verdict::Incomplete, "{report:?}");
    assert_eq!(report.outcome, outcome);
}

//! Version 1 is released, so nothing that it does may change.

use reprise_engine::log::Action;
use reprise_engine::{Part, Ruleset, Run, Seed};
use reprise_xiangqi::Xiangqi;
use serde_json::json;

use crate::support::{HEROES, header};

/// The digest was taken from the release that had only version 1.
#[test]
fn random_games_have_the_released_hashes_effects_and_legal_commands() {
    let ruleset = Ruleset::new(Xiangqi::v1());
    let resign = ruleset.from_json(Part::Command, &json!("resign")).unwrap();
    let accept = ruleset.from_json(Part::Command, &json!("accept_draw")).unwrap();
    let mut random = Seed([1; 32]).stream("version 1", 0);
    let mut digest = blake3::Hasher::new();
    let small = "3k5/4a4/9/2p3r2/9/9/2N3P2/4C4/9/5K3 w - - 90 1";
    for (fen, commands) in [(None, 100), (Some(small), 60)] {
        for (red, black) in HEROES.iter().flat_map(|red| HEROES.map(|black| (red, black))) {
            let setup = json!({"fen": fen, "heroes": [red, black]});
            let mut run = Run::start(&ruleset, &header(setup)).unwrap();
            for _ in 0..commands {
                let Some(by) = run.actors().iter().next() else { break };
                let mut legal = run.legal(by);
                digest.update(&legal.concat());
                legal.retain(|command| *command != resign && *command != accept);
                let action = Action::command(by, random.pick(&legal).unwrap());
                let mut effects = Vec::new();
                run.apply_observed(&action, &mut effects).unwrap();
                digest.update(&run.state_hash().0);
                digest.update(json!(effects).to_string().as_bytes());
            }
            digest.update(run.inspect().to_string().as_bytes());
        }
    }
    assert_eq!(
        digest.finalize().to_string(),
        "f85214f8f651007a9bcc27a2344821b1e331b5afaaf0648dd51f0723158d5c80"
    );
}

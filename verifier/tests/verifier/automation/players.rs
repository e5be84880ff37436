//! Simulated players, who follow the bot all of the time or part of it.

use reprise_core::log::Action;
use reprise_core::log::{Header, UnverifiedLog};
use reprise_core::real_time::{self, Inputs, RealTimeGame, TickRecorder};
use reprise_core::simulate::Simulation;
use reprise_core::{Actor, Part, Recorder, Ruleset, Seed, Stream};
use serde_json::json;

use super::comets::Comets;

const SEED: Seed = Seed([22; 32]);
/// From this index on, a run of Comets has shields enough to last its full minute. With the usual
/// three, the bot is out in under half of that.
pub(super) const FULL_MINUTE: u32 = 1000;

pub(super) fn header(ruleset: &Ruleset, index: u32) -> Header {
    let mut simulation = Simulation::new(ruleset, SEED);
    if ruleset.identity() == &Comets.identity() && index >= FULL_MINUTE {
        simulation.setup.insert("shields".to_owned(), 99.into());
    }
    simulation.header(index).unwrap()
}

/// A run in which each seat takes the bot's command in its percentage of `shares` of its events.
/// Otherwise it gives a random legal command, or a stretch of random inputs.
pub(super) fn partly_bot(ruleset: &Ruleset, index: u32, shares: [u32; 2]) -> UnverifiedLog {
    let mut recorder = Recorder::start(ruleset, header(ruleset, index)).unwrap();
    let mut random = SEED.stream("player", index);
    while let Some(action) = recorder.run().next_bot(&mut random) {
        let Action::Command { by: by @ Actor::Player(seat), .. } = action else { break };
        let deviates = random.below(100) >= shares[usize::from(seat)];
        let own = deviates.then(|| own_command(&recorder, ruleset, by, &mut random)).flatten();
        recorder.record(own.map_or(action, |command| Action::command(by, &command))).unwrap();
    }
    recorder.finish().into()
}

fn own_command(
    recorder: &Recorder,
    ruleset: &Ruleset,
    by: Actor,
    random: &mut Stream,
) -> Option<Vec<u8>> {
    if ruleset.tick_rate().is_some() {
        let button = *random.pick(&["left", "right", "up", "down"])?;
        let inputs = json!({button: [random.below(60), 1 + random.below(30)]});
        let stretch = json!({"inputs": [inputs], "ticks": 120, "to_end": true});
        return ruleset.from_json(Part::Command, &stretch).ok();
    }
    // A player who gave up at random would leave too short a run to be flagged.
    let gives_up = |command: &[u8]| {
        let text = ruleset.to_json(Part::Command, command).unwrap().to_string();
        ["resign", "abandon", "accept_draw"].iter().any(|word| text.contains(word))
    };
    let mut legal = recorder.run().legal(by);
    while !legal.is_empty() {
        let command = legal.swap_remove(random.below(legal.len() as u32) as usize);
        if !gives_up(&command) {
            return Some(command);
        }
    }
    None
}

/// A run of Comets by a player who asks the bot at `share` percent of ticks, and otherwise keeps
/// the buttons as they are.
pub(super) fn bot_at_ticks(index: u32, share: u32) -> UnverifiedLog {
    let ruleset = real_time::ruleset(Comets);
    let mut recorder = TickRecorder::start(Comets, &ruleset, header(&ruleset, index)).unwrap();
    let mut random = SEED.stream("player", index);
    let mut inputs = Inputs::resting(Comets::INPUTS);
    while recorder.outcome().is_none() {
        if random.below(100) < share {
            inputs = Comets.bot(recorder.state(), 0).unwrap();
        }
        recorder.tick(std::slice::from_ref(&inputs)).unwrap();
    }
    recorder.finish().into()
}

//! How surprising a choice is, in bits, before any other attempt is known. Each estimate errs towards
//! "obvious", since a choice that is wrongly thought surprising can accuse an honest player.

use std::collections::HashMap;

use reprise_core::log::Action;
use reprise_core::{Actor, Part, Ruleset, Run, Seed, Stream, catch_panic};

use super::digest;

/// How often the bot is asked for its choice in each state.
const BOT_SAMPLES: u32 = 8;
/// A bot that gives the player's command this many times running is not asked again.
const SURE_SAMPLES: u32 = 4;
/// No single choice counts for more.
pub(super) const MOST_BITS: f32 = 4.0;

/// The surprise of one choice.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Surprise {
    pub(super) bits: f32,
    /// Whether nothing explains the choice: not the bot, a habit, or a lack of other commands.
    pub(super) is_unexplained: bool,
}

/// Weighs the choices of one run in turn.
pub(super) struct Choices<'a> {
    ruleset: &'a Ruleset,
    seed: Seed,
    random: Stream,
    /// How often each command has been given, by digest.
    given: HashMap<u64, u32>,
    previous: Option<u64>,
    count: u32,
}

impl<'a> Choices<'a> {
    pub(super) fn new(ruleset: &'a Ruleset, seed: Seed) -> Self {
        let random = seed.stream("similarity bot", 0);
        Self { ruleset, seed, random, given: HashMap::new(), previous: None, count: 0 }
    }

    /// The surprise of `action` as the next event of `run`. What the referee does is no choice.
    pub(super) fn weigh(&mut self, run: &Run, action: &Action) -> Surprise {
        let Action::Command { by: by @ Actor::Player(player), command } = action else {
            return Surprise::default();
        };
        let habit = self.chance_by_habit(digest::bytes(command));
        let legal = run.legal(*by);
        // Taking the first command on the menu is a habit too, and covers a forced one.
        let menu: f32 = match legal.first() {
            Some(first) if **first == **command => 1.0,
            Some(_) => 1.0 / legal.len() as f32,
            None => 0.0,
        };
        let bot = match self.ruleset.tick_rate() {
            Some(_) => f32::from(self.is_bots_stretch(run, *player, action)),
            None => self.chance_by_bot(run, *player, action),
        };
        let chance = habit.max(menu).max(bot);
        let bits = (-chance.log2()).min(MOST_BITS);
        Surprise { bits, is_unexplained: bot == 0.0 && bits >= 2.0 }
    }

    /// Players who idle, hold one key or always pass give the same commands without copying.
    fn chance_by_habit(&mut self, command: u64) -> f32 {
        let given = self.given.entry(command).or_default();
        self.count += 1;
        let share = *given as f32 / self.count as f32;
        *given += 1;
        if self.previous.replace(command) == Some(command) { 1.0 } else { share }
    }

    /// A real-time game's bot plays its stretch on a copy of the state. Given the random numbers of the real
    /// stretch, it holds the keys that it would hold if it were asked at each tick.
    fn is_bots_stretch(&self, run: &Run, player: u8, action: &Action) -> bool {
        let inputs = |action: &Action| match action {
            Action::Command { command, .. } => {
                self.ruleset.to_json(Part::Command, command).ok()?.get("inputs").cloned()
            }
            Action::Forfeit(_) => None,
        };
        let mut random = self.seed.stream("ticks", run.events() + 1);
        let choice = catch_panic(|| run.bot(player, &mut random)).ok().flatten();
        choice.is_some_and(|choice| inputs(&choice) == inputs(action))
    }

    fn chance_by_bot(&mut self, run: &Run, player: u8, action: &Action) -> f32 {
        let mut hits = 0;
        for asked in 1..=BOT_SAMPLES {
            // The bot is no part of the rules, so a run plays even if its bot fails.
            let Ok(Some(choice)) = catch_panic(|| run.bot(player, &mut self.random)) else { break };
            hits += u32::from(choice == *action);
            if hits == asked && asked == SURE_SAMPLES {
                return 1.0;
            }
        }
        hits as f32 / BOT_SAMPLES as f32
    }
}

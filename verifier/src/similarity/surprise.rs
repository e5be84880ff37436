//! How surprising a choice is, in bits, before any other attempt is known. Each estimate errs towards
//! "obvious", since a choice that is wrongly thought surprising can accuse an honest player.

use std::collections::HashMap;

use reprise_core::log::Action;
use reprise_core::{Actor, Part, Ruleset, Run, Seed, Stream, catch_panic};
use serde_json::{Map, Value};

use super::digest;

/// The bot is asked for its choice in batches of this many, until more would change little.
const BATCH: u32 = 12;
const MOST_SAMPLES: u32 = 36;
/// So many samples of the player's command tell its chance well enough.
const ENOUGH_HITS: u32 = 4;
/// No single choice counts for more.
pub(super) const MOST_BITS: f32 = 8.0;
/// A choice that the bot never makes counts for this much more.
const OWN_CHOICE_BITS: f32 = 2.0;

/// The most changes of input that count in one stretch of a real-time game, each as a choice.
const MOST_CHOICES: usize = 3;

/// The surprise of one event.
#[derive(Debug, Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Surprise {
    /// Of each of its choices.
    bits: f32,
    choices: u8,
    /// Whether nothing explains it: not the bot, a habit, or a lack of other commands.
    pub(super) is_unexplained: bool,
}

impl Surprise {
    /// `most_bits` is the most for a choice that is unexplained.
    pub(super) fn bits(self, most_bits: f64) -> f64 {
        let bits = f64::from(self.bits);
        f64::from(self.choices) * if self.is_unexplained { bits.min(most_bits) } else { bits }
    }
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
    /// How many of them were the first legal one.
    firsts: u32,
}

impl<'a> Choices<'a> {
    pub(super) fn new(ruleset: &'a Ruleset, seed: Seed) -> Self {
        let random = seed.stream("similarity bot", 0);
        Self { ruleset, seed, random, given: HashMap::new(), previous: None, count: 0, firsts: 0 }
    }

    /// The surprise of `action` as the next event of `run`. What the referee does is no choice.
    pub(super) fn weigh(&mut self, run: &Run, action: &Action) -> Surprise {
        let Action::Command { by: by @ Actor::Player(player), command } = action else {
            return Surprise::default();
        };
        let habit = self.chance_by_habit(digest::bytes(command));
        let legal = run.legal(*by);
        let menu = self.chance_by_menu(&legal, command);
        let bot = match self.ruleset.tick_rate() {
            Some(_) => f32::from(self.is_bots_stretch(run, *player, action)),
            None => self.chance_by_bot(run, *player, action),
        };
        let chance = habit.max(menu).max(bot);
        let bits = -chance.log2();
        let is_unexplained = bot == 0.0 && bits >= 1.0;
        let bits = if is_unexplained { (bits + OWN_CHOICE_BITS).min(MOST_BITS) } else { bits };
        let choices = self.changes_of_input(command).map_or(1, |changes| changes.min(MOST_CHOICES));
        Surprise { bits, choices: choices as u8, is_unexplained }
    }

    /// About how often the inputs change in a stretch, if the game is a real-time one.
    fn changes_of_input(&self, command: &[u8]) -> Option<usize> {
        self.ruleset.tick_rate()?;
        let stretch = self.ruleset.to_json(Part::Command, command).ok()?;
        let seats = stretch["inputs"].as_array()?.iter().filter_map(Value::as_object);
        let lengths = seats.flat_map(Map::values).filter_map(Value::as_array);
        Some(lengths.map(|lengths| lengths.len() / 2).sum())
    }

    /// Players who idle, hold one key or always pass give the same commands without copying.
    fn chance_by_habit(&mut self, command: u64) -> f32 {
        let given = self.given.entry(command).or_default();
        self.count += 1;
        let share = *given as f32 / self.count as f32;
        *given += 1;
        if self.previous.replace(command) == Some(command) { 1.0 } else { share }
    }

    /// Any legal command is as likely as another, except for a player who mostly takes the first.
    fn chance_by_menu(&mut self, legal: &[Vec<u8>], command: &[u8]) -> f32 {
        let Some(first) = legal.first() else { return 0.0 };
        let by_chance = 1.0 / legal.len() as f32;
        if first != command {
            return by_chance;
        }
        self.firsts += 1;
        by_chance.max(self.firsts as f32 / self.count as f32)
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
        let mut samples = Vec::new();
        let mut hits = 0;
        for asked in 1..=MOST_SAMPLES {
            // The bot is no part of the rules, so a run plays even if its bot fails.
            let Ok(Some(choice)) = catch_panic(|| run.bot(player, &mut self.random)) else { break };
            hits += u32::from(choice == *action);
            samples.push(choice);
            if asked % BATCH == 0
                && (hits >= ENOUGH_HITS || samples.iter().all(|it| *it == samples[0]))
            {
                break;
            }
        }
        hits as f32 / samples.len().max(1) as f32
    }
}

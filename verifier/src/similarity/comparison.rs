//! Weighs an overlap, and decides whether it is a copy.

use serde::Serialize;

use super::overlap::Overlap;
use super::path::Step;
use super::visitors::Visitors;

/// A copy repeats at least this share of the original's steps.
const COPY_SIMILARITY: f64 = 0.5;
/// A copy repeats at least this much evidence.
const COPY_BITS: f64 = 18.0;
/// The same, if the original has a leading score.
const LEADING_COPY_BITS: f64 = 12.0;
/// The same, for an attempt that mostly goes its own way after the part that it shares.
const OPENING_COPY_BITS: f64 = 32.0;
/// Honest players may once meet by different ways, so the weightiest leg of several steps counts for at most this.
const MOST_LEG_BITS: f64 = 7.0;
/// A rare state counts for this much even after an obvious choice, since players seldom make those every time.
const STATE_BITS: f64 = 0.25;
/// Openings are learned by heart, so the weight of a step grows to its full size over this many.
const OPENING_STEPS: f64 = 4.0;

/// How much of an earlier attempt an attempt repeats. It is evidence for a moderator, and no proof.
#[derive(Debug, Clone, Default, PartialEq, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Comparison {
    /// The share of the earlier attempt's steps that this one repeats, from 0 to 1. It is less where those are
    /// too common or too obvious to tell.
    pub similarity: f64,
    /// The earlier attempt of another author that this one is most like. In a chain of copies it is the first
    /// original.
    pub nearest: Option<usize>,
    /// If this attempt resembles `nearest` only through a copy of it: that copy, which the figures are about.
    pub via: Option<usize>,
    /// Whether the similarity is at least 0.5.
    pub is_copy: bool,
    /// How many states both attempts pass through.
    pub shared_states: u32,
    /// How many of those few other authors reach.
    pub rare_states: u32,
    /// How many distinct states this attempt passes through, without detours that return to a state.
    pub states: u32,
    /// The weight of the repeated choices. A bit is worth one coin toss that came out the same.
    pub evidence_bits: f64,
}

impl Comparison {
    /// `most_bits` caps the surprise of each choice that the bot would not make.
    pub(super) fn of(
        overlap: &Overlap,
        earlier_path: &[Step],
        earlier_leads: bool,
        visitors: &Visitors,
        most_bits: f64,
    ) -> Self {
        let bits = |index: usize| {
            let opening = ((index + 1) as f64 / OPENING_STEPS).min(1.0);
            opening * earlier_path[index].surprise.bits(most_bits)
        };
        let mut evidence = 0.0;
        let mut excess = 0.0_f64;
        let mut repeated_steps = 0;
        let mut rare_states = 0;
        for leg in &overlap.legs {
            // However a common state was reached, sharing it shows nothing.
            let rarity = visitors.rarity(earlier_path[leg.last].state);
            let weighed = |&index: &u16| {
                let index = usize::from(index);
                rarity.min(visitors.rarity(earlier_path[index].state)) * bits(index)
            };
            // The same commands in any order could have led here.
            let orders: f64 = (2..=leg.repeated.len()).map(|count| (count as f64).log2()).sum();
            let sum = leg.repeated.iter().map(weighed).sum::<f64>();
            let leg_bits = (sum - orders).max(sum / 2.0);
            if leg.repeated.len() > 1 {
                excess = excess.max(leg_bits - MOST_LEG_BITS);
            }
            evidence += leg_bits + rarity * STATE_BITS;
            repeated_steps += leg.repeated.len();
            rare_states += u32::from(rarity > 0.0);
        }
        evidence -= excess;

        let needed = if overlap.is_only_opening {
            OPENING_COPY_BITS
        } else if earlier_leads {
            LEADING_COPY_BITS
        } else {
            COPY_BITS
        };
        let share = repeated_steps as f64 / earlier_path.len().max(1) as f64;
        let similarity = round_down(share.min(COPY_SIMILARITY * evidence / needed));
        Self {
            similarity,
            nearest: Some(overlap.earlier),
            via: None,
            is_copy: similarity >= COPY_SIMILARITY,
            shared_states: overlap.legs.len() as u32,
            rare_states,
            states: 0,
            evidence_bits: round_down(evidence),
        }
    }
}

/// To three decimals.
fn round_down(figure: f64) -> f64 {
    (figure * 1000.0).floor() / 1000.0
}

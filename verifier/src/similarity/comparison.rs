//! Weighs an overlap, and decides whether it is a copy.

use serde::Serialize;

use super::overlap::Overlap;
use super::path::Step;
use super::visitors::Visitors;

/// A copy repeats at least this share of the original's evidence.
const COPY_SIMILARITY: f64 = 0.5;
/// A copy repeats at least this much evidence.
const COPY_BITS: f64 = 16.0;
/// The same, for an attempt that mostly goes its own way after the part that it shares.
const OPENING_COPY_BITS: f64 = 64.0;
/// Openings are learned by heart, so the weight of a step grows to its full size over this many.
const OPENING_STEPS: f64 = 8.0;

/// How much of an earlier attempt an attempt repeats. It is evidence for a moderator, and no proof.
#[derive(Debug, Clone, Default, PartialEq, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Comparison {
    /// The share of the earlier attempt's rare and surprising choices that this one repeats, from 0 to 1. It
    /// is scaled down where those are too few to tell.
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
    /// `most_bits` caps the surprise of each step.
    pub(super) fn of(
        overlap: &Overlap,
        earlier_path: &[Step],
        visitors: &Visitors,
        most_bits: f64,
    ) -> Self {
        let bits = |index: usize| {
            let opening = ((index + 1) as f64 / OPENING_STEPS).min(1.0);
            opening * f64::from(earlier_path[index].surprise.bits).min(most_bits)
        };
        let rarity = |index: usize| visitors.rarity(earlier_path[index].state);
        let mut repeated = 0.0;
        let mut total = 0.0;
        let mut rare_states = 0;
        let mut first = 0;
        for leg in &overlap.legs {
            // However a common state was reached, sharing it shows nothing.
            let rarity = rarity(leg.last);
            repeated += rarity * leg.repeated.iter().map(|&index| bits(index.into())).sum::<f64>();
            total += rarity * (first..=leg.last).map(bits).sum::<f64>();
            rare_states += u32::from(rarity > 0.0);
            first = leg.last + 1;
        }
        total += (first..earlier_path.len()).map(|index| rarity(index) * bits(index)).sum::<f64>();

        let needed = if overlap.is_only_opening { OPENING_COPY_BITS } else { COPY_BITS };
        let similarity = round_down(repeated / total.max(needed / COPY_SIMILARITY));
        Self {
            similarity,
            nearest: Some(overlap.earlier),
            via: None,
            is_copy: similarity >= COPY_SIMILARITY,
            shared_states: overlap.legs.len() as u32,
            rare_states,
            states: 0,
            evidence_bits: round_down(repeated),
        }
    }
}

/// To three decimals.
fn round_down(figure: f64) -> f64 {
    (figure * 1000.0).floor() / 1000.0
}

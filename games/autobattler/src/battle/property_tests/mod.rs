//! Property tests, which check invariants over many seeded random battles.

mod allocation;
mod arena;
mod bonuses;
mod coverage;
mod extremes;
mod fairness;
mod formations;
mod ledger;
mod soundness;

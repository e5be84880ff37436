//! Trials over many seeded battles.

mod allocation;
mod arena;
mod coverage;
mod extremes;
mod fairness;
mod ledger;
mod soundness;

//! A roguelike autobattler: draft, buy and place a team, until 9 wins or 4 losses.
//!
//! `docs/rules/autobattler.md` is the rulebook. `run` holds the choices between battles, `battle`
//! the battle that plays by itself, and `content` the units, leaders and spells.
//! `duel` is a single battle between two players, on the same engine.

mod battle;
mod content;
mod description;
mod duel;
mod effect;
mod forecast;
mod ruleset;
mod run;
mod stats;
mod tactics;
mod team;
mod zone;

pub use self::duel::Duel;
pub use self::ruleset::{DRAWING, EFFECT_KINDS, duel_rulesets, rulesets};
pub use self::run::Autobattler;

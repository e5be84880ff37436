//! The bots. Each is given only what the player knows, and none is part of the rules.

pub(super) mod easy;
pub(super) mod hard;
pub(super) mod normal;
mod outfit;
mod route;
mod threat;

//! Modules in the real `reprise` binary, against the same games played natively.
//!
//! `.ci/sdk-rust` builds what these tests need, and names it in the environment.

#[path = "../games/auction.rs"]
mod auction;
mod autobattler;
mod build_tool;
#[path = "../../../../examples/arcade-rust/src/comets/mod.rs"]
mod comets;
mod real_time;
mod small_game;
mod support;

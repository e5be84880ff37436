//! Modules in the real `reprise` binary, against the same games played natively.
//!
//! `.ci/sdk-rust` builds what these tests need, and names it in the environment.

#[path = "../games/auction.rs"]
mod auction;
mod autobattler;
mod build_tool;
mod small_game;
mod support;

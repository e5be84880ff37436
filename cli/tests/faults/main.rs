//! The journal under kills, power cuts, flipped bytes and a full disk.
//!
//! `REPRISE_TRIALS` sets how many trials each test makes, and `REPRISE_SEED` which. A seed fixes
//! every choice, but not how far a process has come when it is killed. `--nocapture` shows tallies.

#![cfg(unix)]

mod blobs;
mod flips;
mod fsync;
mod full_disk;
mod kills;
mod power_cuts;
mod process;
mod removals;
mod runs;
mod trials;

//! What a caller can ask of the service, with the types of each request and its answer.
//!
//! A function that takes a [`Caller`](crate::Caller) checks that a player keeps to their own runs.
//! A function that takes none is for the backend, unless it says otherwise.

pub mod annulments;
pub mod audit;
pub mod bans;
pub mod bot_games;
pub mod challenges;
pub mod erasures;
pub mod events;
pub mod export;
pub mod feed;
pub mod flags;
pub mod games;
pub mod invitations;
pub mod keys;
pub mod ladders;
pub mod leaderboard;
pub mod listing;
pub mod opening;
mod paging;
mod paired_run;
pub mod passes;
pub mod players;
pub mod progress;
pub mod pruning;
pub mod queue;
pub mod rejections;
pub mod replays;
pub mod rules;
pub mod runs;
pub mod seasons;
pub mod states;
pub mod submissions;
pub mod summary;
mod tables;
pub mod tokens;
pub mod turn;
pub mod updates;
pub mod webhooks;

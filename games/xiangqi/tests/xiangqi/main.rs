//! Xiangqi: its rules, its heroes and its records.

mod bots;
mod charsets;
mod chase;
mod claims;
mod encoding;
mod heroes;
mod notation;
mod numbering;
mod page;
mod pgn;
mod ranks;
mod records;
mod rules;
mod script;
mod support;
mod version_1;
mod version_2;
mod wxf;

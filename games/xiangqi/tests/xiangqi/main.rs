//! Xiangqi: its rules, its heroes and its records.

mod charsets;
mod claims;
mod encoding;
mod heroes;
mod notation;
mod numbering;
mod pgn;
mod ranks;
mod records;
mod rules;
mod support;
mod version_1;
mod wxf;

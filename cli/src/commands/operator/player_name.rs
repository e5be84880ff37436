//! The argument that names a player.

use super::not_empty;
use crate::api::encoded;

#[derive(clap::Args)]
pub(super) struct Player {
    /// The player's name. One that begins with `-` goes last, after `--`
    #[arg(value_parser = not_empty())]
    pub(super) name: String,
}

impl Player {
    pub(super) fn path(&self, rest: &str) -> String {
        format!("/v1/players/{}{rest}", encoded(&self.name))
    }
}

//! What a ladder and a leaderboard share: their top, or the places around one player.

use serde_json::Value;

use super::Limit;
use crate::answers::{Column, show, table};
use crate::api::Api;
use crate::context::Context;
use crate::error::Result;

#[derive(clap::Args)]
pub(super) struct Places {
    /// Show this player's place, and not the top
    #[arg(long, value_name = "NAME", conflicts_with = "limit")]
    player: Option<String>,

    /// How many places to show on each side of that player [default: 5]
    #[arg(long, value_name = "N", requires = "player")]
    around: Option<u8>,

    #[command(flatten)]
    limit: Limit,
}

impl Places {
    pub(super) fn fetch(&self, context: &Context, path: &str, mut query: Value) -> Result<Value> {
        let api = Api::open(context)?;
        let Some(player) = &self.player else {
            return api.pages(path, query, "entries", self.limit.limit);
        };
        query["player"] = player.as_str().into();
        query["around"] = self.around.into();
        api.get(path, &query)
    }

    pub(super) fn show(
        &self,
        context: &Context,
        page: &Value,
        title: &str,
        columns: &[Column],
    ) -> Result<u8> {
        show(context, page, |out| {
            out.line(format_args!("{title}: {} ranked", page["total"]))?;
            if let Some(player) = self.player.as_ref().filter(|_| page["player"].is_null()) {
                out.line(format_args!("{player} is not among them"))?;
            }
            table(out, &page["entries"], columns)
        })
    }
}

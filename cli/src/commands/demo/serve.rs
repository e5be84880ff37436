//! `reprise demo --serve`: a service on the demo's journal, with a link that opens every game.

use std::net::SocketAddr;

use reprise_server::Options;
use reprise_service::Settings;
use serde_json::json;

use super::Narrator;
use crate::commands::serve::Plan;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::secrets::KEY_FILE;

/// It takes no key or setting from the environment, so the link that it prints opens only the demo.
pub(super) fn run(address: SocketAddr, context: &Context, narrator: &mut Narrator) -> Result<u8> {
    // The few people who try a demo should meet each other's teams.
    let settings = Settings { open_pool: true, ..Settings::default() };
    let announce = |url: &str| {
        let file = context.journal_folder().join(KEY_FILE);
        let key =
            std::fs::read_to_string(&file).map_err(|error| Error::io(file.display(), error))?;
        let link = format!("{url}/#token={}&play", key.trim());
        let words = format!(
            "\nThe service is running. Open this link to play any game, or to look at the runs:\n\n   {link}\n\n   \
             It holds the demo's own key. Ctrl-C stops the service, and this command starts it again."
        );
        narrator.step(&words, json!({"step": "serve", "url": url, "link": link}))
    };
    let options = Options::default();
    Plan { address, settings, options, stream: None, notes_head: false, head_file: None }
        .serve(context, announce)
}

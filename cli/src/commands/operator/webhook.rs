//! `reprise webhook`

use serde_json::{Value, json};

use super::not_empty;
use crate::answers::{Column, show, show_list, text};
use crate::api::{Api, Reason, encoded};
use crate::context::Context;
use crate::error::Result;
use crate::output;

const WEBHOOKS: &[Column] = &[
    ("id", "/id"),
    ("url", "/url"),
    ("events", "/events"),
    ("paused", "/paused"),
    ("delivered", "/delivered"),
    ("pending", "/pending"),
    ("next try", "/next_try_at"),
    ("last error", "/last_error"),
];

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Send events to a URL, and print the secret that signs them, which is shown only once
    Add {
        /// Where the service posts them
        url: String,
        /// Only events of these types, such as run.ended,player.banned [default: all]
        #[arg(long, value_name = "TYPE", value_delimiter = ',')]
        events: Option<Vec<String>>,
        #[command(flatten)]
        reason: Reason,
    },
    /// List the webhooks, and how far each has come
    List,
    /// Try a webhook again now, even if it is paused
    Resume(Webhook),
    /// Stop sending events to a webhook
    Remove(Webhook),
}

#[derive(clap::Args)]
struct Webhook {
    /// As `webhook list` shows it
    #[arg(value_parser = not_empty())]
    id: String,

    #[command(flatten)]
    reason: Reason,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let api = Api::open(context)?;
    match args.command {
        Command::Add { url, events, reason } => {
            let request = json!({"url": url, "events": events, "reason": reason.reason});
            let webhook = api.post("/v1/webhooks", request)?;
            show(context, &webhook, |out| {
                let id = text(&webhook["id"]);
                output::aside(format_args!("the secret of webhook {id}, shown only now:"));
                out.line(text(&webhook["secret"]))
            })
        }
        Command::List => {
            let answer = api.get("/v1/webhooks", &Value::Null)?;
            show_list(context, &answer["webhooks"], WEBHOOKS, "webhooks")
        }
        Command::Resume(Webhook { id, reason }) => {
            let path = format!("/v1/webhooks/{}/resume", encoded(&id));
            let webhook = api.post(&path, json!({"reason": reason.reason}))?;
            show(context, &webhook, |out| out.line(format_args!("webhook {id} is resumed")))
        }
        Command::Remove(Webhook { id, reason }) => {
            let webhook = api.delete(&format!("/v1/webhooks/{}", encoded(&id)), &reason)?;
            show(context, &webhook, |out| out.line(format_args!("webhook {id} is removed")))
        }
    }
}

//! `reprise key`

use reprise_service::Role;
use serde_json::{Value, json};

use super::not_empty;
use crate::answers::{Column, show, show_list, text};
use crate::api::{Api, Reason, encoded};
use crate::context::Context;
use crate::error::Result;
use crate::options::parse_word;
use crate::output;

const KEYS: &[Column] = &[
    ("id", "/id"),
    ("role", "/role"),
    ("created", "/created_at"),
    ("revoked", "/revoked_at"),
    ("suspended", "/suspended"),
    ("name", "/name"),
];

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make a key, and print its secret, which is shown only once
    Create {
        /// Whose it is, as the audit trail will name them
        name: String,
        /// What it may do: admin, backend, moderator or viewer
        #[arg(long, value_parser = parse_word::<Role>)]
        role: Role,
        #[command(flatten)]
        reason: Reason,
    },
    /// List the keys, without their secrets
    List,
    /// End a key, and the passes that it issued
    Revoke {
        /// As `key list` shows it
        #[arg(value_parser = not_empty())]
        id: String,
        #[command(flatten)]
        reason: Reason,
    },
    /// Let a key work again that a restore has suspended. Revoke it instead if it was revoked after the backup
    Resume {
        /// As `key list` shows it
        #[arg(value_parser = not_empty())]
        id: String,
        #[command(flatten)]
        reason: Reason,
    },
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let api = Api::open(context)?;
    match args.command {
        Command::Create { name, role, reason } => {
            let request = json!({"name": name, "role": role, "reason": reason.reason});
            let key = api.post("/v1/keys", request)?;
            show(context, &key, |out| {
                output::aside(format_args!(
                    "the secret of key {}, shown only now:",
                    text(&key["id"])
                ));
                out.line(text(&key["key"]))
            })
        }
        Command::List => {
            show_list(context, &api.get("/v1/keys", &Value::Null)?["keys"], KEYS, "keys")
        }
        Command::Resume { id, reason } => {
            let path = format!("/v1/keys/{}/resume", encoded(&id));
            let key = api.post(&path, json!({"reason": reason.reason}))?;
            show(context, &key, |out| {
                out.line(format_args!("key {id} of {} is resumed", text(&key["name"])))
            })
        }
        Command::Revoke { id, reason } => {
            let key = api.delete(&format!("/v1/keys/{}", encoded(&id)), &reason)?;
            show(context, &key, |out| {
                out.line(format_args!("key {id} of {} is revoked", text(&key["name"])))
            })
        }
    }
}

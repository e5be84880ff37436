//! `reprise journal erasures`

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use reprise_core::Hash;
use reprise_verifier::input;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::answers::{Column, show, table};
use crate::api::{Api, Reason, items};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::output;

/// The route takes 256 KiB. A digest takes 67 bytes of that, and an erasure about as much as two.
const REQUEST_DIGESTS: usize = 3000;
const ERASURES: &[Column] =
    &[("erased", "/erased_at"), ("person", "/person"), ("rejected logs", "/rejections")];

#[derive(clap::Args)]
pub(super) struct Args {
    /// After a restore, apply again the erasures that `journal erasures --json` wrote to this file, or `-`
    #[arg(long, value_name = "FILE")]
    apply: Option<PathBuf>,

    #[command(flatten)]
    reason: Reason,
}

#[derive(Deserialize)]
struct Erasures {
    erasures: Vec<Erasure>,
}

#[derive(Serialize, Deserialize)]
struct Erasure {
    erased_at: String,
    person: Option<String>,
    rejections: Vec<Hash>,
}

pub(super) fn run(args: Args, context: &Context) -> Result<u8> {
    let Some(path) = &args.apply else { return list(context) };
    let erasures = read(path)?;
    let api = Api::open(context)?;
    let mut applied = 0;
    let mut skipped = 0;
    for batch in batches(erasures) {
        let answer =
            api.post("/v1/erasures", json!({"erasures": batch, "reason": args.reason.reason}))?;
        applied += answer["applied"].as_u64().unwrap_or(0);
        skipped += answer["skipped"].as_u64().unwrap_or(0);
    }
    show(context, &json!({"applied": applied, "skipped": skipped}), |out| {
        let applied = output::counted(applied, "erasure");
        out.line(format_args!("{applied} applied; {skipped} found nothing to erase"))
    })
}

fn list(context: &Context) -> Result<u8> {
    let answer = Api::open(context)?.get("/v1/erasures", &Value::Null)?;
    show(context, &answer, |out| {
        let mut rows = items(&answer["erasures"]).to_vec();
        for row in rows.iter_mut().filter(|row| row.is_object()) {
            row["rejections"] = items(&row["rejections"]).len().into();
        }
        if rows.is_empty() {
            output::aside("there are no erasures");
        }
        table(out, &rows.into(), ERASURES)
    })
}

fn read(path: &Path) -> Result<Vec<Erasure>> {
    let mut bytes = Vec::new();
    let read = match path == Path::new("-") {
        true => io::stdin().read_to_end(&mut bytes),
        false => std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)),
    };
    read.map_err(|error| Error::io(path.display(), error))?;
    let list: Erasures = serde_json::from_slice(&input::decode(&bytes)).map_err(|error| {
        let file = path.display();
        Error::usage(format_args!("{file} is not the output of `journal erasures --json`: {error}"))
    })?;
    Ok(list.erasures)
}

/// Lists that each fit a request. An erasure of very many rejected logs becomes several.
fn batches(erasures: Vec<Erasure>) -> Vec<Vec<Erasure>> {
    let mut batches: Vec<Vec<Erasure>> = Vec::new();
    let mut room = 0;
    for mut erasure in erasures {
        loop {
            let rest =
                erasure.rejections.split_off(erasure.rejections.len().min(REQUEST_DIGESTS - 2));
            let erased_at = erasure.erased_at.clone();
            let size = erasure.rejections.len() + 2;
            match batches.last_mut().filter(|_| size <= room) {
                Some(batch) => batch.push(erasure),
                None => {
                    batches.push(vec![erasure]);
                    room = REQUEST_DIGESTS;
                }
            }
            room -= size;
            if rest.is_empty() {
                break;
            }
            erasure = Erasure { erased_at, person: None, rejections: rest };
        }
    }
    batches
}

//! `reprise journal restore`

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use reprise_nats as nats;
use serde_json::json;

use crate::broker::Nats;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::output::Out;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Backup files, or `-` for standard input
    #[arg(value_name = "FILE", required_unless_present = "nats")]
    backups: Vec<PathBuf>,

    #[command(flatten)]
    nats: Nats,
}

pub(super) fn run(args: Args, context: &Context) -> Result<u8> {
    let mut backups = args.backups.iter().map(|path| open(path)).collect::<Result<Vec<_>>>()?;
    if let Some(broker) = args.nats.broker()? {
        let copy = nats::Commits::open(&broker)?;
        backups.push((copy.name().to_owned(), Box::new(copy)));
    }
    let restored = reprise_journal::restore(context.own_folder("journal restore")?, backups)?;
    let mut out = Out::new();
    super::show(&mut out, context, "restored", &restored, json!({}))?;
    out.flush().map(|()| 0)
}

fn open(path: &Path) -> Result<(String, Box<dyn Read>)> {
    if path == Path::new("-") {
        return Ok(("standard input".to_owned(), Box::new(io::stdin())));
    }
    let file = File::open(path).map_err(|error| Error::io(path.display(), error))?;
    Ok((path.display().to_string(), Box::new(BufReader::new(file))))
}

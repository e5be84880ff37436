//! `reprise journal restore`

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use reprise_journal::{Journal, OpenRuns};
use reprise_nats as nats;
use reprise_service::moving;
use serde_json::json;

use super::backup::{check_reason, move_failed};
use crate::broker::Nats;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::output::{self, Out};
use crate::secrets;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Backup files, or `-` for standard input
    #[arg(value_name = "FILE", required_unless_present = "nats")]
    backups: Vec<PathBuf>,

    /// Finish a planned move, so that open runs and challenges go on. The journal must not have been used
    /// anywhere since `backup --move`
    #[arg(long = "move", conflicts_with = "void")]
    is_move: bool,

    /// Treat the backup of a move as any old backup: void its open runs, and leave its secrets out
    #[arg(long)]
    void: bool,

    /// Let the named keys and the passes of the backup go on. Give this only if none has been revoked since
    #[arg(long, conflicts_with = "is_move")]
    keep_keys: bool,

    /// With --move: why, for the audit trail
    #[arg(long, value_name = "TEXT", requires = "is_move")]
    reason: Option<String>,

    #[command(flatten)]
    nats: Nats,
}

pub(super) fn run(args: Args, context: &Context) -> Result<u8> {
    check_reason(args.reason.as_deref())?;
    let mut backups = args.backups.iter().map(|path| open(path)).collect::<Result<Vec<_>>>()?;
    // The backup of a move is whole, so a broker that the service's configuration names has nothing to add.
    if let Some(broker) = args.nats.broker()?.filter(|_| !args.is_move || backups.is_empty()) {
        let copy = nats::Commits::open(&broker, secrets::token_secret()?.as_deref())?;
        if let count @ 1.. = copy.left_out() {
            output::aside(format_args!(
                "note: left out the stream's last {}, which lack logs, since it has no record of their erasure or \
                 pruning; to serve this journal, delete the stream or choose another --nats-prefix",
                output::counted(count, "commit")
            ));
        }
        backups.push((copy.name().to_owned(), Box::new(copy)));
    }
    let folder = context.own_folder("journal restore")?;
    let open_runs = args.is_move.then_some(OpenRuns::GoOn).or(args.void.then_some(OpenRuns::Void));
    let restored = reprise_journal::restore_with(folder, backups, open_runs)?;
    if args.is_move {
        let journal = Journal::open(folder)?;
        moving::finish(&journal, args.reason.as_deref()).map_err(|it| move_failed(&journal, it))?;
        output::aside(
            "note: delete the backup once the service runs here; it holds secrets, and is good for one move",
        );
    } else {
        if args.keep_keys {
            Journal::open(folder)?.keep_restored_keys()?;
        } else {
            output::aside(
                "note: `serve` will end the passes of the backup, and suspend its named keys until `key resume ID`",
            );
        }
        output::aside(
            "note: `serve` repeats the later erasures and revocations of receipt keys that it finds beside its head file; \
             without that file, use `journal erasures --apply FILE` and `receipt revoke KID`",
        );
    }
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

//! `reprise journal backup`

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use reprise_core::Hash;
use reprise_journal::{Journal, Position, system};
use reprise_server::Client;
use reprise_service::moving;
use serde_json::json;

use crate::context::Context;
use crate::error::{Error, FAULT, Result};
use crate::output::{self, Out, counted};
use crate::pending_file::{PendingFile, folder_of};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file that does not exist yet, or `-` for standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Only the commits after this one: its number, or its head
    #[arg(long, value_name = "COMMIT", value_parser = parse_commit)]
    since: Option<Commit>,

    /// Begin a planned move of a stopped service: the backup also holds the folder's secrets, and this folder
    /// takes no more writes
    #[arg(long = "move", conflicts_with = "since")]
    is_move: bool,

    /// With --move: why, for the audit trail
    #[arg(long, value_name = "TEXT", requires = "is_move")]
    reason: Option<String>,
}

#[derive(Clone, Copy)]
enum Commit {
    Number(u64),
    Head(Hash),
}

fn parse_commit(text: &str) -> std::result::Result<Commit, &'static str> {
    let head = text.parse().map(Commit::Head);
    head.or_else(|_| text.parse().map(Commit::Number))
        .map_err(|_| "expected a number or 64 hex digits")
}

pub(super) fn run(args: Args, context: &Context) -> Result<u8> {
    let to_output = args.out == Path::new("-");
    if to_output && io::stdout().is_terminal() {
        return Err(Error::usage("a backup is not for a terminal; give --out FILE"));
    }
    if !to_output && args.out.symlink_metadata().is_ok() {
        let file = args.out.display();
        return Err(Error::usage(format_args!("{file} exists, and nothing is overwritten")));
    }
    let (since, until) = if args.is_move {
        (0, begin_move(&args, context)?)
    } else {
        let journal = context.journal()?;
        let since = match args.since {
            None => 0,
            Some(Commit::Number(number)) => number,
            Some(Commit::Head(head)) => journal.commit_of(head)?,
        };
        (since, write(&args.out, |out| Ok(journal.backup(since, out)?))?)
    };

    let commits = counted(until.commit - since, "commit");
    let words = format!("backed up {commits}, to commit {} with head {}", until.commit, until.head);
    if to_output {
        output::aside(words);
        return Ok(0);
    }
    let mut out = Out::new();
    match context.json {
        true => out.json(&json!({"since": since, "commits": until.commit, "head": until.head})),
        false => out.line(words),
    }?;
    out.flush().map(|()| 0)
}

fn begin_move(args: &Args, context: &Context) -> Result<Position> {
    let reason = args.reason.as_deref();
    check_reason(reason)?;
    let folder = unserved_folder(context, "journal backup --move")?;
    let journal = Journal::open(folder)?;
    // The move begins only once the file has been created, so that a wrong path leaves the journal as it was.
    let written = write(&args.out, |out| {
        moving::begin(&journal, reason).map_err(|error| move_failed(&journal, error))?;
        Ok(journal.backup_for_move(out)?.until)
    });
    if journal.is_fenced() {
        let next = if written.is_ok() {
            "`journal restore --move` goes on from the backup"
        } else {
            "repeat this command"
        };
        output::aside(format_args!(
            "note: {} takes no more writes; {next}, or `journal cancel-move` undoes this",
            folder.display()
        ));
    }
    if written.is_ok() && !folder.join("token-secret").exists() {
        output::aside(
            "note: the token secret is not in the folder, so give the new service the same one",
        );
    }
    written
}

pub(super) fn check_reason(reason: Option<&str>) -> Result<()> {
    moving::check_reason(reason).map_err(Error::usage)
}

/// The journal's folder, for a command that needs its service to be stopped.
pub(super) fn unserved_folder<'a>(context: &'a Context, command: &str) -> Result<&'a Path> {
    let folder = context.own_folder(command)?;
    match Client::holding(folder) {
        Some(service) => Err(Error::usage(format_args!(
            "the journal in {} is served at {}; `{command}` needs that service to be stopped",
            folder.display(),
            service.url()
        ))),
        None => Ok(folder),
    }
}

/// The service words its errors for clients, and the journal knows the cause of a failed write.
pub(super) fn move_failed(journal: &Journal, error: reprise_service::Error) -> Error {
    journal.failure().map_or_else(|| Error::new(FAULT, error), Error::from)
}

/// Gives `backup` the file at `path` to write to, or standard output for `-`.
fn write(path: &Path, backup: impl FnOnce(&mut dyn Write) -> Result<Position>) -> Result<Position> {
    if path == Path::new("-") { to_standard_output(backup) } else { to_file(path, backup) }
}

/// Standard output, with a note of whether its pipe has closed. A backup reports a failed write only as a
/// message, and a closed pipe is to end the command quietly.
#[derive(Default)]
struct Pipe {
    is_closed: bool,
}

impl Pipe {
    fn note<T>(&mut self, done: io::Result<T>) -> io::Result<T> {
        done.inspect_err(|error| self.is_closed |= error.kind() == io::ErrorKind::BrokenPipe)
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.note(io::stdout().write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.note(io::stdout().flush())
    }
}

fn to_standard_output(backup: impl FnOnce(&mut dyn Write) -> Result<Position>) -> Result<Position> {
    let mut pipe = Pipe::default();
    let backup = backup(&mut BufWriter::new(&mut pipe));
    backup.map_err(|failure| match pipe.is_closed {
        true => Error::output(io::ErrorKind::BrokenPipe.into()),
        false => failure,
    })
}

/// The file takes its name only once it is whole and durable. It holds the seeds of open runs, so
/// it is for its owner alone.
fn to_file(
    path: &Path,
    backup: impl FnOnce(&mut dyn Write) -> Result<Position>,
) -> Result<Position> {
    let failed = |error| Error::io(path.display(), error);
    let pending = PendingFile::create(path, true).map_err(failed)?;
    let backup = backup(&mut BufWriter::new(pending.file()))?;
    pending.file().sync_all().map_err(failed)?;
    pending.publish().map_err(failed)?;
    system::sync_dir(folder_of(path)).map_err(failed)?;
    Ok(backup)
}

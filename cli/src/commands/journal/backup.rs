//! `reprise journal backup`

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use reprise_core::Hash;
use reprise_journal::Position;
use reprise_service::access::JournalAccess;
use serde_json::json;

use crate::context::Context;
use crate::error::{Error, Result};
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
    let journal = context.journal()?;
    let since = match args.since {
        None => 0,
        Some(Commit::Number(number)) => number,
        Some(Commit::Head(head)) => journal.commit_of(head)?,
    };
    let until = match to_output {
        true => to_standard_output(journal, since)?,
        false => to_file(journal, since, &args.out)?,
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

fn to_standard_output(journal: &dyn JournalAccess, since: u64) -> Result<Position> {
    let mut pipe = Pipe::default();
    let backup = journal.backup(since, &mut BufWriter::new(&mut pipe));
    backup.map_err(|failure| match pipe.is_closed {
        true => Error::output(io::ErrorKind::BrokenPipe.into()),
        false => failure.into(),
    })
}

/// The file takes its name only once it is whole and durable. It holds the seeds of open runs, so
/// it is for its owner alone.
fn to_file(journal: &dyn JournalAccess, since: u64, path: &Path) -> Result<Position> {
    let failed = |error| Error::io(path.display(), error);
    let pending = PendingFile::create(path, true).map_err(failed)?;
    let backup = journal.backup(since, &mut BufWriter::new(pending.file()))?;
    pending.file().sync_all().map_err(failed)?;
    pending.publish().map_err(failed)?;
    #[cfg(unix)]
    std::fs::File::open(folder_of(path)).and_then(|folder| folder.sync_all()).map_err(failed)?;
    Ok(backup)
}

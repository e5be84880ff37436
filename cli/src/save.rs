//! The files that commands write. None takes its name before it is whole.

use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use reprise_journal::Backup;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::escape::Escaping;
use crate::pending_file::PendingFile;

/// Where a command writes what it makes.
pub(crate) struct Target<'a> {
    /// `None` is standard output.
    path: Option<&'a Path>,
    is_private: bool,
}

impl<'a> Target<'a> {
    /// No path, or `-`, is standard output. An input, a backup or a file of a journal is refused.
    pub(crate) fn new(
        context: &Context,
        path: Option<&'a Path>,
        is_input: impl Fn(&Path) -> bool,
    ) -> Result<Self> {
        let path = path.filter(|path| *path != Path::new("-"));
        if let Some(path) = path {
            context.check_outside_journal(path)?;
            if is_input(path) || context.game_options.has_file(path) {
                return Err(Error::usage(format_args!(
                    "{} is an input; write to another file",
                    path.display()
                )));
            }
            if path.is_file() && File::open(path).is_ok_and(Backup::is_backup) {
                return Err(Error::usage(format_args!(
                    "{} is a backup, and is never replaced; write to another file",
                    path.display()
                )));
            }
        }
        Ok(Self { path, is_private: false })
    }

    /// Sets whether the file is for its owner alone.
    pub(crate) fn private(self, is_private: bool) -> Self {
        Self { is_private, ..self }
    }

    pub(crate) fn is_terminal(&self) -> bool {
        self.path.is_none() && io::IsTerminal::is_terminal(&io::stdout())
    }

    pub(crate) fn has_ending(&self, ending: &str) -> bool {
        self.path.and_then(Path::extension).is_some_and(|it| it.eq_ignore_ascii_case(ending))
    }

    /// The error for a failed write.
    pub(crate) fn failed(&self, error: io::Error) -> Error {
        match self.path {
            Some(path) => Error::io(path.display(), error),
            None => Error::output(error),
        }
    }

    /// [`write`](Self::write), for bytes that are at hand.
    pub(crate) fn put(&self, bytes: &[u8]) -> Result<()> {
        self.write(|out| out.write_all(bytes).map_err(|error| self.failed(error)))
    }

    /// Lets `fill` write. A file is replaced only once the new one is whole.
    pub(crate) fn write<T>(&self, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let failed = |error| self.failed(error);
        let into = |out: &mut dyn Write| {
            let mut out = BufWriter::new(out);
            let made = fill(&mut out)?;
            out.flush().map(|()| made).map_err(failed)
        };
        if self.is_terminal() {
            return into(&mut Escaping::new(io::stdout().lock()));
        }
        let Some(path) = self.path else { return into(&mut io::stdout().lock()) };
        let path: PathBuf = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        // A device or a pipe is written to, and not replaced.
        if path.exists() && !path.is_file() {
            let mut device = OpenOptions::new().write(true).open(&path).map_err(failed)?;
            return match io::IsTerminal::is_terminal(&device) {
                true => into(&mut Escaping::new(device)),
                false => into(&mut device),
            };
        }
        let pending = PendingFile::create(&path, self.is_private).map_err(failed)?;
        let made = into(&mut pending.file())?;
        pending.file().sync_all().map_err(failed)?;
        pending.publish_replacing().map(|()| made).map_err(failed)
    }
}

/// Writes a file, unless it is there already. One with other bytes is never replaced.
pub(crate) fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match std::fs::read(path) {
        Ok(held) if held == bytes => return Ok(()),
        Ok(_) => return Err(io::Error::other("the file exists and holds something else")),
        Err(_) => path.parent().map_or(Ok(()), std::fs::create_dir_all)?,
    }
    let pending = PendingFile::create(path, false)?;
    pending.file().write_all(bytes)?;
    pending.publish()
}

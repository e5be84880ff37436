//! The argument of a command that looks at one log.

use std::io::Read;
use std::path::{Path, PathBuf};

use reprise_core::catch_panic;
use reprise_core::log::UnverifiedLog;
use reprise_verifier::input::Entry;

use super::{Input, Inputs, LiveRuns, Origin, stream};
use crate::context::Context;
use crate::error::{Error, Result, UNREADABLE};
use crate::output;

#[derive(clap::Args)]
pub(crate) struct OneLog {
    /// A file, `-` for standard input, or a run id in the journal (any unique prefix)
    log: PathBuf,

    /// Which log of a file that holds several, from 0, as a verdict's `index` gives it
    #[arg(long, value_name = "N")]
    index: Option<usize>,
}

impl OneLog {
    pub(crate) fn new(log: &Path, index: Option<usize>) -> Self {
        Self { log: log.to_owned(), index }
    }

    /// Whether `path` is its file.
    pub(crate) fn is(&self, path: &Path) -> bool {
        self.log.canonicalize().is_ok_and(|file| path.canonicalize().is_ok_and(|path| path == file))
    }

    pub(crate) fn read(&self, context: &Context) -> Result<UnverifiedLog> {
        self.read_log(&self.fetch(context)?, context)
    }

    /// [`read`](Self::read), from a file that is open and decoded already. A pipe cannot be opened
    /// again.
    pub(crate) fn read_from(
        &self,
        file: impl Read + Send,
        context: &Context,
    ) -> Result<UnverifiedLog> {
        let logs = stream(self.log.to_string_lossy().into(), file, None, &context.registry);
        self.read_log(&self.pick(logs)?.1, context)
    }

    pub(crate) fn fetch(&self, context: &Context) -> Result<Entry> {
        self.find(context).map(|(_, entry)| entry)
    }

    /// [`fetch`](Self::fetch), for a command that writes the log's seed or its hidden state.
    pub(crate) fn fetch_to_write(&self, live: &LiveRuns, context: &Context) -> Result<Entry> {
        let (origin, entry) = self.find(context)?;
        live.check(&origin, context)?;
        Ok(entry)
    }

    fn find(&self, context: &Context) -> Result<(Origin, Entry)> {
        if self.log.is_dir() {
            let name = self.log.display();
            return Err(Error::usage(format_args!("{name} is a folder; name one log in it")));
        }
        self.pick(Inputs::find(context, std::slice::from_ref(&self.log), false)?.logs())
    }

    pub(crate) fn read_log(&self, entry: &Entry, context: &Context) -> Result<UnverifiedLog> {
        catch_panic(|| entry.read(&context.registry))?.map_err(|error| {
            Error::new(UNREADABLE, format_args!("{}: {error}", self.log.display()))
        })
    }

    fn pick(&self, mut logs: impl Iterator<Item = Input>) -> Result<(Origin, Entry)> {
        let name = self.log.display();
        let index = self.index.unwrap_or(0);
        let mut next = |seen: usize| {
            let held = output::counted(seen as u64, "log");
            let lacking =
                || Error::usage(format_args!("there is no index {index}: {name} holds {held}"));
            logs.next().ok_or_else(lacking)?.fetched()
        };
        (0..index).try_for_each(|seen| next(seen).map(drop))?;
        let picked = next(index)?;
        if self.index.is_none() && logs.next().is_some() {
            output::aside(format_args!(
                "note: this is the first log of {name}; --index picks another"
            ));
        }
        Ok(picked)
    }
}

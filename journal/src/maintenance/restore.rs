//! Rebuilds a journal from backups. The result has the same head as the original.

use std::io::Read;
use std::path::Path;

use super::Checked;
use super::backup::Reader;
use super::new_journal;
use crate::error::StoreError;
use crate::folder::{self, Mode};
use crate::moving::{self, Files};
use crate::rebuild::Rebuild;
use crate::store::Limits;
use crate::{Error, Journal, Position, commit, database, restored};

/// What becomes of the runs that are open in a backup.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OpenRuns {
    /// They go on, as after a restart. Only the backup of a planned move allows that, and only while its journal has
    /// not been used since: nothing in the backup can show whether it has.
    GoOn,
    /// The journal is marked as [restored](Journal::restored), and takes no private file from a backup.
    Void,
}

/// Restores backups, each given with a name for messages, in any order.
///
/// With a whole backup among them, `dir` must be missing or empty, and is left so after a failure.
/// Otherwise they extend the journal in `dir`, which must have the same history: after a failure it
/// holds some of the commits, and repeating the call is safe. Nothing is ever overwritten.
pub fn restore<R: Read>(
    dir: impl AsRef<Path>,
    backups: impl IntoIterator<Item = (String, R)>,
) -> Result<Checked, Error> {
    restore_with(dir, backups, None)
}

/// [`restore`], with the choice that the backup of a planned move needs. Without one, such a backup is refused.
pub fn restore_with<R: Read>(
    dir: impl AsRef<Path>,
    backups: impl IntoIterator<Item = (String, R)>,
    open_runs: Option<OpenRuns>,
) -> Result<Checked, Error> {
    let dir = dir.as_ref();
    let backups = backups.into_iter().map(|(name, input)| Reader::open(name, input));
    let mut backups = backups.collect::<Result<Vec<_>, _>>()?;
    backups.sort_by_key(|backup| backup.range.since.commit);
    let files = files_to_keep(&backups, open_runs)?;
    let has_whole = backups.first().is_some_and(|first| first.range.since.commit == 0);
    let needs_whole = backups.first().map(|first| {
        let since = first.range.since.commit;
        first.bad(format_args!("it follows commit {since}; give the whole backup with it"))
    });
    let build = |journal: &Journal| {
        backups.into_iter().try_for_each(|backup| add(journal, backup))?;
        // An older backup can hold what a later one records as removed.
        journal.finish_removals()?;
        let checked = if has_whole { journal.check_rebuilt() } else { journal.check(None) }?;
        if let Some(Err(cause)) =
            files.map(|files| moving::write_files(dir, moving::FOR_A_MOVE, &files))
        {
            moving::write_files(dir, moving::FOR_A_MOVE, &Files::new()).ok();
            return Err(StoreError::Io(cause).at(dir));
        }
        Ok(checked)
    };
    if has_whole {
        return new_journal::build_in(dir, build);
    }
    let opened = folder::open(dir, Mode::Existing, folder::LOCK_TIMEOUT, Limits::default());
    let (store, lock) = match (opened, needs_whole) {
        (Err(Error::Missing { .. }), Some(needs_whole)) => return Err(needs_whole),
        (opened, _) => opened?,
    };
    let journal = Journal::start(dir, store, lock)?;
    journal.check_writable()?;
    database::catch_store_panic(move || Ok(build(&journal))).map_err(|error| error.at(dir))?
}

/// The private files for the new folder, if this restore finishes a move.
fn files_to_keep<R: Read>(
    backups: &[Reader<R>],
    open_runs: Option<OpenRuns>,
) -> Result<Option<Files>, Error> {
    let of_move = backups.iter().find(|backup| backup.files.is_some());
    match (open_runs, of_move, backups) {
        (None, Some(backup), _) => Err(backup.wrong_restore(
            "is that of a planned move; give --move if the journal has not been used anywhere since, \
             and otherwise --void, which voids its open runs",
        )),
        (Some(OpenRuns::GoOn), Some(backup), [_]) if backup.range.since.commit == 0 => {
            Ok(backup.files.clone())
        }
        (Some(OpenRuns::GoOn), Some(backup), _) => {
            Err(backup.wrong_restore("must be the only one for --move, since it holds the whole journal"))
        }
        (Some(OpenRuns::GoOn), None, [backup, ..]) => Err(backup.wrong_restore(
            "was not made by `journal backup --move`, so its open runs cannot go on",
        )),
        _ => Ok(None),
    }
}

fn add(journal: &Journal, mut backup: Reader<impl Read>) -> Result<(), Error> {
    let dir = journal.dir();
    let failed = |error: StoreError| error.at(dir);
    let mut rebuild = Rebuild::new(&journal.store);
    let held = rebuild.index.counters.commits;
    let mut at = backup.range.since;
    if at.commit > held {
        let cause = format!("it follows commit {}, and the journal ends at {held}", at.commit);
        return Err(backup.bad(cause));
    }
    loop {
        // A backup may overlap what is there, if it agrees with it.
        if at.commit <= held && journal.position(at.commit)? != Some(at) {
            let cause = format!("it has another history than the journal at commit {}", at.commit);
            return Err(backup.bad(cause));
        }
        if at.commit >= backup.range.until.commit {
            break;
        }
        let bytes = backup.commit()?;
        let number = at.commit + 1;
        if number == held + 1 {
            restored::mark(dir).map_err(|cause| failed(cause.into()))?;
        }
        let head = if number <= held {
            commit::verify(&bytes, number, at.head).map(|verified| verified.commit.hash)
        } else {
            rebuild.copy(&bytes).map(|()| rebuild.index.counters.head)
        };
        let head = head.map_err(|error| match error {
            StoreError::Damaged(cause) => backup.bad(cause),
            other => failed(other),
        })?;
        at = Position { commit: number, head };
    }
    backup.finish(at)?;
    rebuild.flush().map_err(failed)
}

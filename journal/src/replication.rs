//! A journal as one of several with the same history: it leads them, or follows their leader.

use std::io;
use std::sync::{Arc, PoisonError};

use crate::commit::Preamble;
use crate::error::StoreError;
use crate::moving::{self, Files};
use crate::rebuild::Rebuild;
use crate::replica::Writes;
use crate::{Error, Journal, Membership, Replica, Restored, restored};

impl Journal {
    /// From now on, `replica` gets each commit first, and a write that it refuses fails with [`Error::NotLeader`].
    pub fn lead(&self, replica: Arc<dyn Replica>) {
        self.writer.set_writes(Writes::Replicated(replica));
    }

    /// Whether a write could be made now.
    pub fn check_writable(&self) -> Result<(), Error> {
        self.failure().map_or(Ok(()), Err)?;
        self.writer.writes().check().map_err(|cause| self.not_leader(cause))
    }

    /// Whether it has [led](Self::lead), and does so no longer. What it holds may then be out of date.
    pub fn has_lost_lead(&self) -> bool {
        matches!(self.writer.writes(), Writes::Replicated(replica) if replica.check().is_err())
    }

    /// Adds the commits that its leader has made next, as a backup holds them, and checks every hash. `source` names
    /// where they come from.
    pub fn follow(&self, source: &str, mut commits: &[u8]) -> Result<(), Error> {
        self.failure().map_or(Ok(()), Err)?;
        let refused = self.guarded(|| {
            let _paused = self.store.pause_writes();
            let mut rebuild = Rebuild::new(&self.store);
            while !commits.is_empty() {
                let length = Preamble::read(commits).map_or(0, |preamble| preamble.length as usize);
                let commit = commits.split_off(..length.min(commits.len())).unwrap_or_default();
                match rebuild.copy(commit) {
                    Err(StoreError::Damaged(cause)) => return Ok(Some(cause)),
                    copied => copied?,
                }
            }
            rebuild.flush().map(|()| None)
        })?;
        refused.map_or(Ok(()), |cause| Err(Error::BadBackup { name: source.to_owned(), cause }))
    }

    /// Its part in a stream, if it has any.
    pub fn membership(&self) -> Result<Option<Membership>, Error> {
        Membership::read(self.dir()).map_err(|cause| self.io(cause))
    }

    /// Records that durably.
    pub fn set_membership(&self, membership: Membership) -> Result<(), Error> {
        membership.write(self.dir()).map_err(|cause| self.io(cause))?;
        if membership.is_shared && matches!(self.writer.writes(), Writes::Local) {
            self.writer.set_writes(Writes::Refused);
        }
        Ok(())
    }

    /// Ends its part in a stream, and lets it take writes by itself. Another journal of that stream may have gone
    /// further, so it then counts as [restored](Self::restored), unless the caller knows that it `is_newest`.
    pub fn leave_stream(&self, is_newest: bool) -> Result<(), Error> {
        let Some(membership) = self.membership()? else { return Ok(()) };
        if membership.is_shared && !is_newest {
            self.mark_restored()?;
        }
        Membership::remove(self.dir()).map_err(|cause| self.io(cause))?;
        self.writer.set_writes(Writes::Local);
        Ok(())
    }

    /// Makes it count as [restored](Self::restored) at its present head, because it has been further before.
    pub fn mark_restored(&self) -> Result<(), Error> {
        restored::mark(self.dir()).map_err(|cause| self.io(cause))?;
        self.read_restored()
    }

    /// Records that its latest restore [keeps its keys](Restored::keeps_keys).
    pub fn keep_restored_keys(&self) -> Result<(), Error> {
        let Some(restored) = self.restored() else { return Ok(()) };
        let restored = Restored { keeps_keys: true, ..restored };
        restored.write(self.dir()).map_err(|cause| self.io(cause))?;
        self.read_restored()
    }

    /// The names and contents of the private files that a standby needs besides the commits.
    pub fn files_for_standbys(&self) -> Result<Files, Error> {
        moving::read_files(self.dir(), moving::FOR_STANDBYS).map_err(|cause| self.io(cause))
    }

    /// Takes the leader's [files](Self::files_for_standbys) in place of its own.
    pub fn take_leaders_files(&self, files: &Files) -> Result<(), Error> {
        if self.files_for_standbys()? != *files {
            let _guard = self.key_lock.lock().unwrap_or_else(PoisonError::into_inner);
            moving::write_files(self.dir(), moving::FOR_STANDBYS, files)
                .map_err(|it| self.io(it))?;
        }
        self.read_restored()
    }

    fn read_restored(&self) -> Result<(), Error> {
        let restored = restored::settle(self.dir(), self.counters()).map_err(|it| self.io(it))?;
        *self.restored.lock().unwrap_or_else(PoisonError::into_inner) = restored;
        Ok(())
    }

    pub(crate) fn not_leader(&self, cause: String) -> Error {
        Error::NotLeader { dir: self.dir().to_owned(), cause }
    }

    fn io(&self, cause: io::Error) -> Error {
        StoreError::Io(cause).at(self.dir())
    }
}

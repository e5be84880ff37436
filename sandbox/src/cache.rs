//! Compiled modules on disk. Compiling takes seconds, and loading the result takes milliseconds.
//!
//! An entry is native code, so it is used only from a folder that nobody but this user can write to. The cache
//! only saves time: after any failure here, the module is compiled.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash as _, Hasher};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use reprise_engine::Hash;
use wasmtime::Engine;
use wasmtime::component::Component;

/// An entry is wasmtime's file followed by its CRC-32, since damaged code could give wrong verdicts.
const CHECKSUM_BYTES: u64 = 4;
/// Every rebuild of a game adds an entry of up to 40 MB.
const MOST_BYTES: u64 = 1 << 30;

/// The place of one module's compiled code.
pub(crate) struct Entry {
    path: PathBuf,
}

impl Entry {
    /// Makes the folder if it is missing. There is no entry if others could write to it.
    pub(crate) fn new(folder: &Path, content: Hash, engine: &Engine) -> Option<Self> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder).ok()?;
        // This covers wasmtime's version, its settings and the processor's features.
        let mut compiler = DefaultHasher::new();
        engine.precompile_compatibility_hash().hash(&mut compiler);
        let path = folder.join(format!("{content}-{:016x}.cwasm", compiler.finish()));
        is_private(&fs::metadata(folder).ok()?).then_some(Self { path })
    }

    pub(crate) fn read(&self, engine: &Engine) -> Option<Component> {
        let file = File::open(&self.path).ok()?;
        if !is_private(&file.metadata().ok()?) || !is_intact(&file).ok()? {
            return None;
        }
        // SAFETY: wasmtime requires a file that it has serialised itself, and that does not change while it
        // is mapped. Only this user can have written it, its checksum holds, and `write` replaces an entry
        // by renaming and never in place.
        #[allow(unsafe_code, reason = "the safe way is to compile, which takes seconds")]
        unsafe { Component::deserialize_file(engine, &self.path) }.ok()
    }

    pub(crate) fn write(&self, component: &Component) -> io::Result<()> {
        let code = component.serialize().map_err(io::Error::other)?;
        let mut file = tempfile::NamedTempFile::new_in(self.path.with_file_name("."))?;
        file.write_all(&code)?;
        file.write_all(&crc32fast::hash(&code).to_le_bytes())?;
        file.persist(&self.path)?;
        prune(&self.path.with_file_name("."), MOST_BYTES)
    }
}

/// Deletes the oldest entries, until the rest fit in `most_bytes`. A process that has one open keeps its code.
fn prune(folder: &Path, most_bytes: u64) -> io::Result<()> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|ending| ending == "cwasm") {
            let metadata = fs::metadata(&path)?;
            entries.push((Reverse(metadata.modified()?), metadata.len(), path));
        }
    }
    entries.sort();
    let mut bytes = 0;
    for (_, size, path) in entries {
        bytes += size;
        if bytes > most_bytes {
            // Windows refuses to delete an entry that is in use, which is no reason to keep the older ones.
            fs::remove_file(path).ok();
        }
    }
    Ok(())
}

fn is_intact(file: &File) -> io::Result<bool> {
    let length = file.metadata()?.len().saturating_sub(CHECKSUM_BYTES);
    let mut code = BufReader::with_capacity(1 << 17, file).take(length);
    let mut checksum = crc32fast::Hasher::new();
    while let chunk @ [_, ..] = code.fill_buf()? {
        checksum.update(chunk);
        let read = chunk.len();
        code.consume(read);
    }
    let mut stored = [0; CHECKSUM_BYTES as usize];
    code.into_inner().read_exact(&mut stored)?;
    Ok(stored == checksum.finalize().to_le_bytes())
}

/// Whether this user owns it, and no other can write to it.
#[cfg(unix)]
fn is_private(metadata: &fs::Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    metadata.uid() == rustix::process::geteuid().as_raw() && metadata.mode() & 0o022 == 0
}

/// On Windows, a user's cache folder is theirs alone.
#[cfg(not(unix))]
fn is_private(_: &fs::Metadata) -> bool {
    true
}

#[test]
fn only_the_oldest_entries_are_pruned() {
    use std::time::{Duration, UNIX_EPOCH};

    let folder = tempfile::tempdir().unwrap();
    let names = ["notes.txt", "b.cwasm", "c.cwasm", "a.cwasm"];
    for (seconds, name) in (1..).zip(names) {
        let file = File::create(folder.path().join(name)).unwrap();
        file.set_len(10).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(seconds)).unwrap();
    }
    prune(folder.path(), 25).unwrap();
    assert_eq!(names.map(|name| folder.path().join(name).exists()), [true, false, true, true]);
}

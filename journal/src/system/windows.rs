//! The file operations that differ between systems, for Windows.

use std::fs::{self, File};
use std::io;
use std::os::windows::fs::{FileExt, OpenOptionsExt};
use std::path::Path;
use std::time::{Duration, Instant};

use windows_permissions::constants::{SeObjectType, SecurityInformation};
use windows_permissions::utilities::current_process_sid;
use windows_permissions::wrappers::SetSecurityInfo;
use windows_permissions::{LocalBox, SecurityDescriptor};
use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED, ERROR_SHARING_VIOLATION,
    WIN32_ERROR,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_ADD_SUBDIRECTORY, FILE_FLAG_BACKUP_SEMANTICS, READ_CONTROL, WRITE_DAC,
};

/// How long a rename waits for other handles to close.
const RENAME_TIMEOUT: Duration = Duration::from_secs(5);
const RETRY: Duration = Duration::from_millis(10);

/// The file begins with its folder's permissions. It is not shared, so nobody can open it before they change.
pub(super) fn create_new_private(path: &Path) -> io::Result<File> {
    let file = File::options().write(true).create_new(true).share_mode(0).open(path)?;
    match make_private(path, "") {
        Ok(()) => Ok(file),
        Err(error) => {
            drop(file);
            fs::remove_file(path).ok();
            Err(error)
        }
    }
}

pub(super) fn create_private_dir(dir: &Path) -> io::Result<()> {
    fs::create_dir_all(dir)?;
    // The files (OI) and folders (CI) in it inherit its permissions.
    make_private(dir, "OICI")
}

/// Outside a user's profile, as in `C:\games`, every user may by default change a new folder. One that exists
/// keeps the permissions that its owner has chosen.
pub(super) fn create_guarded_dir(dir: &Path) -> io::Result<()> {
    if dir.exists() { Ok(()) } else { create_private_dir(dir) }
}

/// Gives access to this user, the system and the administrators, and to nobody else. `inheritance` is in the
/// Security Descriptor Definition Language.
fn make_private(path: &Path, inheritance: &str) -> io::Result<()> {
    let user = current_process_sid()?.to_string();
    let entries = [&user, "SY", "BA"].map(|account| format!("(A;{inheritance};FA;;;{account})"));
    let descriptor: LocalBox<SecurityDescriptor> = format!("D:P{}", entries.concat()).parse()?;
    let mut handle = open_file_or_dir(path, READ_CONTROL | WRITE_DAC)?;
    let parts = SecurityInformation::Dacl | SecurityInformation::ProtectedDacl;
    let kind = SeObjectType::SE_FILE_OBJECT;
    unless_unsupported(SetSecurityInfo(
        &mut handle,
        kind,
        parts,
        None,
        None,
        descriptor.dacl(),
        None,
    ))
}

/// Windows refuses while a folder holds an open file, or while a program has either file open without sharing it.
/// sled closes its files a moment late, and virus scanners open every new file.
pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let deadline = Instant::now() + RENAME_TIMEOUT;
    let is_busy =
        |error: &io::Error| is_one_of(error, [ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION]);
    loop {
        match fs::rename(from, to) {
            Err(error) if is_busy(&error) && Instant::now() < deadline => std::thread::sleep(RETRY),
            renamed => return renamed,
        }
    }
}

/// A read of a file is short only at its end.
pub(super) fn read_exact_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    match file.seek_read(bytes, offset)? {
        count if count == bytes.len() => Ok(()),
        _ => Err(io::ErrorKind::UnexpectedEof.into()),
    }
}

/// A flush needs a right to write or to append. For a folder, appending is adding a folder to it, which is the only
/// such right that a user has in `C:\`.
pub(super) fn sync_dir(dir: &Path) -> io::Result<()> {
    unless_unsupported(open_file_or_dir(dir, FILE_ADD_SUBDIRECTORY)?.sync_all())
}

fn open_file_or_dir(path: &Path, access: u32) -> io::Result<File> {
    File::options().access_mode(access).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)
}

/// FAT has no permissions, and some network shares cannot flush a folder.
fn unless_unsupported(result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(error) if is_one_of(&error, [ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED]) => Ok(()),
        other => other,
    }
}

fn is_one_of(error: &io::Error, codes: [WIN32_ERROR; 2]) -> bool {
    error.raw_os_error().is_some_and(|code| codes.contains(&code.cast_unsigned()))
}

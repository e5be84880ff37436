//! Runs this executable again, for the determinism check.
//!
//! The request and the answer are files, because a test harness or a game may print anything.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use reprise_core::Registry;
use reprise_verifier::check;

/// Names the folder of those files, in the fresh process alone.
const FOLDER: &str = "REPRISE_CHECK_FOLDER";
const REQUEST: &str = "request";
const GAME: &str = "game";
const ANSWER: &str = "answer";

/// Starts this executable with `arguments`, which must lead it to [`answer`]. It is given the file of a `game`
/// with `--game`, since this process may be holding the journal that the game came from.
pub(crate) fn ask(
    arguments: &[impl AsRef<OsStr>],
    game: Option<&[u8]>,
    request: &[u8],
) -> Result<Vec<u8>, String> {
    let exchange = || -> io::Result<Vec<u8>> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join(REQUEST), request)?;
        let mut command = Command::new(env::current_exe()?);
        command.args(arguments).env(FOLDER, folder.path());
        if let Some(file) = game {
            fs::write(folder.path().join(GAME), file)?;
            command.arg("--game").arg(folder.path().join(GAME));
        }
        let ran = command.output()?;
        fs::read(folder.path().join(ANSWER)).map_err(|_| {
            let said = String::from_utf8_lossy(&ran.stderr);
            io::Error::other(format!("it ended without an answer ({}) {}", ran.status, said.trim()))
        })
    };
    exchange().map_err(|error| error.to_string())
}

/// The folder of the request, if [`ask`] started this process.
pub(crate) fn asked() -> Option<PathBuf> {
    env::var_os(FOLDER).map(PathBuf::from)
}

pub(crate) fn answer(folder: &Path, registry: &Registry) -> Result<(), String> {
    let request = fs::read(folder.join(REQUEST)).map_err(|error| error.to_string())?;
    let answer = check::answer(&request, registry)?;
    fs::write(folder.join(ANSWER), answer).map_err(|error| error.to_string())
}

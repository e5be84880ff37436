//! Who is calling: the backend's key, a token for each player of each run, and passes.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use reprise_core::Hash;
use serde::{Deserialize, Serialize};

use crate::keys;
use crate::problem::{Problem, Result};

const KEY_FILE: &str = "backend-key";
const SECRET_FILE: &str = "token-secret";
const SHORTEST_KEY: usize = 16;

/// The backend's word that a player may open refereed runs of one game.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pass {
    pub(crate) player: String,
    pub(crate) ruleset: String,
    /// In Unix milliseconds.
    pub(crate) expires_at: u64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Caller {
    /// On a route that takes no token.
    Anyone,
    Backend,
    Pass(Pass),
    Player {
        run: Hash,
        seat: u8,
    },
}

impl Caller {
    pub(crate) fn not_theirs() -> Problem {
        Problem::forbidden("forbidden", "a player's token is good for their own run alone")
    }

    /// The seat to act or look from. A token has its own; the backend names one.
    pub(crate) fn seat(&self, named: Option<u8>) -> Result<Option<u8>> {
        match *self {
            Self::Player { seat, .. } if named.is_none_or(|it| it == seat) => Ok(Some(seat)),
            Self::Backend => Ok(named),
            _ => Err(Problem::forbidden("forbidden", "the token is another player's")),
        }
    }
}

/// Every comparison is of `blake3::Hash`es, which takes constant time.
pub(crate) struct Secrets {
    backend: [blake3::Hash; 2],
    /// Signs players' tokens, so none is stored. It is apart from the backend's key, which can
    /// then change while runs are open.
    signing: [u8; 32],
    /// Signs passes. It is a key of its own, so that no mark of one kind is good for the other.
    passes: [u8; 32],
}

impl Secrets {
    /// `local` is a second backend's key, for commands on this machine.
    pub(crate) fn load(dir: &Path, key: Option<&str>, local: &str) -> io::Result<Self> {
        let key = key.map_or_else(|| kept(dir, KEY_FILE), |key| Ok(key.trim().to_owned()))?;
        check_key(&key).map_err(|why| io::Error::other(format!("the backend's key {why}")))?;
        let secret = kept(dir, SECRET_FILE)?;
        Ok(Self {
            backend: [&*key, local].map(|key| blake3::hash(key.as_bytes())),
            signing: blake3::derive_key("reprise 1 tokens", secret.as_bytes()),
            passes: blake3::derive_key("reprise 1 passes", secret.as_bytes()),
        })
    }

    pub(crate) fn token(&self, run: Hash, seat: u8) -> String {
        format!("{run}.{seat}.{}", self.mark(run, seat).to_hex())
    }

    fn mark(&self, run: Hash, seat: u8) -> blake3::Hash {
        blake3::keyed_hash(&self.signing, &[&run.0[..], &[seat]].concat())
    }

    pub(crate) fn pass(&self, pass: &Pass) -> Result<String> {
        let terms = keys::encode(pass)?;
        let mark = blake3::keyed_hash(&self.passes, &terms);
        Ok(format!("pass.{}.{}", hex::encode(terms), mark.to_hex()))
    }

    fn read_pass(&self, token: &str) -> Option<Pass> {
        let (terms, mark) = token.split_once('.')?;
        let terms = hex::decode(terms).ok()?;
        let is_true =
            blake3::Hash::from_hex(mark).ok()? == blake3::keyed_hash(&self.passes, &terms);
        is_true.then(|| keys::decode(&terms).ok())?
    }

    /// A pass that has expired is still read.
    pub(crate) fn caller(&self, token: &str) -> Option<Caller> {
        if self.backend.contains(&blake3::hash(token.as_bytes())) {
            return Some(Caller::Backend);
        }
        if let Some(pass) = token.strip_prefix("pass.") {
            return self.read_pass(pass).map(Caller::Pass);
        }
        let (run, rest) = token.split_once('.')?;
        let (seat, mark) = rest.split_once('.')?;
        let (run, seat) = (run.parse().ok()?, seat.parse().ok()?);
        let is_true = blake3::Hash::from_hex(mark).ok()? == self.mark(run, seat);
        is_true.then_some(Caller::Player { run, seat })
    }
}

/// Refuses a key that is easy to guess, or that no header can carry. The error completes a sentence
/// that begins with the key's name.
pub fn check_key(key: &str) -> std::result::Result<(), String> {
    let fault = match key.trim() {
        key if !key.bytes().all(|byte| byte.is_ascii_graphic()) => {
            "must be ASCII text without spaces".to_owned()
        }
        key if key.len() < SHORTEST_KEY => format!("must have at least {SHORTEST_KEY} characters"),
        _ => return Ok(()),
    };
    Err(format!("{fault}; `openssl rand -hex 32` makes a good one"))
}

/// Bytes from the operating system.
pub(crate) fn random<const N: usize>() -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map(|()| bytes).map_err(|error| io::Error::other(error.to_string()))
}

/// The secret in a file, which is made if there is none.
fn kept(dir: &Path, name: &str) -> io::Result<String> {
    let path = dir.join(name);
    let wrong = |why: &str| io::Error::other(format!("{}: {why}", path.display()));
    if fs::metadata(&path).is_err_and(|error| error.kind() == ErrorKind::NotFound) {
        write_private(&path, &hex::encode(random::<32>()?))?;
    }
    #[cfg(unix)]
    if std::os::unix::fs::PermissionsExt::mode(&fs::metadata(&path)?.permissions()) & 0o077 != 0 {
        return Err(wrong("others than its owner have access; `chmod 600` it"));
    }
    match fs::read_to_string(&path)?.trim() {
        secret if secret.len() < SHORTEST_KEY => Err(wrong(&format!(
            "it has fewer than {SHORTEST_KEY} characters; delete it, and a new one is made"
        ))),
        secret => Ok(secret.to_owned()),
    }
}

/// Writes a line into a file for its owner alone, whole and durably.
pub(crate) fn write_private(path: &Path, line: &str) -> io::Result<File> {
    let dir = path.parent().unwrap_or(Path::new("."));
    let mut file = tempfile::NamedTempFile::new_in(dir)?;
    writeln!(file, "{line}")?;
    file.as_file().sync_all()?;
    let file = file.persist(path)?;
    if cfg!(unix) {
        File::open(dir)?.sync_all()?;
    }
    Ok(file)
}

//! Makes and checks the three kinds of token: the backend's key, players' tokens, and passes.

use std::io;
use std::path::Path;

use reprise_core::Hash;
use reprise_journal::system;

use crate::caller::{Caller, Pass};
use crate::error::Result;
use crate::key::Key;
use crate::keys;
use crate::settings::Settings;

const KEY_FILE: &str = "backend-key";
const SECRET_FILE: &str = "token-secret";
const SHORTEST_KEY: usize = 16;
const ADVICE: &str = "`openssl rand -hex 32` makes a good one";

/// The service's keys. Tokens are compared as `blake3::Hash`es, whose equality takes constant time.
pub(crate) struct Secrets {
    /// The hashes of the backend's key and of `local_key`.
    backend: [blake3::Hash; 2],
    /// A second backend key, for commands on this machine. It is new at each start.
    pub(crate) local_key: String,
    /// Signs players' tokens, so that no token has to be stored. It does not depend on the
    /// backend's key, which can therefore change while runs are open.
    signing: [u8; 32],
    /// Signs passes. It is a key of its own, so that a token's signature is never valid on a pass.
    passes: [u8; 32],
}

impl Secrets {
    /// Takes each key from the settings, or else from the journal's folder, where a missing one is made.
    pub(crate) fn load(dir: &Path, settings: &Settings) -> io::Result<Self> {
        let given_or_stored = |given: &Option<String>, file| match given {
            Some(given) => Ok(given.trim().to_owned()),
            None => read_or_create(dir, file),
        };
        let key = given_or_stored(&settings.backend_key, KEY_FILE)?;
        check_key(&key).map_err(|why| io::Error::other(format!("the backend's key {why}")))?;
        let secret = given_or_stored(&settings.token_secret, SECRET_FILE)?;
        check_token_secret(&secret)
            .map_err(|why| io::Error::other(format!("the token secret {why}")))?;
        let local_key = hex::encode(system::random_bytes::<32>()?);
        Ok(Self {
            backend: [&key, &local_key].map(|key| blake3::hash(key.as_bytes())),
            local_key,
            signing: blake3::derive_key("reprise 1 tokens", secret.as_bytes()),
            passes: blake3::derive_key("reprise 1 passes", secret.as_bytes()),
        })
    }

    pub(crate) fn token(&self, run: Hash, seat: u8) -> String {
        format!("{run}.{seat}.{}", self.signature(run, seat).to_hex())
    }

    fn signature(&self, run: Hash, seat: u8) -> blake3::Hash {
        blake3::keyed_hash(&self.signing, &[&run.0[..], &[seat]].concat())
    }

    pub(crate) fn pass(&self, pass: &Pass) -> Result<String> {
        let terms = keys::encode(pass)?;
        let signature = blake3::keyed_hash(&self.passes, &terms);
        Ok(format!("pass.{}.{}", hex::encode(terms), signature.to_hex()))
    }

    fn read_pass(&self, token: &str) -> Option<Pass> {
        let (terms, signature) = token.split_once('.')?;
        let terms = hex::decode(terms).ok()?;
        let is_genuine =
            blake3::Hash::from_hex(signature).ok()? == blake3::keyed_hash(&self.passes, &terms);
        is_genuine.then(|| keys::decode(&terms).ok())?
    }

    /// Who holds this token, if it is genuine. This does not check whether a pass has expired.
    pub(crate) fn caller(&self, token: &str) -> Option<Caller> {
        let hash = blake3::hash(token.as_bytes());
        if let Some(place) = self.backend.iter().position(|known| *known == hash) {
            return Some(Caller::Key([Key::backend, Key::command_line][place]()));
        }
        if let Some(pass) = token.strip_prefix("pass.") {
            return self.read_pass(pass).map(Caller::Pass);
        }
        let (run, rest) = token.split_once('.')?;
        let (seat, signature) = rest.split_once('.')?;
        let run = run.parse().ok()?;
        let seat = seat.parse().ok()?;
        let is_genuine = blake3::Hash::from_hex(signature).ok()? == self.signature(run, seat);
        is_genuine.then_some(Caller::Player { run, seat })
    }
}

/// Refuses a key that is easy to guess, or that no header can carry. The error completes a sentence
/// that begins with the key's name.
pub fn check_key(key: &str) -> std::result::Result<(), String> {
    if !key.trim().bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(format!("must be ASCII text without spaces; {ADVICE}"));
    }
    check_length(key)
}

/// Refuses a token secret that is easy to guess. The error completes a sentence that begins with the
/// secret's name.
pub fn check_token_secret(secret: &str) -> std::result::Result<(), String> {
    check_length(secret)
}

fn check_length(secret: &str) -> std::result::Result<(), String> {
    if secret.trim().len() < SHORTEST_KEY {
        return Err(format!("must have at least {SHORTEST_KEY} characters; {ADVICE}"));
    }
    Ok(())
}

/// The secret in a file of the journal's folder. If the file is missing, a random secret is made.
fn read_or_create(dir: &Path, name: &str) -> io::Result<String> {
    let path = dir.join(name);
    let unusable =
        |why: &dyn std::fmt::Display| io::Error::other(format!("{}: {why}", path.display()));
    let Some(bytes) = system::read_secret(&path).map_err(|error| unusable(&error))? else {
        let secret = hex::encode(system::random_bytes::<32>()?);
        return system::write_secret(&path, format!("{secret}\n").as_bytes()).map(|()| secret);
    };
    match str::from_utf8(&bytes).map_err(|error| unusable(&error))?.trim() {
        secret if secret.len() < SHORTEST_KEY => Err(unusable(&format_args!(
            "it has fewer than {SHORTEST_KEY} characters; delete it, and a new one is made"
        ))),
        secret => Ok(secret.to_owned()),
    }
}

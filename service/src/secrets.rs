//! Makes and checks the three kinds of token: the backend's key, players' tokens, and passes.

use std::io;
use std::path::Path;

use reprise_core::Hash;
use reprise_journal::system;
use reprise_verifier::input;

use crate::caller::Pass;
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
    pass_ids: [u8; 32],
    /// What the passes of release 0.1 are signed with.
    pass_terms: [u8; 32],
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
            pass_ids: blake3::derive_key("reprise 2 passes", secret.as_bytes()),
            pass_terms: blake3::derive_key("reprise 1 passes", secret.as_bytes()),
        })
    }

    /// The token that a seat gets when its run opens. It may have been revoked since.
    pub(crate) fn token(&self, run: Hash, seat: u8) -> String {
        self.token_of_generation(run, seat, 0)
    }

    /// A seat's token after it has been issued again this many times.
    pub(crate) fn token_of_generation(&self, run: Hash, seat: u8, generation: u64) -> String {
        let signature = self.signature(run, seat, generation).to_hex();
        match generation {
            0 => format!("{run}.{seat}.{signature}"),
            _ => format!("{run}.{seat}.{generation}-{signature}"),
        }
    }

    fn signature(&self, run: Hash, seat: u8, generation: u64) -> blake3::Hash {
        let later = if generation > 0 { &generation.to_be_bytes()[..] } else { &[] };
        blake3::keyed_hash(&self.signing, &[&run.0[..], &[seat], later].concat())
    }

    /// The text of the pass with this id.
    pub(crate) fn pass(&self, id: &str) -> String {
        format!("pass.{id}.{}", blake3::keyed_hash(&self.pass_ids, id.as_bytes()).to_hex())
    }

    fn read_pass(&self, token: &str) -> Option<Credential> {
        let (signed, signature) = token.split_once('.')?;
        let signature = blake3::Hash::from_hex(signature).ok()?;
        if signature == blake3::keyed_hash(&self.pass_ids, signed.as_bytes()) {
            return Some(Credential::PassId(signed.to_owned()));
        }
        let terms = hex::decode(signed).ok()?;
        let terms =
            Some(terms).filter(|terms| signature == blake3::keyed_hash(&self.pass_terms, terms))?;
        let (player, ruleset, expires_at) = keys::decode(&terms).ok()?;
        Some(Credential::PassTerms(Pass { id: None, player, ruleset, expires_at, challenge: None }))
    }

    /// What this token is, if these secrets vouch for it. Only the journal knows whether it is still good.
    pub(crate) fn read(&self, token: &str) -> Option<Credential> {
        let hash = blake3::hash(token.as_bytes());
        if let Some(place) = self.backend.iter().position(|known| *known == hash) {
            return Some(Credential::Key([Key::backend, Key::command_line][place]()));
        }
        if let Some(pass) = token.strip_prefix("pass.") {
            return self.read_pass(pass);
        }
        let (run, rest) = token.split_once('.')?;
        let (seat, rest) = rest.split_once('.')?;
        let (generation, signature) = rest.split_once('-').unwrap_or(("0", rest));
        let run = run.parse().ok()?;
        let seat = seat.parse().ok()?;
        let generation = generation.parse().ok()?;
        let is_genuine =
            blake3::Hash::from_hex(signature).ok()? == self.signature(run, seat, generation);
        is_genuine.then_some(Credential::Seat { run, seat, generation })
    }
}

/// A genuine token.
pub(crate) enum Credential {
    /// A key that comes with the service.
    Key(Key),
    /// A pass whose terms are in the journal.
    PassId(String),
    /// A pass of release 0.1, which carries its own terms.
    PassTerms(Pass),
    Seat {
        run: Hash,
        seat: u8,
        generation: u64,
    },
}

/// Refuses a key that is easy to guess, or that no header can carry. The error completes a sentence
/// that begins with the key's name.
pub fn check_key(key: &str) -> Result<(), String> {
    if !key.trim().bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(format!("must be ASCII text without spaces; {ADVICE}"));
    }
    check_length(key)
}

/// Refuses a token secret that is easy to guess. The error completes a sentence that begins with the
/// secret's name.
pub fn check_token_secret(secret: &str) -> Result<(), String> {
    check_length(secret)
}

fn check_length(secret: &str) -> Result<(), String> {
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
    match str::from_utf8(&input::decode(&bytes)).map_err(|error| unusable(&error))?.trim() {
        secret if secret.len() < SHORTEST_KEY => Err(unusable(&format_args!(
            "it has fewer than {SHORTEST_KEY} characters; delete it, and a new one is made"
        ))),
        secret => Ok(secret.to_owned()),
    }
}

/// `FUZZ_CASES` sets how many edited tokens are tried.
#[test]
fn an_edited_token_or_pass_is_refused_or_means_the_same() {
    const LETTERS: [&str; 12] =
        ["", ".", "-", "+", " ", "0", "1", "a", "A", "é", "pass.", "99999999999999999999"];
    let secret = || Some("0123456789abcdef".to_owned());
    let settings =
        Settings { backend_key: secret(), token_secret: secret(), ..Settings::default() };
    let secrets = Secrets::load(Path::new("unused"), &settings).unwrap();
    let meaning = |token: &str| match secrets.read(token)? {
        Credential::Seat { run, seat, generation } => Some(format!("{run} {seat} {generation}")),
        Credential::PassId(id) => Some(id),
        Credential::Key(_) | Credential::PassTerms(_) => panic!("{token} is of another kind"),
    };
    let run = Hash([0xa1; 32]);
    let tokens =
        [secrets.token(run, 0), secrets.token_of_generation(run, 1, 10), secrets.pass("a1")];
    let mut random = reprise_core::Seed([1; 32]).stream("edits", 0);
    let mut below = |count: usize| random.below(count as u32) as usize;
    for _ in 0..std::env::var("FUZZ_CASES").map_or(2000, |cases| cases.parse().unwrap()) {
        let token = &tokens[below(tokens.len())];
        let start = below(token.len());
        let end = token.len().min(start + below(3));
        let edited = [&token[..start], LETTERS[below(LETTERS.len())], &token[end..]].concat();
        let expected = meaning(token).unwrap();
        assert!(meaning(&edited).is_none_or(|found| found == expected), "{edited}");
    }
}

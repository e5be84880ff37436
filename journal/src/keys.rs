//! The keys that sign receipts. Public keys and their revocations are records in the journal, so backups
//! include them. The private key is a file that is made for its owner alone, and no ordinary backup has it.

use std::io;
use std::path::Path;
use std::sync::PoisonError;

use reprise_engine::limits;

use crate::index::keys;
use crate::record::{Payload, Record};
use crate::request::Request;
use crate::{Error, Journal, PublicKey, system};

pub(crate) const FILE: &str = "receipt-key";
/// A revocation is an empty note, whose key is this prefix and the `kid`. It is part of the format.
pub(crate) const REVOKED: &[u8] = b"K";

impl Journal {
    /// The private key, an Ed25519 seed. A new one is made if there is none, if the one in the file
    /// is revoked, or if `rotate`. That destroys the old one.
    ///
    /// `public` derives the public key, which is a durable record before this returns.
    pub fn signing_key(
        &self,
        rotate: bool,
        public: impl Fn(&[u8; 32]) -> PublicKey,
    ) -> Result<[u8; 32], Error> {
        let _guard = self.key_lock.lock().unwrap_or_else(PoisonError::into_inner);
        let file = self.dir().join(FILE);
        let held = if rotate { None } else { read(&file).map_err(|cause| self.unusable(cause))? };
        let Some(secret) = held else { return self.make_key(public) };
        let key = public(&secret);
        if self.is_revoked(&key)? {
            return self.make_key(public);
        }
        self.record_key(key).map(|()| secret)
    }

    /// Stops trusting the key `kid`, for good. If it is the newest key, a new one takes its place
    /// first, so that a crash between the two steps never leaves the journal without a key.
    pub fn revoke_key(
        &self,
        kid: &str,
        public: impl Fn(&[u8; 32]) -> PublicKey,
    ) -> Result<(), Error> {
        let _guard = self.key_lock.lock().unwrap_or_else(PoisonError::into_inner);
        let known = self.recorded_keys()?;
        if !known.iter().any(|key| key.kid == kid) {
            return Err(Error::NoSuchKey { kid: kid.to_owned() });
        }
        if known.last().is_some_and(|newest| newest.kid == kid) {
            self.make_key(public)?;
        }
        let stored = self.put_note(revocation(kid), Vec::new())?;
        stored.map(drop).map_err(|refused| self.unusable(io::Error::other(refused.to_string())))
    }

    /// Every public key that is not revoked, oldest first.
    pub fn public_keys(&self) -> Result<Vec<PublicKey>, Error> {
        self.keys_by_status(false)
    }

    /// Every public key that is revoked, oldest first.
    pub fn revoked_keys(&self) -> Result<Vec<PublicKey>, Error> {
        self.keys_by_status(true)
    }

    fn keys_by_status(&self, revoked: bool) -> Result<Vec<PublicKey>, Error> {
        let mut keys = Vec::new();
        for key in self.recorded_keys()? {
            if self.is_revoked(&key)? == revoked {
                keys.push(key);
            }
        }
        Ok(keys)
    }

    fn recorded_keys(&self) -> Result<Vec<PublicKey>, Error> {
        self.read(|snapshot| {
            let numbers = 1..=snapshot.index.counters.keys;
            numbers
                .map(|number| snapshot.index.expect(&keys::signer(number), "a public key"))
                .collect()
        })
    }

    fn is_revoked(&self, key: &PublicKey) -> Result<bool, Error> {
        Ok(self.note(&revocation(&key.kid))?.is_some())
    }

    /// Makes a new key. The private file is written before the public record, so a crash between the two
    /// leaves only a key that has signed nothing.
    fn make_key(&self, public: impl Fn(&[u8; 32]) -> PublicKey) -> Result<[u8; 32], Error> {
        self.check_writable()?;
        let secret = create(self.dir()).map_err(|cause| self.unusable(cause))?;
        self.record_key(public(&secret)).map(|()| secret)
    }

    /// Makes `key` the newest public key, unless it is already.
    fn record_key(&self, key: PublicKey) -> Result<(), Error> {
        let known = self.recorded_keys()?;
        if known.last() == Some(&key) {
            return Ok(());
        }
        if known.contains(&key) {
            return Err(self.unusable(io::Error::other("it was rotated out, and signs no more")));
        }
        let checked = limits::check(key.kid.len(), limits::NAME_BYTES, "bytes in a name");
        let request = Request::Records(vec![(Record::Key(key), Payload::empty())]);
        let stored = self.try_write(checked.map(|()| request).map_err(Into::into))?;
        stored.map(drop).map_err(|refused| self.unusable(io::Error::other(refused.to_string())))
    }

    fn unusable(&self, cause: io::Error) -> Error {
        Error::Key { file: self.dir().join(FILE), cause }
    }
}

fn revocation(kid: &str) -> Vec<u8> {
    [REVOKED, kid.as_bytes()].concat()
}

/// The file is the seed and its CRC-32, so damage is never taken for a new key.
pub(crate) fn read(path: &Path) -> io::Result<Option<[u8; 32]>> {
    let Some(bytes) = system::read_secret(path)? else { return Ok(None) };
    match bytes.split_first_chunk::<32>() {
        Some((secret, sum)) if sum == crc32fast::hash(secret).to_be_bytes() => Ok(Some(*secret)),
        _ => Err(io::Error::other("it is damaged")),
    }
}

fn create(dir: &Path) -> io::Result<[u8; 32]> {
    let secret: [u8; 32] = system::random_bytes()?;
    let contents = [&secret[..], &crc32fast::hash(&secret).to_be_bytes()].concat();
    system::write_secret(&dir.join(FILE), &contents).map(|()| secret)
}

//! Encrypts and authenticates what passes through NATS, with XChaCha20-Poly1305.
//!
//! ```text
//! sealed = nonce (24 random bytes) ‖ ciphertext ‖ tag
//! ```

use std::io;

use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use chacha20poly1305::{XChaCha20Poly1305, XNonce};
use reprise_journal::system;

const NONCE_BYTES: usize = 24;

/// A key for one purpose, derived from a secret.
#[derive(Clone)]
pub(crate) struct Seal {
    cipher: XChaCha20Poly1305,
    /// Tells a message of another secret from a damaged one.
    pub(crate) key_id: String,
}

impl Seal {
    /// `purpose` is a context of blake3's `derive_key`, so a message for one purpose is never valid for another.
    pub(crate) fn new(purpose: &'static str, secret: &str) -> Self {
        let key = blake3::derive_key(purpose, secret.trim().as_bytes());
        let key_id = hex::encode(&blake3::derive_key("reprise 2 key id", &key)[..4]);
        Self { cipher: XChaCha20Poly1305::new(&key.into()), key_id }
    }

    /// `context` is authenticated with the bytes, but is not part of the result.
    pub(crate) fn seal(&self, context: &[u8], bytes: &[u8]) -> io::Result<Vec<u8>> {
        let nonce = system::random_bytes::<NONCE_BYTES>()?;
        let sealed =
            self.cipher.encrypt(&XNonce::from(nonce), Payload { msg: bytes, aad: context });
        Ok([&nonce[..], &sealed.map_err(io::Error::other)?].concat())
    }

    /// The bytes, if this key has sealed them with this context.
    pub(crate) fn open(&self, context: &[u8], sealed: &[u8]) -> Option<Vec<u8>> {
        let (nonce, rest) = sealed.split_first_chunk::<NONCE_BYTES>()?;
        self.cipher.decrypt(&XNonce::from(*nonce), Payload { msg: rest, aad: context }).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_secret_purpose_context_and_bytes_open() {
        let seal = Seal::new("one purpose", "a secret");
        let sealed = seal.seal(b"context", b"a seed").unwrap();
        assert_eq!(seal.open(b"context", &sealed).unwrap(), b"a seed");
        assert_ne!(seal.seal(b"context", b"a seed").unwrap(), sealed);
        assert_eq!(seal.open(b"another", &sealed), None);
        for other in [Seal::new("another", "a secret"), Seal::new("one purpose", "another")] {
            assert_eq!(other.open(b"context", &sealed), None);
            assert_ne!(other.key_id, seal.key_id);
        }
        for place in 0..sealed.len() {
            let mut changed = sealed.clone();
            changed[place] ^= 1;
            assert_eq!(seal.open(b"context", &changed), None);
            assert_eq!(seal.open(b"context", &sealed[..place]), None);
        }
    }
}

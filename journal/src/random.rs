//! Random ids and salts. The system is asked once, so that making one cannot fail.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::system;

pub(crate) struct Random {
    key: [u8; 32],
    count: AtomicU64,
}

impl Random {
    pub(crate) fn new() -> io::Result<Self> {
        Ok(Self { key: system::random_bytes()?, count: 0.into() })
    }

    pub(crate) fn bytes(&self) -> [u8; 16] {
        let count = self.count.fetch_add(1, Ordering::Relaxed);
        let hash = blake3::keyed_hash(&self.key, &count.to_le_bytes());
        std::array::from_fn(|place| hash.as_bytes()[place])
    }
}

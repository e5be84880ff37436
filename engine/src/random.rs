//! Random streams. Each purpose has its own stream, so an extra draw for one purpose does not
//! change the numbers of another.
//!
//! Only the raw ChaCha20 words come from a library. Ranges and shuffles are our own, because `rand`
//! has changed those between releases, which would change how old logs play.

use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use smallvec::SmallVec;

use crate::hash::Domain;
use crate::{Draw, Seed, Silent, Sink};

static DOMAIN: Domain = Domain::new("reprise 1 random stream");

impl Seed {
    /// The stream for one purpose, such as `("battle", 7)`.
    pub fn stream(&self, label: &str, index: u32) -> Stream {
        Stream { words: ChaCha20Rng::from_seed(self.derive(label, index).0), draws: 0 }
    }

    /// Another seed, which tells nothing about this one or its other derivations.
    pub fn derive(&self, label: &str, index: u32) -> Seed {
        let mut bytes = SmallVec::<[u8; 64]>::from_slice(&self.0);
        bytes.extend_from_slice(&index.to_le_bytes());
        bytes.extend_from_slice(label.as_bytes());
        Seed(DOMAIN.hash(&bytes).0)
    }

    /// A seed from text that a person has typed. 64 hex digits are taken as the seed itself, and
    /// any other text is hashed.
    pub fn from_phrase(phrase: &str) -> Seed {
        let hashed = || Seed(blake3::derive_key("reprise 1 seed phrase", phrase.as_bytes()));
        phrase.parse().unwrap_or_else(|_| hashed())
    }
}

/// The random numbers of one purpose in one run.
#[derive(Debug, Clone)]
pub struct Stream {
    words: ChaCha20Rng,
    draws: u32,
}

impl Stream {
    /// An unbiased number below `bound`, reported to `sink` under `name`. A bound of 0 gives 0.
    #[inline]
    pub fn roll<E>(&mut self, name: &'static str, bound: u32, sink: &mut impl Sink<E>) -> u32 {
        let value = self.below(bound);
        sink.draw(Draw { name, bound, value });
        value
    }

    /// Puts `items` in a uniformly random order, from the last place to the second.
    pub fn shuffle<T, E>(&mut self, name: &'static str, items: &mut [T], sink: &mut impl Sink<E>) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.roll(name, last as u32 + 1, sink) as usize);
        }
    }

    /// An unnamed draw, for bots and tests. Rules use [`roll`](Self::roll), which a trace can show.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        self.draws = self.draws.wrapping_add(1);
        // The high half of word × bound, rejecting the few low halves that would bias it.
        loop {
            let product = u64::from(self.words.next_u32()) * u64::from(bound);
            let low = product as u32;
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 32) as u32;
            }
        }
    }

    /// One of `items`, for bots and tests.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.roll::<()>("pick", items.len() as u32, &mut Silent) as usize)
    }

    /// How many numbers have been drawn.
    pub fn draws(&self) -> u32 {
        self.draws
    }
}

/// The expected values come from Python's `blake3` and `cryptography`, following `docs/format.md`.
#[cfg(test)]
mod tests {
    use super::*;

    fn stream(label: &str, index: u32) -> Stream {
        Seed(std::array::from_fn(|byte| byte as u8)).stream(label, index)
    }

    #[test]
    fn ranges_are_pinned() {
        let mut draft = stream("draft", 3);
        assert_eq!([100; 8].map(|bound| draft.below(bound)), [5, 81, 76, 64, 57, 13, 36, 69]);
        // This bound rejects three words in ten.
        let mut battle = stream("battle", 7);
        assert_eq!(
            [3_000_000_000; 8].map(|bound| battle.below(bound)),
            [
                2312619764, 2396349347, 47377972, 1668437923, 1166072393, 2067430823, 2992199995,
                830715939
            ]
        );
        assert_eq!((battle.draws(), battle.below(0), battle.below(1)), (8, 0, 0));
    }

    #[test]
    fn the_shuffle_is_pinned() {
        let mut cards: [u8; 12] = std::array::from_fn(|card| card as u8);
        stream("draft", 0).shuffle::<_, ()>("offer", &mut cards, &mut Silent);
        assert_eq!(cards, [8, 6, 5, 2, 11, 10, 1, 0, 7, 9, 4, 3]);
    }
}

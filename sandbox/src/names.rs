//! The refusal codes and draw names of one module. The engine takes these as `&'static str`, so each is
//! leaked once, and their number is bounded.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

const MOST_NAMES: usize = 1000;
const NAME_BYTES: usize = 64;

#[derive(Default)]
pub(crate) struct Names(Mutex<HashSet<&'static str>>);

impl Names {
    /// `name` as a lasting string, unless it is not a short word or there are too many.
    pub(crate) fn intern(&self, name: &str) -> Option<&'static str> {
        let is_word =
            name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-. ".contains(&byte));
        if !is_word || !(1..=NAME_BYTES).contains(&name.len()) {
            return None;
        }
        let mut names = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if names.len() < MOST_NAMES && !names.contains(name) {
            names.insert(name.to_owned().leak());
        }
        names.get(name).copied()
    }
}

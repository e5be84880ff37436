//! The buttons and axes that a game declares, and one player's values for them.

use serde::{Serialize, Serializer};
use serde_json::Value;
use smallvec::SmallVec;

/// A button or an axis that each player has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Input {
    pub(super) name: &'static str,
    pub(super) is_button: bool,
    pub(super) least: i32,
    pub(super) most: i32,
}

impl Input {
    /// An input that is held or released.
    pub const fn button(name: &'static str) -> Self {
        Self { name, is_button: true, least: 0, most: 1 }
    }

    /// A whole number from `least` to `most`, such as a pointer's position.
    ///
    /// # Panics
    ///
    /// If `least` is above `most`.
    pub const fn axis(name: &'static str, least: i32, most: i32) -> Self {
        assert!(least <= most, "the least value of an axis is above its greatest");
        Self { name, is_button: false, least, most }
    }

    /// The value when the player does nothing.
    pub(super) fn rest(self) -> i32 {
        0.clamp(self.least, self.most)
    }
}

/// One player's inputs at one tick.
///
/// ```
/// use reprise_engine::real_time::{Input, Inputs};
///
/// const INPUTS: &[Input] = &[Input::button("fire"), Input::axis("x", 0, 799)];
/// let inputs = Inputs::resting(INPUTS).with_button("fire", true).with_axis("x", 900);
/// assert!(inputs.is_held("fire"));
/// assert_eq!(inputs.axis("x"), 799);
/// ```
///
/// # Panics
///
/// Each method that takes a name panics if the game declares no such button or axis.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Inputs {
    pub(super) declared: &'static [Input],
    /// In the order of `declared`. A held button is 1.
    pub(super) values: SmallVec<[i32; 8]>,
}

impl Inputs {
    /// Every button released, and every axis at 0, or at the end of its range that is nearest to 0.
    pub fn resting(declared: &'static [Input]) -> Self {
        Self { declared, values: declared.iter().map(|input| input.rest()).collect() }
    }

    /// Whether a button is held.
    #[inline]
    pub fn is_held(&self, button: &str) -> bool {
        self.values[self.index(button, true)] != 0
    }

    /// The value of an axis.
    #[inline]
    pub fn axis(&self, axis: &str) -> i32 {
        self.values[self.index(axis, false)]
    }

    /// These inputs, with a button held or released.
    pub fn with_button(mut self, button: &str, is_held: bool) -> Self {
        let index = self.index(button, true);
        self.values[index] = i32::from(is_held);
        self
    }

    /// These inputs, with an axis at `value`, or at the nearest end of its range.
    pub fn with_axis(mut self, axis: &str, value: i32) -> Self {
        let index = self.index(axis, false);
        self.values[index] = value.clamp(self.declared[index].least, self.declared[index].most);
        self
    }

    #[inline]
    fn index(&self, name: &str, is_button: bool) -> usize {
        let is_it = |input: &Input| input.is_button == is_button && input.name == name;
        self.declared.iter().position(is_it).unwrap_or_else(|| {
            panic!("the game declares no {} `{name}`", if is_button { "button" } else { "axis" })
        })
    }
}

/// As JSON, an object such as `{"fire": true, "x": 12}`.
impl Serialize for Inputs {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.declared.iter().zip(&self.values).map(|(input, &value)| {
            (input.name, if input.is_button { Value::from(value != 0) } else { Value::from(value) })
        }))
    }
}

//! A battle's random draws. Each has a name, by which a test can script it.

use reprise_engine::{Sink, Stream};

use crate::effect::Effect;

/// Lets a test override draws. It takes a draw's name, its bound and the value that the random
/// stream gave, and returns the value to use.
#[cfg(test)]
pub(super) type Script = Box<dyn FnMut(&'static str, u32, u32) -> u32>;

pub(super) struct Dice {
    stream: Stream,
    #[cfg(test)]
    pub(super) script: Option<Script>,
}

impl Dice {
    pub(super) fn new(stream: Stream) -> Self {
        Self {
            stream,
            #[cfg(test)]
            script: None,
        }
    }

    pub(super) fn roll(
        &mut self,
        name: &'static str,
        bound: u32,
        sink: &mut impl Sink<Effect>,
    ) -> u32 {
        let value = self.stream.roll(name, bound, sink);
        #[cfg(test)]
        if let Some(script) = &mut self.script {
            return script(name, bound, value);
        }
        value
    }

    pub(super) fn draws(&self) -> u32 {
        self.stream.draws()
    }
}

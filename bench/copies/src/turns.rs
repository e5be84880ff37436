//! The attempts at a turn-based game: simulated ones, or real records.

use reprise_core::log::{Action, Header, UnverifiedLog};
use reprise_core::{Ruleset, Stream};

use crate::disguises::Original;
use crate::players::{self, Player};
use crate::trial::{Attempt, Disguise, Source};

pub(crate) struct Turns {
    pub(crate) ruleset: Ruleset,
    pub(crate) header: Header,
    /// Real games. Attempts past these are simulated.
    pub(crate) records: Vec<Vec<Action>>,
}

impl Source for Turns {
    type Play = Vec<Action>;

    fn honest(&self, number: u32, random: &mut Stream) -> Attempt<Vec<Action>> {
        let Self { ruleset, header, records } = self;
        let record = records.get(number as usize).cloned();
        let play = record.unwrap_or_else(|| Player::any(random).play(ruleset, header, &[], random));
        let scores = players::after(ruleset, header, &play).and_then(|run| run.scores());
        let score = scores.map_or(0, |scores| scores[0]);
        Attempt { log: players::log(header, &play), score, play }
    }

    fn copy(
        &self,
        original: &Attempt<Vec<Action>>,
        disguise: Disguise,
        random: &mut Stream,
    ) -> Option<UnverifiedLog> {
        let original =
            Original { ruleset: &self.ruleset, header: &self.header, actions: &original.play };
        let copy = match disguise {
            Disguise::Padding => original.padded(random),
            Disguise::Reordering => original.reordered(random),
            Disguise::Ending => original.with_other_ending(random),
            Disguise::LastingChange => original.with_lasting_change(random),
        };
        Some(players::log(&self.header, &copy?))
    }
}

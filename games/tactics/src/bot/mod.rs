//! The bots. They are not part of the rules.

mod draft;
mod greedy;
mod lookahead;

use reprise_engine::{Difficulty, Stream};

use self::greedy::Carelessness;
use super::Tactics;
use super::board::Cell;
use super::state::{Phase, State};
use super::wire::Command;

const EASY: Carelessness = Carelessness { noise: 60, random_action_odds: 4 };
/// The rare random action also makes matches use what a greedy bot never would.
const NORMAL: Carelessness = Carelessness { noise: 8, random_action_odds: 20 };

impl Tactics {
    pub(super) fn choose(
        &self,
        difficulty: Difficulty,
        state: &State,
        random: &mut Stream,
    ) -> Option<Command> {
        match (state.phase, difficulty) {
            (Phase::Draft, Difficulty::Easy) => self.any_command(state, random, |_| true),
            (Phase::Draft, Difficulty::Normal) => self.pick_unit(state, 35, random),
            (Phase::Draft, Difficulty::Hard) => self.pick_unit(state, 10, random),
            (Phase::Placement, _) => {
                self.any_command(state, random, |command| self.is_good_place(state, command))
            }
            (Phase::Battle, Difficulty::Easy) => self.greedy_command(state, EASY, random),
            (Phase::Battle, Difficulty::Normal) => self.greedy_command(state, NORMAL, random),
            (Phase::Battle, Difficulty::Hard) => self.lookahead_command(state, random),
        }
    }

    /// A random one of the legal commands that are `wanted`, other than resigning.
    fn any_command(
        &self,
        state: &State,
        random: &mut Stream,
        wanted: impl Fn(&Command) -> bool,
    ) -> Option<Command> {
        let mut legal = self.commands(state);
        legal.retain(|command| *command != Command::Resign && wanted(command));
        random.pick(&legal).cloned()
    }

    /// Casters are placed in the back row, the others in front, and no unit at the side.
    fn is_good_place(&self, state: &State, command: &Command) -> bool {
        let &Command::Place { ref unit, x, y } = command else { return false };
        let is_caster = self.content.kinds.iter().any(|it| *it.name == **unit && it.mana > 0);
        (1..7).contains(&x) && (Cell { x, y }.depth(state.turn) == 0) == is_caster
    }
}

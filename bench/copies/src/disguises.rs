//! Disguised copies of a turn-based run. Each is legal. The verifier's tests use them too.

use reprise_core::log::{Action, Header};
use reprise_core::{Part, Ruleset, Run, Stream};
use serde_json::json;

use super::players::{Player, after, any_command, legal_commands};

const TRIES: u32 = 200;

/// A run to copy. Each disguise gives `None` if it finds no way to change it.
pub(crate) struct Original<'a> {
    pub(crate) ruleset: &'a Ruleset,
    pub(crate) header: &'a Header,
    pub(crate) actions: &'a [Action],
}

impl Original<'_> {
    /// Adds commands that cancel out or do nothing, in 1 to 8 places.
    pub(crate) fn padded(&self, random: &mut Stream) -> Option<Vec<Action>> {
        let mut copy = self.actions.to_vec();
        let mut places = 1 + random.below(8);
        for _ in 0..TRIES {
            let at = random.below(copy.len() as u32) as usize;
            let Some(padding) = self.padding(&copy[..at], &copy[at], random) else { continue };
            let padded = [&copy[..at], &padding, &copy[at..]].concat();
            if self.run(&padded).is_some() {
                copy = padded;
                places -= 1;
            }
            if places == 0 {
                break;
            }
        }
        self.if_changed(copy)
    }

    /// Goes over the run three times, and at two places in three swaps a command with the player's next one,
    /// if the position comes out the same.
    pub(crate) fn reordered(&self, random: &mut Stream) -> Option<Vec<Action>> {
        let mut copy = self.actions.to_vec();
        for _ in 0..3 {
            let mut run = self.run(&[])?;
            for at in 0..copy.len() {
                let next =
                    (at + 1..copy.len()).take(2).find(|&next| copy[next].by() == copy[at].by());
                if let Some(next) = next.filter(|_| random.below(3) > 0) {
                    let before = self.position_after(&mut run, &copy[at..=next]);
                    copy.swap(at, next);
                    if self.position_after(&mut run, &copy[at..=next]) != before {
                        copy.swap(at, next);
                    }
                }
                run.apply(&copy[at]).ok()?;
            }
        }
        self.if_changed(copy)
    }

    /// Drops the last 10 to 30% of the commands, and plays on from there.
    pub(crate) fn with_other_ending(&self, random: &mut Stream) -> Option<Vec<Action>> {
        let kept = self.actions.len() * (70 + random.below(21) as usize) / 100;
        let opening = &self.actions[..kept];
        let copy = Player { slips: 25 }.play(self.ruleset, self.header, opening, random);
        self.if_changed(copy)
    }

    /// Adds one command in the first third that changes the position for good, and not the outcome.
    pub(crate) fn with_lasting_change(&self, random: &mut Stream) -> Option<Vec<Action>> {
        let end = self.run(self.actions)?;
        (0..TRIES).find_map(|_| {
            let (head, tail) =
                self.actions.split_at(random.below(self.actions.len() as u32) as usize / 3);
            let copy = [head, &[any_command(&self.run(head)?, random)?], tail].concat();
            let run = self.run(&copy)?;
            (run.outcome() == end.outcome() && self.position(&run) != self.position(&end))
                .then_some(copy)
        })
    }

    /// Commands that can go between `head` and `next`, and leave the position after `next` as it was.
    fn padding(&self, head: &[Action], next: &Action, random: &mut Stream) -> Option<Vec<Action>> {
        let mut run = self.run(head)?;
        let wanted = self.position_after(&mut run, std::slice::from_ref(next));
        let first = any_command(&run, random)?;
        run.apply(&first).ok()?;
        let endings = match self.taken_back(&first) {
            Some(first_back) => {
                let reply = any_command(&run, random)?;
                let reply_back = self.taken_back(&reply)?;
                vec![vec![reply, first_back, reply_back]]
            }
            None => {
                let seconds = legal_commands(&run).into_iter().map(|second| vec![second]);
                seconds.chain([Vec::new()]).collect()
            }
        };
        let ending = endings.into_iter().find(|ending| {
            self.position_after(&mut run, &[ending, std::slice::from_ref(next)].concat()) == wanted
        })?;
        Some([vec![first], ending].concat())
    }

    /// The reverse of a Xiangqi move.
    fn taken_back(&self, action: &Action) -> Option<Action> {
        let Action::Command { by, command } = action else { return None };
        let command = self.ruleset.to_json(Part::Command, command).ok()?;
        let (from, to) = command["move"].as_str()?.split_at_checked(2)?;
        let back = self.ruleset.from_json(Part::Command, &json!({"move": format!("{to}{from}")}));
        Some(Action::command(*by, &back.ok()?))
    }

    fn run(&self, actions: &[Action]) -> Option<Run> {
        after(self.ruleset, self.header, actions)
    }

    fn if_changed(&self, copy: Vec<Action>) -> Option<Vec<Action>> {
        (copy != self.actions).then_some(copy)
    }

    /// The position that `actions` would lead to, if they are legal. `run` is left as it was.
    fn position_after(&self, run: &mut Run, actions: &[Action]) -> Option<String> {
        let saved = run.save().expect("a built-in game can be saved");
        let played = actions.iter().try_for_each(|action| run.apply(action));
        let position = played.ok().map(|()| self.position(run));
        run.restore(&saved).expect("what was saved can be restored");
        position
    }

    /// Xiangqi's board, since its state hash counts the plies, or any other game's state hash.
    fn position(&self, run: &Run) -> String {
        match self.header.ruleset.as_str() {
            "xiangqi" => run.inspect()["pieces"].to_string(),
            _ => run.state_hash().to_string(),
        }
    }
}

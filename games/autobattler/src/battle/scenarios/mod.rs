//! Scenarios: a drawn board, and the effects expected.
//!
//! ```text
//! scene("b / . / A", "A archer; b armour=5")
//!     .attack('A', 'b')
//!     .check("hit damage, ammo", "hit A b 15; ammo A -1 5");
//! ```
//!
//! A drawing's rows end at `/` or a line's end, and its bottom left is the cell 0, 0. Upper-case
//! letters are side 0 and face north, which is up. Lower-case letters are side 1 and face south.
//! `.` is an empty cell. [`legend`] says what the letters are, and [`lines`] how effects read.

mod legend;
mod lines;

mod ammunition;
mod auras;
mod charge;
mod contagion;
mod damage;
mod deployment;
mod engagement;
mod flanking;
mod frames;
mod impacts;
mod intercept;
mod overwatch;
mod perks;
mod phalanx;
mod resolve;
mod riposte;
mod shred;
mod sight;
mod spells;
mod statuses;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use reprise_engine::Seed;

use super::ai::Plan;
use super::board::{Board, Way};
use super::dice::Dice;
use super::fighter::Fighter;
use super::movement::Path;
use super::prelude::*;
use super::{round, strike, turn};
use crate::content::Contagion;
use crate::team::Spot;

/// A battle in which a test moves the units. Effects gather until [`Scene::check`] takes them.
pub(super) struct Scene {
    battle: Battle<'static, Vec<Effect>>,
    letters: Vec<(char, Id)>,
    draws: Rc<RefCell<VecDeque<(&'static str, u32)>>>,
    /// True until the test first acts. The effects of the deployment are discarded at that point.
    is_fresh: bool,
}

/// Deploys the units of a drawn board. Every unit is vigilant and has all its reactions, and no
/// spell has fired.
pub(super) fn scene(drawing: &str, legend: &str) -> Scene {
    scene_with(drawing, legend, "")
}

/// A [`scene`] with a content file of the test's own.
pub(super) fn scene_with(drawing: &str, legend: &str, toml: &str) -> Scene {
    let rows = drawing.trim().split(['/', '\n']).rev();
    let marks = (0..).zip(rows).flat_map(|(y, row)| {
        let row = row.chars().filter(|mark| !mark.is_whitespace());
        (0..).zip(row).map(move |(x, mark)| (mark, Spot { x, y }))
    });
    let marks: Vec<_> = marks.filter(|&(mark, _)| mark != '.').collect();
    let legend::Cast { content, teams, lead } = legend::read(&marks, legend, toml);

    // The battle borrows these. Leaking them is harmless in a test.
    let content = &*Box::leak(Box::new(content));
    let board = &*Box::leak(Box::new(Board::new(content.board)));
    let sink = Box::leak(Box::new(Vec::new()));

    let draws = Rc::new(RefCell::new(VecDeque::from([("lead", lead)])));
    let mut dice = Dice::new(Seed([0; 32]).stream("battle", 1));
    let script = Rc::clone(&draws);
    dice.script = Some(Box::new(move |name, bound, _| {
        let mut script = script.borrow_mut();
        let next = script.iter().position(|&(scripted, _)| scripted == name);
        next.and_then(|place| script.remove(place)).map_or(bound - 1, |(_, value)| value)
    }));
    let mut battle = Battle::new(content, board, dice, sink);
    super::deployment::deploy(&mut battle, teams.each_ref());
    round::begin(&mut battle);
    battle.round = 0;
    battle.sink.pop();

    let id_at = |spot| battle.on(bit(board.cell(spot, 0))).into_iter().next().unwrap();
    let letters = marks.iter().map(|&(letter, spot)| (letter, id_at(spot))).collect();
    Scene { battle, letters, draws, is_fresh: true }
}

fn way(letter: char) -> Way {
    Way::North.turned("NESW".find(letter).expect("a way is N, E, S or W"))
}

impl Scene {
    pub(super) fn id(&self, letter: char) -> Id {
        let found = self.letters.iter().find(|&&(drawn, _)| drawn == letter);
        let &(_, id) = found.expect("the letter is drawn");
        id
    }

    pub(super) fn unit(&self, letter: char) -> &Fighter {
        &self.battle[self.id(letter)]
    }

    /// Runs a closure on the battle and the number of the unit that `letter` stands for.
    pub(super) fn with(
        &mut self,
        letter: char,
        act: impl FnOnce(&mut Battle<'static, Vec<Effect>>, Id),
    ) -> &mut Self {
        let id = self.id(letter);
        act(self.begin(), id);
        self
    }

    fn begin(&mut self) -> &mut Battle<'static, Vec<Effect>> {
        if std::mem::take(&mut self.is_fresh) {
            self.battle.sink.clear();
        }
        &mut self.battle
    }

    /// Changes a unit's state, and reports nothing.
    pub(super) fn set(&mut self, letter: char, change: impl FnOnce(&mut Fighter)) -> &mut Self {
        self.with(letter, |battle, id| {
            change(&mut battle[id]);
            super::status::update_sets(battle, id);
            super::contagion::update_sets(battle, id);
        })
    }

    pub(super) fn hp(&mut self, letter: char, hp: i32) -> &mut Self {
        self.set(letter, |unit| unit.hp = hp)
    }

    pub(super) fn resolve(&mut self, letter: char, resolve: i32) -> &mut Self {
        self.set(letter, |unit| unit.resolve = resolve)
    }

    /// Takes all of a unit's resolve, so that it retreats or crumbles, and reports nothing.
    pub(super) fn broken(&mut self, letter: char) -> &mut Self {
        self.quietly(letter, |battle, id| {
            super::resolve::lose(battle, id, battle[id].resolve, Cause::Hit)
        })
    }

    /// `toward` is `N`, `E`, `S` or `W`.
    pub(super) fn face(&mut self, letter: char, toward: char) -> &mut Self {
        self.set(letter, |unit| unit.facing = way(toward))
    }

    pub(super) fn infect(&mut self, letter: char, kind: Contagion) -> &mut Self {
        self.quietly(letter, |battle, id| super::contagion::infect(battle, id, kind))
    }

    pub(super) fn status(&mut self, letter: char, status: Status, turns: u8) -> &mut Self {
        self.set(letter, |unit| unit.statuses[status as usize] = turns)
    }

    /// Ends a unit's vigilance, as if it had moved.
    pub(super) fn end_vigilance(&mut self, letter: char) -> &mut Self {
        self.with(letter, |battle, id| battle.vigilant.set(id, false))
    }

    fn quietly(
        &mut self,
        letter: char,
        act: impl FnOnce(&mut Battle<'static, Vec<Effect>>, Id),
    ) -> &mut Self {
        self.with(letter, |battle, id| {
            let before = battle.sink.len();
            act(battle, id);
            battle.sink.truncate(before);
        })
    }

    /// Sets the results of the next draws with this name. Every other draw gives its highest value,
    /// so a chance below 100% never succeeds.
    pub(super) fn draws(&mut self, name: &'static str, values: &[u32]) -> &mut Self {
        self.draws.borrow_mut().extend(values.iter().map(|&value| (name, value)));
        self
    }

    /// Fires the early spells.
    pub(super) fn open(&mut self) -> &mut Self {
        super::spells::open(self.begin());
        self
    }

    /// Plays one attack and the reactions to it, outside any turn.
    pub(super) fn attack(&mut self, letter: char, target: char) -> &mut Self {
        let target = self.id(target);
        self.with(letter, |battle, id| strike::attack(battle, id, target, None))
    }

    /// Uses the unit's first skill, outside any turn.
    pub(super) fn cast(&mut self, letter: char, centre: char) -> &mut Self {
        let centre = self.id(centre);
        self.with(letter, |battle, id| super::skills::cast(battle, id, 0, centre))
    }

    /// The cells of steps such as `"NNE"`.
    pub(super) fn path(&self, letter: char, steps: &str) -> Path {
        let mut cell = self.unit(letter).cell;
        let step = |step| {
            cell = self.battle.board.next(cell, way(step)).expect("the path is on the board");
            cell
        };
        steps.chars().map(step).collect()
    }

    /// Plays a move with no action, outside any turn.
    pub(super) fn walk(&mut self, letter: char, steps: &str) -> &mut Self {
        let plan = Plan::FallBack(self.path(letter, steps));
        self.with(letter, |battle, id| turn::carry_out(battle, id, plan))
    }

    /// Plays a move toward an enemy and then an action, outside any turn.
    pub(super) fn rush(&mut self, letter: char, steps: &str, prey: char) -> &mut Self {
        let plan = Plan::Fight { path: self.path(letter, steps), prey: Some(self.id(prey)) };
        self.with(letter, |battle, id| turn::carry_out(battle, id, plan))
    }

    /// Plays a whole turn, as the unit's AI chooses.
    pub(super) fn turn(&mut self, letter: char) -> &mut Self {
        self.with(letter, turn::play)
    }

    /// Plays a whole turn with the given plan.
    pub(super) fn turn_by(&mut self, letter: char, plan: Plan) -> &mut Self {
        self.with(letter, |battle, id| turn::play_by(battle, id, |_, _| plan))
    }

    /// Plays a whole turn in which the unit does not move, act or rest.
    pub(super) fn pass(&mut self, letter: char) -> &mut Self {
        self.turn_by(letter, Plan::FallBack(Path::new()))
    }

    /// Plays a whole round, as the units' AI chooses.
    pub(super) fn round(&mut self) -> &mut Self {
        round::play(self.begin());
        self
    }

    /// Ends a round and starts the next, with no turns.
    pub(super) fn next_round(&mut self) -> &mut Self {
        super::auras::age_relics(self.begin());
        round::begin(self.begin());
        self
    }

    /// Takes the effects so far, and compares those that `shown` asks for with `expected`, whose
    /// lines end at `;` or a line's end.
    #[track_caller]
    pub(super) fn check(&mut self, shown: &str, expected: &str) -> &mut Self {
        let effects = std::mem::take(self.battle.sink);
        let expected = expected.split([';', '\n']).map(str::trim).filter(|line| !line.is_empty());
        assert_eq!(
            lines::render(&effects, shown, &self.letters),
            expected.collect::<Vec<_>>(),
            "all effects: {:?}",
            lines::all(&effects, &self.letters)
        );
        self
    }
}

//! Tests of the rules, and the fixture that they share.

mod battles;
mod bots;
mod chart;
mod coverage;
mod legal;
mod numbers;
mod runs;
mod shore;
mod withdrawal;

use std::sync::LazyLock;

use reprise_engine::{Difficulty, Silent};
use serde_json::{Value, json};

use super::map::Place;
use super::ship::Ship;
use super::state::Phase;
use super::*;

/// The rules that the versions share are tested on version 1, whose numbers never change.
static FLEET: LazyLock<Fleet> = LazyLock::new(|| Fleet::v1().unwrap());
static FLEET_2: LazyLock<Fleet> = LazyLock::new(|| Fleet::v2().unwrap());
const PLAYER: Actor = Actor::Player(0);

fn item(name: &str) -> u8 {
    FLEET.content.equipment.find("equipment", name).unwrap()
}

fn ship(hull: &str, hp: u16, items: &[&str]) -> Ship {
    ship_of(&FLEET, hull, hp, items)
}

/// A ship with each piece in the first free slot that takes it.
fn ship_of(game: &Fleet, hull: &str, hp: u16, items: &[&str]) -> Ship {
    let content = &game.content;
    let mut ship = Ship { hp, ..Ship::new(content.hulls.find("hull", hull).unwrap(), content) };
    for id in items.iter().map(|name| content.equipment.find("equipment", name).unwrap()) {
        let mut slots = ship.slots.iter_mut().zip(&content.hulls[ship.hull].slots);
        let free =
            slots.find(|(held, slot)| held.is_none() && slot.takes(content.equipment[id].kind));
        let (held, _) = free.unwrap();
        *held = Some(id);
    }
    ship
}

fn of_kind<'a>(effects: &'a [Value], kind: &str) -> Vec<&'a Value> {
    effects.iter().filter(|effect| effect["kind"] == kind).collect()
}

#[derive(Clone)]
struct Table {
    game: &'static Fleet,
    state: State,
    seed: Seed,
}

impl Table {
    fn new(index: u32) -> Self {
        Self::of(&FLEET, index)
    }

    fn of(game: &'static Fleet, index: u32) -> Self {
        let seed = Seed::from_phrase("fleet").derive("run", index);
        Self {
            game,
            state: game.start(&Setup {}, &Start::new(seed, 1, None), &mut Silent).unwrap(),
            seed,
        }
    }

    fn with(mut self, ships: impl IntoIterator<Item = (usize, Ship)>) -> Self {
        self.state.berths = Default::default();
        ships.into_iter().for_each(|(berth, ship)| self.state.berths[berth] = Some(ship));
        self
    }

    /// Turns a node next to the port into one of this kind, and sails there.
    fn enter(mut self, kind: Place, secret: u8) -> Self {
        self.state.map[1].kind = kind;
        self.state.map[1].secret = Some(secret);
        self.play(json!({ "sail": { "node": 10 } }));
        self
    }

    fn meet(self, kind: Place, squadron: &str) -> Self {
        let squadron = self.game.content.enemies.find("squadron", squadron).unwrap();
        self.enter(kind, squadron)
    }

    fn event(self, event: &str) -> Self {
        let event = self.game.content.events.find("event", event).unwrap();
        self.enter(Place::Event, event)
    }

    fn apply(&mut self, command: &Command) -> Result<Vec<Value>, Refusal> {
        let mut effects: Vec<Effect> = Vec::new();
        self.game.apply(&mut self.state, PLAYER, command, &self.seed, &mut effects)?;
        Ok(effects.iter().map(|effect| json!(effect)).collect())
    }

    #[track_caller]
    fn play(&mut self, command: Value) -> Vec<Value> {
        self.apply(&serde_json::from_value(command).unwrap()).unwrap()
    }

    #[track_caller]
    fn refuses(&mut self, command: Value, code: &str) {
        let before = self.state.clone();
        assert_eq!(self.apply(&serde_json::from_value(command).unwrap()).unwrap_err().code, code);
        assert_eq!(self.state, before);
    }

    fn hp(&self) -> Vec<u16> {
        self.state.ships().map(|(_, ship)| ship.hp).collect()
    }

    /// Plays to the end. After each command, calls `each` with the table as it was before, the
    /// command and its effects. Half of the commands are random legal ones other than `abandon`,
    /// and half are the bot's.
    fn wander(mut self, mut each: impl FnMut(&Self, &Command, &[Value])) -> Self {
        let mut random = self.seed.stream("wander", 0);
        while self.state.ending.is_none() {
            let mut legal = self.game.legal(&self.state, PLAYER);
            assert_eq!(legal.pop(), Some(Command::Abandon));
            let any = random.pick(&legal).unwrap().clone();
            let bots = self.game.bot(&self.state, 0, &mut random).unwrap();
            assert!(legal.contains(&bots), "{bots:?} with seed {}", self.seed);
            let before = self.clone();
            let command = if random.below(2) == 0 { any } else { bots };
            let effects = self.apply(&command).unwrap();
            each(&before, &command, &effects);
        }
        self
    }
}

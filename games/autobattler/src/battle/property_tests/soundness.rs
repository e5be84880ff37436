//! Checks the invariants that hold after every turn of every battle.

use reprise_engine::{Draw, Silent, Sink};

use super::arena::{DUEL, STANDARD, TestBattle, everywhere};
use super::ledger::{Entry, Ledger};
use crate::battle::fighter::Morale;
use crate::battle::prelude::*;
use crate::battle::{ROUND_LIMIT, auras, round, spells, status, turn};
use crate::content::Contagion;

/// A recorded step of a battle, from which the battle can be replayed one turn at a time.
enum ReplayStep {
    Round,
    Order { bound: u32 },
    Turn(Id),
}

struct ReplaySteps(Vec<ReplayStep>);

impl Sink<Effect> for ReplaySteps {
    fn effect(&mut self, effect: Effect) {
        match effect {
            Effect::Round { .. } => self.0.push(ReplayStep::Round),
            Effect::Turn { unit } => self.0.push(ReplayStep::Turn(unit.into())),
            _ => {}
        }
    }

    fn draw(&mut self, Draw { name, bound, .. }: Draw) {
        self.0.extend((name == "order").then_some(ReplayStep::Order { bound }));
    }
}

/// Replays a battle and inspects the field after every turn. Comparing digests at the end proves
/// that the replay matches the real battle.
pub(super) fn audit(test_battle: &TestBattle) {
    let mut steps = ReplaySteps(Vec::new());
    let mut ledger = Ledger::default();
    let report = test_battle.fight(&mut steps);
    let battle = &mut test_battle.deployed(test_battle.dice(), &mut ledger);
    spells::open(battle);
    inspect(battle, battle.sink);
    for step in steps.0 {
        match step {
            ReplayStep::Round => {
                if battle.round > 0 {
                    auras::age_relics(battle);
                }
                round::begin(battle);
            }
            ReplayStep::Order { bound } => drop(battle.roll("order", bound)),
            ReplayStep::Turn(id) => {
                turn::play(battle, id);
                inspect(battle, battle.sink);
            }
        }
    }
    assert_eq!(battle.digest(battle.dice.draws()), report.digest);
    let stands = [0, 1].map(|side| !(battle.alive & Ids::side(side)).is_empty());
    assert!(report.rounds <= ROUND_LIMIT && (stands != [true; 2] || report.rounds == ROUND_LIMIT));
    assert_eq!(report.winner, (stands[0] != stands[1]).then_some(stands[1].into()));
}

fn inspect(field: &Field, ledger: &Ledger) {
    let mut occupied = [0; 2];
    for id in field.alive {
        let cell = bit(field[id].cell);
        assert_eq!(cell & field.board.all & !(occupied[0] | occupied[1]), cell, "unit {id}'s cell");
        assert_eq!(field.on(cell), Ids::one(id));
        occupied[side_of(id)] |= cell;
    }
    assert_eq!(field.occupied, occupied);
    assert_eq!(field.alive & field.deployed, field.alive);
    assert_eq!(field.vigilant & field.helpless & field.alive, Ids::NONE);

    for id in field.deployed {
        let unit = &field[id];
        let dead = !field.alive.has(id);
        let within = |what, value: i32, most: i32| {
            assert!((0..=most).contains(&value), "unit {id} has {what} {value}: {unit:?}");
        };
        within("HP", unit.hp, unit.full_hp);
        within("resolve", unit.resolve, if unit.suffers(Contagion::Curse) { 90 } else { 100 });
        within("ammunition", unit.ammo, unit.full_ammo);
        within("dodge", status::dodge(field, id), 50);
        within("barrier", unit.barrier, u16::MAX.into());
        within("ripostes", field.ripostes[id].into(), unit.hits.into());
        let floor = match unit.tags {
            tags if tags.has(Tag::Ethereal) => 100,
            tags if tags.has(Tag::Adamantine) => 80,
            _ => 40,
        };
        within("shred", unit.shred, unit.armour - unit.armour * floor / 100);
        assert_eq!(unit.hp == 0, dead, "unit {id}");
        if !dead {
            let broken =
                if unit.body == Body::Living { Morale::Retreating } else { Morale::Crumbling };
            let fits = if unit.morale == broken {
                unit.resolve < 25
            } else {
                unit.morale == Morale::Ready && unit.resolve > 0
            };
            assert!(fits, "unit {id}'s morale: {unit:?}");
            assert_eq!(
                field.helpless.has(id),
                unit.is(Status::Stunned) || unit.morale == Morale::Retreating
            );
        }
        let at = field.board.xy(unit.cell);
        let hp = unit.hp;
        let resolve = unit.resolve;
        let entry = Entry { at, hp, resolve, shred: unit.shred, armour: unit.armour, dead };
        assert_eq!(ledger.units[&(id as u8)], entry, "the effects' account of unit {id}");
    }
}

#[test]
fn the_field_is_sound_and_the_effects_explain_it_after_every_turn() {
    everywhere(400, audit);
}

#[test]
#[should_panic = "the effects' account of unit 0"]
fn a_change_without_an_effect_is_caught() {
    let test_battle = STANDARD.test_battle(0, Default::default());
    let mut ledger = Ledger::default();
    let battle = &mut test_battle.deployed(test_battle.dice(), &mut ledger);
    battle[0].resolve -= 1;
    inspect(battle, battle.sink);
}

#[test]
fn listening_changes_nothing_and_the_last_effect_is_the_end() {
    everywhere(200, |test_battle| {
        let (report, effects) = test_battle.effects();
        assert_eq!(test_battle.fight(&mut Silent), report);
        let end = Effect::BattleEnd { winner: report.winner, rounds: report.rounds };
        assert_eq!(effects.iter().position(|it| *it == end), Some(effects.len() - 1));
    });
}

#[test]
fn under_two_battles_in_a_hundred_reach_the_round_limit() {
    for arena in [&STANDARD, &DUEL] {
        let mut stalled = Vec::new();
        arena.each(1000, |test_battle| {
            stalled.extend(
                (test_battle.fight(&mut Silent).rounds == ROUND_LIMIT).then_some(test_battle.seed),
            );
        });
        assert!(stalled.len() < 20, "seeds {stalled:?}");
    }
}

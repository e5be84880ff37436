//! Tracks a battle from its effects alone, and checks that every reported number adds up.

use std::collections::BTreeMap;

use reprise_engine::Sink;

use crate::effect::{Arc, Effect, Hit};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) at: (u8, u8),
    pub(super) hp: i32,
    pub(super) resolve: i32,
    pub(super) shred: i32,
    pub(super) armour: i32,
    pub(super) dead: bool,
}

#[derive(Default)]
pub(super) struct Ledger {
    pub(super) units: BTreeMap<u8, Entry>,
    /// How much of the next reported damage a barrier has absorbed.
    absorbed: i32,
}

impl Ledger {
    fn living(&mut self, unit: u8) -> &mut Entry {
        let entry = self.units.get_mut(&unit).unwrap();
        assert!(!entry.dead, "unit {unit} is dead");
        entry
    }

    fn wound(&mut self, unit: u8, damage: i32, hp: i32) {
        let through = damage - std::mem::take(&mut self.absorbed);
        let entry = self.living(unit);
        entry.hp = (entry.hp - through).max(0);
        assert!(through >= 0 && entry.hp == hp, "{damage} damage leaves {entry:?}, not {hp} HP");
    }

    fn place(&mut self, unit: u8, at: (u8, u8)) {
        assert!(self.units.values().all(|it| it.dead || it.at != at), "{at:?} is taken");
        self.living(unit).at = at;
    }
}

impl Sink<Effect> for Ledger {
    fn effect(&mut self, effect: Effect) {
        match effect {
            Effect::Deploy { unit, x, y, hp, armour, .. } => {
                let entry =
                    Entry { at: (u8::MAX, 0), hp, armour, resolve: 100, ..Entry::default() };
                assert_eq!(self.units.insert(unit, entry), None);
                self.place(unit, (x, y));
            }
            Effect::Step { unit, x, y } | Effect::Knockback { unit, x, y } => {
                self.place(unit, (x, y))
            }
            Effect::Barrier { change, .. } => self.absorbed = (-change).max(0),
            Effect::Hit(hit) => {
                adds_up(&hit);
                let target = self.living(hit.target);
                assert!(hit.magic || (hit.armour, hit.shred) == (target.armour, target.shred));
                self.wound(hit.target, hit.damage, hit.hp);
            }
            Effect::Damage { unit, damage, hp, .. } => self.wound(unit, damage, hp),
            Effect::Heal { unit, healed, hp, .. } => {
                self.living(unit).hp += healed;
                assert_eq!(self.living(unit).hp, hp, "{effect:?}");
            }
            Effect::Resolve { unit, change, resolve, .. } => {
                self.living(unit).resolve += change;
                assert_eq!(self.living(unit).resolve, resolve, "{effect:?}");
            }
            Effect::Shred { unit, stacks, .. } => self.living(unit).shred += stacks,
            Effect::Repair { unit, stacks, .. } => self.living(unit).shred -= stacks,
            Effect::Revive { unit, hp } => {
                assert_eq!(std::mem::replace(&mut self.living(unit).hp, hp), 0)
            }
            Effect::Death { unit } => {
                assert_eq!(self.living(unit).hp, 0);
                self.living(unit).dead = true;
            }
            Effect::Turn { unit } => assert!(self.living(unit).hp > 0),
            _ => {}
        }
    }
}

/// Checks a hit against the formula in the documentation of [`Hit`].
fn adds_up(hit: &Hit) {
    assert_eq!(hit.power, hit.base + hit.charge + hit.bonus, "{hit:?}");
    let armour = hit.armour - hit.shred + hit.phalanx + hit.cover;
    assert!(armour >= 0, "{hit:?}");
    let through = (hit.power - if hit.magic { 0 } else { armour }).max(1);
    assert_eq!(hit.damage, through + hit.scaled - hit.shared, "{hit:?}");
    assert!(hit.damage >= 1 && hit.shock >= 0 && hit.absorbed >= 0, "{hit:?}");
    assert!(hit.shock + hit.absorbed >= hit.power, "{hit:?}");
    assert!(hit.arc == Some(Arc::Front) || (hit.phalanx, hit.absorbed) == (0, 0), "{hit:?}");
}

#[test]
#[should_panic = "damage leaves"]
fn a_wound_that_does_not_add_up_is_caught() {
    let mut ledger = Ledger::default();
    ledger.units.insert(0, Entry { hp: 10, ..Entry::default() });
    ledger.wound(0, 3, 6);
}

//! Chooses the ships of a sortie and their equipment, and gives the commands that arrange them so.

use std::cmp::Reverse;

use super::threat::Threat;
use crate::content::{Content, Slot};
use crate::ship::Ship;
use crate::state::{BERTHS, SORTIE, State};
use crate::wire::Command;

/// The slots for weapons. A slot that takes fewer kinds is filled first.
const WEAPON_SLOTS: [Slot; 5] =
    [Slot::Plane, Slot::Torpedo, Slot::LightGun, Slot::MediumGun, Slot::HeavyGun];

/// What a fleet owns, regardless of where it is. An outfit is chosen from this alone, so that the
/// choice does not change while it is carried out.
#[derive(Clone)]
pub(super) struct Assets {
    /// Each ship with its berth, and without its equipment.
    pub(super) ships: Vec<(u8, Ship)>,
    pub(super) items: Vec<u8>,
}

/// A sortie as it should be.
#[derive(Default)]
pub(super) struct Outfit {
    pub(super) strength: i64,
    /// The berth that each of `ships` has now.
    pub(super) berths: Vec<u8>,
    ships: Vec<Ship>,
    /// The equipment that is left over.
    pub(super) spare: Vec<u8>,
}

impl Assets {
    pub(super) fn of(state: &State) -> Self {
        let mut assets = Self { ships: Vec::new(), items: state.inventory.clone() };
        for (berth, ship) in state.ships() {
            assets.items.extend(ship.items());
            let slots = ship.slots.iter().map(|_| None).collect();
            assets.ships.push((berth, Ship { slots, ..ship.clone() }));
        }
        assets.ships.sort_by_key(|(_, ship)| (ship.hull, ship.hp, ship.mods.clone()));
        assets
    }

    /// The same assets with every ship undamaged.
    pub(super) fn repaired(mut self, content: &Content) -> Self {
        self.ships.iter_mut().for_each(|(_, ship)| ship.hp = ship.max_hp(content));
        self
    }

    /// The strongest sortie that can be made of these assets.
    pub(super) fn best_outfit(&self, threat: &Threat<'_>) -> Outfit {
        let mut items = self.items.clone();
        items.sort_by_cached_key(|&item| (Reverse(threat.rank(item)), item));
        let size = self.ships.len().min(SORTIE.into()) as u32;
        let subsets = (0..1_u32 << self.ships.len()).filter(|set| set.count_ones() == size);
        let outfits = subsets.map(|set| {
            let chosen = self.ships.iter().enumerate().filter(|(at, _)| set >> at & 1 == 1);
            let (berths, ships) = chosen.map(|(_, entry)| entry.clone()).unzip();
            let mut outfit = Outfit { strength: 0, berths, ships, spare: items.clone() };
            outfit.arm(threat);
            outfit.fill_utility_slots(threat);
            outfit
        });
        // Of equal outfits this takes the first, so identical ships do not trade places for ever.
        outfits.min_by_key(|outfit| Reverse(outfit.strength)).unwrap_or_default()
    }
}

impl Outfit {
    /// Gives the best weapons to the ships that last longest.
    fn arm(&mut self, threat: &Threat<'_>) {
        let content = threat.content;
        let mut order: Vec<usize> = (0..self.ships.len()).collect();
        order.sort_by_cached_key(|&at| {
            Reverse(threat.endurance(&self.ships[at], self.ships[at].stats(content)))
        });
        for wanted in WEAPON_SLOTS {
            for &at in &order {
                let ship = &mut self.ships[at];
                let slots = content.hulls[ship.hull].slots.iter().zip(&mut ship.slots);
                for (_, held) in slots.filter(|(slot, _)| **slot == wanted) {
                    let fits = |&item: &u8| wanted.takes(content.equipment[item].kind);
                    *held = self.spare.iter().position(fits).map(|best| self.spare.remove(best));
                }
            }
        }
    }

    /// Fits the piece that adds most strength, until no piece adds any.
    fn fill_utility_slots(&mut self, threat: &Threat<'_>) {
        let content = threat.content;
        self.strength = threat.strength(&self.ships);
        loop {
            let mut best = None;
            for at in 0..self.ships.len() {
                let ship = &self.ships[at];
                let mut slots = content.hulls[ship.hull].slots.iter().zip(&ship.slots);
                let free = slots.position(|(slot, held)| *slot == Slot::Utility && held.is_none());
                let Some(slot) = free else { continue };
                for (piece, &item) in self.spare.iter().enumerate() {
                    if Slot::Utility.takes(content.equipment[item].kind) {
                        self.ships[at].slots[slot] = Some(item);
                        let strength = threat.strength(&self.ships);
                        if strength > self.strength {
                            self.strength = strength;
                            best = Some((at, slot, piece));
                        }
                    }
                }
                self.ships[at].slots[slot] = None;
            }
            let Some((at, slot, piece)) = best else { return };
            self.ships[at].slots[slot] = Some(self.spare.remove(piece));
        }
    }

    /// The next command that brings the fleet closer to this outfit, or `None` once it is there.
    pub(super) fn next_step(&self, state: &State, content: &Content) -> Option<Command> {
        self.next_swap(state).or_else(|| self.next_fitting(state, content))
    }

    fn next_swap(&self, state: &State) -> Option<Command> {
        let is_unwanted = |berth: &u8| !self.berths.contains(berth);
        if let Some(&ship) = self.berths.iter().find(|&&berth| berth >= SORTIE) {
            return Some(Command::Swap { ship, with: (0..SORTIE).find(is_unwanted)? });
        }
        let ship = state.sortie().map(|(berth, _)| berth).find(is_unwanted)?;
        let with = (SORTIE..BERTHS).find(|&berth| state.ship(berth).is_err())?;
        Some(Command::Swap { ship, with })
    }

    fn next_fitting(&self, state: &State, content: &Content) -> Option<Command> {
        let mut misfits = Vec::new();
        for (ship, own) in state.ships() {
            let planned = self.berths.iter().position(|&berth| berth == ship);
            for (slot, &held) in (0..).zip(&own.slots) {
                let wanted = planned.and_then(|at| self.ships[at].slots[usize::from(slot)]);
                if held != wanted {
                    misfits.push(Misfit { ship, slot, held, wanted });
                }
            }
        }
        let (needy, item) = misfits.iter().find_map(|it| Some((it, it.wanted?)))?;
        if state.inventory.contains(&item) {
            let item = content.equipment.name(item);
            return Some(Command::Fit { ship: needy.ship, slot: needy.slot, item });
        }
        let holder = misfits.iter().find(|it| it.held == Some(item))?;
        Some(Command::Unfit { ship: holder.ship, slot: holder.slot })
    }
}

/// A slot that does not hold what an outfit has in it.
struct Misfit {
    ship: u8,
    slot: u8,
    held: Option<u8>,
    wanted: Option<u8>,
}

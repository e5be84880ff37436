//! The changes to ships and inventory that commands, dockyards and events share.

use reprise_engine::Sink;

use super::effect::{Effect, emit};
use super::orders::ItemLocation;
use super::ship::Ship;
use super::state::{BERTHS, SORTIE};
use super::view::unit;
use super::voyage::Voyage;

impl<S: Sink<Effect>> Voyage<'_, S> {
    pub(super) fn gain(&mut self, item: u8) {
        self.state.stow(item);
        emit(self.sink, || Effect::Gain { item: self.content.equipment.name(item) });
    }

    pub(super) fn lose(&mut self, from: ItemLocation) {
        let Some(item) = self.remove(from) else { return };
        emit(self.sink, || Effect::Lose { item: self.content.equipment.name(item) });
    }

    pub(super) fn fit(&mut self, berth: u8, slot: u8, item: u8) {
        let content = self.content;
        let Some(ship) = self.state.ship_mut(berth) else { return };
        ship.slots[usize::from(slot)] = Some(item);
        emit(self.sink, || Effect::Fit {
            unit: unit(berth, ship, content),
            slot,
            item: content.equipment.name(item),
        });
    }

    pub(super) fn unfit(&mut self, berth: u8, slot: u8) {
        let Some(item) = self.remove(ItemLocation::Fitted { ship: berth, slot }) else { return };
        self.state.stow(item);
        let content = self.content;
        let Ok(ship) = self.state.ship(berth) else { return };
        emit(self.sink, || Effect::Unfit {
            unit: unit(berth, ship, content),
            slot,
            item: content.equipment.name(item),
        });
    }

    /// Restores a percentage of every ship's hull.
    pub(super) fn repair(&mut self, percent: u32, cause: &'static str) {
        let content = self.content;
        for berth in 0..BERTHS {
            let Some(ship) = self.state.ship_mut(berth) else { continue };
            let amount = ship.share(percent, content).min(ship.max_hp(content) - ship.hp);
            if amount > 0 {
                ship.hp += amount;
                emit(self.sink, || Effect::Repair {
                    unit: unit(berth, ship, content),
                    amount,
                    hp: ship.hp,
                    cause,
                });
            }
        }
    }

    pub(super) fn add_mod(&mut self, berth: u8, id: u8) {
        let content = self.content;
        let Some(ship) = self.state.ship_mut(berth) else { return };
        ship.mods.insert(ship.mods.partition_point(|&it| it < id), id);
        emit(self.sink, || Effect::ModAdded {
            unit: unit(berth, ship, content),
            name: content.mods.name(id),
        });
    }

    pub(super) fn remove_mod(&mut self, berth: u8, id: u8) {
        let content = self.content;
        let Some(ship) = self.state.ship_mut(berth) else { return };
        ship.mods.retain(|&it| it != id);
        emit(self.sink, || Effect::ModRemoved {
            unit: unit(berth, ship, content),
            name: content.mods.name(id),
        });
    }

    /// Adds a ship to the first free berth of the reserve, or else of the sortie. If all are full,
    /// it waits until a ship is scrapped.
    pub(super) fn add_ship(&mut self, ship: Ship) {
        let mut berths = (SORTIE..BERTHS).chain(0..SORTIE);
        let berth = berths.find(|&berth| self.state.ship(berth).is_err()).unwrap_or(BERTHS);
        emit(self.sink, || Effect::NewHull { unit: unit(berth, &ship, self.content), hp: ship.hp });
        *self.state.berths.get_mut(usize::from(berth)).unwrap_or(&mut self.state.newcomer) =
            Some(ship);
    }

    /// Scraps a ship. Its equipment goes to the inventory, and the waiting new ship takes its
    /// berth.
    pub(super) fn scrap(&mut self, berth: u8) {
        for slot in 0..self.state.ship(berth).map_or(0, |ship| ship.slots.len() as u8) {
            self.unfit(berth, slot);
        }
        let mut scrapped = self.state.newcomer.take();
        if let Some(held) = self.state.berths.get_mut(usize::from(berth)) {
            std::mem::swap(held, &mut scrapped);
        }
        let Some(ship) = scrapped else { return };
        emit(self.sink, || Effect::Scrap { unit: unit(berth, &ship, self.content) });
    }
}

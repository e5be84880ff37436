//! The hard bot. It judges each piece of loot and each service by the strongest sortie that it
//! could field against the boss afterwards.

use reprise_engine::Stream;

use super::normal::Bot;
use super::outfit::Assets;
use super::route;
use super::threat::Threat;
use crate::content::{Content, Kind, Slot, TOP_TIER};
use crate::map::{BOSS_ROW, Place};
use crate::ship::Ship;
use crate::state::{BERTHS, Phase, State};
use crate::voyage::DEEP_ROW;
use crate::wire::Command;

/// A sortie that needs a hull from a later dockyard counts for this percentage of its strength.
const FUTURE_HULL_PERCENT: i64 = 92;

pub(crate) fn command(state: &State, content: &Content, random: &mut Stream) -> Option<Command> {
    let normal = Bot { state, content };
    let planner = Planner { state, content, threat: Threat::new(content) };
    if state.newcomer.is_some() {
        return normal.scrap();
    }
    match state.phase {
        Phase::Sortie => planner.prepare().or(Some(Command::Lock)),
        Phase::Loot(offers) => planner.take(offers),
        Phase::Event(event) => normal.answer(event, random),
        Phase::Dockyard(charges @ 1..) => planner.shop(charges),
        Phase::Sailing | Phase::Dockyard(0) => planner
            .rig_crane()
            .or_else(|| route::next_node(state, normal.wear()).map(|node| Command::Sail { node })),
    }
}

struct Planner<'a> {
    state: &'a State,
    content: &'a Content,
    threat: Threat<'a>,
}

/// A service of a dockyard, with the strength that it is expected to add for each charge.
struct Offer {
    gain: i64,
    command: Command,
}

impl Planner<'_> {
    /// The next command that readies the sortie. Before the boss, the ships that could sink stay
    /// in reserve if any other can fight.
    fn prepare(&self) -> Option<Command> {
        let mut assets = Assets::of(self.state);
        let is_safe = |(_, ship): &(u8, Ship)| !ship.is_heavily_damaged(self.content);
        if self.state.here().kind != Place::Boss && assets.ships.iter().any(is_safe) {
            assets.ships.retain(is_safe);
        }
        assets.best_outfit(&self.threat).next_step(self.state, self.content)
    }

    /// Fits a spare crane before a damaged fleet sails. `prepare` replaces it for the next battle.
    fn rig_crane(&self) -> Option<Command> {
        let Self { state, content, .. } = *self;
        state.ships().find(|(_, ship)| ship.hp < ship.max_hp(content))?;
        let is_crane = |item: &u8| content.equipment[*item].kind == Kind::Crane;
        let crane = state.inventory.iter().copied().find(is_crane)?;
        state.ships().find_map(|(ship, own)| {
            let mut slots = content.hulls[own.hull].slots.iter().zip(&own.slots);
            let slot = slots
                .position(|(slot, held)| *slot == Slot::Utility && !held.iter().any(is_crane))?;
            Some(Command::Fit { ship, slot: slot as u8, item: content.equipment.name(crane) })
        })
    }

    /// The strength of the assets after a change.
    fn strength_after(&self, assets: &Assets, change: impl FnOnce(&mut Assets)) -> i64 {
        let mut assets = assets.clone();
        change(&mut assets);
        assets.best_outfit(&self.threat).strength
    }

    fn strength_with_hull(&self, assets: &Assets, hull: u8) -> i64 {
        self.strength_after(assets, |it| it.ships.push((BERTHS, Ship::new(hull, self.content))))
    }

    fn take(&self, offers: [u8; 3]) -> Option<Command> {
        let content = self.content;
        let rows_left = BOSS_ROW - self.state.here().row();
        let hulls = content.hulls.ids(|hull| hull.offered && rows_left > 1);
        let score = |&item: &u8| {
            let mut assets = Assets::of(self.state).repaired(content);
            assets.items.push(item);
            let now = assets.best_outfit(&self.threat).strength;
            let later = hulls.iter().map(|&hull| self.strength_with_hull(&assets, hull));
            let strength = now.max(later.max().unwrap_or(0) * FUTURE_HULL_PERCENT / 100);
            // A crane does nothing in a battle, but repairs a little in each row.
            let item = &content.equipment[item];
            let repairs = if item.kind == Kind::Crane { i64::from(item.heal) } else { 0 };
            (strength + strength * repairs * i64::from(rows_left.min(3)) / 300, item.tier)
        };
        let best = offers.into_iter().max_by_key(score)?;
        Some(Command::Take { item: content.equipment.name(best) })
    }

    fn shop(&self, charges: u8) -> Option<Command> {
        let content = self.content;
        let assets = Assets::of(self.state);
        let outfit = assets.best_outfit(&self.threat);
        let mut offers = Vec::new();
        let mut offer = |strength: i64, cost: i64, command| {
            offers.push(Offer { gain: (strength - outfit.strength) / cost, command });
        };
        let new_tier = 1 + u8::from(self.state.here().row() >= DEEP_ROW);
        let new_pool = content.equipment.ids(|it| it.tier == new_tier);
        offer(self.strength_after_draw(&assets, None, &new_pool), 1, Command::NewEquipment);
        for (at, &id) in assets.items.iter().enumerate() {
            let piece = &content.equipment[id];
            let item = content.equipment.name(id);
            let ship = self.holder(id);
            let tier = TOP_TIER.min(piece.tier + 1);
            if piece.tier < TOP_TIER {
                let pool = content.equipment.ids(|it| it.tier == tier && it.kind == piece.kind);
                let command = Command::Upgrade { item: item.clone(), ship };
                offer(self.strength_after_draw(&assets, Some(at), &pool), 1, command);
            }
        }
        // Any spare piece draws from the next tier, so only the highest is worth trading.
        if let Some(&id) = outfit.spare.iter().max_by_key(|&&id| content.equipment[id].tier) {
            let tier = TOP_TIER.min(content.equipment[id].tier + 1);
            let pool = content.equipment.ids(|it| it.tier == tier);
            let at = assets.items.iter().position(|&item| item == id);
            let command =
                Command::Trade { item: content.equipment.name(id), ship: self.holder(id) };
            offer(self.strength_after_draw(&assets, at, &pool), 1, command);
        }
        for hull in content.hulls.ids(|it| it.offered && assets.ships.len() < BERTHS.into()) {
            let command = Command::NewHull { hull: content.hulls.name(hull) };
            offer(self.strength_with_hull(&assets, hull), 1, command);
        }
        for (at, &(ship, ref own)) in assets.ships.iter().enumerate() {
            for &id in own.mods.iter().filter(|&&id| content.mods[id].flaw) {
                let remove = |it: &mut Assets| it.ships[at].1.mods.retain(|&held| held != id);
                let command = Command::RemoveMod { ship, name: content.mods.name(id) };
                offer(self.strength_after(&assets, remove), 1, command);
            }
            if charges >= 2 && outfit.berths.contains(&ship) {
                for id in own.lacking(false, content) {
                    let command = Command::ApplyMod { ship, name: content.mods.name(id) };
                    offer(
                        self.strength_after(&assets, |it| it.ships[at].1.mods.push(id)),
                        2,
                        command,
                    );
                }
            }
        }
        offers.into_iter().max_by_key(|offer| offer.gain).map(|offer| offer.command)
    }

    /// The mean strength after giving up the piece at `given`, if any, for a random one of `pool`.
    fn strength_after_draw(&self, assets: &Assets, given: Option<usize>, pool: &[u8]) -> i64 {
        let strengths = pool.iter().map(|&drawn| {
            self.strength_after(assets, |it| match given {
                Some(at) => it.items[at] = drawn,
                None => it.items.push(drawn),
            })
        });
        strengths.sum::<i64>() / pool.len().max(1) as i64
    }

    /// The berth of a ship that carries such a piece, or `None` if it is in the inventory.
    fn holder(&self, item: u8) -> Option<u8> {
        let mut ships = self.state.ships();
        ships.find(|(_, ship)| ship.items().any(|held| held == item)).map(|(berth, _)| berth)
    }
}

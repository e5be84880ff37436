//! Carrying out an order: sailing, and what comes before and after a battle.

use reprise_engine::{Seed, Sink, Stream};

use super::battle::{Battle, FIRST_ENEMY, Status};
use super::content::{Content, Kind, TOP_TIER};
use super::effect::{Effect, emit};
use super::grade::Grade;
use super::map::Place;
use super::orders::{ItemLocation, Order};
use super::state::{BERTHS, LastBattle, Phase, State};
use super::view;
use super::wire::Ending;

/// From this row on, loot and new equipment are better.
pub(super) const DEEP_ROW: u8 = 5;

/// The state of a run, with everything needed to carry out one order.
pub(super) struct Voyage<'a, S> {
    pub(super) content: &'a Content,
    pub(super) state: &'a mut State,
    pub(super) seed: &'a Seed,
    pub(super) sink: &'a mut S,
}

pub(super) fn end(state: &mut State, ending: Ending, sink: &mut impl Sink<Effect>) {
    state.ending = Some(ending);
    emit(sink, || Effect::End { ending });
}

/// The tiers of the three loot offers. Each step of the loot's quality raises the next offer in
/// turn by one tier.
pub(super) fn loot_tiers(grade: Grade, row: u8, is_elite: bool) -> [u8; 3] {
    let steps = grade as u8 + u8::from(row >= DEEP_ROW) + u8::from(is_elite);
    [2, 1, 0].map(|lead| (1 + (steps + lead) / 3).min(TOP_TIER))
}

impl<S: Sink<Effect>> Voyage<'_, S> {
    pub(super) fn carry_out(&mut self, order: Order) {
        match order {
            Order::Sail(node) => self.sail(node),
            Order::Lock => self.lock(),
            Order::Take(item) => {
                self.state.phase = Phase::Sailing;
                item.into_iter().for_each(|item| self.gain(item));
            }
            Order::Choose { event, choice } => self.choose(event, choice),
            Order::Fit { ship, slot, from } => {
                let item = self.remove(from);
                self.unfit(ship, slot);
                item.into_iter().for_each(|item| self.fit(ship, slot, item));
            }
            Order::Unfit { ship, slot } => self.unfit(ship, slot),
            Order::Swap { ship, with } => {
                self.state.berths.swap(ship.into(), with.into());
                emit(self.sink, || Effect::Swap { ship, with });
            }
            Order::Scrap(ship) => self.scrap(ship),
            Order::Service { service, left } => self.serve(service, left),
            Order::Abandon => end(self.state, Ending::Abandoned, self.sink),
        }
    }

    /// Draws one of `options` at random, if there are any.
    pub(super) fn pick<T: Copy>(
        &mut self,
        name: &'static str,
        options: &[T],
        random: &mut Stream,
    ) -> Option<T> {
        options.get(random.roll(name, options.len() as u32, self.sink) as usize).copied()
    }

    fn sail(&mut self, node: u8) {
        let items = self.state.ships().flat_map(|(_, ship)| ship.items());
        let cranes =
            items.map(|id| &self.content.equipment[id]).filter(|it| it.kind == Kind::Crane);
        let percent = cranes.map(|crane| u32::from(crane.heal)).sum();
        self.repair(percent, "crane");
        self.state.route.push(node);
        let place = self.state.here().kind;
        let secret = self.state.here().secret.unwrap_or(0);
        emit(self.sink, || Effect::Arrive { node, place });
        match place {
            Place::Port => self.state.phase = Phase::Sailing,
            Place::Normal | Place::Elite | Place::Boss => self.state.phase = Phase::Sortie,
            Place::Dockyard => {
                self.repair(100, "dockyard");
                self.state.phase = Phase::Dockyard(secret);
                emit(self.sink, || Effect::Dock { charges: secret });
            }
            Place::Event => {
                self.state.phase = Phase::Event(secret);
                emit(self.sink, || Effect::Event { event: self.content.events.name(secret) });
            }
        }
    }

    fn lock(&mut self) {
        let content = self.content;
        let here = self.state.here();
        let node = here.id;
        let place = here.kind;
        let squadron = here.secret.unwrap_or(0);
        let number = self.state.battles() + 1;
        let enemies = content.launch(&content.enemies[squadron], place == Place::Elite);
        let sortie = self.state.sortie().map(|(berth, ship)| (berth, ship.clone()));
        let ships = sortie.chain((FIRST_ENEMY..).zip(enemies));
        let random = self.seed.stream("battle", number.into());
        let mut battle = Battle::new(ships, place == Place::Boss, random, content);
        battle.report(self.sink, || Effect::BattleStart {
            number,
            squadron: content.enemies.name(squadron),
        });
        let grade = battle.fight(self.sink);
        self.state.fought = Some(LastBattle { number, node, grade, digest: battle.digest() });
        let won = battle.won();
        let mut wrecked = Vec::new();
        for fighter in battle.fighters.into_iter().filter(|it| it.number < BERTHS) {
            let is_afloat = fighter.status != Status::Sunk;
            if !is_afloat {
                wrecked.extend(fighter.ship.items());
            }
            self.state.berths[usize::from(fighter.number)] = is_afloat.then_some(fighter.ship);
        }
        wrecked.into_iter().for_each(|item| self.rebase_or_lose(item));
        if place != Place::Boss {
            self.state.merit += grade as u8;
        }
        match (place, won) {
            (Place::Boss, Some(true)) => end(self.state, Ending::Won, self.sink),
            _ if self.state.ships().next().is_none() => end(self.state, Ending::Sunk, self.sink),
            (Place::Boss, Some(false)) if self.may_fight_boss_again() => {}
            (Place::Boss, _) => end(self.state, Ending::Repelled, self.sink),
            _ => self.offer_loot(grade),
        }
    }

    /// Whether the reserve may try after the boss has beaten a sortie. Ships that have withdrawn
    /// are still in the fleet, so with withdrawal it takes a ship that is not heavily damaged.
    fn may_fight_boss_again(&self) -> bool {
        !self.content.version.has_withdrawal()
            || self.state.ships().any(|(_, ship)| !ship.is_heavily_damaged(self.content))
    }

    fn rebase_or_lose(&mut self, item: u8) {
        let content = self.content;
        let kind = content.equipment[item].kind;
        let deck = self.state.ships().filter(|_| kind == Kind::Plane).find_map(|(berth, ship)| {
            let mut slots = content.hulls[ship.hull].slots.iter().zip(&ship.slots);
            Some((berth, slots.position(|(slot, held)| slot.takes(kind) && held.is_none())?))
        });
        if let Some((berth, slot)) = deck
            && let Some(ship) = self.state.ship_mut(berth)
        {
            ship.slots[slot] = Some(item);
            emit(self.sink, || Effect::Rebase {
                unit: view::unit(berth, ship, content),
                item: content.equipment.name(item),
            });
        } else {
            emit(self.sink, || Effect::Lose { item: content.equipment.name(item) });
        }
    }

    fn offer_loot(&mut self, grade: Grade) {
        let equipment = &self.content.equipment;
        let here = self.state.here();
        let tiers = loot_tiers(grade, here.row(), here.kind == Place::Elite);
        let mut random = self.seed.stream("loot", here.id.into());
        let mut offers = [0; 3];
        for (at, tier) in tiers.into_iter().enumerate() {
            let mut pool = equipment.ids(|item| item.tier == tier);
            pool.retain(|item| !offers[..at].contains(item));
            offers[at] = self.pick("loot", &pool, &mut random).unwrap_or(0);
        }
        self.state.phase = Phase::Loot(offers);
        emit(self.sink, || Effect::Loot { items: offers.map(|id| equipment.name(id)) });
    }

    /// Removes a piece of equipment from where it is, without reporting an effect.
    pub(super) fn remove(&mut self, from: ItemLocation) -> Option<u8> {
        match from {
            ItemLocation::Inventory(at) => Some(self.state.inventory.remove(at)),
            ItemLocation::Fitted { ship, slot } => {
                self.state.ship_mut(ship)?.slots[usize::from(slot)].take()
            }
        }
    }
}

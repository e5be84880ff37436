//! The normal bot. It is greedy, and scores each piece of equipment on its own.

use reprise_engine::Stream;

use crate::content::{Content, Kind, TOP_TIER};
use crate::events::{Consequence, Whom};
use crate::map::Place;
use crate::ship::Ship;
use crate::state::{BERTHS, Phase, SORTIE, State};
use crate::wire::Command;

pub(crate) fn command(state: &State, content: &Content, random: &mut Stream) -> Option<Command> {
    let bot = Bot { state, content };
    if state.newcomer.is_some() {
        return bot.scrap();
    }
    match state.phase {
        Phase::Sortie => bot.choose_sortie().or_else(|| bot.refit()).or(Some(Command::Lock)),
        Phase::Loot(offers) => {
            let best =
                offers.into_iter().max_by_key(|&item| (bot.appeal(item), bot.worth(item)))?;
            Some(Command::Take { item: content.equipment.name(best) })
        }
        Phase::Event(event) => bot.answer(event, random),
        Phase::Dockyard(charges @ 1..) => {
            bot.choose_sortie().or_else(|| bot.refit()).or_else(|| Some(bot.shop(charges, random)))
        }
        Phase::Sailing | Phase::Dockyard(0) => bot.refit().or_else(|| bot.steer(random)),
    }
}

pub(super) struct Bot<'a> {
    pub(super) state: &'a State,
    pub(super) content: &'a Content,
}

impl Bot<'_> {
    /// Scores a piece of equipment. A weapon's score is roughly the damage that it does in a
    /// battle.
    fn worth(&self, item: u8) -> i32 {
        let item = &self.content.equipment[item];
        let stats = item.stats;
        let heal = i32::from(item.heal);
        match (item.kind.reload(), item.kind) {
            (Some(reload), _) => {
                i32::from(250 / reload) * (stats.firepower - 3) * (stats.accuracy - 15) / 100
            }
            (None, Kind::Crane) => 4 * heal,
            (None, _) => {
                15 * stats.radar + 5 * stats.armour + stats.evasion + stats.accuracy + heal / 3
            }
        }
        .max(1)
    }

    /// The slot of the sortie that a piece improves most, and by how much.
    fn best_slot(&self, item: u8) -> Option<(i32, u8, u8)> {
        let kind = self.content.equipment[item].kind;
        let slots = self.state.sortie().flat_map(|(berth, ship)| {
            let slots = (0..).zip(self.content.hulls[ship.hull].slots.iter().zip(&ship.slots));
            slots.filter(move |(_, (slot, _))| slot.takes(kind)).map(move |(slot, (_, held))| {
                (self.worth(item) - held.map_or(0, |held| self.worth(held)), berth, slot)
            })
        });
        slots.max().filter(|&(gain, ..)| gain > 0)
    }

    fn gain(&self, item: u8) -> i32 {
        self.best_slot(item).map_or(0, |(gain, ..)| gain)
    }

    /// Scores a piece of loot. One that no ship can carry is kept for a later hull, at half of its
    /// worth.
    fn appeal(&self, item: u8) -> i32 {
        let kind = self.content.equipment[item].kind;
        let mut slots =
            self.state.ships().flat_map(|(_, ship)| &self.content.hulls[ship.hull].slots);
        if slots.any(|slot| slot.takes(kind)) { self.gain(item) } else { self.worth(item) / 2 }
    }

    pub(super) fn scrap(&self) -> Option<Command> {
        let weakest = self.state.ships().min_by_key(|(_, ship)| self.potential(ship));
        weakest.map(|(ship, _)| Command::Scrap { ship })
    }

    /// Scores a ship as if it had the fleet's best equipment, so that refitting does not change the
    /// score.
    fn potential(&self, ship: &Ship) -> i32 {
        let fitted = self.state.ships().flat_map(|(_, ship)| ship.items());
        self.worth_with(ship.hull, fitted.chain(self.state.inventory.iter().copied()).collect())
    }

    /// Scores a hull with the best of these pieces in its slots.
    fn worth_with(&self, hull: u8, mut owned: Vec<u8>) -> i32 {
        owned.sort_by_key(|&item| (-self.worth(item), item));
        let best = self.content.hulls[hull].slots.iter().filter_map(|slot| {
            let at =
                owned.iter().position(|&item| slot.takes(self.content.equipment[item].kind))?;
            Some(self.worth(owned.remove(at)))
        });
        best.sum()
    }

    /// Swaps the best ships into the sortie, the three that fight. Before the boss, it leaves out a
    /// ship that could sink if a safe one is available.
    fn choose_sortie(&self) -> Option<Command> {
        let is_safe = |ship: &Ship| !ship.is_heavily_damaged(self.content);
        let is_all_in = self.state.here().kind == Place::Boss
            || !self.state.ships().any(|(_, ship)| is_safe(ship));
        let rank = |berth: &u8| match self.state.ship(*berth) {
            Ok(ship) if is_all_in || is_safe(ship) => 1 + self.potential(ship),
            Ok(_) => -1,
            Err(_) => 0,
        };
        let worst = (0..SORTIE).min_by_key(rank)?;
        let best = (SORTIE..BERTHS).max_by_key(rank)?;
        let (ship, with) =
            if self.state.ship(best).is_ok() { (best, worst) } else { (worst, best) };
        (rank(&best) > rank(&worst)).then_some(Command::Swap { ship, with })
    }

    /// Fits the fighting ships with any better equipment from the inventory or from ships in
    /// reserve.
    fn refit(&self) -> Option<Command> {
        let stowed = self.state.inventory.iter().filter_map(|&id| Some((self.best_slot(id)?, id)));
        if let Some(((_, ship, slot), item)) = stowed.max() {
            return Some(Command::Fit { ship, slot, item: self.content.equipment.name(item) });
        }
        self.state.ships().filter(|&(berth, _)| berth >= SORTIE).find_map(|(ship, own)| {
            let slot =
                own.slots.iter().position(|held| held.is_some_and(|id| self.gain(id) > 0))?;
            Some(Command::Unfit { ship, slot: slot as u8 })
        })
    }

    /// The hull to get from a dockyard: the best if the sortie lacks a ship, or else one that the
    /// spare equipment alone makes better than a ship of the sortie.
    fn wanted_hull(&self) -> Option<u8> {
        let Self { state, content } = *self;
        let offered = content.hulls.ids(|hull| hull.offered).into_iter();
        if state.ships().count() < SORTIE.into() {
            return offered.max_by_key(|&hull| self.potential(&Ship::new(hull, content)));
        }
        let worth = |ship: &Ship| ship.items().map(|item| self.worth(item)).sum::<i32>();
        let weakest = state.sortie().map(|(_, ship)| worth(ship)).min()?;
        let is_in_reserve =
            |hull| state.ships().any(|(at, ship)| at >= SORTIE && ship.hull == hull);
        let scored = offered.map(|hull| (self.worth_with(hull, state.inventory.clone()), hull));
        let (best, hull) = scored.max()?;
        (best > weakest && !is_in_reserve(hull)).then_some(hull)
    }

    fn shop(&self, charges: u8, random: &mut Stream) -> Command {
        let Self { state, content } = *self;
        if let Some(hull) = self.wanted_hull() {
            return Command::NewHull { hull: content.hulls.name(hull) };
        }
        for (ship, own) in state.sortie() {
            if let Some(&flaw) = own.mods.iter().find(|&&id| content.mods[id].flaw) {
                return Command::RemoveMod { ship, name: content.mods.name(flaw) };
            }
            if charges >= 2
                && random.below(10) == 0
                && let Some(&id) = random.pick(&own.lacking(false, content))
            {
                return Command::ApplyMod { ship, name: content.mods.name(id) };
            }
        }
        let fitted = state.sortie().flat_map(|(ship, own)| own.items().map(move |id| (ship, id)));
        let upgradable = fitted.filter(|&(_, id)| content.equipment[id].tier < TOP_TIER);
        match upgradable.max_by_key(|&(_, id)| self.worth(id)) {
            Some((ship, id)) => {
                Command::Upgrade { item: content.equipment.name(id), ship: Some(ship) }
            }
            None => Command::NewEquipment,
        }
    }

    /// The percentage of the fleet's hit points that is missing.
    pub(super) fn wear(&self) -> i32 {
        let hp: i32 = self.state.ships().map(|(_, ship)| i32::from(ship.hp)).sum();
        let most: i32 =
            self.state.ships().map(|(_, ship)| i32::from(ship.max_hp(self.content))).sum();
        100 - 100 * hp / most.max(1)
    }

    pub(super) fn answer(&self, event: u8, random: &mut Stream) -> Option<Command> {
        let value = |result: &Consequence| match *result {
            Consequence::Gain { tier } => 12 * i32::from(tier),
            Consequence::Lose => -25,
            Consequence::Hull { .. } => 10,
            Consequence::Damage { whom: Whom::One, most, .. } => -i32::from(most) / 2,
            Consequence::Damage { most, .. } => -i32::from(most),
            Consequence::Repair { percent } => self.wear().min(percent.into()),
            Consequence::Mod { flaw } => {
                if flaw {
                    -20
                } else {
                    25
                }
            }
        };
        let radar = self.state.radar(self.content);
        let open = self.content.events[event]
            .choices
            .iter()
            .filter(|(_, choice)| radar >= choice.radar.into());
        let open = open.filter(|(_, choice)| choice.is_payable(self.state, self.content));
        let best = open.max_by_key(|(_, choice)| {
            choice.results.iter().map(value).sum::<i32>() + random.below(8) as i32
        });
        best.map(|(choice, _)| Command::Choose { choice: choice.to_owned() })
    }

    /// Chooses the next node: a fight while the fleet is healthy, and a dockyard once it is
    /// damaged.
    fn steer(&self, random: &mut Stream) -> Option<Command> {
        let wear = self.wear();
        let value = |&id: &u8| match self.state.node(id).kind {
            Place::Dockyard => 40 + wear,
            Place::Event => 20,
            Place::Elite => 40 - 2 * wear,
            _ => 40 - wear,
        };
        let best = self.state.here().edges.iter().max_by_key(|&id| {
            let after = self.state.node(*id).edges.iter().map(value).max().unwrap_or(0);
            2 * value(id) + after + random.below(10) as i32
        });
        best.map(|&node| Command::Sail { node })
    }
}

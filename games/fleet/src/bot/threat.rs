//! Estimates how much damage a sortie would do to the boss, without playing the battle.

use arrayvec::ArrayVec;

use crate::battle::{ACCURACY_PER_RADAR, TICK_LIMIT, damage, hit_chance};
use crate::content::{Content, Item, Kind, Stats};
use crate::map::BOSS_ROW;
use crate::ship::Ship;

/// Times are in hundredths of a tick, so that small differences are not rounded away.
const TICK: i64 = 100;
/// The endurance of a ship that nothing can stop.
const FOREVER: i64 = 10 * TICK_LIMIT as i64 * TICK;

/// Identical weapons of the enemy, with their ships' stats added in.
struct Battery {
    attack: Stats,
    reload: u8,
    weapons: i64,
}

/// The average of the bosses in the content. The player does not know which one waits.
pub(super) struct Threat<'a> {
    pub(super) content: &'a Content,
    bosses: i64,
    batteries: Vec<Battery>,
    evasion: i32,
    armour: i32,
}

impl<'a> Threat<'a> {
    pub(super) fn new(content: &'a Content) -> Self {
        let mut threat = Self { content, bosses: 0, batteries: Vec::new(), evasion: 0, armour: 0 };
        let mut all_ships = Vec::new();
        for (_, boss) in content.enemies.iter().filter(|(_, it)| it.is_met_in(BOSS_ROW)) {
            let ships = content.launch(boss, false);
            let accuracy = radar_bonus(ships.iter().map(|ship| ship.stats(content)));
            for ship in &ships {
                let stats = ship.stats(content) + Stats { accuracy, ..Stats::default() };
                ship.items().for_each(|item| threat.add_weapon(&content.equipment[item], stats));
            }
            threat.bosses += 1;
            all_ships.extend(ships);
        }
        // A ship with more hit points takes more of the sortie's shots.
        let weighted_mean = |stat: fn(Stats) -> i32| {
            let weighted = |ship: &Ship| i64::from(ship.hp) * i64::from(stat(ship.stats(content)));
            let hp: i64 = all_ships.iter().map(|ship| i64::from(ship.hp)).sum();
            (all_ships.iter().map(weighted).sum::<i64>() / hp.max(1)) as i32
        };
        threat.evasion = weighted_mean(|stats| stats.evasion);
        threat.armour = weighted_mean(|stats| stats.armour);
        threat
    }

    fn add_weapon(&mut self, item: &Item, ship: Stats) {
        let Some(reload) = item.kind.reload() else { return };
        let attack = ship + item.stats;
        match self.batteries.iter_mut().find(|it| it.attack == attack && it.reload == reload) {
            Some(battery) => battery.weapons += 1,
            None => self.batteries.push(Battery { attack, reload, weapons: 1 }),
        }
    }

    /// The damage that the sortie does before it is driven off or time runs out, in hundredths of
    /// a hit point.
    pub(super) fn strength(&self, sortie: &[Ship]) -> i64 {
        let mut ships: ArrayVec<(&Ship, Stats, i64), 3> = ArrayVec::new();
        for ship in sortie {
            let stats = ship.stats(self.content);
            ships.push((ship, stats, self.endurance(ship, stats)));
        }
        ships.sort_by_key(|&(_, _, endurance)| endurance);
        let accuracy = radar_bonus(ships.iter().map(|&(_, stats, _)| stats));
        let mut total = 0;
        let mut time = 0;
        let mut endured = 0;
        // The enemy's fire is shared evenly, so the ships leave in order of their endurance.
        for (gone, &(ship, stats, endurance)) in ships.iter().enumerate() {
            time += (endurance - endured) * (ships.len() - gone) as i64;
            endured = endurance;
            let stats = stats + Stats { accuracy, ..Stats::default() };
            total += ship.items().map(|item| self.output(item, stats, time)).sum::<i64>();
        }
        total
    }

    /// How long a ship with these stats would last if it took all of the enemy's fire.
    pub(super) fn endurance(&self, ship: &Ship, stats: Stats) -> i64 {
        let content = self.content;
        if !content.version.has_withdrawal() && !ship.is_heavily_damaged(content) {
            return FOREVER;
        }
        let items = ship.items().map(|item| &content.equipment[item]);
        let rescues = items.filter(|item| item.kind == Kind::DamageControl);
        let rescued: i64 = rescues.map(|it| i64::from(ship.share(it.heal.into(), content))).sum();
        // This is in ten-thousandths of a hit point a tick, for all of the bosses together.
        let fire: i64 = self
            .batteries
            .iter()
            .map(|battery| {
                let shot = expected_damage(battery.attack, stats.evasion, stats.armour);
                100 * battery.weapons * shot / i64::from(battery.reload)
            })
            .sum();
        ((i64::from(ship.hp) + rescued) * 10_000 * TICK * self.bosses / fire.max(1)).min(FOREVER)
    }

    /// The damage that a piece does if its ship stays for `time`, in hundredths of a hit point.
    fn output(&self, item: u8, ship: Stats, time: i64) -> i64 {
        let item = &self.content.equipment[item];
        let Some(reload) = item.kind.reload() else { return 0 };
        let reload = i64::from(reload) * TICK;
        // A longer stay counts for less and less, because the battle may be over by then.
        let horizon = 2 * i64::from(TICK_LIMIT) * TICK;
        let time = time * horizon / (time + horizon);
        // On average a ship leaves with its weapons half loaded.
        let firing_time = time * time / (time + reload / 2);
        expected_damage(ship + item.stats, self.evasion, self.armour) * firing_time / reload
    }

    /// The damage that a weapon does in a whole battle, by which weapons are ranked.
    pub(super) fn rank(&self, item: u8) -> i64 {
        self.output(item, Stats::default(), i64::from(TICK_LIMIT) * TICK)
    }
}

fn radar_bonus(side: impl Iterator<Item = Stats>) -> i32 {
    ACCURACY_PER_RADAR * side.map(|stats| stats.radar).sum::<i32>().max(0)
}

/// The mean damage of a shot, in hundredths of a hit point.
fn expected_damage(attack: Stats, evasion: i32, armour: i32) -> i64 {
    i64::from(hit_chance(attack.accuracy, evasion))
        * i64::from(damage(attack.firepower, 100, armour))
}

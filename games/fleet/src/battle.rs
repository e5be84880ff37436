//! The automatic battle, in ticks.

use arrayvec::ArrayVec;
use reprise_engine::{Frame, Hash, Sink, Stream, json_object};

use super::content::{Content, Kind, Stats};
use super::effect::{Effect, Hit, Shot};
use super::grade::{Grade, Tally, grade};
use super::ship::Ship;
use super::{drawing, view};

pub(super) const TICK_LIMIT: u8 = 250;
/// The number of the first enemy ship. In the boss battle, that ship is the flagship.
pub(super) const FIRST_ENEMY: u8 = 10;
pub(super) const ACCURACY_PER_RADAR: i32 = 3;
/// Every reload is a multiple of this, so nothing happens in the ticks between.
const STEP: u8 = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Fighting,
    Withdrawn,
    Sunk,
}

pub(super) struct Fighter {
    pub(super) number: u8,
    pub(super) ship: Ship,
    pub(super) status: Status,
    stats: Stats,
    /// Hits cannot take the ship below this many hit points. It is 0 unless the ship is protected
    /// from sinking.
    floor: u16,
}

impl Fighter {
    fn side(&self) -> u8 {
        u8::from(self.number >= FIRST_ENEMY)
    }
}

pub(super) struct Battle<'a> {
    content: &'a Content,
    /// The player's ships, followed by the enemy's.
    pub(super) fighters: ArrayVec<Fighter, 6>,
    tallies: [Tally; 2],
    tick: u8,
    random: Stream,
    is_boss: bool,
}

impl<'a> Battle<'a> {
    /// A battle of at most three numbered ships a side.
    pub(super) fn new(
        ships: impl Iterator<Item = (u8, Ship)>,
        is_boss: bool,
        random: Stream,
        content: &'a Content,
    ) -> Self {
        let mut fighters = ArrayVec::new();
        let mut tallies = [Tally::default(); 2];
        for (number, ship) in ships {
            let is_protected = number < FIRST_ENEMY && !ship.is_heavily_damaged(content);
            let floor = if is_protected { ship.share(1, content) } else { 0 };
            let fighter = Fighter {
                number,
                stats: ship.stats(content),
                ship,
                status: Status::Fighting,
                floor,
            };
            let tally = &mut tallies[usize::from(fighter.side())];
            tally.ships += 1;
            tally.hp += u64::from(fighter.ship.hp);
            fighters.push(fighter);
        }
        Self { content, fighters, tallies, tick: 0, random, is_boss }
    }

    pub(super) fn fight(&mut self, sink: &mut impl Sink<Effect>) -> Grade {
        for (at, fighter) in self.fighters.iter().enumerate() {
            let side = fighter.side();
            let hp = fighter.ship.hp;
            let protected = fighter.floor > 0;
            self.report(sink, || Effect::Deploy { unit: self.unit(at), side, hp, protected });
        }
        while self.won().is_none() && self.tick < TICK_LIMIT {
            self.tick += STEP;
            self.salvo(sink);
            self.settle(sink);
        }
        let grade = grade(self.tallies[0], self.tallies[1], self.content.grades);
        self.report(sink, || Effect::BattleEnd { tick: self.tick, grade, won: self.won() });
        grade
    }

    /// Whether the player has won. It is `None` while both sides can fight.
    pub(super) fn won(&self) -> Option<bool> {
        let [own, enemy] = self.tallies.map(|tally| tally.losses() == tally.ships);
        let is_sunk_flagship =
            |fighter: &Fighter| fighter.number == FIRST_ENEMY && fighter.status == Status::Sunk;
        let has_won = enemy || self.is_boss && self.fighters.iter().any(is_sunk_flagship);
        (has_won || own).then_some(has_won)
    }

    /// A hash of the last tick, the number of random draws, and every ship's end state.
    pub(super) fn digest(&self) -> [u8; 16] {
        let mut bytes = vec![self.tick];
        bytes.extend_from_slice(&self.random.draws().to_le_bytes());
        for fighter in &self.fighters {
            bytes.push(fighter.number);
            fighter.ship.encode(&mut bytes);
        }
        let hash = Hash::of("reprise 1 fleet battle", &bytes);
        std::array::from_fn(|at| hash.0[at])
    }

    fn fighting(&self, side: u8) -> impl Iterator<Item = usize> {
        let is_in =
            move |fighter: &Fighter| fighter.status == Status::Fighting && fighter.side() == side;
        (0..self.fighters.len()).filter(move |&at| is_in(&self.fighters[at]))
    }

    /// Fires the weapons that are ready in this tick. Ships leave only after the tick, so its shots
    /// are simultaneous.
    fn salvo(&mut self, sink: &mut impl Sink<Effect>) {
        for at in 0..self.fighters.len() {
            for slot in 0..self.fighters[at].ship.slots.len() {
                let fighter = &self.fighters[at];
                if fighter.status == Status::Fighting
                    && let Some(item) = fighter.ship.slots[slot]
                    && let Some(reload) = self.content.equipment[item].kind.reload()
                    && self.tick.is_multiple_of(reload)
                {
                    self.shoot(at, item, sink);
                }
            }
        }
    }

    fn shoot(&mut self, at: usize, weapon: u8, sink: &mut impl Sink<Effect>) {
        let side = self.fighters[at].side();
        let tick = self.tick;
        let equipment = &self.content.equipment;
        let targets: ArrayVec<usize, 3> = self.fighting(1 - side).collect();
        let aim = targets[self.random.roll("target", targets.len() as u32, sink) as usize];
        let radar: i32 = self.fighting(side).map(|at| self.fighters[at].stats.radar).sum();
        let attack = self.fighters[at].stats + equipment[weapon].stats;
        let defence = self.fighters[aim].stats;
        let accuracy = attack.accuracy + ACCURACY_PER_RADAR * radar.max(0);
        let chance = hit_chance(accuracy, defence.evasion);
        let roll = 1 + self.random.roll("hit", 100, sink);
        let shot = |battle: &Self| Shot {
            tick,
            unit: battle.unit(at),
            target: battle.unit(aim),
            item: equipment.name(weapon),
            accuracy,
            evasion: defence.evasion,
            chance,
            roll,
            firepower: attack.firepower,
            armour: defence.armour,
        };
        if roll > chance {
            return self.report(sink, || Effect::Miss(shot(self)));
        }
        let percent = 80 + self.random.roll("damage", 41, sink);
        let blow = damage(attack.firepower, percent, defence.armour);
        let target = &mut self.fighters[aim];
        let damage = blow.min(target.ship.hp - target.floor);
        target.ship.hp -= damage;
        let hp = target.ship.hp;
        let capped = target.floor > 0 && damage < blow;
        self.tallies[usize::from(1 - side)].damage += u64::from(damage);
        self.report(sink, || {
            let power = power(attack.firepower, percent);
            Effect::Hit(Hit { shot: shot(self), power, damage, hp, capped })
        });
    }

    /// Each ship that can take no more damage uses up its first piece of damage control. If it has
    /// none, it withdraws if it is protected, and otherwise sinks.
    fn settle(&mut self, sink: &mut impl Sink<Effect>) {
        let content = self.content;
        let tick = self.tick;
        for at in 0..self.fighters.len() {
            let fighter = &mut self.fighters[at];
            let is_protected = fighter.floor > 0;
            let is_beaten = fighter.ship.hp == fighter.floor
                && (!is_protected || content.version.has_withdrawal());
            if !is_beaten || fighter.status != Status::Fighting {
                continue;
            }
            let tally = &mut self.tallies[usize::from(fighter.side())];
            let saves = |item: &mut u8| content.equipment[*item].kind == Kind::DamageControl;
            if let Some(item) = fighter.ship.slots.iter_mut().find_map(|slot| slot.take_if(saves)) {
                // Damage control restores at least 1%, so this is not below the floor.
                let hp = fighter.ship.share(content.equipment[item].heal.into(), content);
                fighter.ship.hp = hp;
                fighter.stats = fighter.ship.stats(content);
                self.report(sink, || Effect::Rescue {
                    tick,
                    unit: self.unit(at),
                    item: content.equipment.name(item),
                    hp,
                });
            } else if is_protected {
                fighter.status = Status::Withdrawn;
                tally.withdrawn += 1;
                self.report(sink, || Effect::Withdraw { tick, unit: self.unit(at) });
            } else {
                fighter.status = Status::Sunk;
                tally.sunk += 1;
                self.report(sink, || Effect::Sink { tick, unit: self.unit(at) });
            }
        }
    }

    fn unit(&self, at: usize) -> String {
        view::unit(self.fighters[at].number, &self.fighters[at].ship, self.content)
    }

    /// Reports an effect, and then a frame of the battle if the sink wants frames.
    #[inline(always)]
    pub(super) fn report<S: Sink<Effect>>(&self, sink: &mut S, effect: impl FnOnce() -> Effect) {
        if S::LISTENING {
            sink.effect(effect());
            if sink.wants_frame() {
                sink.frame(self.frame());
            }
        }
    }

    fn frame(&self) -> Frame {
        let mut ships = Vec::new();
        let mut text = format!("tick {}\n", self.tick);
        for fighter in &self.fighters {
            let mut ship = view::ship(fighter.number, &fighter.ship, self.content);
            ship["protected"] = (fighter.floor > 0).into();
            ship["sunk"] = (fighter.status == Status::Sunk).into();
            if self.content.version.has_withdrawal() {
                ship["withdrawn"] = (fighter.status == Status::Withdrawn).into();
            }
            ships.push(ship);
            let role = match fighter.status {
                Status::Fighting => ["sortie", "enemy"][usize::from(fighter.side())],
                Status::Withdrawn => "away",
                Status::Sunk => "sunk",
            };
            text += &drawing::ship(role, fighter.number, &fighter.ship, self.content);
        }
        Frame::public(json_object! { "tick": self.tick, "ships": ships }, Some(text))
    }
}

/// The chance to hit, as a percentage.
pub(super) fn hit_chance(accuracy: i32, evasion: i32) -> u32 {
    (accuracy - evasion).clamp(5, 95) as u32
}

/// The damage of a hit before armour.
fn power(firepower: i32, percent: u32) -> i32 {
    firepower.max(0) * percent as i32 / 100
}

pub(super) fn damage(firepower: i32, percent: u32, armour: i32) -> u16 {
    (power(firepower, percent) - armour).clamp(1, u16::MAX.into()) as u16
}

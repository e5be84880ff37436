//! Units, leaders, spells and the board, read from TOML and checked.

mod check;
mod files;
mod load;
mod patch;
mod perks;
mod powers;
mod tags;
#[cfg(test)]
mod tests;
mod unit;

use std::collections::BTreeMap;

use arrayvec::ArrayString;
use reprise_engine::{Hash, spelling};
use serde::{Deserialize, Deserializer};

pub(crate) use self::files::Version;
pub(crate) use self::perks::{Perk, Perks};
pub(crate) use self::powers::{
    Aim, Aura, AuraEffect, Contagion, Impact, Skill, Spell, Status, Target,
};
pub(crate) use self::tags::{Tag, Tags};
pub(crate) use self::unit::{Ability, Body, Kit, POWERS, Role, Size, Unit};
use super::team::{Spot, TEAM};

/// An id as content writes it.
pub(crate) type Name = ArrayString<31>;

// Each id is an index into a list sorted by name, so the order in the files does not matter.
pub(crate) type UnitId = u8;
pub(crate) type FactionId = u8;
pub(crate) type LeaderId = u8;
pub(crate) type SpellId = u8;
pub(crate) type SkillId = u8;
pub(crate) type AuraId = u8;

/// Display text. The catalogue shows it, and the rules never see it.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(from = "String")]
struct Text;

impl From<String> for Text {
    fn from(_: String) -> Self {
        Self
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BoardSize {
    pub(crate) width: u8,
    pub(crate) height: u8,
    /// How many rows at each end are a deployment zone.
    pub(crate) zone: u8,
}

impl BoardSize {
    pub(crate) fn in_zone(self, spot: Spot) -> bool {
        spot.x < self.width && spot.y < self.zone
    }

    pub(crate) fn spots(self) -> impl Iterator<Item = Spot> {
        (0..self.zone).flat_map(move |y| (0..self.width).map(move |x| Spot { x, y }))
    }
}

/// How the opponent that the rules build grows stronger with the player's rating.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OpponentGrowth {
    /// Up to this rating, or the run's first rating if that is lower, the opponent has only the gold
    /// that it could have earned.
    pub(crate) from_rating: u32,
    /// The percentage that each 100 points of rating above that add to its gold.
    pub(crate) gold_percent: u8,
}

/// A bonus to a whole team for the roles in it.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Synergy {
    #[serde(skip)]
    pub(crate) name: Name,
    #[serde(default, rename = "title")]
    _title: Text,
    /// The team needs at least this many units of each role.
    #[serde(deserialize_with = "entries")]
    pub(crate) needs: Vec<(Role, u8)>,
    /// The team must have no unit of this role.
    pub(crate) without: Option<Role>,
    pub(crate) percent: Percents,
}

/// A table as a list, which is quicker to go through.
fn entries<'de, D: Deserializer<'de>>(table: D) -> Result<Vec<(Role, u8)>, D::Error> {
    BTreeMap::deserialize(table).map(Vec::from_iter)
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Percents {
    pub(crate) hp: u8,
    pub(crate) attack: u8,
    pub(crate) armour: u8,
    pub(crate) speed: u8,
    pub(crate) initiative: u8,
    pub(crate) dodge: u8,
}

#[derive(Debug, Clone)]
pub(crate) struct Leader {
    pub(crate) name: Name,
    pub(crate) faction: FactionId,
    pub(crate) passive: Ability,
    pub(crate) spells: [SpellId; 3],
}

#[derive(Debug, Clone)]
pub(crate) struct Faction {
    pub(crate) name: Name,
    pub(crate) starter: [UnitId; TEAM],
    /// Its units, in the order of their ids.
    pub(crate) roster: Vec<UnitId>,
    pub(crate) bonus: Perks,
}

/// The content of one ruleset. `duel` has no factions, leaders or spells.
#[derive(Debug, Clone)]
pub(crate) struct Content {
    pub(crate) hash: Hash,
    pub(crate) board: BoardSize,
    pub(crate) opponent: OpponentGrowth,
    pub(crate) synergies: Vec<Synergy>,
    pub(crate) factions: Vec<Faction>,
    pub(crate) leaders: Vec<Leader>,
    pub(crate) units: Vec<Unit>,
    pub(crate) spells: Vec<Spell>,
    pub(crate) skills: Vec<Skill>,
    pub(crate) auras: Vec<Aura>,
    /// Each file's name and text, for the catalogue.
    sources: Vec<(String, String)>,
}

/// The error for a name that the content does not have.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("there is no {what} `{name:.64}`; {hint}")]
pub(crate) struct Unknown {
    what: &'static str,
    name: String,
    hint: String,
}

fn find<T>(what: &'static str, list: &[T], key: fn(&T) -> &str, name: &str) -> Result<u8, Unknown> {
    match list.binary_search_by(|each| key(each).cmp(name)) {
        Ok(index) => Ok(index as u8),
        Err(_) => {
            let hint = spelling::hint(name, list.iter().map(key));
            Err(Unknown { what, name: name.to_owned(), hint })
        }
    }
}

impl Content {
    /// Each file's name and text.
    pub(crate) fn sources(&self) -> &[(String, String)] {
        &self.sources
    }

    pub(crate) fn unit(&self, id: UnitId) -> &Unit {
        &self.units[usize::from(id)]
    }

    pub(crate) fn faction(&self, id: FactionId) -> &Faction {
        &self.factions[usize::from(id)]
    }

    pub(crate) fn leader(&self, id: LeaderId) -> &Leader {
        &self.leaders[usize::from(id)]
    }

    pub(crate) fn spell(&self, id: SpellId) -> &Spell {
        &self.spells[usize::from(id)]
    }

    pub(crate) fn skill(&self, id: SkillId) -> &Skill {
        &self.skills[usize::from(id)]
    }

    pub(crate) fn aura(&self, id: AuraId) -> &Aura {
        &self.auras[usize::from(id)]
    }

    pub(crate) fn unit_named(&self, name: &str) -> Result<UnitId, Unknown> {
        find("unit", &self.units, |unit| &unit.name, name)
    }

    pub(crate) fn faction_named(&self, name: &str) -> Result<FactionId, Unknown> {
        find("faction", &self.factions, |faction| &faction.name, name)
    }

    pub(crate) fn leader_named(&self, name: &str) -> Result<LeaderId, Unknown> {
        find("leader", &self.leaders, |leader| &leader.name, name)
    }

    pub(crate) fn spell_named(&self, name: &str) -> Result<SpellId, Unknown> {
        find("spell", &self.spells, |spell| &spell.name, name)
    }

    pub(crate) fn skill_named(&self, name: &str) -> Result<SkillId, Unknown> {
        find("skill", &self.skills, |skill| &skill.name, name)
    }

    pub(crate) fn aura_named(&self, name: &str) -> Result<AuraId, Unknown> {
        find("aura", &self.auras, |aura| &aura.name, name)
    }
}

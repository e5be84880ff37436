//! Units, and the abilities that tiers and leaders give them.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::{AuraId, Contagion, FactionId, Name, Perks, SkillId, Tags, Text};

/// The most skills, and the most auras, of a unit at tier 3.
pub(crate) const POWERS: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, strum::EnumIter)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Tank,
    Melee,
    Ranged,
    Mage,
    Support,
    Control,
}

/// What a unit is made of. At 0 resolve a living unit retreats, and any other crumbles, losing HP
/// each turn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Body {
    #[default]
    Living,
    Undead,
    Construct,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Size {
    Small,
    #[default]
    Medium,
    Heavy,
}

/// A unit's numbers at tier 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stats {
    pub(crate) hp: u8,
    pub(crate) attack: u8,
    pub(crate) hits: u8,
    pub(crate) armour: u8,
    pub(crate) speed: u8,
    pub(crate) initiative: u8,
    /// The chance to dodge, as a percentage.
    pub(crate) dodge: u8,
    pub(crate) range: u8,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Unit {
    #[serde(skip)]
    pub(crate) name: Name,
    #[serde(skip)]
    pub(crate) faction: Option<FactionId>,
    #[serde(default, rename = "title")]
    _title: Text,
    #[serde(default, rename = "lore")]
    _lore: Text,
    pub(crate) role: Role,
    #[serde(default)]
    pub(crate) body: Body,
    #[serde(default)]
    pub(crate) size: Size,
    pub(crate) cost: u8,
    pub(crate) stats: Stats,
    /// The number of shots. A unit has shots if and only if its attack is ranged and physical.
    #[serde(default)]
    pub(crate) ammo: u8,
    /// What `contagious` and `death_spread` pass on.
    pub(crate) contagion: Option<Contagion>,
    #[serde(default)]
    pub(super) tags: Tags,
    #[serde(default)]
    pub(super) perks: Perks,
    #[serde(default)]
    pub(super) skills: Vec<Name>,
    #[serde(default)]
    pub(super) auras: Vec<Name>,
    /// What tier 3 adds.
    pub(crate) t3: Option<Ability>,
    /// The unit's kit below tier 3, and its kit at tier 3.
    #[serde(skip)]
    pub(crate) kits: [Kit; 2],
}

impl Unit {
    pub(crate) fn kit(&self, tier: u8) -> &Kit {
        &self.kits[usize::from(tier >= 3)]
    }
}

/// A tier 3 ability or a leader's passive. A passive has only tags and perks.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ability {
    pub(crate) name: Name,
    #[serde(default, rename = "title")]
    _title: Text,
    #[serde(default)]
    pub(crate) tags: Tags,
    #[serde(default)]
    pub(crate) perks: Perks,
    #[serde(default)]
    pub(super) skills: Vec<Name>,
    #[serde(default)]
    pub(super) auras: Vec<Name>,
}

/// A unit's tags, perks, skills and auras.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Kit {
    pub(crate) tags: Tags,
    pub(crate) perks: Perks,
    /// The skills in the order that the AI tries them: the longest cooldown first, and then in file
    /// order.
    pub(crate) skills: ArrayVec<SkillId, POWERS>,
    pub(crate) auras: ArrayVec<AuraId, POWERS>,
    /// Whether one of its skills targets allies.
    pub(crate) has_ally_skill: bool,
    /// Whether one of its skills or auras passes on a contagion.
    pub(crate) infects: bool,
    /// Whether one of its auras is of purity.
    pub(crate) purifies: bool,
}

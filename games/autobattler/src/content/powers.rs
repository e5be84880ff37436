//! Skills, spells and auras, and the types that they share.

use serde::{Deserialize, Serialize};

use super::{AuraId, Body, Name, Text};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Contagion {
    Fire,
    Poison,
    Curse,
    Frost,
    Plague,
}

/// A condition that lasts for some of a unit's turns.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::EnumCount, strum::EnumIter,
)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It does not move, act, react or control.
    Stunned,
    /// It does not move.
    Rooted,
    /// −25% attack.
    Weakened,
    /// +25% damage from strikes and spells.
    Exposed,
    /// −20% attack, after a rally.
    Shaken,
    /// +25% attack.
    Empowered,
    /// +4 armour.
    Fortified,
    /// +1 speed and +3 initiative.
    Quickened,
}

/// What a skill or a spell does to each unit that it reaches, in this order.
///
/// `damage`, `heal` and `barrier` are percentages of the user's attack in a skill, and points in a
/// spell.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Impact {
    /// Only units with this body are reached.
    pub(crate) only: Option<Body>,
    /// Spells only: the cells that it covers are water for the rest of the battle.
    pub(crate) flood: bool,

    // For enemies.
    pub(crate) damage: u16,
    /// Skills only: the damage is physical instead of magic. A dodge avoids the whole impact.
    pub(crate) physical: bool,
    /// Physical skills only: the damage ignores all armour.
    pub(crate) piercing: bool,
    /// Resolve damage.
    pub(crate) fear: u8,
    /// Stacks of shred.
    pub(crate) shred: u8,
    pub(crate) infect: Option<Contagion>,
    /// Skills only: how many cells the unit is pushed away from the user.
    pub(crate) push: u8,

    // For allies.
    pub(crate) heal: u16,
    /// Damage that is absorbed before HP. A barrier replaces a weaker one.
    pub(crate) barrier: u16,
    /// Resolve restored.
    pub(crate) rally: u8,
    /// Removes every contagion.
    pub(crate) cleanse: bool,
    /// Stacks of shred removed.
    pub(crate) repair: u8,
    /// Shots restored.
    pub(crate) ammo: u8,
    /// Turns taken off each running cooldown. A skill does not hasten its user.
    pub(crate) hasten: u8,

    // For either.
    pub(crate) status: Option<Status>,
    /// How long the status lasts.
    pub(crate) turns: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Target {
    Enemy,
    Ally,
}

/// What a unit may do in place of its attack. A mage's attack is its basic spell, and its power
/// and ultimate spells are skills with cooldowns of 2 and 4.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Skill {
    #[serde(skip)]
    pub(crate) name: Name,
    #[serde(default, rename = "title")]
    _title: Text,
    /// The only side that it reaches.
    pub(crate) target: Target,
    /// How far away the skill may be aimed: 0 is the user, and 1 is a unit in contact. The default
    /// is the user's range.
    pub(crate) range: Option<u8>,
    /// How far from the centre it reaches.
    #[serde(default)]
    pub(crate) radius: u8,
    pub(crate) cooldown: u8,
    #[serde(default)]
    pub(crate) ammo_cost: u8,
    #[serde(default)]
    pub(crate) resolve_cost: u8,
    pub(crate) impact: Impact,
    /// Whether its impact is nothing but damage.
    #[serde(skip)]
    pub(crate) is_plain: bool,
}

/// Where a leader's spell lands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Aim {
    AllEnemies,
    /// The enemy with the most enemies within the radius, or within 1 if there is none.
    DensestEnemy,
    /// The enemy that cost the most.
    StrongestEnemy,
    /// The enemy with the least HP.
    WeakestEnemy,
    AllAllies,
    /// The ally that cost the most.
    StrongestAlly,
    /// The ally with the lowest share of its HP.
    WeakestAlly,
}

impl Aim {
    pub(crate) fn target(self) -> Target {
        match self {
            Self::AllAllies | Self::StrongestAlly | Self::WeakestAlly => Target::Ally,
            _ => Target::Enemy,
        }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Spell {
    #[serde(skip)]
    pub(crate) name: Name,
    #[serde(default, rename = "title")]
    _title: Text,
    #[serde(default, rename = "lore")]
    _lore: Text,
    pub(crate) aim: Aim,
    #[serde(default)]
    pub(crate) radius: u8,
    pub(crate) impact: Impact,
}

/// An aura's type. Of two auras of one type, only the higher value counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AuraEffect {
    // On allies, the carrier too. The first three pulse at the start of each one's turn.
    /// `value` more resolve recovery. With `only`, it restores the crumbling too.
    Recovery,
    /// `value` HP.
    Heal,
    /// `value` shots.
    Supply,
    /// `value` percent more attack.
    Might,
    /// `value` more armour.
    Guard,
    /// No fear.
    Fearless,
    /// No damage from crumbling.
    NoCrumble,
    /// No contagion is caught or spread.
    Purity,
    /// No contagion spreads to them or from them.
    HolyGround,

    // On enemies. The first three pulse at the start of each one's turn.
    /// `value` resolve damage, which is fear.
    Terror,
    /// `value` damage.
    Harm,
    /// The aura's `contagion`.
    Infect,
    /// Ghosts lose their dodge.
    Reveal,
    /// `value` percent of the shots from it or into it miss. Magic does only with `magic`.
    Storm,
    /// `value` less initiative.
    Chill,
    /// `value` percent less attack.
    Enfeeble,
}

impl AuraEffect {
    pub(crate) fn is_hostile(self) -> bool {
        self >= Self::Terror
    }

    /// Whether it acts at the start of a turn, and not all the time.
    pub(crate) fn pulses(self) -> bool {
        use AuraEffect::*;
        matches!(self, Recovery | Heal | Supply | Terror | Harm | Infect)
    }

    pub(super) fn has_value(self) -> bool {
        use AuraEffect::*;
        !matches!(self, Fearless | NoCrumble | Purity | HolyGround | Infect | Reveal)
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Aura {
    #[serde(skip)]
    pub(crate) name: Name,
    #[serde(default, rename = "title")]
    _title: Text,
    pub(crate) effect: AuraEffect,
    #[serde(default)]
    pub(crate) value: u8,
    pub(crate) contagion: Option<Contagion>,
    /// For a storm: magic from afar misses as often as physical shots do.
    #[serde(default)]
    pub(crate) magic: bool,
    pub(crate) radius: u8,
    /// Only units with this body are affected.
    pub(crate) only: Option<Body>,
    /// How many rounds the aura stays on the cell where its carrier dies.
    #[serde(default)]
    pub(crate) relic: u8,
    /// An aura that cancels this one: where they overlap, neither works. Only one of the two needs
    /// to declare it.
    pub(super) opposes: Option<Name>,
    #[serde(skip)]
    pub(crate) opposed: Option<AuraId>,
}

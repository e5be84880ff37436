//! The effects that a command produces, with the numbers that explain them.

use serde::Serialize;

use super::content::{Contagion, Name, Status};

/// In a battle, a `unit` is a number: the first team's from 0 and the second's from 16, each in
/// order of row and then column of its own zone. `x` and `y` are on the board, as side 0 sees it.
/// `hp`, `resolve` and the like are the values afterwards.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, strum::IntoStaticStr, strum::VariantNames)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Effect {
    // Between battles.
    Offer {
        card: u8,
        name: Name,
    },
    Gold {
        change: i32,
        total: u16,
    },
    Rating {
        change: i32,
        total: u32,
    },

    // The start and end of a battle, and of its rounds and turns.
    Muster {
        side: u8,
        faction: Option<Name>,
        leader: Option<Name>,
        passive: Option<Name>,
    },
    Synergy {
        side: u8,
        name: Name,
    },
    Deploy {
        unit: u8,
        side: u8,
        name: Name,
        tier: u8,
        ability: Option<Name>,
        x: u8,
        y: u8,
        hp: i32,
        attack: i32,
        armour: i32,
    },
    Round {
        round: u8,
    },
    Turn {
        unit: u8,
    },
    BattleEnd {
        winner: Option<u8>,
        rounds: u8,
    },

    // Moving.
    Step {
        unit: u8,
        x: u8,
        y: u8,
    },
    Engage {
        unit: u8,
        enemy: u8,
    },
    Disengage {
        unit: u8,
        reason: Exit,
    },
    Trample {
        unit: u8,
        target: u8,
    },
    Knockback {
        unit: u8,
        x: u8,
        y: u8,
    },
    Charge {
        unit: u8,
        target: u8,
        cells: u8,
        percent: i32,
    },
    ChargeBlocked {
        unit: u8,
        by: Option<u8>,
        reason: Block,
    },
    Rest {
        unit: u8,
    },

    // Why a strike happens. Its `hit`, `dodge` or `miss` follows.
    OpportunityAttack {
        unit: u8,
        target: u8,
    },
    Riposte {
        unit: u8,
        target: u8,
        percent: i32,
    },
    Intercept {
        unit: u8,
        target: u8,
        hard: bool,
        percent: i32,
    },
    Overwatch {
        unit: u8,
        target: u8,
    },
    Skill {
        unit: u8,
        name: Name,
        x: u8,
        y: u8,
    },

    // Strikes.
    Hit(Hit),
    Dodge {
        unit: u8,
        attacker: u8,
        chance: i32,
    },
    Miss {
        unit: u8,
        target: u8,
        chance: i32,
    },
    Flank {
        unit: u8,
        target: u8,
        arc: Arc,
    },
    SightBlocked {
        unit: u8,
        target: u8,
        by: u8,
    },
    Suppress {
        unit: u8,
    },
    Shred {
        unit: u8,
        stacks: i32,
        armour: i32,
    },
    Repair {
        unit: u8,
        stacks: i32,
        armour: i32,
    },
    Phalanx {
        unit: u8,
        supporters: u8,
        armour: i32,
        resolve: i32,
    },
    PhalanxBroken {
        unit: u8,
        armour: i32,
        resolve: i32,
    },
    Ammo {
        unit: u8,
        change: i32,
        ammo: i32,
    },
    OutOfAmmo {
        unit: u8,
    },
    Hasten {
        unit: u8,
        turns: u8,
    },

    // Changes to a unit's health, morale and condition.
    Damage {
        unit: u8,
        cause: Cause,
        damage: i32,
        hp: i32,
    },
    Heal {
        unit: u8,
        cause: Cause,
        healed: i32,
        hp: i32,
    },
    Barrier {
        unit: u8,
        change: i32,
        barrier: i32,
    },
    Status {
        unit: u8,
        status: Status,
        turns: u8,
    },
    Resolve {
        unit: u8,
        cause: Cause,
        change: i32,
        resolve: i32,
    },
    Retreat {
        unit: u8,
    },
    Crumble {
        unit: u8,
    },
    Rally {
        unit: u8,
        resolve: i32,
    },
    Revive {
        unit: u8,
        hp: i32,
    },
    Death {
        unit: u8,
    },

    // Effects that cover an area.
    Aura {
        unit: u8,
        carrier: u8,
        name: Name,
        value: u8,
    },
    Relic {
        carrier: u8,
        name: Name,
        rounds: u8,
    },
    Infect {
        unit: u8,
        contagion: Contagion,
        turns: u8,
    },
    ContagionSpread {
        unit: u8,
        from: u8,
        contagion: Contagion,
        chance: i32,
    },
    Cure {
        unit: u8,
        contagion: Contagion,
        cause: Cause,
    },
    Spell {
        side: u8,
        name: Name,
        target: Option<u8>,
    },
    Flood {
        cells: u32,
    },
}

/// One hit and its arithmetic.
///
/// `power` is `base + charge + bonus`. A physical hit's `damage` is `power` less
/// `armour − shred + phalanx + cover`, where that sum is at least 0 and the damage at least 1. A
/// magic hit ignores all four. Either then changes by `scaled`, for wards and exposure, and loses
/// what the target's formation has `shared`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hit {
    pub unit: u8,
    pub target: u8,
    pub strike: StrikeKind,
    pub arc: Option<Arc>,
    pub magic: bool,
    /// The striker's current attack, with every modifier applied.
    pub attack: i32,
    /// The percentage of `attack` that is `base`.
    pub share: i32,
    pub base: i32,
    /// The percentage of `base` that is `charge`.
    pub momentum: i32,
    pub charge: i32,
    /// The damage that perks add.
    pub bonus: i32,
    pub power: i32,
    /// The target's armour at the start of the battle.
    pub armour: i32,
    pub shred: i32,
    pub phalanx: i32,
    /// Every other change to armour: crumbling, auras, a bypassed shield, piercing.
    pub cover: i32,
    /// The shield that a strike from the flank or the rear gets around. It is part of `cover`.
    pub bypassed: i32,
    /// All the armour that counts.
    pub protection: i32,
    /// `power` less `protection`, and at least 1.
    pub through: i32,
    pub scaled: i32,
    pub shared: i32,
    pub damage: i32,
    /// Resolve damage: `power + flanking + dread`, less what the phalanx has `absorbed`.
    pub shock: i32,
    pub flanking: i32,
    pub dread: i32,
    pub absorbed: i32,
    /// The target's HP afterwards.
    pub hp: i32,
    pub no_riposte: Option<NoRiposte>,
}

/// Why a melee unit that is fit to answer a melee attack may not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NoRiposte {
    Flanked,
    /// The unit has used all of this round's ripostes.
    Spent,
}

/// The kind of a strike, which decides the reactions that it can provoke.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StrikeKind {
    Attack,
    Skill,
    Riposte,
    Opportunity,
    Intercept,
    Overwatch,
}

/// The side of a unit that a strike comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Arc {
    Front,
    Flank,
    Rear,
}

/// Why a unit leaves a melee.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Exit {
    Shooter,
    Prey,
    Blocking,
    Charge,
    DefiledGround,
    Rotation,
}

/// Why a charge has no bonus.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Block {
    Control,
    SpearWall,
    /// The charger was stopped before the end of its path.
    Halted,
}

/// Why HP, resolve or a contagion changes outside a hit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    Hit,
    Recovery,
    Kill,
    AllyDeath,
    AllyBurning,
    Surrounded,
    Charge,
    Intercept,
    Trample,
    Crumbling,
    Shared,
    Contagion,
    Aura,
    Skill,
    Spell,
    Burnout,
    Rest,
    Water,
    Regen,
    Lifesteal,
    Feast,
    Thorns,
    Cleave,
    Blast,
}

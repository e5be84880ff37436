//! One unit in a battle.

use strum::EnumCount;

use super::board::{Cell, Way};
use super::ids::Ids;
use crate::content::{
    Body, Contagion, POWERS, Perk, Perks, Size, SkillId, Status, Tag, Tags, UnitId,
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Morale {
    #[default]
    Ready,
    Retreating,
    Crumbling,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Fighter {
    // Fixed when it is deployed.
    pub(super) unit: UnitId,
    pub(super) tier: u8,
    pub(super) body: Body,
    pub(super) size: Size,
    pub(super) tags: Tags,
    pub(super) perks: Perks,
    pub(super) skills: [Option<SkillId>; POWERS],
    pub(super) contagion: Option<Contagion>,
    /// The other side, and those of it whose control would bind this unit.
    pub(super) foes: Ids,
    pub(super) binders: Ids,
    /// Whether it has a skill for allies, and a perk that adds to a strike.
    pub(super) tends: bool,
    pub(super) has_bonus: bool,
    /// Its cost, scaled by its tier as its stats are.
    pub(super) worth: i32,
    /// How much enemies want it dead, for its auras and contagions.
    pub(super) menace: i32,
    pub(super) full_hp: i32,
    pub(super) attack: i32,
    pub(super) armour: i32,
    pub(super) speed: i32,
    pub(super) initiative: i32,
    pub(super) dodge: i32,
    pub(super) hits: u8,
    pub(super) range: u8,
    pub(super) full_ammo: i32,

    pub(super) cell: Cell,
    pub(super) facing: Way,
    /// The enemy that engaged it, or that it last attacked.
    pub(super) foe: Option<u8>,
    pub(super) hp: i32,
    pub(super) barrier: i32,
    pub(super) resolve: i32,
    pub(super) morale: Morale,
    pub(super) was_attacked: bool,
    pub(super) shred: i32,
    pub(super) ammo: i32,
    pub(super) cooldowns: [u8; POWERS],
    /// Turns left of each [`Contagion`], and of each [`Status`].
    pub(super) infections: [u8; 5],
    pub(super) statuses: [u8; Status::COUNT],
    /// A bit for each contagion that has acted in this turn.
    pub(super) due: u8,
    pub(super) phalanx: Support,

    /// Its recovery suffers from cursed blades.
    pub(super) blighted: bool,
    pub(super) has_risen: bool,
    /// It has broken, and the enemies in contact have not had their free strike yet.
    pub(super) turning_tail: bool,
    /// It has used its one withdrawal from a hopeless melee.
    pub(super) has_withdrawn: bool,
}

/// What a unit's formation gives it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Support {
    /// The left and right flanks, and the rear.
    pub(super) flanks: Ids,
    pub(super) rear: Ids,
    pub(super) armour: i32,
    /// What is left of the buffer.
    pub(super) resolve: i32,
}

impl Fighter {
    pub(super) fn has(&self, tag: Tag) -> bool {
        self.tags.has(tag)
    }

    pub(super) fn perk(&self, perk: Perk) -> i32 {
        self.perks.get(perk)
    }

    pub(super) fn is(&self, status: Status) -> bool {
        self.statuses[status as usize] > 0
    }

    pub(super) fn carries(&self, contagion: Contagion) -> bool {
        self.infections[contagion as usize] > 0
    }

    pub(super) fn is_infected(&self) -> bool {
        self.infections != [0; 5]
    }

    /// A carrier has a contagion without suffering from it.
    pub(super) fn suffers(&self, contagion: Contagion) -> bool {
        self.carries(contagion) && !self.has(Tag::Carrier)
    }

    pub(super) fn is_ranged(&self) -> bool {
        self.range > 1
    }

    pub(super) fn is_magic(&self) -> bool {
        self.tags.has_any(const { Tags::of(&[Tag::Magic, Tag::MagicMissile]) })
    }

    /// Whether it is ranged, and has ammunition or needs none.
    pub(super) fn can_shoot(&self) -> bool {
        self.is_ranged() && (self.ammo > 0 || self.full_ammo == 0)
    }

    pub(super) fn can_charge(&self) -> bool {
        self.tags.has_any(const { Tags::of(&[Tag::Cavalry, Tag::Charger]) })
    }

    pub(super) fn is_below(&self, percent: i32) -> bool {
        self.hp * 100 < self.full_hp * percent
    }

    /// Not worth a scarce shot, and not worth saving from a spear.
    pub(super) fn is_fodder(&self) -> bool {
        self.worth <= 3
    }
}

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
    // The fields in this group are fixed when the unit is deployed.
    pub(super) unit: UnitId,
    pub(super) tier: u8,
    pub(super) body: Body,
    pub(super) size: Size,
    pub(super) tags: Tags,
    pub(super) perks: Perks,
    pub(super) skills: [Option<SkillId>; POWERS],
    pub(super) contagion: Option<Contagion>,
    /// Every unit of the other side.
    pub(super) foes: Ids,
    /// The enemies whose control can stop this unit.
    pub(super) stopped_by: Ids,
    /// Whether the unit has a skill that targets allies.
    pub(super) has_ally_skill: bool,
    /// Whether it carries an aura of purity.
    pub(super) purifies: bool,
    /// Which of the [perks that add to a strike](super::perks::bonuses) it has.
    pub(super) bonuses: u8,
    /// The unit's cost, scaled by its tier in the same way as its stats.
    pub(super) worth: i32,
    /// How much its auras and contagions raise its priority as a target.
    pub(super) threat: i32,
    /// The [part of its lure](super::ai::fixed_lures) that never changes.
    pub(super) fixed_lures: [u8; 4],
    /// The most stacks of shred that ordinary hits can give it, and that rending ones can.
    pub(super) most_shred: [i32; 2],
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

    /// Whether cursed blades have reduced its resolve recovery.
    pub(super) blighted: bool,
    pub(super) has_risen: bool,
    /// Whether it has just started to retreat, and the enemies in contact have yet to take their
    /// free strike.
    pub(super) has_just_broken: bool,
    /// Whether it has already withdrawn from a hopeless melee, which it may do only once.
    pub(super) has_withdrawn: bool,
}

/// The bonuses that a unit gets from the allies beside and behind it in a phalanx.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Support {
    /// The supporting allies on the left and right.
    pub(super) flanks: Ids,
    pub(super) rear: Ids,
    pub(super) armour: i32,
    /// How much more resolve damage the phalanx can absorb for the unit.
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

    /// Whether a contagion harms the unit. A unit with the `carrier` tag can have one without harm.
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

    /// Whether the unit is so cheap that enemies do not spend scarce shots on it, and its own side
    /// lets it walk onto spears.
    pub(super) fn is_fodder(&self) -> bool {
        self.worth <= 3
    }
}

/// Takes 1 from each of up to eight counters that is not 0, all at once.
#[inline(always)]
pub(super) fn count_down<const COUNT: usize>(counters: &mut [u8; COUNT]) {
    const LOW_BITS: u64 = u64::from_ne_bytes([0x7f; 8]);
    let mut bytes = [0; 8];
    bytes[..COUNT].copy_from_slice(counters);
    let all = u64::from_le_bytes(bytes);
    let running = ((((all & LOW_BITS) + LOW_BITS) | all) & !LOW_BITS) >> 7;
    counters.copy_from_slice(&(all - running).to_le_bytes()[..COUNT]);
}

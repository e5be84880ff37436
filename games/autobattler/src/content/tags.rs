//! Tags: the rules that apply to a unit.

use serde::Deserialize;

/// A special rule of a unit. The file of each mechanic gives the details of its tags.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, strum::EnumIter)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Tag {
    // Phalanx.
    /// Gives and receives support. The unstoppable ignore its hard intercept.
    Infantry,
    /// Gives and receives support, and gives 1 more armour. 2 of its own armour is frontal only.
    Shielded,
    /// 2 more armour while supported.
    Shieldwall,
    /// Supports from the rear, and doubles the resolve bonus of the unit in front.
    Officer,
    /// 10 more resolve bonus while supported.
    Skeleton,
    /// Every physical melee strike against it counts as frontal.
    UnbreakableSquare,

    // Engagement.
    /// Ignores control, and walks through units.
    Incorporeal,
    /// Flies over units and control, and is engaged where it lands.
    Flyer,
    /// May walk on through control, and ignores soft intercepts.
    Skirmisher,
    /// Only heavy and unstoppable enemies control it, and it tramples through the rest.
    Unstoppable,
    /// Controls and strikes across one empty cell in a straight line.
    LongReach,
    /// Breaks off a melee for better prey.
    Stalker,

    // Charges and intercepts.
    /// Charges for 20% a cell, and intercepts at full attack.
    Cavalry,
    /// Charges for 15% a cell.
    Charger,
    /// While vigilant: a hard intercept, and charges against it have no bonus.
    SpearWall,
    /// With a spear wall: no charge that ends in its front arc has a bonus.
    Pike,
    /// A soft intercept at half attack.
    HeavyInfantry,
    /// Its intercept roots the mover.
    Sticky,

    // Shooting. A unit whose range is over 1 has exactly one of the first three.
    /// Needs a clear line.
    DirectFire,
    /// Shoots over units.
    ArcFire,
    /// Its attack is magic, and needs no line.
    MagicMissile,
    /// Its attack is magic: a ray, or a ghost's touch.
    Magic,
    /// A shot that kills costs no ammunition.
    ConserveAmmo,
    /// May use a skill during its cooldown, for a tenth of its full HP.
    Burnout,

    // Auras and fear.
    /// Ignores enemy auras.
    AuraImmune,
    /// Allied auras whose carrier is within 2 cells reach 1 further.
    AuraAmplifier,
    /// Immune to fear.
    Fearless,

    // Contagion. The undead and constructs are immune to poison without a tag.
    FireImmune,
    PoisonImmune,
    CurseImmune,
    /// Its melee hits pass on its `contagion`.
    Contagious,
    /// Its death passes its `contagion` to every unit in contact.
    DeathSpread,
    /// Catches and spreads contagions, and suffers nothing from them.
    Carrier,

    // Shred.
    /// A ghost: immune to shred.
    Ethereal,
    /// Loses one stack of shred at each turn's start.
    Regenerating,
    /// Shred stops at 80% of its armour.
    Adamantine,
    /// Its hits shred down to 40% of armour.
    Rending,
    /// Its shred also takes 2 from the target's resolve recovery.
    CursedBlades,
}

/// A set of tags.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "Vec<Tag>")]
pub(crate) struct Tags(u64);

impl Tags {
    pub(crate) const fn of(tags: &[Tag]) -> Self {
        match tags {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u8 | Self::of(rest).0),
        }
    }

    pub(crate) fn has(self, tag: Tag) -> bool {
        self.0 & 1 << tag as u8 != 0
    }

    /// How many tags both sets have.
    pub(crate) fn shared(self, other: Self) -> u32 {
        (self.0 & other.0).count_ones()
    }

    pub(crate) fn has_any(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[cfg(test)]
    pub(crate) fn without(self, tag: Tag) -> Self {
        Self(self.0 & !(1 << tag as u8))
    }
}

impl From<Vec<Tag>> for Tags {
    fn from(tags: Vec<Tag>) -> Self {
        tags.into_iter().fold(Self::default(), |all, tag| all.with(Self::of(&[tag])))
    }
}

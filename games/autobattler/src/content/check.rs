//! Validates content. The bounds keep the battle's arithmetic from overflowing, and the other rules
//! refuse anything that the battle would ignore.

use super::{
    Aim, Aura, AuraEffect, BoardSize, Content, FactionId, Impact, Kit, Leader, Perk, Skill, Spell,
    Status, Tag, Tags, Target, Unit, UnitId,
};
use crate::team::{COPIES, TEAM};

type Checked = Result<(), &'static str>;

fn require(holds: bool, rule: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(rule) }
}

pub(super) fn board(BoardSize { width, height, zone }: BoardSize) -> Checked {
    let width = usize::from(width);
    let height = usize::from(height);
    let zone = usize::from(zone);
    require(width * height <= 128, "a board has at most 128 cells")?;
    require(width * zone >= TEAM, "a deployment zone has room for 12 units")?;
    require(zone <= 16, "a deployment zone has at most 16 rows")?;
    require(2 * zone <= height, "the two deployment zones do not overlap")
}

pub(super) fn unit(unit: &Unit, content: &Content) -> Checked {
    let stats = unit.stats;
    require((1..=10).contains(&unit.cost), "cost goes from 1 to 10")?;
    require(
        stats.hp > 0 && (1..=99).contains(&stats.attack),
        "HP is positive, and attack 1 to 99",
    )?;
    require((1..=4).contains(&stats.hits), "hits go from 1 to 4")?;
    require((1..=6).contains(&stats.speed), "speed goes from 1 to 6")?;
    require((1..=8).contains(&stats.range), "range goes from 1 to 8")?;
    require(stats.dodge <= 50, "dodge stops at 50")?;
    require(
        stats.armour.max(stats.initiative).max(unit.ammo) <= 30,
        "armour, initiative and ammo stop at 30",
    )?;
    require(unit.faction.is_some() == unit.t3.is_some(), "exactly a faction's units have a `t3`")?;
    require(unit.t3.is_none() || unit.kits[0] != unit.kits[1], "its `t3` adds nothing")?;
    let passes_on = Tags::of(&[Tag::Contagious, Tag::DeathSpread]);
    require(
        unit.contagion.is_some() == unit.kits[1].tags.has_any(passes_on),
        "`contagion` goes with `contagious` or `death_spread`",
    )?;
    unit.kits.iter().try_for_each(|each| kit(each, unit, content))
}

fn kit(kit: &Kit, unit: &Unit, content: &Content) -> Checked {
    use Tag::*;
    let tags = kit.tags;
    let ranged = unit.stats.range > 1;
    let any = |wanted: &[Tag]| tags.has_any(Tags::of(wanted));
    let has = |perk| kit.perks[perk] != 0;
    require(
        tags.shared(Tags::of(&[DirectFire, ArcFire, MagicMissile])) == u32::from(ranged),
        "exactly the ranged have one of `direct_fire`, `arc_fire` and `magic_missile`",
    )?;
    require(
        (unit.ammo > 0) == (ranged && !any(&[Magic, MagicMissile])),
        "exactly the units whose attack is ranged and physical have `ammo`",
    )?;
    let for_melee = [LongReach, Stalker, Cavalry, Charger, SpearWall, HeavyInfantry, Contagious];
    require(!ranged || !any(&for_melee), "it is ranged, and has a tag for melee")?;
    require(!any(&[Pike]) || any(&[SpearWall]), "`pike` needs `spear_wall`")?;
    require(
        !any(&[Sticky]) || any(&[SpearWall, HeavyInfantry, Cavalry]),
        "`sticky` needs an intercept",
    )?;
    require(
        !any(&[Shieldwall, Skeleton]) || any(&[Infantry, Shielded]),
        "`shieldwall` and `skeleton` need `infantry` or `shielded`",
    )?;
    require(!any(&[Shielded]) || unit.stats.armour >= 2, "a shield is 2 of the unit's armour")?;
    require(
        tags.shared(Tags::of(&[Incorporeal, Flyer, Skirmisher, Unstoppable])) <= 1,
        "it has more than one way to move",
    )?;
    let skills = || kit.skills.iter().map(|&id| content.skill(id));
    require(
        unit.ammo > 0
            || !(any(&[ConserveAmmo]) || has(Perk::Ammo) || skills().any(|it| it.ammo_cost > 0)),
        "it has no ammunition to spend or save",
    )?;
    require(
        skills().any(|it| it.cooldown > 1) || !(any(&[Burnout]) || has(Perk::Haste)),
        "it has no cooldown to shorten",
    )?;
    require(!has(Perk::Healing) || skills().any(|it| it.impact.heal > 0), "it has no heal")?;
    require(!has(Perk::Momentum) || any(&[Cavalry, Charger]), "it cannot charge")?;
    require(
        !has(if ranged { Perk::Riposte } else { Perk::Range }),
        "it cannot use one of its perks",
    )
}

fn impact(impact: &Impact, target: Target) -> Checked {
    let Impact { only, flood, status, turns, .. } = *impact;
    let shared = Impact { only, flood, status, turns, ..Impact::default() };
    let Impact { heal, barrier, rally, cleanse, repair, ammo, hasten, .. } = *impact;
    let helpful = Impact { heal, barrier, rally, cleanse, repair, ammo, hasten, ..shared };
    let hostile = status.is_some_and(|status| {
        !matches!(status, Status::Empowered | Status::Fortified | Status::Quickened)
    });
    match target {
        Target::Ally => require(*impact == helpful && !hostile, "it harms allies"),
        Target::Enemy => {
            require(helpful == shared && hostile == status.is_some(), "it helps enemies")
        }
    }?;
    require(*impact != Impact { only, ..Impact::default() }, "its impact is empty")?;
    require(status.is_some() == (turns > 0) && turns <= 9, "a `status` has 1 to 9 `turns`")?;
    require(impact.damage.max(heal).max(barrier) <= 500, "an amount stops at 500")?;
    require(!impact.physical || impact.damage > 0, "`physical` needs `damage`")?;
    require(!impact.piercing || impact.physical, "`piercing` needs `physical`")?;
    require(impact.push <= 4, "a push stops at 4")
}

pub(super) fn skill(skill: &Skill) -> Checked {
    let range = skill.range.unwrap_or(1);
    require(range <= 8 && skill.radius <= 4, "range stops at 8, and radius at 4")?;
    require(
        skill.cooldown <= 9 && skill.resolve_cost <= 50,
        "cooldown stops at 9, and resolve cost at 50",
    )?;
    require(range + skill.radius > 0 || skill.target == Target::Ally, "it reaches no enemy")?;
    require(!skill.impact.flood, "only a spell floods")?;
    impact(&skill.impact, skill.target)
}

pub(super) fn spell(spell: &Spell) -> Checked {
    let everyone = matches!(spell.aim, Aim::AllAllies | Aim::AllEnemies);
    require(
        spell.radius <= if everyone { 0 } else { 4 },
        "radius stops at 4, and is for one centre",
    )?;
    require(
        !spell.impact.physical && spell.impact.push == 0,
        "a spell is magic, and does not push",
    )?;
    impact(&spell.impact, spell.aim.target())
}

pub(super) fn aura(aura: &Aura) -> Checked {
    require((1..=4).contains(&aura.radius), "radius goes from 1 to 4")?;
    require(aura.value <= 100 && aura.relic <= 9, "value stops at 100, and relic at 9")?;
    require(aura.effect.has_value() == (aura.value > 0), "`value` does not fit the effect")?;
    require(
        !aura.magic || aura.effect == AuraEffect::Storm,
        "`magic` goes with the effect `storm`",
    )?;
    require(aura.opposes != Some(aura.name), "it opposes itself")?;
    require(
        aura.contagion.is_some() == (aura.effect == AuraEffect::Infect),
        "`contagion` goes with the effect `infect`",
    )
}

pub(super) fn starter(deck: &[UnitId], faction: Option<FactionId>, content: &Content) -> Checked {
    let copies = |unit| deck.iter().filter(|&other| other == unit).count();
    require(deck.iter().all(|unit| copies(unit) <= COPIES), "a deck has at most two of a unit")?;
    require(
        deck.iter().all(|&unit| content.unit(unit).faction == faction),
        "a starter deck has only its faction's units",
    )
}

pub(super) fn leader(leader: &Leader) -> Checked {
    let [first, second, third] = leader.spells;
    let passive = &leader.passive;
    require(first != second && second != third && first != third, "its three spells differ")?;
    require(passive.skills.is_empty() && passive.auras.is_empty(), "a passive has tags and perks")?;
    use Tag::*;
    let for_all = Tags::of(&[
        Shieldwall,
        ConserveAmmo,
        Burnout,
        AuraImmune,
        Fearless,
        FireImmune,
        PoisonImmune,
        CurseImmune,
        Carrier,
        Regenerating,
        Adamantine,
        Rending,
        CursedBlades,
        Sticky,
    ]);
    require(for_all.with(passive.tags) == for_all, "a passive's tags must suit every unit")?;
    require(
        passive.tags != Tags::default() || passive.perks != Default::default(),
        "its passive is empty",
    )
}

//! Checks that no bonus is lost to rounding or to a cap.
//!
//! Each bonus is tried on every unit that can use it, at every tier and under every leader. The
//! number that it names is measured with the real battle code, with the bonus and without it, and
//! with all the unit's other bonuses in place.

use std::collections::BTreeSet;

use reprise_engine::Silent;
use strum::IntoEnumIterator;

use super::arena::{Arena, DUEL, FIRST_VERSION, STANDARD, stream};
use crate::battle::fighter::Fighter;
use crate::battle::ids::SLOTS;
use crate::battle::prelude::*;
use crate::battle::strike::{self, Strike};
use crate::battle::{Board, Dice, auras, deployment, intercept, perks, skills, status};
use crate::content::{Content, LeaderId, Percents, Perks, Role, Size, Tags, UnitId};
use crate::effect::{Arc, StrikeKind};
use crate::team::{Placed, Spot, TOP_TIER, Team};

const OWN: Id = 0;
const ENEMY: Id = SLOTS;

/// A unit in a team.
#[derive(Clone, Copy)]
struct Subject {
    leader: Option<LeaderId>,
    unit: UnitId,
    tier: u8,
}

fn subjects(content: &Content) -> Vec<Subject> {
    let mut subjects = Vec::new();
    for (unit, entry) in (0..).zip(&content.units) {
        for (leader, _) in
            (0..).zip(&content.leaders).filter(|(_, it)| Some(it.faction) == entry.faction)
        {
            subjects.extend((1..=TOP_TIER).map(|tier| Subject {
                leader: Some(leader),
                unit,
                tier,
            }));
        }
        if entry.faction.is_none() {
            subjects.push(Subject { leader: None, unit, tier: 1 });
        }
    }
    subjects
}

/// Deploys the subject against a copy of itself, and measures something.
fn measure<T>(
    content: &Content,
    board: &Board,
    Subject { leader, unit, tier }: Subject,
    look: impl FnOnce(&mut Battle<'_, Silent>) -> T,
) -> T {
    let units = [Placed { unit, tier, at: Spot { x: 0, y: 0 } }].into_iter().collect();
    let team = Team { leader, units, ..Team::default() };
    let mut sink = Silent;
    let dice = Dice::new(stream("bonuses", 0));
    let mut battle = Battle::new(content, board, dice, &mut sink);
    deployment::deploy(&mut battle, [&team, &team]);
    look(&mut battle)
}

/// Every kind of strike that the unit makes, each at the least share of its attack.
fn strikes(field: &Field) -> Vec<Strike> {
    let unit = &field[OWN];
    let melee = |kind, share| Strike::melee(field, OWN, ENEMY, kind, share);
    let mut strikes = vec![melee(StrikeKind::Attack, 100), melee(StrikeKind::Opportunity, 100)];
    strikes.extend(intercept::share(unit).map(|share| melee(StrikeKind::Intercept, share)));
    let shot = |kind| Strike::shot(field, OWN, ENEMY, kind);
    if unit.is_ranged() {
        strikes.extend([StrikeKind::Attack, StrikeKind::Overwatch].map(shot));
    } else {
        strikes.push(melee(StrikeKind::Riposte, 50));
    }
    let impacts = unit.skills.iter().flatten().map(|&id| field.content.skill(id).impact);
    strikes.extend(impacts.filter(|it| it.damage > 0).map(|it| Strike {
        share: it.damage.into(),
        magic: !it.physical,
        ..shot(StrikeKind::Skill)
    }));
    strikes
}

/// The power of each strike that a perk adds to, in a situation where the perk applies.
fn powers(battle: &mut Battle<'_, Silent>, perk: Perk) -> Vec<i32> {
    use StrikeKind::*;
    match perk {
        Perk::Execute => battle[ENEMY].hp = 1,
        Perk::Fury => battle[OWN].hp = 1,
        Perk::Slayer => battle[ENEMY].size = Size::Heavy,
        Perk::AntiCavalry => battle[ENEMY].tags = Tags::of(&[Tag::Cavalry]),
        _ => {}
    }
    let applies = |strike: &Strike| match perk {
        Perk::Magic => strike.magic,
        Perk::Riposte => strike.kind == Riposte,
        Perk::Reaction => matches!(strike.kind, Opportunity | Intercept | Overwatch),
        _ => true,
    };
    let arc = Some(if perk == Perk::Backstab { Arc::Rear } else { Arc::Front });
    let power = |strike| strike::calculate_hit(battle, &Strike { arc, ..strike }).power;
    strikes(battle).into_iter().filter(applies).map(power).collect()
}

/// The numbers that a perk names. There are none if the unit cannot use the perk.
fn numbers(battle: &mut Battle<'_, Silent>, perk: Perk) -> Vec<i32> {
    use Perk::*;
    let unit = battle[OWN];
    let known = || unit.skills.iter().flatten().map(|&id| battle.content.skill(id));
    let attack = Strike::shot(battle, OWN, ENEMY, StrikeKind::Attack);
    let number = match perk {
        Magic | Riposte | Reaction | Backstab | Execute | Slayer | AntiCavalry | Fury => {
            return powers(battle, perk);
        }
        Haste => {
            return known()
                .filter(|it| it.cooldown > 0)
                .map(|it| skills::cooldown(&unit, it).into())
                .collect();
        }
        Healing => {
            let heals = known().filter(|it| it.impact.heal > 0);
            return heals
                .map(|it| skills::points(unit.attack, it.impact.heal, unit.perk(Healing)).into())
                .collect();
        }
        Momentum if !unit.can_charge() => return Vec::new(),
        Momentum => {
            let momentum = crate::battle::charge::momentum(&unit, 2);
            strike::calculate_hit(battle, &Strike { momentum, ..attack }).power
        }
        Hp => unit.full_hp,
        Attack => unit.attack,
        Armour | Plating => unit.armour,
        Speed => unit.speed,
        Initiative => unit.initiative,
        Dodge => unit.dodge,
        Range => unit.range.into(),
        Hits => unit.hits.into(),
        Ammo => unit.full_ammo,
        Barrier => unit.barrier,
        Ward => status::damage_taken(battle, OWN, unit.attack, true),
        Regen | Lifesteal | Feast | Revive => {
            battle[OWN].hp = if perk == Revive { 0 } else { unit.full_hp / 2 };
            match perk {
                Regen => perks::regenerate(battle, OWN),
                Lifesteal => perks::after_hit(battle, &attack, unit.attack / 2),
                Feast => perks::on_death(battle, ENEMY, Some(OWN)),
                _ => drop(perks::revive(battle, OWN)),
            }
            battle[OWN].hp
        }
        Cleave => perks::cleaved(&unit, unit.attack / 2),
        // These are whole points, which only the cap on a perk's sum can swallow.
        Pierce | Shred | Dread | Thorns | Courage | Blast | Flammable => unit.perk(perk),
    };
    vec![number]
}

/// The name of each source of the subject's perks, and a way to reach it in the content.
type Source = (&'static str, fn(&mut Content, Subject) -> Option<&mut Perks>);
const SOURCES: [Source; 3] = [
    ("own", |content, it| {
        Some(&mut content.units[usize::from(it.unit)].kits[usize::from(it.tier == TOP_TIER)].perks)
    }),
    ("passive", |content, it| Some(&mut content.leaders[usize::from(it.leader?)].passive.perks)),
    ("faction", |content, it| {
        let faction = content.unit(it.unit).faction?;
        Some(&mut content.factions[usize::from(faction)].bonus)
    }),
];

fn describe(content: &Content, Subject { leader, unit, tier }: Subject) -> String {
    let leader = leader.map(|id| content.leader(id).name).unwrap_or_default();
    format!("{leader}: {} at tier {tier}", content.unit(unit).name)
}

/// Each perk that leaves a number unchanged.
fn idle_perks(arena: &Arena) -> Vec<String> {
    let mut content = arena.content.clone();
    let mut idle = Vec::new();
    for subject in subjects(&content) {
        for ((source, perks), perk) in
            SOURCES.into_iter().flat_map(|it| Perk::iter().map(move |perk| (it, perk)))
        {
            let Some(value) = perks(&mut content, subject).map(|it| it[perk]).filter(|&it| it != 0)
            else {
                continue;
            };
            let [without, with] = [0, value].map(|value| {
                perks(&mut content, subject).unwrap().set(perk, value);
                measure(&content, &arena.board, subject, |battle| numbers(battle, perk))
            });
            // A leader's or faction's perk may suit only some units, but a unit's own must suit it.
            let is_unusable = source == "own" && with.is_empty();
            if is_unusable || with.iter().zip(&without).any(|(with, without)| with == without) {
                idle.push(format!("{source} {perk:?} of {}", describe(&content, subject)));
            }
        }
    }
    idle
}

fn stats(unit: &Fighter) -> [i32; 6] {
    [unit.full_hp, unit.attack, unit.armour, unit.speed, unit.initiative, unit.dodge]
}

/// Each synergy that leaves a stat unchanged, alone or on top of all the others.
fn idle_synergies(arena: &Arena) -> BTreeSet<String> {
    let mut content = arena.content.clone();
    let mut all = std::mem::take(&mut content.synergies);
    for synergy in &mut all {
        synergy.needs = [(Role::Tank, 0)].into();
        synergy.without = None;
    }
    let subjects = subjects(&content);
    let mut stats_with = |keep: &dyn Fn(usize) -> bool| -> Vec<[i32; 6]> {
        content.synergies =
            (0..all.len()).filter(|&it| keep(it)).map(|it| all[it].clone()).collect();
        subjects
            .iter()
            .map(|&it| measure(&content, &arena.board, it, |field| stats(&field[OWN])))
            .collect()
    };
    let [none, every] = [false, true].map(|keep| stats_with(&|_| keep));
    let mut idle = BTreeSet::new();
    for (index, synergy) in all.iter().enumerate() {
        let Percents { hp, attack, armour, speed, initiative, dodge } = synergy.percent;
        let percents = [hp, attack, armour, speed, initiative, dodge];
        let alone = stats_with(&|it| it == index);
        let others = stats_with(&|it| it != index);
        for (with, without) in alone.iter().zip(&none).chain(every.iter().zip(&others)) {
            if (0..percents.len()).any(|stat| percents[stat] > 0 && with[stat] == without[stat]) {
                idle.insert(synergy.name.to_string());
            }
        }
    }
    idle
}

#[test]
fn every_perk_changes_the_number_that_it_names() {
    for arena in [&STANDARD, &DUEL] {
        assert_eq!(idle_perks(arena), [""; 0]);
    }
}

#[test]
fn every_synergy_changes_the_stats_that_it_names() {
    for arena in [&STANDARD, &DUEL] {
        assert_eq!(idle_synergies(arena), BTreeSet::new());
    }
}

#[test]
fn every_tier_raises_hp_attack_and_armour() {
    let Arena { content, board, .. } = &*STANDARD;
    // Some abilities trade attack for something else, so the tiers are compared without them.
    let mut content = content.clone();
    content.units.iter_mut().for_each(|unit| unit.kits[1] = unit.kits[0].clone());
    let content = &content;
    for subject in subjects(content).into_iter().filter(|it| it.tier > 1) {
        let [lower, higher] = [subject.tier - 1, subject.tier]
            .map(|tier| measure(content, board, Subject { tier, ..subject }, |it| stats(&it[OWN])));
        assert!((0..3).all(|stat| lower[stat] < higher[stat]), "{}", describe(content, subject));
    }
}

#[test]
fn every_aura_of_might_raises_every_attack() {
    let Arena { content, board, .. } = &*STANDARD;
    let mighty = (0..).zip(&content.auras).filter(|(_, aura)| aura.effect == AuraEffect::Might);
    for (id, aura) in mighty {
        for subject in subjects(content) {
            let is_raised = measure(content, board, subject, |battle| {
                battle.auras = Default::default();
                auras::register(battle, OWN, &[id]);
                auras::refresh(battle);
                status::attack(battle, OWN) > battle[OWN].attack
            });
            assert!(is_raised, "{} on {}", aura.name, describe(content, subject));
        }
    }
}

#[test]
fn a_perk_that_its_own_unit_cannot_use_is_found() {
    let mut arena = Arena::new("edited", DUEL.content.clone());
    let knight = arena.content.unit_named("knight").unwrap();
    arena.content.units[usize::from(knight)].kits[0].perks.set(Perk::Magic, 50);
    assert_eq!(idle_perks(&arena), ["own Magic of : knight at tier 1"]);
}

/// The Grand Master's 2% needs an attack of 50, which only the champion and the musketeer reach,
/// at tier 3. Sword Dance adds a percentage of dodge, which many units lack.
#[test]
fn the_idle_bonuses_of_version_1_are_found() {
    let idle = idle_perks(&FIRST_VERSION);
    let chivalry = idle.iter().filter(|it| it.starts_with("passive Attack of grand_master"));
    assert_eq!(chivalry.count(), 25 * 3 - 2);
    assert!(idle_synergies(&FIRST_VERSION).contains("sword_dance"));
}

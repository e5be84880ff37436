//! Deployment: turns a team into fighters, applying each unit's tier and the team's faction bonus,
//! leader's passive and synergies.
//!
//! A stat is scaled by the tier, then by the faction, then by the unit's own perks together with
//! the passive's, and last by the synergies. Each step rounds separately.

use super::board::{FARTHEST, Way};
use super::fighter::Fighter;
use super::ids::SLOTS;
use super::movement::FASTEST;
use super::prelude::*;
use super::{ai, auras, engagement, perks, phalanx, resolve, shred, synergy};
use crate::content::{Content, Percents, Perks, Tags};
use crate::team::{Placed, TOP_TIER, Team};

const MOST_DODGE: i32 = 50;
const MOST_HITS: i32 = 6;

/// The bonuses that apply to every unit of a team.
#[derive(Default)]
struct TeamBonuses {
    faction: Perks,
    passive: Perks,
    tags: Tags,
    synergy: Percents,
}

/// Sets out both teams. Everyone starts vigilant, in formation and at full resolve.
pub(super) fn deploy(battle: &mut Battle<'_, impl BattleSink>, teams: [&Team; 2]) {
    for (side, team) in teams.into_iter().enumerate() {
        deploy_side(battle, side, team);
    }
    battle.lead = battle.roll("lead", 2) as usize;
    let deployed = battle.deployed;
    battle.set_alive(deployed);
    battle.vigilant = battle.deployed;
    for id in battle.deployed {
        battle[id].stopped_by = engagement::stopped_by(battle, id);
    }
    auras::refresh(battle);
    for id in battle.alive.starting_with(battle.lead) {
        phalanx::form(battle, id);
    }
}

fn deploy_side(battle: &mut Battle<'_, impl BattleSink>, side: usize, team: &Team) {
    let content = battle.content;
    let leader = team.leader.map(|id| content.leader(id));
    battle.emit(|_| Effect::Muster {
        side: side as u8,
        faction: leader.map(|it| content.faction(it.faction).name),
        leader: leader.map(|it| it.name),
        passive: leader.map(|it| it.passive.name),
    });
    let mut bonuses =
        TeamBonuses { synergy: synergy::of(battle, side, team), ..TeamBonuses::default() };
    if let Some(leader) = leader {
        bonuses.faction = content.faction(leader.faction).bonus;
        bonuses.passive = leader.passive.perks;
        bonuses.tags = leader.passive.tags;
    }
    battle.spells.arm(side, &team.spells);

    // Units are numbered by position, so the order in which a team is stored does not affect the
    // battle.
    let mut placed = team.units.clone();
    placed.sort_unstable_by_key(|each| u16::from_be_bytes([each.at.y, each.at.x]));
    for (id, each) in (side * SLOTS..).zip(placed) {
        let unit = content.unit(each.unit);
        let cell = battle.board.cell(each.at, side);
        battle[id] = fighter(each, side, &bonuses, content);
        let fighter = battle[id];
        battle.kinds.register(id, &fighter);
        battle.put(id, cell);
        battle.deployed.set(id, true);
        auras::register(battle, id, &unit.kit(each.tier).auras);
        let (x, y) = battle.board.xy(cell);
        battle.emit(|field| Effect::Deploy {
            unit: id as u8,
            side: side as u8,
            name: unit.name,
            tier: each.tier,
            ability: unit.t3.as_ref().filter(|_| each.tier == TOP_TIER).map(|it| it.name),
            x,
            y,
            hp: field[id].hp,
            attack: field[id].attack,
            armour: field[id].armour,
        });
    }
}

#[inline(always)]
fn fighter(placed: Placed, side: usize, bonuses: &TeamBonuses, content: &Content) -> Fighter {
    let unit = content.unit(placed.unit);
    let stats = unit.stats;
    let kit = unit.kit(placed.tier);
    let synergy = bonuses.synergy;
    let own = kit.perks.plus(&bonuses.passive);
    let perks = own.plus(&bonuses.faction);

    let tiered = |stat: u8| i32::from(stat) * i32::from(placed.tier + 1) / 2;
    let scaled = |stat: u8, perk: Perk| {
        if bonuses.faction.get(perk) == 0 && own.get(perk) == 0 {
            return tiered(stat);
        }
        // A faction's armour bonus rounds half up, or light units would get nothing from it.
        let half = if perk == Perk::Armour { 50 } else { 0 };
        let stat = tiered(stat) + (tiered(stat) * bonuses.faction.get(perk) + half).div_euclid(100);
        stat + (stat * own.get(perk)).div_euclid(100)
    };
    let raised = |stat: u8, perk| i32::from(stat) + perks.get(perk);
    let hp = synergy::raise(scaled(stats.hp, Perk::Hp), synergy.hp).max(1);
    let armour = scaled(stats.armour, Perk::Armour) + perks.get(Perk::Plating);
    let ammo = if unit.ammo > 0 { raised(unit.ammo, Perk::Ammo) } else { 0 };
    let range = if stats.range > 1 { raised(stats.range, Perk::Range) } else { 1 };
    let armour = synergy::raise(armour, synergy.armour);
    let tags = kit.tags.with(bonuses.tags);
    let mut skills = [None; _];
    skills.iter_mut().zip(&kit.skills).for_each(|(slot, &skill)| *slot = Some(skill));
    let worth = tiered(unit.cost);
    let threat = ai::threat(kit);
    Fighter {
        unit: placed.unit,
        tier: placed.tier,
        body: unit.body,
        size: unit.size,
        tags,
        perks,
        skills,
        contagion: unit.contagion,
        foes: Ids::side(1 - side),
        has_ally_skill: kit.has_ally_skill,
        purifies: kit.purifies,
        bonuses: perks::bonuses(&perks),
        worth,
        threat,
        fixed_lures: ai::fixed_lures(threat, armour, worth),
        most_shred: shred::limits(tags, armour),
        full_hp: hp,
        attack: synergy::raise(scaled(stats.attack, Perk::Attack), synergy.attack).max(1),
        armour,
        speed: synergy::raise(raised(stats.speed, Perk::Speed), synergy.speed).clamp(1, FASTEST),
        initiative: synergy::raise(raised(stats.initiative, Perk::Initiative), synergy.initiative),
        dodge: synergy::raise(raised(stats.dodge, Perk::Dodge), synergy.dodge).min(MOST_DODGE),
        hits: raised(stats.hits, Perk::Hits).min(MOST_HITS) as u8,
        range: range.min(FARTHEST.into()) as u8,
        full_ammo: ammo,
        facing: Way::forward(side),
        hp,
        barrier: perks.get(Perk::Barrier),
        resolve: resolve::FULL,
        ammo,
        ..Fighter::default()
    }
}

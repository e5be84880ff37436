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
use super::{ai, auras, engagement, perks, phalanx, resolve, synergy};
use crate::content::{Content, Percents, Perks, Tags, Target};
use crate::team::{Placed, TOP_TIER, Team};

const MOST_DODGE: i32 = 50;
const MOST_HITS: i32 = 6;

/// The bonuses that apply to every unit of a team.
#[derive(Default)]
struct Banner {
    faction: Perks,
    passive: Perks,
    tags: Tags,
    synergy: Percents,
}

/// Sets out both teams. Everyone starts vigilant, in formation and at full resolve.
pub(super) fn deploy(b: &mut Battle<'_, impl Out>, teams: [&Team; 2]) {
    for (side, team) in teams.into_iter().enumerate() {
        deploy_side(b, side, team);
    }
    b.lead = b.roll("lead", 2) as usize;
    b.alive = b.deployed;
    b.vigilant = b.deployed;
    for id in b.deployed {
        b[id].binders = engagement::binders(b, id);
    }
    auras::refresh(b);
    for id in b.alive.starting_with(b.lead) {
        phalanx::form(b, id);
    }
}

fn deploy_side(b: &mut Battle<'_, impl Out>, side: usize, team: &Team) {
    let content = b.content;
    let leader = team.leader.map(|id| content.leader(id));
    b.emit(|_| Effect::Muster {
        side: side as u8,
        faction: leader.map(|it| content.faction(it.faction).name),
        leader: leader.map(|it| it.name),
        passive: leader.map(|it| it.passive.name),
    });
    let mut banner = Banner { synergy: synergy::of(b, side, team), ..Banner::default() };
    if let Some(leader) = leader {
        banner.faction = content.faction(leader.faction).bonus;
        banner.passive = leader.passive.perks;
        banner.tags = leader.passive.tags;
    }
    b.spells.arm(side, &team.spells);

    // Units are numbered by position, so the order in which a team is stored does not affect the
    // battle.
    let mut placed = team.units.clone();
    placed.sort_unstable_by_key(|each| (each.at.y, each.at.x));
    for (id, each) in (side * SLOTS..).zip(placed) {
        let unit = content.unit(each.unit);
        let cell = b.board.cell(each.at, side);
        let fighter = fighter(each, side, &banner, content);
        b.kinds.enrol(id, &fighter);
        b[id] = fighter;
        b.put(id, cell);
        b.deployed.set(id, true);
        auras::enrol(b, id, &unit.kit(each.tier).auras);
        b.emit(|f| Effect::Deploy {
            unit: id as u8,
            side: side as u8,
            name: unit.name,
            tier: each.tier,
            ability: unit.t3.as_ref().filter(|_| each.tier == TOP_TIER).map(|it| it.name),
            x: f.board.xy(cell).0,
            y: f.board.xy(cell).1,
            hp: f[id].hp,
            attack: f[id].attack,
            armour: f[id].armour,
        });
    }
}

fn fighter(placed: Placed, side: usize, banner: &Banner, content: &Content) -> Fighter {
    let unit = content.unit(placed.unit);
    let stats = unit.stats;
    let kit = unit.kit(placed.tier);
    let synergy = banner.synergy;
    let own = kit.perks.plus(&banner.passive);
    let perks = own.plus(&banner.faction);

    let tiered = |stat: u8| i32::from(stat) * i32::from(placed.tier + 1) / 2;
    let scaled = |stat: u8, perk: Perk| {
        if banner.faction.get(perk) == 0 && own.get(perk) == 0 {
            return tiered(stat);
        }
        // A faction's armour bonus rounds half up, or light units would get nothing from it.
        let half = if perk == Perk::Armour { 50 } else { 0 };
        let stat = tiered(stat) + (tiered(stat) * banner.faction.get(perk) + half).div_euclid(100);
        stat + (stat * own.get(perk)).div_euclid(100)
    };
    let raised = |stat: u8, perk| i32::from(stat) + perks.get(perk);
    let hp = synergy::raise(scaled(stats.hp, Perk::Hp), synergy.hp).max(1);
    let armour = scaled(stats.armour, Perk::Armour) + perks.get(Perk::Plating);
    let ammo = if unit.ammo > 0 { raised(unit.ammo, Perk::Ammo) } else { 0 };
    let range = if stats.range > 1 { raised(stats.range, Perk::Range) } else { 1 };
    Fighter {
        unit: placed.unit,
        tier: placed.tier,
        body: unit.body,
        size: unit.size,
        tags: kit.tags.with(banner.tags),
        perks,
        skills: std::array::from_fn(|slot| kit.skills.get(slot).copied()),
        contagion: unit.contagion,
        foes: Ids::side(1 - side),
        tends: kit.skills.iter().any(|&skill| content.skill(skill).target == Target::Ally),
        has_bonus: perks.has_any(&perks::BONUSES),
        worth: tiered(unit.cost),
        menace: ai::menace(kit, content),
        full_hp: hp,
        attack: synergy::raise(scaled(stats.attack, Perk::Attack), synergy.attack).max(1),
        armour: synergy::raise(armour, synergy.armour),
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

//! Checks that everything in the content has an effect. A skill, tag or other feature is said to
//! fire if some battle plays differently without it.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use reprise_engine::Sink;
use strum::{IntoEnumIterator, VariantNames};

use super::arena::{Arena, DUEL, Required, STANDARD, TestBattle};
use crate::content::{AuraEffect, Body, Content, Impact, Kit, Perk, Tag, Tags};
use crate::effect::Effect;

/// The most battles that are tried for one feature. The search stops at the first in which it
/// fires.
const TRIES: u32 = 3000;

/// A hash of what units do and what happens to them. It leaves out effects that only announce or
/// count a feature.
#[derive(Default)]
struct PlayHasher(DefaultHasher);

impl Sink<Effect> for PlayHasher {
    fn effect(&mut self, effect: Effect) {
        let fact = match effect {
            Effect::Step { unit, x, y } | Effect::Knockback { unit, x, y } => {
                (0, unit, x.into(), y)
            }
            Effect::Hit(hit) => (1, hit.target, hit.damage, hit.unit),
            Effect::Damage { unit, damage, .. } => (2, unit, damage, 0),
            Effect::Heal { unit, healed, .. } => (3, unit, healed, 0),
            Effect::Resolve { unit, change, .. } => (4, unit, change, 0),
            Effect::Death { unit } => (5, unit, 0, 0),
            _ => return,
        };
        fact.hash(&mut self.0);
    }
}

fn play_hash(test_battle: &TestBattle) -> u64 {
    let mut play_hash = PlayHasher::default();
    test_battle.fight(&mut play_hash);
    play_hash.0.finish()
}

/// Collects the features that never fire.
struct Search<'a> {
    arena: &'a Arena,
    idle: Vec<String>,
}

impl<'a> Search<'a> {
    fn run(arena: &'a Arena, search: impl FnOnce(&mut Self, &'a Content)) -> Vec<String> {
        let mut this = Self { arena, idle: Vec::new() };
        search(&mut this, &arena.content);
        this.idle
    }

    /// Fights battles with and without a feature, on teams that include each of `requirements` in turn.
    fn probe(
        &mut self,
        name: String,
        requirements: &[Required],
        switch_off: impl FnOnce(&mut Content),
    ) {
        let mut without = self.arena.clone();
        switch_off(&mut without.content);
        let fires = (0..TRIES).zip(requirements.iter().cycle()).any(|(seed, &required)| {
            let test_battle = self.arena.test_battle(seed, required);
            play_hash(&test_battle) != play_hash(&TestBattle { arena: &without, ..test_battle })
        });
        self.idle.extend((!fires).then_some(name));
    }
}

fn unit(id: u8, tier: u8) -> Required {
    Required { unit: Some((id, tier)), leader: None }
}

fn leader(id: u8) -> Required {
    Required { unit: None, leader: Some(id) }
}

/// The units and leaders that give a team the feature that `has` tests for.
fn requirements(content: &Content, has: impl Fn(&Kit) -> bool) -> Vec<Required> {
    let units = (0..).zip(&content.units).filter_map(|(id, it)| {
        [1, 3].into_iter().find(|&tier| has(it.kit(tier))).map(|tier| unit(id, tier))
    });
    let leaders = (0..).zip(&content.leaders).filter(|(_, it)| {
        let perks = it.passive.perks.plus(&content.faction(it.faction).bonus);
        has(&Kit { tags: it.passive.tags, perks, ..Kit::default() })
    });
    units.chain(leaders.map(|(id, _)| leader(id))).collect()
}

fn kits(content: &mut Content) -> impl Iterator<Item = &mut Kit> {
    content.units.iter_mut().flat_map(|unit| &mut unit.kits)
}

/// Removes a tag. A shooter needs some kind of fire, so arc fire is replaced by direct fire.
fn remove(tags: &mut Tags, tag: Tag) {
    if tag == Tag::ArcFire && tags.has(tag) {
        *tags = tags.with(Tags::of(&[Tag::DirectFire]));
    }
    *tags = tags.without(tag);
}

fn tags_and_perks(search: &mut Search, content: &Content) {
    for tag in Tag::iter() {
        search.probe(
            format!("tag {tag:?}"),
            &requirements(content, |kit| kit.tags.has(tag)),
            |off| {
                kits(off).for_each(|kit| remove(&mut kit.tags, tag));
                off.leaders.iter_mut().for_each(|it| remove(&mut it.passive.tags, tag));
            },
        );
    }
    for perk in Perk::iter() {
        search.probe(
            format!("perk {perk:?}"),
            &requirements(content, |kit| kit.perks[perk] != 0),
            |off| {
                kits(off).for_each(|kit| kit.perks.set(perk, 0));
                off.leaders.iter_mut().for_each(|it| it.passive.perks.set(perk, 0));
                off.factions.iter_mut().for_each(|it| it.bonus.set(perk, 0));
            },
        );
    }
}

fn powers(search: &mut Search, content: &Content) {
    for (id, aura) in (0..).zip(&content.auras) {
        // The aura is kept with no strength. Units hunt its carrier or avoid its cells either way,
        // and that alone must not count as firing.
        let is_avoided = aura.effect.is_hostile() && aura.effect != AuraEffect::Reveal;
        let effect = match aura.value {
            0 if is_avoided => AuraEffect::Enfeeble,
            0 => AuraEffect::Might,
            _ => aura.effect,
        };
        let requirements = requirements(content, |kit| kit.auras.contains(&id));
        search.probe(format!("aura {}", aura.name), &requirements, |off| {
            let aura = &mut off.auras[usize::from(id)];
            aura.effect = effect;
            aura.value = 0;
        });
    }
    for (id, skill) in (0..).zip(&content.skills) {
        let requirements = requirements(content, |kit| kit.skills.contains(&id));
        search.probe(format!("skill {}", skill.name), &requirements, |off| {
            // The skill is made unaffordable instead of being removed, because its contagion makes
            // enemies hunt its user, and that must not change.
            off.skills[usize::from(id)].resolve_cost = u8::MAX;
        });
    }
    for (id, spell) in (0..).zip(&content.spells) {
        let leaders = (0..).zip(&content.leaders).filter(|(_, it)| it.spells.contains(&id));
        let requirements: Vec<_> = leaders.map(|(id, _)| leader(id)).collect();
        search.probe(format!("spell {}", spell.name), &requirements, |off| {
            off.spells[usize::from(id)].impact = Impact::default();
        });
    }
}

fn team_bonuses(search: &mut Search, content: &Content) {
    for (id, each) in content.leaders.iter().enumerate() {
        let requirements = [leader(id as u8)];
        search.probe(format!("passive {}", each.passive.name), &requirements, |off| {
            let passive = &mut off.leaders[id].passive;
            passive.tags = Default::default();
            passive.perks = Default::default();
        });
        search.probe(format!("faction bonus under {}", each.name), &requirements, |off| {
            off.factions[usize::from(each.faction)].bonus = Default::default();
        });
    }
    for (index, synergy) in content.synergies.iter().enumerate() {
        search.probe(format!("synergy {}", synergy.name), &[Required::default()], |off| {
            off.synergies.remove(index);
        });
    }
}

fn abilities(search: &mut Search, content: &Content) {
    for (id, each) in content.units.iter().enumerate().filter(|(_, it)| it.t3.is_some()) {
        search.probe(format!("tier 3 of {}", each.name), &[unit(id as u8, 3)], |off| {
            off.units[id].kits[1] = each.kits[0].clone();
        });
    }
}

fn each_units_own(search: &mut Search, content: &Content) {
    for (id, each) in content.units.iter().enumerate() {
        let required = |from_the_start| [unit(id as u8, if from_the_start { 1 } else { 3 })];
        let [early, late] = &each.kits;
        for tag in Tag::iter().filter(|&tag| late.tags.has(tag)) {
            search.probe(
                format!("{}: {tag:?}", each.name),
                &required(early.tags.has(tag)),
                |off| {
                    off.units[id].kits.iter_mut().for_each(|kit| remove(&mut kit.tags, tag));
                },
            );
        }
        for perk in Perk::iter().filter(|&perk| late.perks[perk] != 0) {
            search.probe(
                format!("{}: {perk:?}", each.name),
                &required(early.perks[perk] != 0),
                |off| {
                    off.units[id].kits.iter_mut().for_each(|kit| kit.perks.set(perk, 0));
                },
            );
        }
    }
}

#[track_caller]
fn all_fire(arena: &Arena, search: fn(&mut Search, &Content)) {
    let idle = Search::run(arena, search);
    assert!(idle.is_empty(), "never fired: {idle:?}");
}

/// The kinds of effect that a battle can report, but that none of the first `battles` battles does.
fn unseen_kinds(arena: &Arena, battles: u32) -> BTreeSet<&'static str> {
    let mut unseen: BTreeSet<_> = Effect::VARIANTS.iter().copied().collect();
    unseen.retain(|kind| !["offer", "gold", "rating"].contains(kind));
    for seed in 0..battles {
        let (_, effects) = arena.test_battle(seed, Required::default()).effects();
        for effect in effects {
            unseen.remove(<&str>::from(effect));
        }
        if unseen.is_empty() {
            break;
        }
    }
    unseen
}

#[test]
fn every_kind_of_effect_occurs() {
    assert_eq!(unseen_kinds(&STANDARD, TRIES), BTreeSet::new());
}

#[test]
fn a_kind_of_effect_that_never_occurs_is_listed() {
    assert!(unseen_kinds(&DUEL, 50).contains("spell"));
}

#[test]
fn every_tag_and_perk_fires() {
    all_fire(&STANDARD, tags_and_perks);
}

#[test]
fn every_aura_skill_and_spell_fires() {
    all_fire(&STANDARD, powers);
    all_fire(&DUEL, powers);
}

#[test]
fn every_passive_faction_bonus_and_synergy_fires() {
    all_fire(&STANDARD, team_bonuses);
    all_fire(&DUEL, team_bonuses);
}

#[test]
fn every_tier_3_ability_fires() {
    all_fire(&STANDARD, abilities);
}

#[test]
fn each_tag_and_perk_of_each_unit_fires() {
    let mut idle = Search::run(&STANDARD, each_units_own);
    idle.extend(Search::run(&DUEL, each_units_own).iter().map(|it| format!("duel {it}")));
    // A priest always stands in its own purity aura, so its immunity to curses never matters.
    idle.retain(|it| it != "priest: CurseImmune");
    assert!(idle.is_empty(), "never fired: {idle:?}");
}

#[test]
fn all_that_never_fires_is_listed() {
    let mut arena = DUEL.clone();
    let content = &mut arena.content;
    // No duel unit is undead and a warlock has no ammunition, so these edits stop an aura and a skill from
    // firing. The search must find both.
    let aura = content.auras[0].name;
    let skill = content.skill_named("hex").unwrap();
    content.auras[0].only = Some(Body::Undead);
    content.skills[usize::from(skill)].ammo_cost = 1;
    assert_eq!(Search::run(&arena, powers), [format!("aura {aura}"), "skill hex".into()]);
}

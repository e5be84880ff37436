//! Tests of the rosters, of the figures that the rulebook states, and of the errors for broken
//! content.

use std::collections::BTreeSet;

use strum::{EnumCount, IntoEnumIterator};

use super::*;

fn content() -> Content {
    Content::builtin(Version::V2).unwrap()
}

fn distinct<T: std::fmt::Debug>(items: impl IntoIterator<Item = T>) -> usize {
    items.into_iter().map(|it| format!("{it:?}")).collect::<BTreeSet<_>>().len()
}

fn named<'a>(content: &'a Content, name: &str) -> &'a Unit {
    content.unit(content.unit_named(name).unwrap())
}

fn skills<'a>(content: &'a Content, unit: &'a Unit) -> impl Iterator<Item = &'a Skill> {
    unit.kit(1).skills.iter().map(|&id| content.skill(id))
}

#[test]
fn six_factions_have_25_units_and_three_leaders() {
    let content = content();
    assert_eq!((content.factions.len(), content.units.len(), content.leaders.len()), (6, 150, 18));
    for (id, faction) in (0..).zip(&content.factions) {
        let units = || content.units.iter().filter(|it| it.faction == Some(id));
        assert_eq!(units().count(), 25, "{}", faction.name);
        for role in Role::iter() {
            assert!(units().filter(|it| it.role == role).count() >= 3, "{} {role:?}", faction.name);
        }
        assert_eq!(content.leaders.iter().filter(|it| it.faction == id).count(), 3);
    }
}

#[test]
fn starter_decks_are_sound() {
    let content = content();
    for Faction { name, starter, .. } in &content.factions {
        let deck = starter.map(|id| content.unit(id));
        let count = |wanted: fn(&Unit) -> bool| deck.iter().filter(|it| wanted(it)).count();
        assert!(count(|it| it.stats.range == 1 && it.stats.hp >= 60) >= 3, "{name}");
        assert!(count(|it| it.role == Role::Support) <= 2, "{name}");
        assert!(count(|it| it.cost <= 4) >= 4, "{name}");
        assert!((52..=60).contains(&deck.iter().map(|it| it.cost).sum::<u8>()), "{name}");
    }
}

#[test]
fn nothing_is_alike() {
    let Content { units, leaders, spells, .. } = content();
    assert_eq!(distinct(units.iter().map(|it| it.stats)), 150);
    assert_eq!(distinct(units.iter().map(|it| it.t3.as_ref().unwrap().name)), 150);
    assert_eq!(distinct(leaders.iter().map(|it| it.passive.name)), 18);
    assert_eq!(distinct(leaders.iter().map(|it| (it.passive.tags, it.passive.perks))), 18);
    assert_eq!(distinct(spells.iter().map(|it| (it.aim, it.radius, it.impact))), spells.len());
    assert!(spells.len() >= 30);
}

/// The kinds of thing that an ability gives, whatever their amounts. Auras with the same effect are
/// one kind.
fn kinds(ability: &Ability, content: &Content) -> BTreeSet<String> {
    let tags = Tag::iter().filter(|&tag| ability.tags.has(tag)).map(|tag| format!("tag {tag:?}"));
    let perks = Perk::iter().filter(|&it| ability.perks[it] != 0).map(|it| format!("perk {it:?}"));
    let skills = ability.skills.iter().map(|name| format!("skill {name}"));
    let aura = |name: &Name| content.aura(content.aura_named(name).unwrap()).effect;
    let auras = ability.auras.iter().map(|name| format!("aura {:?}", aura(name)));
    tags.chain(perks).chain(skills).chain(auras).collect()
}

#[test]
fn no_two_units_have_the_same_tier_3_effect_in_version_2() {
    let [first, second] = [Version::V1, Version::V2].map(|version| {
        let content = Content::builtin(version).unwrap();
        distinct(content.units.iter().map(|it| kinds(it.t3.as_ref().unwrap(), &content)))
    });
    assert!(first < 150);
    assert_eq!(second, 150);
}

#[test]
fn no_passive_is_a_subset_of_another_in_version_2() {
    let [first, second] = [Version::V1, Version::V2].map(|version| {
        let content = Content::builtin(version).unwrap();
        let passive = |leader: &Leader| kinds(&leader.passive, &content);
        let is_subset = |one: &&Leader| {
            let mut others = content.leaders.iter().filter(|other| other.name != one.name);
            others.any(|other| passive(one).is_subset(&passive(other)))
        };
        content.leaders.iter().filter(is_subset).map(|it| it.name.to_string()).collect::<Vec<_>>()
    });
    assert_eq!(first, ["abjurer", "guildmaster", "pale_lady"]);
    assert_eq!(second, [""; 0]);
}

#[test]
fn every_unit_fits_the_scale_and_its_role() {
    let content = content();
    for unit in &content.units {
        let Unit { name, stats, .. } = unit;
        assert!((3..=8).contains(&unit.cost) && stats.speed <= 5 && stats.dodge <= 30, "{name}");
        assert!(stats.range <= if unit.ammo == 3 { 6 } else { 5 }, "{name}");
        assert_eq!(unit.tags.shared(unit.t3.as_ref().unwrap().tags), 0, "{name}");
        let has = |wanted: fn(&Skill) -> bool| skills(&content, unit).any(wanted);
        let fits = match unit.role {
            Role::Tank | Role::Melee => stats.range == 1,
            Role::Ranged => stats.range > 1,
            Role::Mage => {
                unit.tags.has_any(Tags::of(&[Tag::Magic, Tag::MagicMissile]))
                    && has(|it| it.cooldown == 2 && it.radius == 0 && it.impact.damage > 100)
                    && has(|it| it.cooldown == 4 && it.radius > 0 && it.impact.damage > 0)
            }
            Role::Support => has(|it| it.target == Target::Ally),
            Role::Control => has(|it| {
                it.target == Target::Enemy && (it.impact.status.is_some() || it.impact.push > 0)
            }),
        };
        assert!(fits, "{name}");
    }
}

#[test]
fn everything_is_used() {
    let Content { units, leaders, factions, skills, spells, auras, .. } = content();
    let kits = || units.iter().map(|it| it.kit(3));
    for tag in Tag::iter() {
        assert!(kits().any(|it| it.tags.has(tag)), "{tag:?}");
    }
    for perk in Perk::iter() {
        let mut all = (kits().map(|it| it.perks))
            .chain(leaders.iter().map(|it| it.passive.perks))
            .chain(factions.iter().map(|it| it.bonus));
        assert!(all.any(|it| it[perk] != 0), "{perk:?}");
    }
    assert_eq!(distinct(kits().flat_map(|it| &it.skills)), skills.len());
    assert_eq!(distinct(kits().flat_map(|it| &it.auras)), auras.len());
    assert_eq!(distinct(leaders.iter().flat_map(|it| it.spells)), spells.len());
    assert_eq!(distinct(auras.iter().map(|it| it.effect)), AuraEffect::Enfeeble as usize + 1);
    assert_eq!(distinct(spells.iter().map(|it| it.aim)), Aim::WeakestAlly as usize + 1);

    let impacts = || skills.iter().map(|it| it.impact).chain(spells.iter().map(|it| it.impact));
    assert_eq!(distinct(impacts().filter_map(|it| it.status)), Status::COUNT);
    assert_eq!(distinct(impacts().filter_map(|it| it.infect)), 5);
    macro_rules! used {
        ($($field:ident)*) => {$(
            assert!(impacts().any(|it| it.$field != Impact::default().$field), stringify!($field));
        )*};
    }
    used!(only flood damage physical piercing fear shred push);
    used!(heal barrier rally cleanse repair ammo hasten);
}

#[test]
fn named_units_have_their_tags_auras_and_skills() {
    use Tag::*;
    let table: &[(&str, &[Tag], &[&str])] = &[
        ("swordsman", &[Infantry, HeavyInfantry], &[]),
        ("spearman", &[Infantry, SpearWall, LongReach], &[]),
        ("halberdier", &[SpearWall, LongReach], &[]),
        ("pikeman", &[SpearWall, Pike], &[]),
        ("shieldbearer", &[Shielded, Shieldwall, HeavyInfantry], &[]),
        ("knight", &[Cavalry], &[]),
        ("demigryph_knight", &[Cavalry, Unstoppable], &[]),
        ("griffon", &[Flyer], &[]),
        ("paladin", &[CurseImmune], &["holy_ground"]),
        ("archer", &[ArcFire], &[]),
        ("crossbowman", &[DirectFire], &[]),
        ("musketeer", &[DirectFire], &[]),
        ("sniper", &[DirectFire], &["piercing_shot"]),
        ("mortar", &[ArcFire], &[]),
        ("catapult", &[ArcFire], &[]),
        ("captain", &[Officer], &["rally_banner"]),
        ("hierophant", &[Officer], &["holy_light", "purifier"]),
        ("celestial_mage", &[], &["storm_front"]),
        ("priest", &[CurseImmune], &["purify", "purifier"]),
        ("warrior_priest", &[], &["sigmars_shield", "purifier"]),
        ("battle_standard_bearer", &[AuraAmplifier], &["steadying_presence"]),
        ("supply_wagon", &[], &["supply_line"]),
        ("blacksmith", &[], &["field_repairs"]),
        ("zombie", &[HeavyInfantry], &[]),
        ("skeleton", &[Infantry, Skeleton], &[]),
        ("skeleton_pikeman", &[SpearWall], &[]),
        ("grave_guard", &[Shielded], &[]),
        ("ghoul", &[Contagious], &[]),
        ("plague_bearer", &[Contagious, DeathSpread], &[]),
        ("necromancer", &[Officer], &["dark_will", "soul_transfer"]),
        ("corpse_cart", &[Carrier], &["defiled_ground"]),
        ("mortis_engine", &[], &["reliquary", "pestilence"]),
        ("vargheist", &[Flyer], &[]),
        ("varghulf", &[Unstoppable], &[]),
        ("vampire_lord", &[AuraImmune], &[]),
        ("daemon_prince", &[AuraImmune], &["terror"]),
        ("daemon", &[FireImmune], &[]),
        ("berserker", &[Charger], &[]),
        ("hunter", &[Skirmisher], &[]),
        ("dire_wolf", &[Skirmisher, Charger, Stalker], &[]),
        ("wolf_rider", &[Cavalry], &[]),
        ("troll", &[Regenerating], &[]),
        ("hydra", &[Regenerating], &[]),
        ("assassin", &[Stalker], &[]),
        ("wraith", &[Incorporeal, Ethereal], &[]),
        ("ghost", &[Ethereal], &[]),
        ("tomb_guardian", &[Incorporeal], &[]),
        ("banshee", &[], &["icy_grave"]),
        ("mage", &[MagicMissile], &[]),
        ("fire_mage", &[], &["fireball"]),
        ("fire_elemental", &[FireImmune, DeathSpread], &[]),
        ("chronomancer", &[], &["rewind"]),
        ("steam_tank", &[Unstoppable, Adamantine], &[]),
        ("ironclad", &[Adamantine], &[]),
        ("engineer", &[], &["maintenance"]),
    ];
    let content = content();
    for &(name, tags, powers) in table {
        let kit = named(&content, name).kit(1);
        assert_eq!(kit.tags.with(Tags::of(tags)), kit.tags, "{name}");
        for power in powers {
            let aura = content.aura_named(power).is_ok_and(|id| kit.auras.contains(&id));
            let skill = content.skill_named(power).is_ok_and(|id| kit.skills.contains(&id));
            assert!(aura || skill, "{name} {power}");
        }
    }
}

#[test]
fn named_units_have_their_figures() {
    use Contagion::*;
    let content = content();
    let unit = |name| named(&content, name);
    assert_eq!(["knight", "skeleton"].map(|it| unit(it).stats.armour), [10, 2]);
    assert_eq!(unit("halberdier").perks[Perk::AntiCavalry], 50);
    assert_eq!(["ghost", "wraith", "banshee"].map(|it| unit(it).stats.dodge), [30; 3]);
    let shooters = ["archer", "musketeer", "crossbowman", "mortar", "catapult", "skeleton_archer"];
    assert_eq!(shooters.map(|it| unit(it).ammo), [6, 4, 4, 3, 3, 8]);
    let passed_on = ["ghoul", "plague_bearer", "fire_elemental"].map(|it| unit(it).contagion);
    assert_eq!(passed_on, [Poison, Plague, Fire].map(Some));
    for (name, kind) in [
        ("fire_mage", Fire),
        ("plague_bearer", Poison),
        ("warlock", Curse),
        ("necromancer", Curse),
        ("ice_mage", Frost),
        ("banshee", Frost),
    ] {
        assert!(skills(&content, unit(name)).any(|it| it.impact.infect == Some(kind)), "{name}");
    }

    let skill = |name| content.skill(content.skill_named(name).unwrap());
    assert_eq!(["volley", "piercing_shot"].map(|it| skill(it).ammo_cost), [2, 1]);
    assert_eq!((skill("purify").cooldown, skill("purify").radius), (3, 2));
    assert_eq!((skill("field_repairs").range, skill("field_repairs").impact.repair), (Some(1), 2));
    assert_eq!(content.spell(content.spell_named("rally").unwrap()).impact.rally, 30);
}

#[test]
fn named_abilities_come_at_tier_3() {
    use Tag::*;
    let content = content();
    let check = |unit, name: &str, tags: &[Tag], perks: &[(Perk, i8)]| {
        let t3 = named(&content, unit).t3.as_ref().unwrap();
        assert_eq!((t3.name.as_str(), t3.tags.with(Tags::of(tags))), (name, t3.tags));
        assert!(perks.iter().all(|&(perk, value)| t3.perks[perk] == value), "{unit}");
    };
    check("swordsman", "coordinated_defense", &[], &[(Perk::Riposte, 25)]);
    check("greatswords", "unbreakable_square", &[UnbreakableSquare], &[]);
    check("black_guard", "black_square", &[UnbreakableSquare], &[]);
    check("grave_guard", "cursed_blades", &[CursedBlades, UnbreakableSquare], &[]);
    check("musketeer", "conserve_ammo", &[ConserveAmmo], &[]);
    check("fire_mage", "burnout", &[Burnout], &[]);
    check("skeleton_archer", "endless_quiver", &[], &[(Perk::Ammo, 2), (Perk::Attack, -20)]);
    check("mortar", "rapid_reload", &[], &[(Perk::Haste, 1)]);
    check("catapult", "counterweight", &[], &[(Perk::Haste, 1)]);
    check("skeleton_pikeman", "sticky_intercept", &[Sticky], &[]);
    check("assassin", "armor_piercer", &[], &[(Perk::Shred, 2)]);
    check("berserker", "rending_blows", &[Rending], &[]);
}

#[test]
fn named_auras_have_their_figures() {
    use AuraEffect::*;
    let content = content();
    let aura = |name| content.aura(content.aura_named(name).unwrap());
    for (name, effect, value, radius, only, relic) in [
        ("holy_light", Reveal, 0, 2, None, 0),
        ("storm_front", Storm, 50, 2, None, 0),
        ("rally_banner", Recovery, 5, 2, None, 0),
        ("sigmars_shield", Fearless, 0, 1, None, 0),
        ("defiled_ground", NoCrumble, 0, 1, Some(Body::Undead), 0),
        ("icy_grave", Chill, 10, 2, None, 0),
        ("dark_will", Recovery, 8, 2, Some(Body::Undead), 0),
        ("maintenance", Recovery, 8, 2, Some(Body::Construct), 0),
        ("steadying_presence", Recovery, 8, 2, None, 0),
        ("reliquary", Harm, 5, 3, None, 3),
        ("war_banner", Might, 10, 1, None, 2),
        ("terror", Terror, 10, 2, None, 0),
        ("purifier", Purity, 0, 1, None, 0),
        ("supply_line", Supply, 2, 1, None, 0),
    ] {
        let it = aura(name);
        let found = (it.effect, it.value, it.radius, it.only, it.relic);
        assert_eq!(found, (effect, value, radius, only, relic), "{name}");
    }
    assert!(aura("storm_front").magic);
    assert_eq!(aura("holy_light").opposed, content.aura_named("dark_will").ok());
    assert_eq!(aura("pestilence").contagion, Some(Contagion::Plague));
}

#[test]
fn the_duel_of_version_1_has_its_15_units() {
    use Role::*;
    let content = Content::duel(Version::V1).unwrap();
    assert_eq!(content.units.len(), 15);
    for (name, role, figures) in [
        ("knight", Tank, [5, 120, 12, 1, 8, 2, 4, 5, 1]),
        ("guardian", Tank, [6, 150, 8, 1, 12, 1, 3, 0, 1]),
        ("berserker", Tank, [7, 100, 18, 1, 5, 3, 6, 0, 1]),
        ("rogue", Melee, [5, 70, 15, 2, 3, 4, 9, 25, 1]),
        ("duelist", Melee, [6, 80, 20, 1, 4, 3, 8, 15, 1]),
        ("assassin", Melee, [8, 55, 28, 1, 2, 5, 10, 20, 1]),
        ("archer", Ranged, [4, 60, 18, 1, 2, 3, 7, 10, 4]),
        ("crossbowman", Ranged, [5, 65, 22, 1, 3, 2, 5, 5, 5]),
        ("hunter", Ranged, [6, 70, 16, 2, 2, 3, 6, 15, 4]),
        ("mage", Mage, [6, 50, 25, 1, 0, 2, 6, 0, 3]),
        ("warlock", Mage, [7, 60, 20, 1, 2, 2, 5, 0, 3]),
        ("elementalist", Mage, [8, 45, 30, 1, 0, 2, 7, 0, 4]),
        ("priest", Support, [4, 55, 8, 1, 2, 2, 5, 5, 2]),
        ("bard", Support, [5, 50, 10, 1, 1, 3, 6, 10, 2]),
        ("enchanter", Control, [6, 45, 12, 1, 1, 2, 8, 5, 3]),
    ] {
        let unit = named(&content, name);
        let unit::Stats { hp, attack, hits, armour, speed, initiative, dodge, range } = unit.stats;
        let found = [unit.cost, hp, attack, hits, armour, speed, initiative, dodge, range];
        assert_eq!((unit.role, found), (role, figures), "{name}");
    }
}

#[test]
fn the_synergies_of_version_1_have_their_figures() {
    use Role::*;
    let synergies = Content::builtin(Version::V1).unwrap().synergies;
    assert_eq!(synergies.len(), 10);
    for (needs, without, figures) in [
        (vec![(Tank, 2)], None, [10, 0, 0, 0, 0, 0]),
        (vec![(Tank, 3)], None, [0, 0, 20, 0, 0, 0]),
        (vec![(Mage, 2)], None, [0, 15, 0, 0, 0, 0]),
        (vec![(Mage, 3)], Some(Tank), [0, 25, 0, 0, 0, 0]),
        (vec![(Melee, 2)], None, [0, 0, 0, 0, 0, 20]),
        (vec![(Ranged, 2)], None, [0, 10, 0, 10, 0, 0]),
        (vec![(Support, 2)], None, [15, 0, 0, 0, 0, 0]),
        (vec![(Tank, 1), (Melee, 1), (Support, 1)], None, [5; 6]),
        (vec![(Mage, 1), (Control, 1)], None, [0, 10, 0, 0, 10, 0]),
        (vec![(Ranged, 1), (Melee, 1)], None, [0, 0, 0, 0, 15, 0]),
    ] {
        let needs = Vec::from_iter(BTreeMap::from_iter(needs));
        let it = synergies.iter().find(|it| it.needs == needs).unwrap();
        let Percents { hp, attack, armour, speed, initiative, dodge } = it.percent;
        let found = [hp, attack, armour, speed, initiative, dodge];
        assert_eq!((it.without, found), (without, figures), "{}", it.name);
    }
}

#[test]
fn broken_content_is_refused_with_the_file_the_entry_and_the_cause() {
    let sources = content().sources;
    for (file, from, to, words) in [
        ("order.toml", "\"mend\"", "\"mendd\"", ["`priest`", "no skill `mendd`"]),
        ("chaos.toml", "units.ghoul]", "units.archer]", ["`archer`", "order.toml has it too"]),
        ("order.toml", "cost = 4", "price = 4", ["unknown field", "price"]),
        ("battle.toml", "width = 8", "width = 13", ["`board`", "at most 128 cells"]),
        ("order.toml", "ammo = 6\n", "", ["`archer`", "have `ammo`"]),
        ("order.toml", "\"spear_wall\", \"pike\"", "\"pike\"", ["`pikeman`", "`pike` needs"]),
        ("order.toml", "\"militia\",", "\"zombie\",", ["`order`", "only its faction's units"]),
        (
            "skills.toml",
            "1, impact = { heal",
            "1, impact = { damage",
            ["`mend`", "it harms allies"],
        ),
        ("spells.toml", "impact = { heal", "impact = {} } #", ["`mending`", "its impact is empty"]),
        ("auras.toml", "value = 5", "magic = true, value = 5", ["`rally_banner`", "`magic` goes"]),
        ("auras.toml", "\"dark_will\"", "\"holy_light\"", ["`holy_light`", "opposes itself"]),
    ] {
        let mut broken = sources.clone();
        let (_, text) = broken.iter_mut().find(|(name, _)| name == file).unwrap();
        *text = text.replacen(from, to, 1);
        let broken: Vec<_> = broken.iter().map(|(name, text)| (&**name, &**text)).collect();
        let error = Content::load(&broken).map(drop).unwrap_err();
        assert_eq!(error.file, file);
        assert!(words.iter().all(|word| error.message.contains(word)), "{}", error.message);
    }
}

//! A scenario's legend: entries that end at `;` or a line's end, each some letters and then words.
//!
//! A letter is a dummy until a word changes it: living, medium, cost 5, 100 HP, attack 20, 1 hit,
//! no armour, speed 4, initiative 5, no dodge, range 1, and a role that brings no synergy.
//!
//! | Word | Meaning |
//! |---|---|
//! | `armour=5`, `body=undead`, `tier=2` | A stat, or another field of a unit |
//! | `skills=mend,purify`, `auras=terror` | From the game's files, or the test's own |
//! | `infantry` | A tag |
//! | `+thorns=5` | A perk |
//! | `archer`, `gunner` | Range 4 and 6 shots, with arc fire or direct fire |
//! | `mage` | Range 4, with magic missiles |
//! | `unit=knight` | A unit of the rosters, in place of the dummy |
//!
//! An entry for `0` or `1` is for that side: `leader=marshal`, `faction=order` for the bonus with
//! no passive, spells as `early=rally`, `mid=` and `late=`, and `leads` to win the opening draw,
//! which side 1 does otherwise.

use std::collections::BTreeMap;

use crate::content::Content;
use crate::team::{Placed, Spot, Team, Timing};

macro_rules! data {
    ($($file:literal),*) => {
        [$(($file, include_str!(concat!("../../content/data/", $file, ".toml")))),*]
    };
}

const RULES: [(&str, &str); 4] = data!["battle", "auras", "skills", "spells"];
const ROSTERS: [(&str, &str); 6] = data!["order", "chaos", "nature", "shadow", "arcane", "machine"];
const DUMMY: &str =
    "role=control cost=5 hp=100 attack=20 hits=1 armour=0 speed=4 initiative=5 dodge=0 range=1";

pub(super) struct Cast {
    pub(super) content: Content,
    pub(super) teams: [Team; 2],
    pub(super) lead: u32,
}

pub(super) fn read(marks: &[(char, Spot)], legend: &str, toml: &str) -> Cast {
    let mut given: BTreeMap<char, Vec<&str>> =
        marks.iter().map(|&(letter, _)| (letter, vec![])).collect();
    assert_eq!(given.len(), marks.len(), "a letter is drawn once");
    given.extend([('0', vec![]), ('1', vec![])]);
    for entry in legend.split([';', '\n']) {
        let mut words = entry.split_whitespace();
        for letter in words.next().unwrap_or_default().chars() {
            given.get_mut(&letter).expect("the legend's letters are drawn").extend(words.clone());
        }
    }
    let value = |letter, key: &str| {
        given[&letter].iter().rev().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
    };

    let dummies: String = marks.iter().map(|&(letter, _)| dummy(letter, &given[&letter])).collect();
    let mut files = RULES.to_vec();
    files.extend([("dummies", dummies.as_str()), ("own", toml)]);
    if ["unit=", "leader=", "faction="].iter().any(|key| legend.contains(key)) {
        files.extend(ROSTERS);
    }
    let mut content = Content::load(&files).unwrap();

    let mut teams = [Team::default(), Team::default()];
    for &(letter, Spot { x, y }) in marks {
        let side = usize::from(letter.is_lowercase());
        let turned = Spot { x: content.board.width - 1 - x, y: content.board.height - 1 - y };
        teams[side].units.push(Placed {
            unit: content.unit_named(value(letter, "unit").unwrap_or(&name(letter))).unwrap(),
            tier: value(letter, "tier").map_or(1, |tier| tier.parse().unwrap()),
            at: [Spot { x, y }, turned][side],
        });
    }
    for (side, team) in ['0', '1'].into_iter().zip(&mut teams) {
        for word in given[&side].iter().filter(|&&word| word != "leads") {
            let (key, name) = word.split_once('=').expect("a side's word has a value");
            match key {
                "leader" => team.leader = Some(content.leader_named(name).unwrap()),
                "faction" => team.leader = Some(idle_leader(&mut content, name)),
                _ => {
                    let timing = Timing::ALL.into_iter().find(|it| it.to_string() == key);
                    team.spells.push((content.spell_named(name).unwrap(), timing.unwrap()));
                }
            }
        }
    }
    Cast { content, teams, lead: u32::from(!given[&'0'].contains(&"leads")) }
}

/// Removes the passive from one of a faction's leaders, and returns that leader.
fn idle_leader(content: &mut Content, faction: &str) -> u8 {
    let faction = content.faction_named(faction).unwrap();
    let id = content.leaders.iter().position(|leader| leader.faction == faction).unwrap();
    let passive = &mut content.leaders[id].passive;
    passive.tags = Default::default();
    passive.perks = Default::default();
    id as u8
}

fn name(letter: char) -> String {
    format!("dummy_{letter}")
}

/// The TOML definition of the unit that a letter stands for.
fn dummy(letter: char, words: &[&str]) -> String {
    let words = [DUMMY].into_iter().chain(words.iter().copied()).map(|word| match word {
        "archer" => "range=4 ammo=6 arc_fire",
        "gunner" => "range=4 ammo=6 direct_fire",
        "mage" => "range=4 magic_missile",
        word => word,
    });
    let mut fields = BTreeMap::new();
    let mut tags = Vec::new();
    for word in words.flat_map(str::split_whitespace) {
        let Some((key, value)) = word.split_once('=') else {
            tags.push(word);
            continue;
        };
        let (key, value) = match key {
            "unit" | "tier" => continue,
            "cost" | "ammo" => (key.into(), value.into()),
            "role" | "body" | "size" | "contagion" => (key.into(), format!("{value:?}")),
            "skills" | "auras" => (key.into(), format!("{:?}", Vec::from_iter(value.split(',')))),
            _ => match key.strip_prefix('+') {
                Some(perk) => (format!("perks.{perk}"), value.into()),
                None => (format!("stats.{key}"), value.to_owned()),
            },
        };
        fields.insert(key, value);
    }
    let fields: String = fields.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
    format!("[units.{}]\ntags = {tags:?}\n{fields}", name(letter))
}

//! Parses the content files, and resolves the names by which entries refer to each other.

use std::collections::BTreeMap;

use reprise_engine::content::{ContentError, Files, Source};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{
    Ability, Aura, AuraEffect, BoardSize, Content, Faction, Impact, Kit, Leader, Name,
    OpponentGrowth, POWERS, Perks, Skill, Spell, Synergy, Target, Text, Unit, UnitId, check,
};
use crate::team::TEAM;

/// One content file. Any file may hold any of these tables, and the files of a ruleset are merged.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    board: Option<BoardSize>,
    opponent: Option<OpponentGrowth>,
    synergies: BTreeMap<Name, Synergy>,
    auras: BTreeMap<Name, Aura>,
    skills: BTreeMap<Name, Skill>,
    spells: BTreeMap<Name, Spell>,
    /// The faction that the file's leaders and units belong to.
    faction: Option<FactionEntry>,
    leaders: BTreeMap<Name, LeaderEntry>,
    units: BTreeMap<Name, Unit>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FactionEntry {
    name: Name,
    #[serde(default, rename = "title")]
    _title: Text,
    #[serde(default, rename = "lore")]
    _lore: Text,
    bonus: Perks,
    starter: [Name; TEAM],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LeaderEntry {
    #[serde(default, rename = "title")]
    _title: Text,
    #[serde(default, rename = "lore")]
    _lore: Text,
    passive: Ability,
    spells: [Name; 3],
}

/// Entries from every file, in order of name, each with the number of its file.
type Merged<T> = BTreeMap<Name, (usize, T)>;

type EntryError = Box<dyn std::error::Error>;

struct Sources<'a>(&'a [(&'a str, &'a str)]);

impl Sources<'_> {
    fn file_name(&self, file: usize) -> &str {
        let (name, _) = self.0[file];
        name
    }

    fn error(&self, file: usize, name: Name, cause: impl std::fmt::Display) -> ContentError {
        ContentError::new(self.file_name(file), format_args!("`{name}`: {cause}"))
    }

    fn merge<T, I: IntoIterator<Item = (Name, T)>>(
        &self,
        files: &mut [File],
        table: impl Fn(&mut File) -> I,
    ) -> Result<Merged<T>, ContentError> {
        let mut merged = Merged::new();
        for (file, each) in files.iter_mut().enumerate() {
            for (name, entry) in table(each) {
                if let Some((first, _)) = merged.insert(name, (file, entry)) {
                    return Err(self.error(
                        file,
                        name,
                        format!("{} has it too", self.file_name(first)),
                    ));
                }
                if merged.len() > usize::from(u8::MAX) {
                    return Err(self.error(file, name, "a table has at most 255 entries"));
                }
            }
        }
        Ok(merged)
    }

    /// Converts each entry to its final form. An error names the file and the entry that caused it.
    fn link<T, U>(
        &self,
        merged: Merged<T>,
        link: impl Fn(Name, usize, T) -> Result<U, EntryError>,
    ) -> Result<Vec<U>, ContentError> {
        let linked = |(name, (file, entry))| {
            link(name, file, entry).map_err(|cause| self.error(file, name, cause))
        };
        merged.into_iter().map(linked).collect()
    }
}

impl Content {
    /// Like [`load`](Self::load), for files that own their text.
    pub(crate) fn from_sources(sources: &[Source]) -> Result<Self, ContentError> {
        Self::load(&sources.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>())
    }

    /// Reads, links and checks files that are given by name and text.
    pub(crate) fn load(sources: &[(&str, &str)]) -> Result<Self, ContentError> {
        let mut hashed = Files::default();
        let files = sources.iter().map(|(name, text)| hashed.read(name, text));
        let files: &mut [File] = &mut files.collect::<Result<Vec<_>, _>>()?;
        let from = Sources(sources);

        let boards = from.merge(files, |file| Name::from("board").ok().zip(file.board))?;
        let board =
            from.link(boards, |_, _, board| Ok(check::board(board).map(|()| board)?))?.pop();
        let opponent = from.merge(files, |file| Name::from("opponent").ok().zip(file.opponent))?;
        let synergies = from.merge(files, |file| std::mem::take(&mut file.synergies))?;
        let skills = from.merge(files, |file| std::mem::take(&mut file.skills))?;
        let spells = from.merge(files, |file| std::mem::take(&mut file.spells))?;
        let auras = from.merge(files, |file| std::mem::take(&mut file.auras))?;
        let units = from.merge(files, |file| std::mem::take(&mut file.units))?;
        let leaders = from.merge(files, |file| std::mem::take(&mut file.leaders))?;
        let factions = from.merge(files, |file| file.faction.take().map(|it| (it.name, it)))?;
        let faction_files: Vec<usize> = factions.values().map(|&(file, _)| file).collect();
        let faction_of = |file| faction_files.iter().position(|&it| it == file).map(|id| id as u8);
        let aura_names: Vec<Name> = auras.keys().copied().collect();

        let mut content = Self {
            hash: hashed.hash(),
            board: board.ok_or_else(|| ContentError::new("battle.toml", "there is no [board]"))?,
            opponent: opponent.into_values().map(|(_, growth)| growth).next().unwrap_or_default(),
            synergies: from.link(synergies, |name, _, it| Ok(Synergy { name, ..it }))?,
            skills: from.link(skills, |name, _, mut skill| {
                let Impact { damage, physical, .. } = skill.impact;
                skill.name = name;
                skill.is_plain = skill.impact == Impact { damage, physical, ..Impact::default() };
                Ok(check::skill(&skill).map(|()| skill)?)
            })?,
            spells: from.link(spells, |name, _, mut spell| {
                spell.name = name;
                Ok(check::spell(&spell).map(|()| spell)?)
            })?,
            auras: from.link(auras, |name, _, mut aura| {
                let id = |other: Name| super::find("aura", &aura_names, |it| it, &other);
                aura.name = name;
                aura.opposed = aura.opposes.map(id).transpose()?;
                Ok(check::aura(&aura).map(|()| aura)?)
            })?,
            factions: Vec::new(),
            leaders: Vec::new(),
            units: Vec::new(),
            sources: sources.iter().map(|&(name, text)| (name.into(), text.into())).collect(),
        };
        content.units = from.link(units, |name, file, mut unit| {
            unit.name = name;
            unit.faction = faction_of(file);
            unit.kits = [content.kit(&unit, None)?, content.kit(&unit, unit.t3.as_ref())?];
            Ok(check::unit(&unit, &content).map(|()| unit)?)
        })?;
        content.factions = from.link(factions, |name, file, entry| {
            let mut starter = [0; TEAM];
            for (id, name) in starter.iter_mut().zip(entry.starter) {
                *id = content.unit_named(&name)?;
            }
            check::starter(&starter, faction_of(file), &content)?;
            let own =
                content.units.iter().enumerate().filter(|(_, it)| it.faction == faction_of(file));
            let roster = own.map(|(id, _)| id as UnitId).collect();
            Ok(Faction { name, starter, roster, bonus: entry.bonus })
        })?;
        content.leaders =
            from.link(leaders, |name, file, LeaderEntry { passive, spells, .. }| {
                let faction = faction_of(file).ok_or("a leader's file has a [faction]")?;
                let [first, second, third] = spells.map(|spell| content.spell_named(&spell));
                let leader = Leader { name, faction, passive, spells: [first?, second?, third?] };
                Ok(check::leader(&leader).map(|()| leader)?)
            })?;
        Ok(content)
    }

    fn kit(&self, unit: &Unit, ability: Option<&Ability>) -> Result<Kit, EntryError> {
        let too_many = |_| format!("a unit has at most {POWERS} skills and {POWERS} auras");
        let mut kit = Kit { tags: unit.tags, perks: unit.perks, ..Kit::default() };
        if let Some(ability) = ability {
            kit.tags = kit.tags.with(ability.tags);
            kit.perks = kit.perks.plus(&ability.perks);
        }
        for name in unit.skills.iter().chain(ability.iter().flat_map(|it| &it.skills)) {
            kit.skills.try_push(self.skill_named(name)?).map_err(too_many)?;
        }
        kit.skills.sort_by_key(|&skill| std::cmp::Reverse(self.skill(skill).cooldown));
        for name in unit.auras.iter().chain(ability.iter().flat_map(|it| &it.auras)) {
            kit.auras.try_push(self.aura_named(name)?).map_err(too_many)?;
        }
        let skills = || kit.skills.iter().map(|&skill| self.skill(skill));
        let auras = || kit.auras.iter().map(|&aura| self.aura(aura));
        Ok(Kit {
            has_ally_skill: skills().any(|skill| skill.target == Target::Ally),
            infects: skills().any(|skill| skill.impact.infect.is_some())
                || auras().any(|aura| aura.contagion.is_some()),
            purifies: auras().any(|aura| aura.effect == AuraEffect::Purity),
            ..kit
        })
    }

    /// The files as one JSON object, display text included. A faction's leaders and units stand
    /// inside it.
    pub(crate) fn catalogue(&self) -> Value {
        let mut all = Value::Object(Map::new());
        for (_, text) in &self.sources {
            let mut file: Map<String, Value> = toml::from_str(text).unwrap_or_default();
            if let Some(mut faction) = file.shift_remove("faction") {
                for key in ["leaders", "units"] {
                    faction[key] = file.shift_remove(key).unwrap_or_default();
                }
                let name = faction["name"].as_str().unwrap_or_default().to_owned();
                all["factions"][name] = faction;
            }
            for (table, entries) in &file {
                for (name, entry) in entries.as_object().into_iter().flatten() {
                    all[table][name] = entry.clone();
                }
            }
        }
        all
    }
}

//! Hulls, equipment, mods, squadrons and events, as read from TOML.

use std::collections::BTreeMap;
use std::ops::{Add, Index};

use reprise_engine::Hash;
use reprise_engine::content::{ContentError, Files, Source};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};

use super::check;
use super::events::Event;
use super::grade::GradeLimits;
use super::refusals::RefusalReason;
use super::ship::Ship;
use super::version::Version;

pub(super) const TOP_TIER: u8 = 3;

/// Named entries, sorted by name. An entry's id is its index.
#[derive(Debug, Deserialize)]
#[serde(try_from = "BTreeMap<String, T>")]
pub(super) struct Table<T>(Vec<(String, T)>);

impl<T> TryFrom<BTreeMap<String, T>> for Table<T> {
    type Error = String;

    fn try_from(entries: BTreeMap<String, T>) -> Result<Self, String> {
        match entries.len() {
            1..=200 => Ok(Self(entries.into_iter().collect())),
            count => Err(format!("a table has 1 to 200 entries, and this has {count}")),
        }
    }
}

impl<T> Table<T> {
    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.0.iter().map(|(name, entry)| (name.as_str(), entry))
    }

    pub(super) fn ids(&self, wanted: impl Fn(&T) -> bool) -> Vec<u8> {
        (0..self.0.len() as u8).filter(|&id| wanted(&self[id])).collect()
    }

    pub(super) fn name(&self, id: u8) -> String {
        let (name, _) = &self.0[usize::from(id)];
        name.clone()
    }

    pub(super) fn find(&self, what: &'static str, name: &str) -> Result<u8, RefusalReason> {
        let place = self.0.binary_search_by(|(known, _)| known.as_str().cmp(name));
        let unknown = |_| RefusalReason::UnknownName {
            what,
            name: name.chars().take(40).collect(),
            hint: reprise_engine::spelling::hint(
                name,
                self.0.iter().map(|(known, _)| known.as_str()),
            ),
        };
        place.map(|id| id as u8).map_err(unknown)
    }
}

impl<T> Index<u8> for Table<T> {
    type Output = T;

    fn index(&self, id: u8) -> &T {
        let (_, entry) = &self.0[usize::from(id)];
        entry
    }
}

impl<T: Serialize> Serialize for Table<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Stats {
    pub(super) firepower: i32,
    pub(super) accuracy: i32,
    pub(super) evasion: i32,
    pub(super) armour: i32,
    pub(super) radar: i32,
}

impl Add for Stats {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            firepower: self.firepower + other.firepower,
            accuracy: self.accuracy + other.accuracy,
            evasion: self.evasion + other.evasion,
            armour: self.armour + other.armour,
            radar: self.radar + other.radar,
        }
    }
}

/// A kind of equipment.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(super) enum Kind {
    LightGun,
    MediumGun,
    HeavyGun,
    Torpedo,
    Plane,
    Radar,
    Armour,
    Engine,
    DamageControl,
    Crane,
}

impl Kind {
    /// The ticks between a weapon's shots.
    pub(super) fn reload(self) -> Option<u8> {
        match self {
            Self::LightGun => Some(15),
            Self::MediumGun => Some(30),
            Self::HeavyGun => Some(45),
            Self::Plane => Some(60),
            Self::Torpedo => Some(80),
            _ => None,
        }
    }
}

/// A type of slot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(super) enum Slot {
    LightGun,
    MediumGun,
    HeavyGun,
    Torpedo,
    Plane,
    Utility,
}

impl Slot {
    /// Whether this slot accepts a kind of equipment. A gun slot also accepts lighter guns.
    pub(super) fn takes(self, kind: Kind) -> bool {
        match self {
            Self::LightGun => kind == Kind::LightGun,
            Self::MediumGun => matches!(kind, Kind::LightGun | Kind::MediumGun),
            Self::HeavyGun => matches!(kind, Kind::LightGun | Kind::MediumGun | Kind::HeavyGun),
            Self::Torpedo => kind == Kind::Torpedo,
            Self::Plane => kind == Kind::Plane,
            Self::Utility => kind.reload().is_none(),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Item {
    title: String,
    pub(super) kind: Kind,
    pub(super) tier: u8,
    #[serde(default)]
    pub(super) stats: Stats,
    /// The percentage of a hull that damage control or a crane restores.
    #[serde(default)]
    pub(super) heal: u8,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Hull {
    title: String,
    #[serde(default)]
    pub(super) offered: bool,
    pub(super) hp: u16,
    pub(super) stats: Stats,
    pub(super) slots: Vec<Slot>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Mod {
    title: String,
    #[serde(default)]
    pub(super) flaw: bool,
    pub(super) stats: Stats,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Design {
    pub(super) hull: String,
    pub(super) carries: Vec<Kind>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Squadron {
    pub(super) rows: Option<[u8; 2]>,
    pub(super) tier: u8,
    pub(super) ships: Vec<Design>,
}

impl Squadron {
    pub(super) fn is_met_in(&self, row: u8) -> bool {
        self.rows.is_some_and(|[first, last]| (first..=last).contains(&row))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Squadrons {
    start: Squadron,
    enemies: Table<Squadron>,
}

#[derive(Debug, Serialize)]
pub(super) struct Content {
    pub(super) equipment: Table<Item>,
    pub(super) hulls: Table<Hull>,
    pub(super) mods: Table<Mod>,
    pub(super) events: Table<Event>,
    pub(super) start: Squadron,
    pub(super) enemies: Table<Squadron>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) grades: Option<GradeLimits>,
    /// The rules that the content is played under.
    #[serde(skip)]
    pub(super) version: Version,
    #[serde(skip)]
    pub(super) hash: Hash,
    #[serde(skip)]
    pub(super) sources: Vec<Source>,
}

impl Content {
    pub(super) fn builtin(version: Version) -> Result<Self, ContentError> {
        let files = version.files().iter().map(|&(name, text)| (name.to_owned(), text.to_owned()));
        Self::load(version, &files.collect::<Vec<_>>())
    }

    pub(super) fn load(version: Version, sources: &[Source]) -> Result<Self, ContentError> {
        let content = Self::parse(version, sources)?;
        check::all(&content).map(|()| content)
    }

    /// Reads the files, without checking that the rules can be played with them.
    pub(super) fn parse(version: Version, sources: &[Source]) -> Result<Self, ContentError> {
        let has_file = |name: &str| version.files().iter().any(|&(known, _)| known == name);
        if let Some((name, _)) = sources.iter().find(|(name, _)| !has_file(name)) {
            return Err(ContentError::new(name, "`fleet` has no content file of this name"));
        }
        let files = &mut Files::default();
        let Squadrons { start, enemies } = read(files, sources, "squadrons.toml")?;
        Ok(Self {
            equipment: read(files, sources, "equipment.toml")?,
            hulls: read(files, sources, "hulls.toml")?,
            mods: read(files, sources, "mods.toml")?,
            events: read(files, sources, "events.toml")?,
            start,
            enemies,
            grades: has_file("grades.toml")
                .then(|| read(files, sources, "grades.toml"))
                .transpose()?,
            version,
            hash: files.hash(),
            sources: sources.to_vec(),
        })
    }

    /// Builds a squadron's ships. For each kind of equipment that a ship lists, it carries the
    /// piece whose name sorts first.
    pub(super) fn launch(&self, squadron: &Squadron, is_elite: bool) -> Vec<Ship> {
        let tier = squadron.tier + u8::from(is_elite);
        let launch = |design: &Design| {
            let mut ship = Ship::new(self.hulls.find("hull", &design.hull).ok()?, self);
            for (slot, &kind) in ship.slots.iter_mut().zip(&design.carries) {
                let mut all = self.equipment.iter();
                *slot =
                    all.position(|(_, it)| (it.kind, it.tier) == (kind, tier)).map(|id| id as u8);
            }
            Some(ship)
        };
        squadron.ships.iter().filter_map(launch).collect()
    }
}

fn read<T: DeserializeOwned>(
    files: &mut Files,
    sources: &[Source],
    name: &str,
) -> Result<T, ContentError> {
    let source = sources.iter().find(|(file, _)| file == name);
    let (_, text) = source.ok_or_else(|| ContentError::new(name, "the file is missing"))?;
    files.read(name, text)
}

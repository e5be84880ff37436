//! The units, read from TOML and checked against their colours.

use std::sync::Arc;

use reprise_engine::Hash;
use reprise_engine::content::{ContentError, Files, Source};
use serde::{Deserialize, Serialize};

use super::state::TEAM;

const FILE: &str = "units.toml";

pub(super) type Name = Arc<str>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(super) enum Colour {
    Grey,
    Orange,
    Yellow,
    Red,
    Blue,
    Green,
}

/// The special trait of a Green unit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trait {
    /// It heals as its side's turn starts.
    Regrowth,
    /// It hurts an adjacent enemy whose basic attack it survives.
    Thorns,
    /// It passes through walls.
    Phasing,
}

/// The condition under which a Green unit gains a charge. Each Green unit names its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Condition {
    BesideWall,
    Wounded,
    InEnemyHalf,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Target {
    Enemy,
    /// Another unit of its side.
    Ally,
    Itself,
    /// An empty cell, to leap to.
    Cell,
}

/// What one step of an ability does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the rulebook gives each")]
pub enum StepKind {
    Damage,
    Drain,
    Weaken,
    Slow,
    Push,
    Pull,
    Heal,
    Shield,
    Empower,
    Haste,
    Restore,
    Leap,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Step {
    pub(super) does: StepKind,
    pub(super) power: u8,
    #[serde(default)]
    pub(super) per_charge: u8,
}

impl Step {
    pub(super) fn amount(self, charges: u8) -> u16 {
        u16::from(self.power) + u16::from(self.per_charge) * u16::from(charges)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Ability {
    pub(super) name: Name,
    pub(super) target: Target,
    #[serde(default)]
    pub(super) range: u8,
    /// The ability also reaches the units on the target's side within this distance of the target.
    #[serde(default)]
    pub(super) radius: u8,
    #[serde(default)]
    pub(super) mana: u8,
    pub(super) steps: Vec<Step>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Kind {
    pub(super) name: Name,
    pub(super) colour: Colour,
    pub(super) hp: u8,
    pub(super) attack: u8,
    #[serde(default = "one")]
    pub(super) range: u8,
    pub(super) movement: u8,
    #[serde(default)]
    pub(super) armour: u8,
    #[serde(default)]
    pub(super) mana: u8,
    pub(super) r#trait: Option<Trait>,
    pub(super) condition: Option<Condition>,
    pub(super) abilities: Vec<Ability>,
}

fn one() -> u8 {
    1
}

#[derive(Debug)]
pub(super) struct Content {
    pub(super) kinds: Vec<Kind>,
    pub(super) hash: Hash,
    pub(super) source: Source,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    unit: Vec<Kind>,
}

impl Content {
    pub(super) fn builtin() -> Result<Self, ContentError> {
        Self::read(include_str!("units.toml"))
    }

    pub(super) fn read(text: &str) -> Result<Self, ContentError> {
        let mut files = Files::default();
        let kinds = files.read::<File>(FILE, text)?.unit;
        if !(2 * TEAM..=255).contains(&kinds.len()) {
            return Err(ContentError::new(FILE, "a draft takes from 10 to 255 units"));
        }
        for (index, kind) in kinds.iter().enumerate() {
            if let Some(flaw) = flaw(kind, &kinds[..index]) {
                return Err(ContentError::new(FILE, format_args!("`{}`: {flaw}", kind.name)));
            }
        }
        Ok(Self { kinds, hash: files.hash(), source: (FILE.to_owned(), text.to_owned()) })
    }
}

fn flaw(kind: &Kind, earlier: &[Kind]) -> Option<&'static str> {
    let is_caster = matches!(kind.colour, Colour::Red | Colour::Blue);
    let is_green = kind.colour == Colour::Green;
    let names = || kind.abilities.iter().map(|it| &it.name);
    let rules = [
        (earlier.iter().all(|it| it.name != kind.name), "another unit has that name"),
        (names().chain([&kind.name]).all(|it| !it.is_empty()), "a name is empty"),
        (
            kind.r#trait.and(kind.condition).is_none()
                || earlier
                    .iter()
                    .all(|it| it.r#trait != kind.r#trait && it.condition != kind.condition),
            "another Green has that trait or condition",
        ),
        (
            [kind.hp, kind.attack, kind.range, kind.movement].iter().all(|&it| it > 0),
            "hp, attack, range and movement are at least 1",
        ),
        (
            (kind.armour > 0) == (kind.colour == Colour::Grey),
            "every Grey has armour, and no other unit",
        ),
        ((kind.mana > 0) == is_caster, "every Red and Blue has mana, and no other unit"),
        (
            kind.r#trait.is_some() == is_green && kind.condition.is_some() == is_green,
            "every Green has a trait and a condition, and no other unit",
        ),
        (!kind.abilities.is_empty(), "it needs an ability"),
        (
            names().all(|name| names().filter(|it| *it == name).count() == 1),
            "two abilities have one name",
        ),
        (
            kind.abilities.iter().all(|it| it.mana <= kind.mana && (it.mana > 0) == is_caster),
            "a spell costs from 1 to the unit's mana, and nothing else costs any",
        ),
    ];
    let broken = rules.into_iter().find(|&(holds, _)| !holds).map(|(_, message)| message);
    broken.or_else(|| kind.abilities.iter().find_map(ability_flaw))
}

fn ability_flaw(ability: &Ability) -> Option<&'static str> {
    let fits = |step: &Step| match step.does {
        StepKind::Leap => {
            ability.target == Target::Cell && ability.steps.len() == 1 && ability.radius == 0
        }
        StepKind::Damage
        | StepKind::Drain
        | StepKind::Weaken
        | StepKind::Slow
        | StepKind::Push
        | StepKind::Pull => ability.target == Target::Enemy,
        _ => matches!(ability.target, Target::Ally | Target::Itself),
    };
    let rules = [
        (ability.steps.iter().any(|it| it.per_charge > 0), "an ability names a bonus for a charge"),
        (
            ability.steps.iter().all(|it| it.power > 0 && fits(it)),
            "a step has power, and fits its ability's target",
        ),
        (
            (ability.range > 0) == matches!(ability.target, Target::Enemy | Target::Ally),
            "only an ability for an enemy or an ally has a range",
        ),
    ];
    rules.into_iter().find(|&(holds, _)| !holds).map(|(_, message)| message)
}

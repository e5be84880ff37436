//! A battle in progress, as the state of a frame. Nothing in it is hidden from either side.
//!
//! An effect changes only a few of a view's thousand values. So a view is made of plain structs, which
//! are cheap to build and compare, and only the fields that differ become JSON.

use std::fmt::Display;

use arrayvec::ArrayVec;
use reprise_engine::Change;
use serde::{Serialize, Serializer};
use serde_json::json;
use strum::IntoEnumIterator;

use super::board::{Way, each};
use super::fighter::{Morale, Support};
use super::prelude::*;
use super::{auras, contagion, intercept, overwatch, resolve, riposte, shred, skills, status};
use crate::content::{Contagion, Name, POWERS};

/// A part of a view that can list how it differs from an earlier one.
pub(super) trait Changes {
    /// `path` is the JSON Pointer to this part.
    fn add_changes(&self, before: &Self, path: &dyn Display, changes: &mut Vec<Change>);
}

/// Declares a struct whose [`Changes`] are its fields that differ, so that no field can be forgotten.
/// A field with `=> nested` after its type lists its own changes.
macro_rules! view {
    ($(#[$meta:meta])* $public:vis struct $name:ident { $($field:ident: $kind:ty $(=> $how:ident)?,)* }) => {
        $(#[$meta])*
        #[derive(PartialEq, Serialize)]
        $public struct $name<'a> { $($field: $kind,)* }

        impl Changes for $name<'_> {
            fn add_changes(&self, before: &Self, path: &dyn Display, changes: &mut Vec<Change>) {
                $(view!(@field self.$field, before.$field, format_args!("{path}/{}", stringify!($field)), changes $(, $how)?);)*
            }
        }
    };
    (@field $now:expr, $before:expr, $path:expr, $changes:expr, nested) => {
        $now.add_changes(&$before, &$path, $changes)
    };
    (@field $now:expr, $before:expr, $path:expr, $changes:expr) => {
        if $now != $before {
            $changes.push(Change::new($path.to_string(), json!($now)));
        }
    };
}

impl<T: Changes + Serialize> Changes for Vec<T> {
    fn add_changes(&self, before: &Self, path: &dyn Display, changes: &mut Vec<Change>) {
        if self.len() != before.len() {
            return changes.push(Change::new(path.to_string(), json!(self)));
        }
        for (index, (now, before)) in self.iter().zip(before).enumerate() {
            now.add_changes(before, &format_args!("{path}/{index}"), changes);
        }
    }
}

view! {
    pub(super) struct FieldView {
        phase: &'static str,
        board: BoardView,
        round: u8,
        active: Option<Id>,
        units: Vec<UnitView<'a>> => nested,
        auras: Vec<AuraView<'a>> => nested,
        water: Spots,
    }
}

view! {
    /// A unit's stats are the current ones, with every modifier applied.
    struct UnitView {
        unit: Id,
        side: usize,
        name: &'a Name,
        tier: u8,
        body: Body,
        alive: bool,
        x: u8,
        y: u8,
        facing: Way,
        hp: i32,
        full_hp: i32,
        barrier: i32,
        resolve: i32,
        most_resolve: i32,
        morale: Morale,
        attack: i32,
        hits: u8,
        range: u8,
        armour: i32,
        base_armour: i32,
        shred: i32,
        most_shred: i32,
        speed: i32,
        initiative: i32,
        dodge: i32,
        ammo: Option<i32>,
        full_ammo: Option<i32>,
        ripostes: Option<u8>,
        vigilant: bool,
        intercepts: Spots,
        watches: Spots,
        phalanx: PhalanxView,
        cooldowns: TurnsBySkill<'a>,
        full_cooldowns: TurnsBySkill<'a>,
        conditions: Conditions,
        risks: ArrayVec<Contagion, { contagion::ALL.len() }>,
    }
}

view! {
    struct AuraView {
        name: &'a Name,
        carrier: Id,
        hostile: bool,
        pulses: bool,
        relic: Option<u8>,
        units: Ids,
        cells: Spots,
    }
}

#[derive(PartialEq, Serialize)]
struct BoardView {
    width: u8,
    height: u8,
    zone: u8,
}

#[derive(PartialEq, Serialize)]
struct PhalanxView {
    armour: i32,
    resolve: i32,
    supporters: Ids,
    full: bool,
}

/// As JSON, a list of `[x, y]`.
#[derive(PartialEq)]
struct Spots {
    cells: Cells,
    board_width: u8,
}

impl Spots {
    fn of(field: &Field, cells: Cells) -> Self {
        Self { cells, board_width: field.content.board.width }
    }
}

impl Serialize for Spots {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let width = self.board_width;
        serializer.collect_seq(each(self.cells, 0).map(|cell| (cell % width, cell / width)))
    }
}

/// As JSON, an object whose keys are the skills' names.
#[derive(PartialEq)]
struct TurnsBySkill<'a>(ArrayVec<(&'a Name, u8), POWERS>);

impl Serialize for TurnsBySkill<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}

/// The turns that a unit has left of each contagion and status.
#[derive(PartialEq)]
pub(super) struct Conditions {
    infections: [u8; contagion::ALL.len()],
    statuses: [u8; <Status as strum::EnumCount>::COUNT],
}

/// The name of a contagion or status.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Condition {
    Contagion(Contagion),
    Status(Status),
}

impl Conditions {
    pub(super) fn of(field: &Field, id: Id) -> Self {
        Self { infections: field[id].infections, statuses: field[id].statuses }
    }

    /// Those that the unit has, with their turns.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Condition, u8)> {
        let infections =
            contagion::ALL.map(|kind| (Condition::Contagion(kind), self.infections[kind as usize]));
        let statuses =
            Status::iter().map(|kind| (Condition::Status(kind), self.statuses[kind as usize]));
        infections.into_iter().chain(statuses).filter(|&(_, turns)| turns > 0)
    }
}

impl Serialize for Conditions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'a> FieldView<'a> {
    pub(super) fn of(field: &Field<'a>) -> Self {
        let size = field.content.board;
        let mut units = Vec::with_capacity(field.deployed.size() as usize);
        units.extend(field.deployed.into_iter().map(|id| unit(field, id)));
        Self {
            phase: "battle",
            board: BoardView { width: size.width, height: size.height, zone: size.zone },
            round: field.round,
            active: field.active,
            units,
            auras: auras::all(field).map(|shown| aura(field, &shown)).collect(),
            water: Spots::of(field, field.water),
        }
    }
}

fn aura<'a>(field: &Field, shown: &auras::AuraView<'a>) -> AuraView<'a> {
    AuraView {
        name: &shown.aura.name,
        carrier: shown.carrier,
        hostile: shown.aura.effect.is_hostile(),
        pulses: shown.aura.effect.pulses(),
        relic: shown.relic,
        units: shown.units,
        cells: Spots::of(field, shown.cells),
    }
}

fn phalanx(field: &Field, id: Id) -> PhalanxView {
    let Support { flanks, rear, armour, resolve } = field[id].phalanx;
    let full = flanks.is_several() && !rear.is_empty();
    PhalanxView { armour, resolve, supporters: flanks | rear, full }
}

fn unit<'a>(field: &Field<'a>, id: Id) -> UnitView<'a> {
    let content = field.content;
    let unit = &field[id];
    let (x, y) = field.board.xy(unit.cell);
    let known = || unit.skills.iter().flatten().map(|&skill| content.skill(skill));
    let cooldowns = known().map(|skill| &skill.name).zip(unit.cooldowns);
    let full_cooldowns = known().map(|skill| (&skill.name, skills::cooldown(unit, skill)));
    let risks = contagion::ALL.into_iter().filter(|&kind| contagion::threatens(field, id, kind));
    UnitView {
        unit: id,
        side: side_of(id),
        name: &content.unit(unit.unit).name,
        tier: unit.tier,
        body: unit.body,
        alive: unit.hp > 0,
        x,
        y,
        facing: unit.facing,
        hp: unit.hp,
        full_hp: unit.full_hp,
        barrier: unit.barrier,
        resolve: unit.resolve,
        most_resolve: resolve::most(field, id),
        morale: unit.morale,
        attack: status::attack(field, id),
        hits: unit.hits,
        range: unit.range,
        armour: status::armour(field, id),
        base_armour: unit.armour,
        shred: unit.shred,
        most_shred: shred::most(field, id, false),
        speed: status::speed(field, id),
        initiative: status::initiative(field, id),
        dodge: status::dodge(field, id),
        ammo: (unit.full_ammo > 0).then_some(unit.ammo),
        full_ammo: (unit.full_ammo > 0).then_some(unit.full_ammo),
        ripostes: riposte::left(field, id),
        vigilant: field.vigilant.has(id) && unit.hp > 0,
        intercepts: Spots::of(field, intercept::cover(field, id)),
        watches: Spots::of(field, overwatch::cover(field, id)),
        phalanx: phalanx(field, id),
        cooldowns: TurnsBySkill(cooldowns.collect()),
        full_cooldowns: TurnsBySkill(full_cooldowns.collect()),
        conditions: Conditions::of(field, id),
        risks: risks.collect(),
    }
}

//! Shows a battle in progress, as JSON and as text for a terminal. Nothing in it is hidden from
//! either side.

use reprise_engine::Frame;
use reprise_engine::description::word;
use serde_json::{Map, Value, json};
use strum::IntoEnumIterator;

use super::board::each;
use super::fighter::{Morale, Support};
use super::ids::SLOTS;
use super::prelude::*;
use super::{auras, contagion, intercept, overwatch, resolve, riposte, shred, skills, status};

pub(super) fn of(field: &Field) -> Frame {
    let size = field.content.board;
    let state = json!({
        "phase": "battle",
        "board": {"width": size.width, "height": size.height, "zone": size.zone},
        "round": field.round,
        "active": field.active,
        "units": field.deployed.into_iter().map(|id| unit(field, id)).collect::<Value>(),
        "auras": auras::all(field).map(|shown| aura(field, &shown)).collect::<Value>(),
        "water": spots(field, field.water),
    });
    Frame::public(state, Some(drawing(field)))
}

fn spots(field: &Field, cells: Cells) -> Vec<(u8, u8)> {
    each(cells, 0).map(|cell| field.board.xy(cell)).collect()
}

fn aura(field: &Field, shown: &auras::AuraView<'_>) -> Value {
    json!({
        "name": shown.aura.name,
        "carrier": shown.carrier,
        "hostile": shown.aura.effect.is_hostile(),
        "pulses": shown.aura.effect.pulses(),
        "relic": shown.relic,
        "units": Vec::from_iter(shown.units),
        "cells": spots(field, shown.cells),
    })
}

fn phalanx(field: &Field, id: Id) -> Value {
    let Support { flanks, rear, armour, resolve } = field[id].phalanx;
    json!({
        "armour": armour,
        "resolve": resolve,
        "supporters": Vec::from_iter(flanks | rear),
        "full": flanks.is_several() && !rear.is_empty(),
    })
}

/// Each contagion and status that a unit has, with the turns that it has left.
fn conditions(field: &Field, id: Id) -> Map<String, Value> {
    let infections = contagion::ALL.map(|kind| (json!(kind), field[id].infections[kind as usize]));
    let statuses = Status::iter().map(|kind| (json!(kind), field[id].statuses[kind as usize]));
    let all = infections.into_iter().chain(statuses).filter(|&(_, turns)| turns > 0);
    all.map(|(name, turns)| (word(&name), turns.into())).collect()
}

/// A unit as JSON. Its stats are the current ones, with every modifier applied.
fn unit(field: &Field, id: Id) -> Value {
    let unit = &field[id];
    let (x, y) = field.board.xy(field[id].cell);
    let known = || unit.skills.iter().flatten().map(|&skill| field.content.skill(skill));
    let names = || known().map(|skill| skill.name.to_string());
    let lengths = known().map(|skill| Value::from(skills::cooldown(unit, skill)));
    let risks = contagion::ALL.into_iter().filter(|&kind| contagion::threatens(field, id, kind));
    json!({
        "unit": id,
        "side": side_of(id),
        "name": field.content.unit(unit.unit).name,
        "tier": unit.tier,
        "body": unit.body,
        "alive": unit.hp > 0,
        "x": x,
        "y": y,
        "facing": unit.facing,
        "hp": unit.hp,
        "full_hp": unit.full_hp,
        "barrier": unit.barrier,
        "resolve": unit.resolve,
        "most_resolve": resolve::most(field, id),
        "morale": unit.morale,
        "attack": status::attack(field, id),
        "hits": unit.hits,
        "range": unit.range,
        "armour": status::armour(field, id),
        "base_armour": unit.armour,
        "shred": unit.shred,
        "most_shred": shred::most(field, id, false),
        "speed": status::speed(field, id),
        "initiative": status::initiative(field, id),
        "dodge": status::dodge(field, id),
        "ammo": (unit.full_ammo > 0).then_some(unit.ammo),
        "full_ammo": (unit.full_ammo > 0).then_some(unit.full_ammo),
        "ripostes": riposte::left(field, id),
        "vigilant": field.vigilant.has(id) && unit.hp > 0,
        "intercepts": spots(field, intercept::cover(field, id)),
        "watches": spots(field, overwatch::cover(field, id)),
        "phalanx": phalanx(field, id),
        "cooldowns": names().zip(unit.cooldowns.map(Value::from)).collect::<Map<_, _>>(),
        "full_cooldowns": names().zip(lengths).collect::<Map<_, _>>(),
        "conditions": conditions(field, id),
        "risks": Vec::from_iter(risks),
    })
}

/// Capitals for side 0, and small letters for side 1.
fn letter(id: Id) -> char {
    char::from([b'A', b'a'][side_of(id)] + (id % SLOTS) as u8)
}

fn drawing(field: &Field) -> String {
    let size = field.content.board;
    let mark = |cell: Cell| match field.on(bit(cell)).into_iter().next() {
        Some(id) => format!(" {}{}", letter(id), ['^', '>', 'v', '<'][field[id].facing as usize]),
        None => if field.water & bit(cell) == 0 { " . " } else { " ~ " }.to_owned(),
    };
    let row = |y: u8| {
        format!("{y:>2} {}", (0..size.width).map(|x| mark(y * size.width + x)).collect::<String>())
    };
    let mut lines = vec![format!("round {}", field.round)];
    lines.extend((0..size.height).rev().map(row));
    lines.push(format!("  {}\n", (0..size.width).map(|x| format!("{x:>3}")).collect::<String>()));
    lines.extend(field.deployed.into_iter().map(|id| legend(field, id)));
    lines.iter().map(|line| line.trim_end_matches(' ')).collect::<Vec<_>>().join("\n")
}

fn legend(field: &Field, id: Id) -> String {
    let unit = &field[id];
    let turn = if field.active == Some(id) { '*' } else { ' ' };
    let name = format!("{}#{id}", field.content.unit(unit.unit).name);
    let head = format!("{turn}{} {name:<25} T{}", letter(id), unit.tier);
    if unit.hp == 0 {
        return format!("{head}  dead");
    }
    let numbers =
        [("barrier", unit.barrier), ("shred", unit.shred), ("phalanx", unit.phalanx.armour)];
    let mut notes: Vec<_> = numbers
        .iter()
        .filter(|&&(_, value)| value > 0)
        .map(|(name, value)| format!("{name} {value}"))
        .collect();
    notes.extend((unit.full_ammo > 0).then(|| format!("ammo {}", unit.ammo)));
    notes.extend((unit.morale != Morale::Ready).then(|| word(&json!(unit.morale))));
    notes.extend(field.vigilant.has(id).then(|| "vigilant".to_owned()));
    notes.extend(conditions(field, id).iter().map(|(name, turns)| format!("{name} {turns}")));
    let hp = unit.hp;
    let full = unit.full_hp;
    let resolve = unit.resolve;
    format!("{head}  HP {hp:>3}/{full:<3}  resolve {resolve:>3}  {}", notes.join(", "))
}

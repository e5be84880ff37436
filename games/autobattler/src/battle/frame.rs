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

pub(super) fn of(f: &Field) -> Frame {
    let size = f.content.board;
    let state = json!({
        "phase": "battle",
        "board": {"width": size.width, "height": size.height, "zone": size.zone},
        "round": f.round,
        "active": f.active,
        "units": f.deployed.into_iter().map(|id| unit(f, id)).collect::<Value>(),
        "auras": auras::all(f).map(|shown| aura(f, &shown)).collect::<Value>(),
        "water": spots(f, f.water),
    });
    Frame::public(state, Some(drawing(f)))
}

fn spots(f: &Field, cells: Cells) -> Vec<(u8, u8)> {
    each(cells, 0).map(|cell| f.board.xy(cell)).collect()
}

fn aura(f: &Field, shown: &auras::Shown<'_>) -> Value {
    json!({
        "name": shown.aura.name,
        "carrier": shown.carrier,
        "hostile": shown.aura.effect.is_hostile(),
        "pulses": shown.aura.effect.pulses(),
        "relic": shown.relic,
        "units": Vec::from_iter(shown.units),
        "cells": spots(f, shown.cells),
    })
}

fn phalanx(f: &Field, id: Id) -> Value {
    let Support { flanks, rear, armour, resolve } = f[id].phalanx;
    json!({
        "armour": armour,
        "resolve": resolve,
        "supporters": Vec::from_iter(flanks | rear),
        "full": flanks.is_several() && !rear.is_empty(),
    })
}

/// Each contagion and status that a unit has, with the turns that it has left.
fn conditions(f: &Field, id: Id) -> Map<String, Value> {
    let infections = contagion::ALL.map(|kind| (json!(kind), f[id].infections[kind as usize]));
    let statuses = Status::iter().map(|kind| (json!(kind), f[id].statuses[kind as usize]));
    let all = infections.into_iter().chain(statuses).filter(|&(_, turns)| turns > 0);
    all.map(|(name, turns)| (word(&name), turns.into())).collect()
}

/// A unit as JSON. Its stats are the current ones, with every modifier applied.
fn unit(f: &Field, id: Id) -> Value {
    let unit = &f[id];
    let (x, y) = f.board.xy(f[id].cell);
    let known = || unit.skills.iter().flatten().map(|&skill| f.content.skill(skill));
    let names = || known().map(|skill| skill.name.to_string());
    let lengths = known().map(|skill| Value::from(skills::cooldown(unit, skill)));
    let risks = contagion::ALL.into_iter().filter(|&kind| contagion::threatens(f, id, kind));
    json!({
        "unit": id,
        "side": side_of(id),
        "name": f.content.unit(unit.unit).name,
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
        "most_resolve": resolve::most(f, id),
        "morale": unit.morale,
        "attack": status::attack(f, id),
        "hits": unit.hits,
        "range": unit.range,
        "armour": status::armour(f, id),
        "base_armour": unit.armour,
        "shred": unit.shred,
        "most_shred": shred::most(f, id, false),
        "speed": status::speed(f, id),
        "initiative": status::initiative(f, id),
        "dodge": status::dodge(f, id),
        "ammo": (unit.full_ammo > 0).then_some(unit.ammo),
        "full_ammo": (unit.full_ammo > 0).then_some(unit.full_ammo),
        "ripostes": riposte::left(f, id),
        "vigilant": f.vigilant.has(id) && unit.hp > 0,
        "intercepts": spots(f, intercept::cover(f, id)),
        "watches": spots(f, overwatch::cover(f, id)),
        "phalanx": phalanx(f, id),
        "cooldowns": names().zip(unit.cooldowns.map(Value::from)).collect::<Map<_, _>>(),
        "full_cooldowns": names().zip(lengths).collect::<Map<_, _>>(),
        "conditions": conditions(f, id),
        "risks": Vec::from_iter(risks),
    })
}

/// Capitals for side 0, and small letters for side 1.
fn letter(id: Id) -> char {
    char::from([b'A', b'a'][side_of(id)] + (id % SLOTS) as u8)
}

fn drawing(f: &Field) -> String {
    let size = f.content.board;
    let mark = |cell: Cell| match f.on(bit(cell)).into_iter().next() {
        Some(id) => format!(" {}{}", letter(id), ['^', '>', 'v', '<'][f[id].facing as usize]),
        None => if f.water & bit(cell) == 0 { " . " } else { " ~ " }.to_owned(),
    };
    let row = |y: u8| {
        format!("{y:>2} {}", (0..size.width).map(|x| mark(y * size.width + x)).collect::<String>())
    };
    let mut lines = vec![format!("round {}", f.round)];
    lines.extend((0..size.height).rev().map(row));
    lines.push(format!("  {}\n", (0..size.width).map(|x| format!("{x:>3}")).collect::<String>()));
    lines.extend(f.deployed.into_iter().map(|id| legend(f, id)));
    lines.iter().map(|line| line.trim_end_matches(' ')).collect::<Vec<_>>().join("\n")
}

fn legend(f: &Field, id: Id) -> String {
    let unit = &f[id];
    let turn = if f.active == Some(id) { '*' } else { ' ' };
    let name = format!("{}#{id}", f.content.unit(unit.unit).name);
    let head = format!("{turn}{} {name:<25} T{}", letter(id), unit.tier);
    if unit.hp == 0 {
        return format!("{head}  dead");
    }
    let numbers =
        [("barrier", unit.barrier), ("shred", unit.shred), ("phalanx", unit.phalanx.armour)];
    let mut notes: Vec<_> =
        numbers.iter().filter(|it| it.1 > 0).map(|(name, it)| format!("{name} {it}")).collect();
    notes.extend((unit.full_ammo > 0).then(|| format!("ammo {}", unit.ammo)));
    notes.extend((unit.morale != Morale::Ready).then(|| word(&json!(unit.morale))));
    notes.extend(f.vigilant.has(id).then(|| "vigilant".to_owned()));
    notes.extend(conditions(f, id).iter().map(|(name, turns)| format!("{name} {turns}")));
    let hp = unit.hp;
    let full = unit.full_hp;
    let resolve = unit.resolve;
    format!("{head}  HP {hp:>3}/{full:<3}  resolve {resolve:>3}  {}", notes.join(", "))
}

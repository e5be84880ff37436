//! Reports a battle in progress as frames, and draws it as text for a terminal. Nothing in it is hidden
//! from either side.

use reprise_engine::Frame;
use reprise_engine::description::word;
use serde_json::json;

use super::field_view::{Changes, Conditions, FieldView};
use super::fighter::Morale;
use super::ids::SLOTS;
use super::prelude::*;

/// Gives the sink a frame: only its changes if the sink can use them, and otherwise all of it.
pub(super) fn report(battle: &mut Battle<'_, impl BattleSink>) {
    let view = FieldView::of(&battle.field);
    match &battle.last_frame {
        Some(before) if battle.sink.wants_changes() => {
            let mut changes = Vec::new();
            view.add_changes(before, &"", &mut changes);
            battle.sink.changes(changes);
        }
        _ => battle.sink.frame(of(&battle.field)),
    }
    battle.last_frame = Some(view);
}

/// The whole frame.
pub(super) fn of(field: &Field) -> Frame {
    Frame::public(json!(FieldView::of(field)), Some(drawing(field)))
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
    let conditions = Conditions::of(field, id);
    notes.extend(conditions.iter().map(|(name, turns)| format!("{} {turns}", word(&json!(name)))));
    let hp = unit.hp;
    let full = unit.full_hp;
    let resolve = unit.resolve;
    format!("{head}  HP {hp:>3}/{full:<3}  resolve {resolve:>3}  {}", notes.join(", "))
}

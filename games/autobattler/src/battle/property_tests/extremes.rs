//! Checks that battles keep their invariants when every number in the content is at its minimum or
//! maximum.

use toml::{Table, Value};

use super::arena::{ODD_BOARDS, STANDARD, stream};
use super::soundness::audit;

const STAT_PERKS: &str = "hp attack armour plating speed initiative";
const OTHER_PERKS: &str = "dodge range hits ammo magic riposte reaction momentum backstab execute \
    slayer anti_cavalry fury pierce shred dread cleave lifesteal feast ward thorns regen courage \
    barrier revive blast flammable healing haste";

/// The minimum and maximum of a number, given its key and the name of its table. The minimum is
/// raised where another rule needs it: a shielded unit needs armour, and a shooter must stay
/// ranged.
fn ends(table: &str, key: &str, value: i64) -> Option<[i64; 2]> {
    Some(match (table, key) {
        ("board" | "needs", _) => return None,
        ("perks" | "bonus", _) if STAT_PERKS.split(' ').any(|it| it == key) => [-50, 100],
        ("perks" | "bonus", _) => [1, 100],
        ("percent", _) => [0, 255],
        ("stats", "hp") => [1, 255],
        ("stats", "attack") => [1, 99],
        ("stats", "hits") => [1, 4],
        ("stats", "armour") => [if value < 2 { 0 } else { 2 }, 30],
        ("stats", "speed") => [1, 6],
        ("stats", "initiative") => [0, 30],
        ("stats", "dodge") => [0, 50],
        ("impact", "damage" | "heal" | "barrier") => [1, 500],
        ("impact", "turns") | (_, "relic") => [1, 9],
        ("impact", "push") | (_, "radius") if value > 0 => [1, 4],
        ("impact", _) if value > 0 => [1, 255],
        (_, "range") if value > 1 => [2, 8],
        (_, "cost") => [1, 10],
        (_, "ammo" | "ammo_cost") if value > 0 => [1, 30],
        (_, "cooldown") => [if value < 2 { 0 } else { 2 }, 9],
        (_, "resolve_cost") => [1, 50],
        (_, "value") => [1, 100],
        _ => return None,
    })
}

fn push_to_extremes(name: &str, table: &mut Table, high: &mut impl FnMut() -> bool) {
    if name == "passive" {
        table.entry("perks").or_insert(Table::new().into());
    }
    for (key, value) in table.iter_mut() {
        match value {
            Value::Integer(number) => {
                *number =
                    ends(name, key, *number).map_or(*number, |ends| ends[usize::from(high())]);
            }
            Value::Table(inner) => {
                // A faction's bonus and a passive may hold any perk.
                if matches!((name, key.as_str()), ("faction", "bonus") | ("passive", "perks")) {
                    let perks = STAT_PERKS.split(' ').chain(OTHER_PERKS.split(' '));
                    inner.extend(perks.filter(|_| high()).map(|perk| (perk.into(), 1.into())));
                }
                push_to_extremes(key, inner, high);
            }
            _ => {}
        }
    }
}

#[test]
fn extreme_content_neither_overflows_nor_panics() {
    for (seed, percent_high) in (0..).zip([100, 0, 50, 50, 85, 15]) {
        let base = if seed == 3 { &ODD_BOARDS[0] } else { &*STANDARD };
        let mut random = stream("extremes", seed);
        let mut high = || random.below(100) < percent_high;
        let arena =
            base.edited(&format!("extremes {seed}"), |file| push_to_extremes("", file, &mut high));
        arena.each(30, audit);
    }
}

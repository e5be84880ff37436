//! Validates content, so that the rules never draw from an empty list or ignore a number in a file.

use reprise_engine::content::ContentError;

use super::content::{Content, Hull, Item, Kind, Squadron, Stats, TOP_TIER, Table};
use super::events::{Consequence, Event};
use super::map::BOSS_ROW;
use super::ship::MOST_SLOTS;

type Checked = Result<(), String>;
type Check = fn(&Content) -> Checked;

fn need(holds: bool, rule: impl ToString) -> Checked {
    if holds { Ok(()) } else { Err(rule.to_string()) }
}

fn each<T>(table: &Table<T>, check: impl Fn(&T) -> Checked) -> Checked {
    table.iter().try_for_each(|(name, it)| check(it).map_err(|why| format!("`{name}`: {why}")))
}

pub(super) fn all(content: &Content) -> Result<(), ContentError> {
    let files: [(&str, Check); 6] = [
        ("equipment.toml", equipment),
        ("hulls.toml", hulls),
        ("mods.toml", mods),
        ("events.toml", |content| each(&content.events, event)),
        ("squadrons.toml", squadrons),
        ("grades.toml", grades),
    ];
    files
        .iter()
        .try_for_each(|(file, check)| check(content).map_err(|why| ContentError::new(file, why)))
}

fn stats(stats: Stats) -> Checked {
    let Stats { firepower, accuracy, evasion, armour, radar } = stats;
    let all = [firepower, accuracy, evasion, armour, radar];
    need(all.iter().all(|stat| (-1000..=1000).contains(stat)), "a stat is from -1000 to 1000")
}

fn has(content: &Content, kind: Kind, tier: u8) -> bool {
    content.equipment.iter().any(|(_, item)| (item.kind, item.tier) == (kind, tier))
}

fn equipment(content: &Content) -> Checked {
    each(&content.equipment, |&Item { kind, tier, stats: own, heal, .. }| {
        stats(own)?;
        need((1..=TOP_TIER).contains(&tier), "a tier is 1, 2 or 3")?;
        need(tier == TOP_TIER || has(content, kind, tier + 1), "its kind lacks the next tier")?;
        let heals = matches!(kind, Kind::DamageControl | Kind::Crane);
        need(
            heal <= 100 && heals == (heal > 0),
            "cranes and damage control, and nothing else, `heal` 1 to 100",
        )?;
        let is_weapon = own.firepower > 0 && [own.evasion, own.armour, own.radar] == [0; 3];
        need(
            kind.reload().is_none() || is_weapon,
            "a weapon has firepower, and no other stat but accuracy",
        )?;
        need(heals || own != Stats::default(), "it does nothing")
    })?;
    (1..=TOP_TIER).try_for_each(|tier| {
        let count = content.equipment.ids(|item| item.tier == tier).len();
        need(count >= 3, format_args!("loot needs three pieces of tier {tier}"))
    })
}

fn hulls(content: &Content) -> Checked {
    each(&content.hulls, |hull: &Hull| {
        need((1..=10_000).contains(&hull.hp), "`hp` is from 1 to 10000")?;
        need((1..=MOST_SLOTS).contains(&hull.slots.len()), "a hull has 1 to 6 slots")?;
        stats(hull.stats)
    })?;
    need(content.hulls.iter().any(|(_, hull)| hull.offered), "no hull is `offered`")
}

fn mods(content: &Content) -> Checked {
    each(&content.mods, |it| {
        stats(it.stats).and(need(it.stats != Stats::default(), "it does nothing"))
    })
}

fn grades(content: &Content) -> Checked {
    let is_percentage = content.grades.is_none_or(|limits| limits.most_damage_for_s <= 100);
    need(is_percentage, "`most_damage_for_s` is from 0 to 100")
}

fn event(event: &Event) -> Checked {
    need(
        event.choices.iter().any(|(_, choice)| choice.radar == 0),
        "one choice must need no radar",
    )?;
    each(&event.choices, |choice| {
        let hulls = choice.results.iter().filter(|it| matches!(it, Consequence::Hull { .. }));
        need(hulls.count() <= 1, "a choice gives at most one hull")?;
        choice.results.iter().try_for_each(|result| match *result {
            Consequence::Gain { tier } => {
                need((1..=TOP_TIER).contains(&tier), "a tier is 1, 2 or 3")
            }
            Consequence::Hull { health: percent } | Consequence::Repair { percent } => {
                need((1..=100).contains(&percent), "a percentage is from 1 to 100")
            }
            Consequence::Damage { least, most, .. } => need(
                least <= most && (1..=100).contains(&most),
                "`most` is from 1 to 100, and no less than `least`",
            ),
            Consequence::Lose | Consequence::Mod { .. } => Ok(()),
        })
    })
}

fn squadrons(content: &Content) -> Checked {
    let start = need(content.start.rows.is_none(), "it has no `rows`");
    start.and(squadron(&content.start, content)).map_err(|why| format!("`start`: {why}"))?;
    each(&content.enemies, |enemy| {
        let [first, last] = enemy.rows.unwrap_or_default();
        let is_boss = [first, last] == [BOSS_ROW; 2];
        let in_order = 1 <= first && first <= last && last < BOSS_ROW;
        need(is_boss || in_order, "`rows` rise within 1 to 8, or are [9, 9]")?;
        need(is_boss || enemy.tier < TOP_TIER, "only a boss has tier 3, since elites go one up")?;
        let mut kinds = enemy.ships.iter().flat_map(|ship| &ship.carries);
        let heals = kinds.any(|kind| matches!(kind, Kind::DamageControl | Kind::Crane));
        need(!heals, "enemies cannot use cranes or damage control")?;
        squadron(enemy, content)
    })?;
    (1..=BOSS_ROW).try_for_each(|row| {
        let is_held = content.enemies.iter().any(|(_, enemy)| enemy.is_met_in(row));
        need(is_held, format_args!("no enemy is met in row {row}"))
    })
}

fn squadron(squadron: &Squadron, content: &Content) -> Checked {
    let tier = squadron.tier;
    need((1..=TOP_TIER).contains(&tier), "a tier is 1, 2 or 3")?;
    need((1..=3).contains(&squadron.ships.len()), "a squadron has 1 to 3 ships")?;
    for ship in &squadron.ships {
        let hull = content.hulls.find("hull", &ship.hull).map_err(|error| error.to_string())?;
        for (slot, &kind) in ship.carries.iter().enumerate() {
            let fits = content.hulls[hull].slots.get(slot).is_some_and(|slot| slot.takes(kind));
            need(fits, format_args!("slot {slot} of `{}` takes no {kind}", ship.hull))?;
            need(has(content, kind, tier), format_args!("there is no {kind} of tier {tier}"))?;
        }
    }
    Ok(())
}

//! The rules of version 2: withdrawal, and what it takes to earn an S.

use super::super::battle::Battle;
use super::super::grade::{Grade, GradeLimits, Tally, grade};
use super::*;

fn ship(hull: &str, hp: u16, items: &[&str]) -> Ship {
    ship_of(&FLEET_2, hull, hp, items)
}

/// Fights a flagship that cannot be sunk in time, at a node that is not the boss's.
fn outgunned(own: impl IntoIterator<Item = Ship>, index: u32) -> (Vec<Ship>, Vec<Value>) {
    let enemy = ship("leviathan", 9000, &["monster_gun", "monster_gun", "rapid_gun", "rapid_gun"]);
    let ships = (0..).zip(own).chain([(10, enemy)]);
    let random = Table::new(index).seed.stream("battle", 1);
    let mut effects: Vec<Effect> = Vec::new();
    let mut battle = Battle::new(ships, false, random, &FLEET_2.content);
    battle.fight(&mut effects);
    let ships = battle.fighters.into_iter().map(|fighter| fighter.ship).collect();
    (ships, effects.iter().map(|effect| json!(effect)).collect())
}

fn fight_boss(ships: impl IntoIterator<Item = (usize, Ship)>) -> Table {
    let mut table = Table::of(&FLEET_2, 0).with(ships).meet(Place::Boss, "leviathan_force");
    table.play(json!("lock"));
    table
}

#[test]
fn a_ship_at_one_percent_withdraws_and_neither_fires_nor_is_fired_at() {
    for index in 0..20 {
        let own = [ship("destroyer", 21, &["deck_gun"]), ship("battleship", 210, &["deck_gun"])];
        let (ships, effects) = outgunned(own, index);
        assert_eq!([ships[0].hp, ships[1].hp], [1, 3], "battle {index}");
        assert!(of_kind(&effects, "sink").is_empty());
        let withdrawals = of_kind(&effects, "withdraw");
        assert_eq!(withdrawals.len(), 2);
        for withdrawal in &withdrawals {
            let unit = &withdrawal["unit"];
            let last = effects.iter().rfind(|it| it["unit"] == *unit || it["target"] == *unit);
            assert_eq!(last, Some(*withdrawal));
            let floored = effects.iter().find(|it| {
                it["target"] == *unit && it["hp"] == if unit == "destroyer#0" { 1 } else { 3 }
            });
            assert_eq!(floored.unwrap()["tick"], withdrawal["tick"]);
        }
        let end = effects.last().unwrap();
        assert_eq!((&end["won"], &end["tick"]), (&json!(false), &withdrawals[1]["tick"]));
    }
}

#[test]
fn a_ship_that_starts_at_a_quarter_sinks_and_does_not_withdraw() {
    let (_, effects) = outgunned([ship("destroyer", 20, &[])], 0);
    assert_eq!(["sink", "withdraw"].map(|kind| of_kind(&effects, kind).len()), [1, 0]);
}

#[test]
fn damage_control_puts_off_a_withdrawal_once_and_the_ship_stays_protected() {
    let (ships, effects) = outgunned([ship("cruiser", 130, &["repair_party"])], 0);
    let rescues: Vec<_> = of_kind(&effects, "rescue").iter().map(|it| &it["hp"]).collect();
    // It is restored to 40% of 130, and ends at 1% rounded up, without the piece.
    assert_eq!(rescues, [52]);
    assert_eq!(ships[0], ship("cruiser", 2, &[]));
    assert_eq!(of_kind(&effects, "withdraw").len(), 1);
}

#[test]
fn a_withdrawn_ship_s_radar_no_longer_counts() {
    let scout = ship("cruiser", 33, &["surface_radar"]);
    let (_, effects) = outgunned([scout, ship("battleship", 9000, &["deck_gun"])], 0);
    let left = effects.iter().position(|effect| effect["kind"] == "withdraw").unwrap();
    let accuracy = |effects: &[Value]| {
        let mut shots = effects.iter().filter(|effect| effect["item"] == "deck_gun");
        shots.next().unwrap()["accuracy"].clone()
    };
    assert_eq!([accuracy(&effects[..left]), accuracy(&effects[left..])], [96, 90]);
}

#[test]
fn a_fleet_that_is_driven_off_keeps_its_ships_and_sails_on() {
    let ships = [(0, ship("destroyer", 21, &["steam_torpedo"]))];
    let mut table = Table::of(&FLEET_2, 0).with(ships).meet(Place::Normal, "leviathan_force");
    let effects = table.play(json!("lock"));
    assert_eq!(of_kind(&effects, "battle_end")[0]["grade"], "D");
    table.play(json!("decline"));
    assert_eq!(table.state.berths[0], Some(ship("destroyer", 1, &["steam_torpedo"])));
}

#[test]
fn the_boss_repels_a_beaten_fleet_unless_a_ship_is_above_a_quarter() {
    let first = || (0, ship("destroyer", 21, &[]));
    assert_eq!(fight_boss([first()]).state.ending, Some(Ending::Repelled));
    let wreck = (3, ship("destroyer", 20, &[]));
    assert_eq!(fight_boss([first(), wreck]).state.ending, Some(Ending::Repelled));
    assert_eq!(fight_boss([(0, ship("destroyer", 20, &[]))]).state.ending, Some(Ending::Sunk));
    let mut table = fight_boss([first(), (3, ship("destroyer", 21, &[]))]);
    assert_eq!((table.state.ending, table.state.phase), (None, Phase::Sortie));
    table.play(json!({ "swap": { "ship": 3, "with": 0 } }));
    table.play(json!("lock"));
    assert_eq!((table.state.ending, table.hp()), (Some(Ending::Repelled), vec![1, 1]));
}

#[test]
fn an_s_needs_light_damage_and_no_withdrawal() {
    let limits = Some(GradeLimits { most_damage_for_s: 15 });
    let enemy = Tally { ships: 2, sunk: 2, withdrawn: 0, hp: 90, damage: 90 };
    let own = |withdrawn, damage| Tally { ships: 3, sunk: 0, withdrawn, hp: 400, damage };
    let grades = [own(0, 60), own(0, 61), own(1, 20)].map(|own| grade(own, enemy, limits));
    assert_eq!(grades, [Grade::S, Grade::A, Grade::A]);
}

#[test]
fn edited_content_keeps_its_version_and_that_version_s_files() {
    for (game, other, version) in [(&FLEET, &FLEET_2, 1), (&FLEET_2, &FLEET, 2)] {
        let reloaded = game.with_sources(&game.sources()).unwrap().unwrap();
        assert_eq!((reloaded.identity(), game.identity().version), (game.identity(), version));
        assert_eq!(game.with_sources(&other.sources()).unwrap().unwrap_err().file, "grades.toml");
    }
    let mut sources = FLEET_2.sources();
    let (_, text) = sources.iter_mut().find(|(name, _)| name == "grades.toml").unwrap();
    *text = "most_damage_for_s = 101".to_owned();
    assert!(FLEET_2.with_sources(&sources).unwrap().unwrap_err().message.contains("0 to 100"));
}

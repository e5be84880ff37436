//! The list of legal commands. The page offers only those, so one that is missing could not be played.

use std::collections::HashSet;
use std::mem::discriminant;

use super::*;

/// Commands for every node, berth, slot and name, whether or not they are legal.
fn conceivable_commands() -> Vec<Command> {
    let content = &FLEET.content;
    let mut all = vec![Command::Lock, Command::Decline, Command::NewEquipment, Command::Abandon];
    all.extend((0..100).map(|node| Command::Sail { node }));
    all.extend(content.hulls.iter().map(|(hull, _)| Command::NewHull { hull: hull.into() }));
    for (_, event) in content.events.iter() {
        for (choice, _) in event.choices.iter() {
            let command = Command::Choose { choice: choice.into() };
            if !all.contains(&command) {
                all.push(command);
            }
        }
    }
    for (item, _) in content.equipment.iter() {
        all.push(Command::Take { item: item.into() });
        for ship in (0..8).map(Some).chain([None]) {
            all.push(Command::Upgrade { item: item.into(), ship });
            all.push(Command::Trade { item: item.into(), ship });
        }
    }
    for ship in 0..8 {
        all.push(Command::Scrap { ship });
        all.extend((0..8).map(|with| Command::Swap { ship, with }));
        for slot in 0..7 {
            all.push(Command::Unfit { ship, slot });
            let items = content.equipment.iter();
            all.extend(items.map(|(item, _)| Command::Fit { ship, slot, item: item.into() }));
        }
        for (name, _) in content.mods.iter() {
            all.push(Command::ApplyMod { ship, name: name.into() });
            all.push(Command::RemoveMod { ship, name: name.into() });
            all.push(Command::TradeMod { ship, name: name.into() });
        }
    }
    all
}

#[test]
fn the_legal_list_has_every_command_that_the_rules_accept() {
    let conceivable = conceivable_commands();
    let mut variants = HashSet::new();
    let mut compare = |state: &State| {
        let listed = FLEET.legal(state, PLAYER);
        let is_accepted =
            |command: &&Command| orders::check(command, state, &FLEET.content).is_ok();
        let accepted: Vec<_> = conceivable.iter().filter(is_accepted).collect();
        assert_eq!(accepted.len(), listed.len());
        for command in accepted {
            assert!(listed.contains(command), "{command:?}");
            variants.insert(discriminant(command));
        }
    };
    for index in 0..5 {
        Table::new(index).wander(|table, _, _| compare(&table.state));
    }
    let modded = Ship { mods: vec![0], ..ship("cruiser", 130, &["deck_gun"]) };
    let full_fleet = (0..6).map(|berth| (berth, modded.clone()));
    let mut table = Table::new(0).with(full_fleet).enter(Place::Dockyard, 4);
    compare(&table.state);
    table.play(json!({ "new_hull": { "hull": "carrier" } }));
    compare(&table.state);
    assert_eq!(variants.len(), 17, "every kind of command is reached");
}

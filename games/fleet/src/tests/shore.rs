//! Refitting, dockyards and events.

use super::*;

#[test]
fn a_run_starts_with_three_ships_and_no_reserve() {
    let view = FLEET.view(&Table::new(0).state, 0);
    let ships = view["ships"].as_array().unwrap().iter();
    let ships: Vec<_> =
        ships.map(|it| json!([it["name"], it["slots"].as_array().unwrap().len()])).collect();
    assert_eq!(json!(ships), json!([["destroyer#0", 2], ["cruiser#1", 3], ["battleship#2", 4]]));
}

#[test]
fn equipment_moves_between_typed_slots() {
    let mut table = Table::new(0);
    let fit = |ship, slot, item| json!({ "fit": { "ship": ship, "slot": slot, "item": item } });
    table.refuses(fit(0, 0, "heavy_gun"), "not_owned");
    table.play(json!({ "unfit": { "ship": 2, "slot": 0 } }));
    table.refuses(json!({ "unfit": { "ship": 2, "slot": 0 } }), "no_change");
    table.refuses(fit(0, 0, "heavy_gun"), "wrong_slot");
    table.refuses(fit(0, 2, "heavy_gun"), "no_slot");
    table.refuses(fit(3, 0, "heavy_gun"), "no_ship");
    table.refuses(fit(255, 0, "heavy_gun"), "no_berth");
    table.refuses(fit(2, 0, "laser"), "unknown_name");
    table.refuses(json!({ "sail": { "node": 90 } }), "no_route");
    table.play(json!({ "swap": { "ship": 0, "with": 5 } }));
    table.play(json!({ "unfit": { "ship": 5, "slot": 0 } }));
    table.play(fit(1, 0, "deck_gun"));
    assert_eq!(table.state.inventory, ["cruiser_gun", "heavy_gun"].map(item));
    assert_eq!(table.state.berths[1], Some(ship("cruiser", 130, &["deck_gun", "steam_torpedo"])));
}

#[test]
fn cranes_heal_the_fleet_between_nodes() {
    for (crane, hp) in
        [("derrick", [16, 14]), ("repair_crane", [20, 16]), ("gantry_crane", [25, 19])]
    {
        let ships = [(0, ship("cruiser", 10, &[crane])), (4, ship("destroyer", 10, &[]))];
        assert_eq!(Table::new(0).with(ships).meet(Place::Normal, "patrol").hp(), hp);
    }
}

#[test]
fn a_dockyard_repairs_all_and_trades_up() {
    let ships = [(0, ship("cruiser", 1, &["twin_turret"])), (3, ship("destroyer", 9, &[]))];
    let mut table = Table::new(0).with(ships).enter(Place::Dockyard, 4);
    assert_eq!(table.hp(), [130, 80]);
    table.play(json!({ "upgrade": { "item": "twin_turret", "ship": 0 } }));
    assert_eq!(table.state.berths[0], Some(ship("cruiser", 130, &["triple_turret"])));
    table.refuses(json!({ "upgrade": { "item": "triple_turret", "ship": 0 } }), "top_tier");
    let mut command = json!("new_equipment");
    for (tier, next) in [(1, "trade"), (2, "upgrade"), (3, "trade")] {
        table.play(command);
        let [held] = table.state.inventory[..] else { panic!("not one piece") };
        assert_eq!(FLEET.content.equipment[held].tier, tier);
        command = json!({ next: { "item": FLEET.content.equipment.name(held) } });
    }
    table.refuses(command, "not_enough_charges");
}

#[test]
fn a_mod_costs_two_and_can_be_traded_or_removed() {
    let mut table = Table::new(0).enter(Place::Dockyard, 4);
    let order = |verb: &str, name: &str| json!({ verb: { "ship": 1, "name": name } });
    table.refuses(order("apply_mod", "damp_powder"), "not_offered");
    table.refuses(order("remove_mod", "tall_mast"), "not_owned");
    table.play(order("apply_mod", "tall_mast"));
    assert_eq!((table.state.phase, table.state.radar(&FLEET.content)), (Phase::Dockyard(2), 2));
    table.play(order("trade_mod", "tall_mast"));
    table.refuses(order("apply_mod", "tall_mast"), "not_enough_charges");
    let [other] = table.state.ship(1).unwrap().mods[..] else { panic!("not one mod") };
    table.play(order("remove_mod", &FLEET.content.mods.name(other)));
    assert!(table.state.ship(1).unwrap().mods.is_empty());
}

#[test]
fn the_catalogue_lists_the_costs_of_services_and_the_reloads() {
    let catalogue = FLEET.catalogue();
    let costs = json!({
        "upgrade": 1, "trade": 1, "new_equipment": 1, "new_hull": 1,
        "apply_mod": 2, "remove_mod": 1, "trade_mod": 1,
    });
    let reloads =
        json!({ "light_gun": 15, "medium_gun": 30, "heavy_gun": 45, "plane": 60, "torpedo": 80 });
    assert_eq!((&catalogue["services"], &catalogue["reloads"]), (&costs, &reloads));
}

#[test]
fn a_seventh_hull_means_scrapping_one() {
    let mut table = Table::new(0).enter(Place::Dockyard, 4);
    table.refuses(json!({ "scrap": { "ship": 0 } }), "wrong_phase");
    table.refuses(json!({ "new_hull": { "hull": "leviathan" } }), "not_offered");
    for _ in 0..4 {
        table.play(json!({ "new_hull": { "hull": "carrier" } }));
    }
    assert_eq!(FLEET.legal(&table.state, PLAYER).len(), 8);
    let mut declined = table.clone();
    declined.play(json!({ "scrap": { "ship": 6 } }));
    assert_eq!((&declined.state.berths, &declined.state.newcomer), (&table.state.berths, &None));
    table.play(json!({ "scrap": { "ship": 0 } }));
    assert_eq!(table.state.berths[0], Some(ship("carrier", 150, &[])));
    assert_eq!(table.state.inventory, ["deck_gun", "steam_torpedo"].map(item));
}

fn choose(choice: &str) -> Value {
    json!({ "choose": { "choice": choice } })
}

#[test]
fn a_storm_costs_five_percent_unless_the_sortie_has_two_radar() {
    let scout = || ship("cruiser", 130, &["search_radar"]);
    let ships = [(0, scout()), (1, ship("destroyer", 1, &[])), (3, scout())];
    let mut table = Table::new(0).with(ships).event("storm");
    table.refuses(choose("skirt"), "not_enough_radar");
    table.refuses(json!({ "swap": { "ship": 3, "with": 2 } }), "wrong_phase");
    table.play(choose("endure"));
    assert_eq!(table.hp(), [123, 1, 123]);
    let mut table = Table::new(0).with([(0, scout()), (2, scout())]).event("storm");
    table.play(choose("skirt"));
    assert_eq!(table.hp(), [130, 130]);
}

#[test]
fn a_hulk_is_stripped_claimed_or_ignored() {
    let mut harm = Vec::new();
    for index in 0..200 {
        let mut table =
            Table::new(index).with([(0, ship("destroyer", 80, &[]))]).event("drifting_hulk");
        let mut claimed = table.clone();
        let mut ignored = table.clone();
        table.play(choose("strip"));
        assert_eq!(table.state.inventory.len(), 1);
        harm.push(80 - table.hp()[0]);
        claimed.play(choose("claim"));
        let prize = claimed.state.ship(3).unwrap();
        assert!(prize.hp < prize.max_hp(&FLEET.content) && prize.items().count() == 0);
        ignored.play(choose("ignore"));
        assert_eq!((ignored.hp(), ignored.state.inventory.len()), (vec![80], 0));
    }
    assert_eq!((harm.iter().min(), harm.iter().max()), (Some(&0), Some(&16)));
}

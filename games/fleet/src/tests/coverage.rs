//! Checks that all content is reached in play and takes effect, and that bad content is refused.

use std::collections::BTreeSet;

use strum::VariantNames;

use super::super::dockyard::Service;
use super::*;

/// The hit points of a ship and its enemies through a voyage and a battle, over several seeds.
fn history(own: &Ship) -> Vec<Value> {
    let runs = (0..40).flat_map(|index| {
        let ships = [(0, own.clone()), (1, ship("cruiser", 130, &["cruiser_gun"]))];
        Table::new(index).with(ships).meet(Place::Normal, "patrol").play(json!("lock"))
    });
    runs.filter_map(|effect| effect.get("hp").cloned()).collect()
}

#[test]
fn every_piece_and_mod_changes_a_battle() {
    let content = &FLEET.content;
    for (hull, hp, weapon) in
        [("battleship", 52, "deck_gun"), ("cruiser", 32, "deck_gun"), ("carrier", 37, "biplane")]
    {
        let mut bare = ship(hull, hp, &[]);
        let spare = usize::from(hull != "cruiser");
        bare.slots[spare] = Some(item(weapon));
        let mut histories = vec![history(&bare)];
        let mut differs = |name: &str, own: &Ship| {
            let history = history(own);
            assert!(!histories.contains(&history), "{name} does nothing of its own on a {hull}");
            histories.push(history);
        };
        for (name, piece) in content.equipment.iter() {
            let mut slots = content.hulls[bare.hull].slots.iter().enumerate();
            if let Some((at, _)) = slots.find(|(at, slot)| *at != spare && slot.takes(piece.kind)) {
                let mut own = bare.clone();
                own.slots[at] = Some(item(name));
                differs(name, &own);
            }
        }
        for id in content.mods.ids(|_| true) {
            let modded = history(&Ship { mods: vec![id], ..bare.clone() });
            assert!(modded != histories[0], "{} does nothing", content.mods.name(id));
        }
    }
}

#[test]
fn play_reaches_every_piece_mod_service_choice_enemy_and_effect() {
    let content = &FLEET_2.content;
    assert!(content.equipment.iter().count() >= 25 && content.events.iter().count() >= 5);
    let mut missing = BTreeSet::new();
    missing.extend(content.equipment.iter().map(|(name, _)| format!("fit {name}")));
    missing.extend(content.mods.iter().map(|(name, _)| format!("mod_added {name}")));
    missing.extend(content.enemies.iter().map(|(name, _)| format!("battle_start {name}")));
    missing.extend(Service::VARIANTS.iter().map(|it| format!("service {it}")));
    // A rebase needs two carriers, and has a test of its own.
    missing.extend(Effect::VARIANTS.iter().filter(|&&it| it != "rebase").map(|it| it.to_string()));
    for (name, event) in content.events.iter() {
        missing.extend(event.choices.iter().map(|(choice, _)| format!("choice {name} {choice}")));
    }
    for index in 0..3000 {
        Table::of(&FLEET_2, index).wander(|_, _, effects| {
            for (effect, line) in effects.iter().zip(FLEET_2.tell(effects)) {
                assert!(!line.text.contains("null"), "{}", line.text);
                let kind = effect["kind"].as_str().unwrap();
                let names = ["item", "name", "squadron", "service", "event", "choice"];
                let names: Vec<_> = names.iter().filter_map(|&key| effect[key].as_str()).collect();
                let results = match (kind, &names[..]) {
                    ("choice", [event, choice]) => {
                        let choices =
                            &content.events[content.events.find("", event).unwrap()].choices;
                        choices[choices.find("", choice).unwrap()].results.len()
                    }
                    _ => usize::from(kind == "service"),
                };
                // A service or a choice counts only when its results follow.
                if effects.len() > results {
                    missing.remove(&format!("{kind} {}", names.join(" ")));
                    missing.remove(kind);
                }
            }
        });
        if missing.is_empty() {
            return;
        }
    }
    panic!("never seen: {missing:?}");
}

#[test]
fn edited_content_is_checked_and_hashed() {
    let edit = |file: &str, from: &str, to: &str| {
        let mut sources = FLEET.sources();
        let (_, text) = sources.iter_mut().find(|(name, _)| name == file).unwrap();
        assert!(text.contains(from), "{from}");
        *text = text.replacen(from, to, 1);
        FLEET.with_sources(&sources).unwrap()
    };
    assert_eq!(edit("hulls.toml", "Destroyer", "Tin can").unwrap().identity(), FLEET.identity());
    assert_ne!(edit("hulls.toml", "hp = 80", "hp = 81").unwrap().identity(), FLEET.identity());
    for (file, from, to, why) in [
        ("hulls.toml", "hp = 80", "hp = 0", "`destroyer`: `hp`"),
        ("hulls.toml", "hp = 80", "hp = 80\nspeed = 1", "unknown field `speed`"),
        ("equipment.toml", "tier = 2", "tier = 1", "lacks the next tier"),
        ("equipment.toml", "heal = 4", "heal = 0", "`derrick`"),
        ("equipment.toml", "firepower = 9,", "firepower = 9, radar = 1,", "a weapon has"),
        ("mods.toml", "accuracy = 12", "accuracy = 0", "does nothing"),
        ("mods.toml", "accuracy = 12", "accuracy = 2000000000", "a stat is"),
        ("events.toml", "least = 0", "least = 21", "`strip`: `most`"),
        ("events.toml", "choices.endure.", "choices.endure.radar = 1\nchoices.endure.", "no radar"),
        ("squadrons.toml", "\"raider\"", "\"raft\"", "no hull named `raft`"),
        ("squadrons.toml", "[\"light_gun\"]", "[\"plane\"]", "takes no plane"),
        ("squadrons.toml", "[1, 2]", "[1, 9]", "`rows`"),
    ] {
        let error = edit(file, from, to).unwrap_err();
        assert!(error.file == file && error.message.contains(why), "{error}");
    }
    assert!(FLEET.with_sources(&[]).unwrap().unwrap_err().message.contains("missing"));
}

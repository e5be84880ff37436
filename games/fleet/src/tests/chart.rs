//! The map, and what the player may see of it.

use std::collections::BTreeSet;

use super::*;

/// The fewest and the most nodes entered from `id` to the boss. A cycle or a dead end fails.
fn lengths(state: &State, id: u8, depth: u8, known: &mut [Option<(u8, u8)>; 91]) -> (u8, u8) {
    assert!(depth <= 10);
    if state.node(id).kind == Place::Boss {
        return (0, 0);
    }
    if known[usize::from(id)].is_none() {
        let ways = state.node(id).edges.iter().map(|&to| lengths(state, to, depth + 1, known));
        let (least, most) = ways
            .reduce(|(least, most), (shortest, longest)| (least.min(shortest), most.max(longest)))
            .unwrap();
        known[usize::from(id)] = Some((least + 1, most + 1));
    }
    known[usize::from(id)].unwrap()
}

#[test]
fn ten_thousand_maps_keep_their_shape() {
    let mut widths = BTreeSet::new();
    let mut charges = BTreeSet::new();
    let mut bosses = BTreeSet::new();
    for index in 0..10_000 {
        let state = Table::new(index).state;
        let map = &state.map;
        let mut known = [None; 91];
        assert!((18..=25).contains(&map.len()), "map {index}");
        let (least, most) = lengths(&state, 0, 0, &mut known);
        assert!(least >= 8 && most <= 10, "map {index}");
        assert_eq!(known.iter().flatten().count(), map.len() - 1, "map {index} has a stray node");
        let combat = map.iter().filter(|node| node.kind.is_combat()).count();
        assert!((50 * map.len()..=60 * map.len()).contains(&(100 * combat)), "map {index}");
        widths.extend((1..=8).map(|row| map.iter().filter(|node| node.row() == row).count()));
        let steps = map.iter().flat_map(|node| node.edges.iter().map(|to| to / 10 - node.row()));
        assert_eq!(steps.collect::<BTreeSet<_>>(), [0, 1, 2].into(), "map {index}");
        assert_eq!(map.iter().map(|node| node.kind as u8).collect::<BTreeSet<_>>().len(), 6);
        assert!(map.iter().all(|node| node.kind.is_combat() == (1..=3).contains(&node.ships)));
        charges.extend(map.iter().filter(|it| it.kind == Place::Dockyard).flat_map(|it| it.secret));
        bosses.extend(state.node(90).secret);
    }
    assert_eq!((widths, charges, bosses.len()), ([2, 3, 4, 5].into(), [2, 3, 4].into(), 2));
}

/// The nodes at most `edges` away from the route.
fn within(state: &State, edges: u8) -> BTreeSet<u8> {
    let mut ids: BTreeSet<u8> = state.route.iter().copied().collect();
    for _ in 0..edges {
        ids.extend(ids.clone().into_iter().flat_map(|id| state.node(id).edges.clone()));
    }
    ids
}

#[test]
fn the_player_sees_two_edges_ahead_and_the_boss() {
    let state = Table::new(0).state;
    let view = FLEET.view(&state, 0);
    let nodes = view["map"].as_array().unwrap();
    let expected: Vec<_> = within(&state, 2).into_iter().chain([90]).map(Value::from).collect();
    assert_eq!(nodes.iter().map(|node| node["id"].clone()).collect::<Vec<_>>(), expected);
    assert_eq!(nodes.last().unwrap()["ships"], 3);
    assert!(!view.to_string().contains("squadron"));
    assert!(FLEET.inspect(&state).to_string().contains("squadron"));
}

#[test]
fn states_that_differ_in_hidden_parts_look_alike() {
    let looks = |table: &Table| {
        let state = &table.state;
        let mut probes = FLEET.legal(state, PLAYER);
        probes.extend((0..=91).map(|node| Command::Sail { node }));
        probes.extend(["strip", "skirt", "buy"].map(|it| Command::Choose { choice: it.into() }));
        let answers: Vec<_> =
            probes.iter().map(|it| (it.clone(), table.clone().apply(it).err())).collect();
        let bots =
            Difficulty::ALL.map(|it| FLEET.bot_at(it, state, 0, &mut table.seed.stream("bot", 0)));
        (FLEET.view(state, 0), FLEET.draw_view(state, 0), answers, bots)
    };
    for index in 0..3 {
        Table::new(index).wander(|table, _, _| {
            let mut other = table.clone();
            let state = &table.state;
            let near = within(state, 1);
            let seen = within(state, 2);
            let unlocked =
                state.phase == Phase::Sortie && state.fought.is_none_or(|it| it.node != 90);
            other.state.map.retain(|node| seen.contains(&node.id) || node.id == 90);
            for node in &mut other.state.map {
                if !near.contains(&node.id) {
                    node.edges = [90].into_iter().collect();
                }
                if !state.route.contains(&node.id) || unlocked && node.id == state.here().id {
                    node.secret = node.secret.map(|secret| u8::from(secret == 0));
                }
            }
            assert!(other.state != *state || !unlocked);
            assert_eq!(looks(&other), looks(table), "run {index}");
        });
    }
}

//! The hard bot's choice of route: it collects loot and services, and tries to reach the boss
//! undamaged. Scores are roughly percentages of the fleet's strength.

use crate::map::{BOSS_ROW, Node, Place};
use crate::state::State;

/// The best node to sail to, when `wear` percent of the fleet's hit points are missing.
pub(super) fn next_node(state: &State, wear: i32) -> Option<u8> {
    state.here().edges.iter().copied().max_by_key(|&id| score(state, state.node(id), wear))
}

/// Scores the best route from a node to the edge of what the player can see.
fn score(state: &State, node: &Node, wear: i32) -> i32 {
    let row = i32::from(node.row());
    let (reward, wear_after) = match node.kind {
        Place::Boss => return -wear,
        Place::Port => (0, wear),
        Place::Dockyard => (24, 0),
        Place::Event => (5, wear + 5),
        Place::Normal => (10 - wear * wear / 300, wear + 14 + 2 * row),
        Place::Elite => (11 - wear * wear / 200, wear + 20 + 3 * row),
    };
    let wear_after = wear_after.min(100);
    let onward = node.edges.iter().map(|&id| score(state, state.node(id), wear_after)).max();
    // Each row that is out of sight holds some reward, and perhaps a dockyard.
    let rows_left = i32::from(BOSS_ROW) - 1 - row;
    reward + onward.unwrap_or_else(|| 6 * rows_left - 2 * wear_after / (2 + rows_left))
}

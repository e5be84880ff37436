//! The chart: a port, eight rows of nodes, and the boss.
//!
//! A route with no skip or lateral path enters nine nodes. All skips start in the same row, and all
//! lateral paths lie in one row with no two joined end to end. So a route takes at most one of
//! each, and enters eight to ten nodes.

use std::ops::Range;

use arrayvec::ArrayVec;
use reprise_engine::{Seed, Sink, Stream};
use serde::{Deserialize, Serialize};

use super::content::Content;
use super::effect::Effect;

pub(super) const BOSS_ROW: u8 = 9;
const FIRST_ELITE_ROW: u8 = 4;
const ELITES: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Place {
    Port = 0,
    Normal = 1,
    Elite = 2,
    Boss = 3,
    Dockyard = 4,
    Event = 5,
}

impl Place {
    pub(super) fn is_combat(self) -> bool {
        matches!(self, Self::Normal | Self::Elite | Self::Boss)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Node {
    /// Ten times the row plus the column. Unlike an index, this reveals nothing about nodes that
    /// the player cannot see.
    pub(super) id: u8,
    pub(super) kind: Place,
    /// The nodes that this one leads to: at most five in the next row, one skip and one lateral
    /// path.
    pub(super) edges: ArrayVec<u8, 7>,
    /// How many enemies wait here.
    pub(super) ships: u8,
    /// What the node hides from the player: the id of its squadron or event, or its dockyard's
    /// charges.
    pub(super) secret: Option<u8>,
}

impl Node {
    pub(super) fn row(&self) -> u8 {
        self.id / 10
    }
}

/// The nodes, in the order of their ids.
pub(super) fn generate(content: &Content, seed: &Seed, sink: &mut impl Sink<Effect>) -> Vec<Node> {
    let mut nodes = lay_out(&mut seed.stream("map", 0), sink);
    assign_kinds(&mut nodes, &mut seed.stream("kinds", 0), sink);
    let mut enemies = seed.stream("enemies", 0);
    let mut charges = seed.stream("charges", 0);
    let mut events = content.events.ids(|_| true);
    seed.stream("events", 0).shuffle("event", &mut events, sink);
    let mut events = events.into_iter().cycle();
    for node in &mut nodes {
        node.secret = match node.kind {
            Place::Port => None,
            Place::Event => events.next(),
            Place::Dockyard => Some(2 + charges.roll("charges", 3, sink) as u8),
            Place::Normal | Place::Elite | Place::Boss => {
                let met = content.enemies.ids(|it| it.is_met_in(node.row()));
                let squadron = met[enemies.roll("squadron", met.len() as u32, sink) as usize];
                node.ships = content.enemies[squadron].ships.len() as u8;
                Some(squadron)
            }
        };
    }
    nodes
}

fn lay_out(random: &mut Stream, sink: &mut impl Sink<Effect>) -> Vec<Node> {
    let mut roll = |name, bound: usize| random.roll(name, bound as u32, sink) as usize;
    let mut widths = [1, 2, 2, 2, 2, 2, 2, 2, 2, 1];
    for _ in 0..=roll("size", 7) {
        let narrow: Vec<usize> = (1..=8).filter(|&row| widths[row] < 5).collect();
        widths[narrow[roll("widen", narrow.len())]] += 1;
    }
    let mut nodes = Vec::new();
    let mut rows = Vec::<Range<usize>>::new();
    for (row, width) in (0..).zip(widths) {
        rows.push(nodes.len()..nodes.len() + width);
        nodes.extend((10 * row..).take(width).map(|id| Node {
            id,
            kind: Place::Normal,
            edges: ArrayVec::new(),
            ships: 0,
            secret: None,
        }));
    }
    let mut link = |from: usize, to: usize| {
        let id = nodes[to].id;
        nodes[from].edges.push(id);
        nodes[from].edges.sort_unstable();
    };
    // Two rows are joined from left to right, so each node has a way in and out, and no edges cross.
    for (near, far) in rows.iter().zip(&rows[1..]) {
        let mut from = near.start;
        let mut to = far.start;
        loop {
            link(from, to);
            match (from + 1 < near.end, to + 1 < far.end) {
                (false, false) => break,
                (true, true) if roll("branch", 2) == 0 => from += 1,
                (_, true) => to += 1,
                (true, false) => from += 1,
            }
        }
    }
    let row = 1 + roll("skip_row", 6);
    let near = &rows[row];
    let far = &rows[row + 2];
    link(near.start, far.start);
    if roll("second_skip", 2) == 1 {
        link(near.end - 1, far.end - 1);
    }
    let row = &rows[1 + roll("lateral_row", 8)];
    for left in (row.start..row.end - 1).step_by(2) {
        let leftwards = roll("lateral_way", 2);
        link(left + leftwards, left + 1 - leftwards);
    }
    nodes
}

/// Gives each node its kind. The row after the port is all normal combat, and the row before the boss has a
/// dockyard.
fn assign_kinds(nodes: &mut [Node], random: &mut Stream, sink: &mut impl Sink<Effect>) {
    let count = nodes.len();
    nodes[0].kind = Place::Port;
    nodes[count - 1].kind = Place::Boss;
    // Rounding keeps the share of combat nodes in range whether or not the port is counted as a
    // node.
    let least = count.div_ceil(2);
    let most = (count - 1) * 3 / 5;
    let combat = least + random.roll("combat", (most - least + 1) as u32, sink) as usize;
    let calm = count - 1 - combat;
    let dockyards = calm * 2 / 5;
    let mut order: Vec<usize> = (0..count).collect();
    random.shuffle("kind", &mut order, sink);
    for (kind, first_row, wanted) in [
        (Place::Dockyard, BOSS_ROW - 1, 1),
        (Place::Elite, FIRST_ELITE_ROW, ELITES),
        (Place::Dockyard, 2, dockyards - 1),
        (Place::Event, 2, calm - dockyards),
    ] {
        let is_free = |&at: &usize| nodes[at].kind == Place::Normal && nodes[at].row() >= first_row;
        let chosen: Vec<usize> = order.iter().copied().filter(is_free).take(wanted).collect();
        chosen.into_iter().for_each(|at| nodes[at].kind = kind);
    }
}

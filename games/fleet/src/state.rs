//! The state of a run, its hashed bytes, and the part of it that the player knows.

use serde::{Deserialize, Serialize};

use super::content::Content;
use super::grade::Grade;
use super::map::{Node, Place};
use super::refusals::RefusalReason;
use super::ship::Ship;
use super::wire::{Ending, Outcome};

/// The number of berths whose ships fight, called the sortie. They are the first berths.
pub(super) const SORTIE: u8 = 3;
pub(super) const BERTHS: u8 = 6;
const NONE: u8 = u8::MAX;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Phase {
    Sailing,
    Sortie,
    Loot([u8; 3]),
    /// At a dockyard, with the number of charges that it has left.
    Dockyard(u8),
    Event(u8),
}

/// The latest battle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct LastBattle {
    pub(super) number: u8,
    pub(super) node: u8,
    pub(super) grade: Grade,
    pub(super) digest: [u8; 16],
}

/// The state of a run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    pub(super) map: Vec<Node>,
    /// The nodes visited, from the port on.
    pub(super) route: Vec<u8>,
    pub(super) phase: Phase,
    pub(super) berths: [Option<Ship>; BERTHS as usize],
    /// A seventh hull, while it waits for a ship to be scrapped.
    pub(super) newcomer: Option<Ship>,
    /// The ids of the spare equipment, sorted.
    pub(super) inventory: Vec<u8>,
    pub(super) merit: u8,
    pub(super) fought: Option<LastBattle>,
    pub(super) ending: Option<Ending>,
}

impl State {
    pub(super) fn new(map: Vec<Node>, content: &Content) -> Self {
        let mut ships = content.launch(&content.start, false).into_iter();
        Self {
            map,
            route: vec![0],
            phase: Phase::Sailing,
            berths: std::array::from_fn(|_| ships.next()),
            newcomer: None,
            inventory: Vec::new(),
            merit: 0,
            fought: None,
            ending: None,
        }
    }

    /// The node with this id. The id must be on the map.
    pub(super) fn node(&self, id: u8) -> &Node {
        &self.map[self.map.partition_point(|node| node.id < id)]
    }

    pub(super) fn here(&self) -> &Node {
        self.node(self.route.last().copied().unwrap_or(0))
    }

    pub(super) fn ship(&self, berth: u8) -> Result<&Ship, RefusalReason> {
        let ship = self.berths.get(usize::from(berth)).ok_or(RefusalReason::NoBerth(berth))?;
        ship.as_ref().ok_or(RefusalReason::NoShip(berth))
    }

    pub(super) fn ship_mut(&mut self, berth: u8) -> Option<&mut Ship> {
        self.berths.get_mut(usize::from(berth))?.as_mut()
    }

    pub(super) fn ships(&self) -> impl Iterator<Item = (u8, &Ship)> {
        (0..BERTHS).zip(&self.berths).filter_map(|(berth, ship)| Some((berth, ship.as_ref()?)))
    }

    pub(super) fn sortie(&self) -> impl Iterator<Item = (u8, &Ship)> {
        self.ships().filter(|&(berth, _)| berth < SORTIE)
    }

    pub(super) fn radar(&self, content: &Content) -> i32 {
        self.sortie().map(|(_, ship)| ship.stats(content).radar).sum::<i32>().max(0)
    }

    pub(super) fn stow(&mut self, item: u8) {
        self.inventory.insert(self.inventory.partition_point(|&it| it < item), item);
    }

    pub(super) fn battles(&self) -> u8 {
        self.fought.map_or(0, |fought| fought.number)
    }

    pub(super) fn outcome(&self) -> Option<Outcome> {
        let ending = self.ending?;
        Some(Outcome { ending, row: self.here().row(), battles: self.battles(), merit: self.merit })
    }

    /// A copy of the state without what is hidden from the player. Views and the bot are given only
    /// this.
    pub(super) fn known(&self) -> Self {
        let ahead = |ids: &[u8]| -> Vec<u8> {
            ids.iter().flat_map(|&id| self.node(id).edges.iter().copied().chain([id])).collect()
        };
        let near = ahead(&self.route);
        let seen = ahead(&near);
        let is_unmet = |id| {
            let is_fought = self.fought.is_some_and(|fought| fought.node == id);
            let awaits_lock = id == self.here().id && self.phase == Phase::Sortie && !is_fought;
            awaits_lock || !self.route.contains(&id)
        };
        let mut known = self.clone();
        known.map.retain(|node| seen.contains(&node.id) || node.kind == Place::Boss);
        for node in &mut known.map {
            if !near.contains(&node.id) {
                node.edges.clear();
            }
            node.secret.take_if(|_| is_unmet(node.id));
        }
        known
    }

    pub(super) fn encode(&self, out: &mut Vec<u8>) {
        let list = |ids: &[u8], out: &mut Vec<u8>| {
            out.push(ids.len() as u8);
            out.extend_from_slice(ids);
        };
        out.push(self.map.len() as u8);
        for node in &self.map {
            out.extend_from_slice(&[node.id, node.kind as u8, node.secret.unwrap_or(NONE)]);
            list(&node.edges, out);
        }
        list(&self.route, out);
        match self.phase {
            Phase::Sailing => out.push(0),
            Phase::Sortie => out.push(1),
            Phase::Loot([first, second, third]) => out.extend([2, first, second, third]),
            Phase::Dockyard(charges) => out.extend([3, charges]),
            Phase::Event(event) => out.extend([4, event]),
        }
        for berth in self.berths.iter().chain([&self.newcomer]) {
            match berth {
                Some(ship) => ship.encode(out),
                None => out.push(NONE),
            }
        }
        out.extend_from_slice(&(self.inventory.len() as u32).to_le_bytes());
        out.extend_from_slice(&self.inventory);
        out.extend([self.merit, self.ending.map_or(NONE, |ending| ending as u8), self.battles()]);
        if let Some(LastBattle { node, grade, digest, .. }) = self.fought {
            out.extend([node, grade as u8]);
            out.extend_from_slice(&digest);
        }
    }
}

//! One player's purchases and placement. Nothing here sees the other player, so no legal list or
//! refusal can give a hidden team away.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::refusals::RefusalReason;
use super::wire::Command;
use crate::content::{Content, UnitId};
use crate::team::{Placed, Spot, TEAM, Team};
use crate::zone;

pub(super) const BUDGET: u8 = 30;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Side {
    /// Each bought unit, with its cell once it is placed.
    pub(super) units: BTreeMap<UnitId, Option<Spot>>,
    pub(super) locked: bool,
}

impl Side {
    /// The points left.
    pub(super) fn points(&self, content: &Content) -> u8 {
        BUDGET - self.units.keys().map(|&id| content.unit(id).cost).sum::<u8>()
    }

    /// The units that are bought and not yet placed.
    pub(super) fn unplaced(&self) -> impl Iterator<Item = UnitId> {
        self.units.iter().filter(|(_, spot)| spot.is_none()).map(|(&id, _)| id)
    }

    /// A unit that is not placed sits the battle out.
    pub(super) fn team(&self) -> Team {
        let placed =
            |(&unit, &at): (&UnitId, &Option<Spot>)| Some(Placed { unit, tier: 1, at: at? });
        Team { units: self.units.iter().filter_map(placed).collect(), ..Team::default() }
    }

    /// Applies a command to this side's team. A resignation changes nothing here.
    pub(super) fn choose(
        &mut self,
        command: &Command,
        content: &Content,
    ) -> Result<(), RefusalReason> {
        match command {
            Command::Buy { unit } => self.buy(content.unit_named(unit)?, content)?,
            Command::Sell { unit } => {
                self.units.remove(&self.bought(unit, content)?);
            }
            &Command::Place { ref unit, x, y } => {
                let id = self.bought(unit, content)?;
                let spot = Spot { x, y };
                if self.units[&id] == Some(spot) {
                    return Err(RefusalReason::NoChange);
                }
                zone::check(spot, self.units.values().flatten().copied(), content.board)?;
                self.units.insert(id, Some(spot));
            }
            Command::Lock if self.units.values().all(Option::is_none) => {
                return Err(RefusalReason::EmptyField);
            }
            Command::Lock => self.locked = true,
            Command::Resign => {}
        }
        Ok(())
    }

    fn buy(&mut self, id: UnitId, content: &Content) -> Result<(), RefusalReason> {
        let unit = content.unit(id);
        let have = self.points(content);
        if self.units.contains_key(&id) {
            return Err(RefusalReason::DuplicateUnit(unit.name));
        }
        if unit.cost > have {
            return Err(RefusalReason::OverBudget { have, need: unit.cost });
        }
        if self.units.len() == TEAM {
            return Err(RefusalReason::TeamSize);
        }
        self.units.insert(id, None);
        Ok(())
    }

    fn bought(&self, name: &str, content: &Content) -> Result<UnitId, RefusalReason> {
        let id = content.unit_named(name)?;
        if self.units.contains_key(&id) {
            Ok(id)
        } else {
            Err(RefusalReason::NotBought(content.unit(id).name))
        }
    }

    pub(super) fn legal(&self, content: &Content) -> Vec<Command> {
        let mut all = Vec::new();
        for (id, unit) in (0..=UnitId::MAX).zip(&content.units) {
            let unit = || unit.name.to_string();
            all.extend([Command::Buy { unit: unit() }, Command::Sell { unit: unit() }]);
            if self.units.contains_key(&id) {
                all.extend(content.board.spots().map(|Spot { x, y }| Command::Place {
                    unit: unit(),
                    x,
                    y,
                }));
            }
        }
        all.extend([Command::Lock, Command::Resign]);
        all.retain(|command| self.clone().choose(command, content).is_ok());
        all
    }

    pub(super) fn encode(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&[self.locked.into(), self.units.len() as u8]);
        for (&id, spot) in &self.units {
            out.extend_from_slice(&spot.map_or([id, u8::MAX, u8::MAX], |Spot { x, y }| [id, x, y]));
        }
    }
}

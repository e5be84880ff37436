//! A match for people and clients. Nothing is hidden.

use serde_json::{Value, json};

use super::Tactics;
use super::board::{Cell, SIZE, cells};
use super::content::Colour;
use super::state::{Phase, State};

impl Tactics {
    pub(super) fn json(&self, state: &State) -> Value {
        let unit = |index: usize| {
            let unit = &state.units[index];
            let kind = self.kind(state, index);
            json!({
                "unit": kind.name,
                "side": unit.side,
                "colour": kind.colour,
                "x": unit.at.map(|at| at.x),
                "y": unit.at.map(|at| at.y),
                "hp": unit.hp,
                "max_hp": kind.hp,
                "mana": unit.mana,
                "max_mana": kind.mana,
                "condition": self.condition_is_met(state, index),
                "charges": unit.charges,
                "shield": unit.shield,
                "empowered": unit.empowered,
                "weakened": unit.weakened,
                "hasted": unit.hasted,
                "slowed": unit.slowed,
                "moved": unit.has_moved,
                "acted": unit.has_acted,
                "used_ability": unit.has_used_ability,
                "done": unit.is_done,
            })
        };
        json!({
            "phase": state.phase,
            "turn": state.turn,
            "round": state.round,
            "walls": cells(state.walls).collect::<Vec<_>>(),
            "units": (0..state.units.len()).map(unit).collect::<Value>(),
            "outcome": state.outcome,
        })
    }

    /// A unit's label, such as `YEL3●`: its colour, in capitals for player 0, any charges, and a
    /// mark for whether it meets its charge condition.
    fn badge(&self, state: &State, index: usize) -> String {
        let unit = &state.units[index];
        let colour = match self.kind(state, index).colour {
            Colour::Grey => "gry".to_owned(),
            Colour::Green => "grn".to_owned(),
            other => format!("{:.3}", other.to_string()),
        };
        let colour = if unit.side == 0 { colour.to_uppercase() } else { colour };
        let charges = if unit.charges > 0 { unit.charges.to_string() } else { String::new() };
        let dot = if self.condition_is_met(state, index) { '●' } else { '○' };
        if unit.is_done {
            format!("({colour}{charges}{dot})")
        } else {
            format!("{colour}{charges}{dot}")
        }
    }

    pub(super) fn drawing(&self, state: &State) -> String {
        let mut lines = vec![match (state.outcome, state.phase) {
            (Some(outcome), _) => format!("{outcome}: {}", outcome.reason),
            (None, Phase::Battle) => format!("round {}, player {} to act", state.round, state.turn),
            (None, phase) => format!("{phase}, player {} to choose", state.turn),
        }];
        for y in (0..SIZE).rev() {
            let cell = |x| match state.unit_at(Cell { x, y }) {
                Some(index) => format!("{:^8}", self.badge(state, index)),
                None => {
                    format!("{:^8}", if (Cell { x, y }).is_in(state.walls) { "####" } else { "." })
                }
            };
            lines.push(format!("{y} {}", (0..SIZE).map(cell).collect::<String>()));
        }
        lines.push(format!("  {}", (0..SIZE).map(|x| format!("{x:^8}")).collect::<String>()));
        lines.push(
            "● in position, ○ not; a number is banked charges; (…) has ended its turn\n".to_owned(),
        );
        for side in 0..2 {
            for (index, unit) in
                state.units.iter().enumerate().filter(|(_, unit)| unit.side == side)
            {
                let kind = self.kind(state, index);
                if unit.hp == 0 {
                    lines.push(format!("{:<8} {:<12} dead", "", kind.name));
                    continue;
                }
                let place = unit.at.map(|at| at.to_string()).unwrap_or_default();
                let mut line = format!(
                    "{:<8} {:<12} {place:<5} hp {}/{}",
                    self.badge(state, index),
                    kind.name,
                    unit.hp,
                    kind.hp
                );
                let counts = [
                    ("mana", unit.mana.into()),
                    ("shield", unit.shield),
                    ("empowered", unit.empowered),
                    ("weakened", unit.weakened),
                    ("hasted", unit.hasted),
                    ("slowed", unit.slowed),
                ];
                line.extend(
                    counts
                        .iter()
                        .filter(|&&(_, count)| count > 0)
                        .map(|(name, count)| format!(", {name} {count}")),
                );
                let flags = [(", moved", unit.has_moved), (", acted", unit.has_acted)];
                line.extend(
                    flags.into_iter().filter(|&(_, is_set)| is_set).map(|(label, _)| label),
                );
                lines.push(line);
            }
        }
        lines.iter().map(|line| line.trim_end_matches(' ')).collect::<Vec<_>>().join("\n")
    }
}

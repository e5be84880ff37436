//! The bot that plays in `simulate`. It is not part of the rules, and sees only its own side.

use reprise_engine::Stream;

use super::side::Side;
use super::wire::Command;
use crate::content::{Content, UnitId};
use crate::tactics;
use crate::team::{Spot, TEAM};

/// Buys while it can, places what it has bought, and locks in.
pub(super) fn command(side: &Side, content: &Content, random: &mut Stream) -> Option<Command> {
    let name = |id| content.unit(id).name.to_string();
    let place = |id, Spot { x, y }| Command::Place { unit: name(id), x, y };
    let bought = side.units.keys().copied().collect::<Vec<_>>();
    let points = side.points(content);
    let for_sale = (0..=UnitId::MAX)
        .zip(&content.units)
        .filter(|(id, unit)| unit.cost <= points && !bought.contains(id) && bought.len() < TEAM);
    if let Some(id) =
        tactics::recruit(for_sale.map(|(id, _)| (id, id)), &bought, 300, content, random)
    {
        return Some(Command::Buy { unit: name(id) });
    }
    let team = side.team().units;
    // The front line is laid out first, so that shooters can find the gaps in it.
    let waiting = side.units.iter().filter(|(_, spot)| spot.is_none()).map(|(&id, _)| id);
    if let Some(id) = waiting.min_by_key(|&id| content.unit(id).stats.range) {
        return tactics::best_spot((id, 1), &team, content, random).map(|spot| place(id, spot));
    }
    let which = random.below(team.len() as u32) as usize;
    let better = tactics::better_spot(which, &team, content, random);
    Some(better.map_or(Command::Lock, |spot| place(team[which].unit, spot)))
}

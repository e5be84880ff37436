//! The bots. They are not part of the rules, and each is given only its own side.

use reprise_engine::Stream;

use super::side::Side;
use super::wire::Command;
use crate::battle::Board;
use crate::content::{Content, UnitId};
use crate::forecast::{self, Forecast, GUESSES, TRIALS};
use crate::tactics;
use crate::team::{Spot, TEAM, Team};

/// The easy bot stops buying when it has no more than this many points left.
const EASY_UNSPENT: u8 = 7;
/// How many teams the normal bot compares for each purchase.
const PLANS: u32 = 24;
const FRONT_PERCENT: i32 = 3;
const SYNERGY_PERCENT: i32 = 4;

/// Buys at random without spending all its points, and places at random.
pub(super) fn easy(side: &Side, content: &Content, random: &mut Stream) -> Option<Command> {
    if side.points(content) > EASY_UNSPENT
        && let Some(&id) = random.pick(&for_sale(side, content))
    {
        return Some(buy(id, content));
    }
    let Some(id) = side.unplaced().next() else { return Some(Command::Lock) };
    let is_free = |&spot: &Spot| side.units.values().all(|&taken| taken != Some(spot));
    let free: Vec<Spot> = content.board.spots().filter(is_free).collect();
    random.pick(&free).map(|&spot| place(id, spot, content))
}

/// Buys while it can, places what it has bought, and locks in.
pub(super) fn normal(side: &Side, content: &Content, random: &mut Stream) -> Option<Command> {
    if let Some(id) = best_purchase(side, content, random) {
        return Some(buy(id, content));
    }
    let team = side.team().units;
    // The front line is laid out first, so that shooters can find the gaps in it.
    if let Some(id) = side.unplaced().min_by_key(|&id| content.unit(id).stats.range) {
        let spot = tactics::best_spot((id, 1), &team, content, random)?;
        return Some(place(id, spot, content));
    }
    let which = random.below(team.len() as u32) as usize;
    let better = tactics::better_spot(which, &team, content, random);
    Some(better.map_or(Command::Lock, |spot| place(team[which].unit, spot, content)))
}

/// Spends the remaining points at random in several ways, and returns the first purchase of the strongest team.
fn best_purchase(side: &Side, content: &Content, random: &mut Stream) -> Option<UnitId> {
    let plan = |_| {
        let mut side = side.clone();
        let mut first = None;
        while let Some(&id) = random.pick(&for_sale(&side, content)) {
            side.units.insert(id, None);
            first = first.or(Some(id));
        }
        Some((first?, strength(&side, content)))
    };
    (0..PLANS).map_while(plan).max_by_key(|&(_, strength)| strength).map(|(first, _)| first)
}

/// The points that a team has cost, with a bonus for each of two units in front and for each synergy.
fn strength(side: &Side, content: &Content) -> i32 {
    let units = || side.units.keys().map(|&id| content.unit(id));
    let cost: i32 = units().map(|unit| i32::from(unit.cost)).sum();
    let in_front = units().filter(|unit| unit.stats.range == 1).take(2).count() as i32;
    let synergies =
        tactics::synergies(content, |role| units().filter(|unit| unit.role == role).count() as i32);
    cost * (100 + FRONT_PERCENT * in_front + SYNERGY_PERCENT * synergies)
}

/// Tries each purchase in battles against teams that the normal bot might build, places as the
/// normal bot does, and then tries other cells.
pub(super) fn hard(
    side: &Side,
    content: &Content,
    board: &Board,
    random: &mut Stream,
) -> Option<Command> {
    let guess = |random| completed(Side::default(), content, random);
    let choices = for_sale(side, content);
    // The first unit is not chosen by trials, so that an opponent cannot count on one team.
    if !choices.is_empty() && !side.units.is_empty() {
        let round = random.below(256) as u8;
        let count = (TRIALS / choices.len()).min(2 * GUESSES);
        let forecast = Forecast::new(content, board, round, count, guess);
        let best = choices.into_iter().max_by_key(|&id| {
            let mut side = side.clone();
            side.units.insert(id, None);
            forecast.score(|random| completed(side.clone(), content, random))
        });
        return best.map(|id| buy(id, content));
    }
    if side.units.is_empty() || side.unplaced().next().is_some() {
        return normal(side, content, random);
    }
    let team = side.team();
    let moves = forecast::moves(&team, content, random)
        .map(|(unit, to, team)| (place(unit.unit, to, content), team));
    let better = Forecast::new(content, board, 0, GUESSES, guess).best_change(&team, moves);
    better.or(Some(Command::Lock))
}

/// The team that the normal bot makes of `side`.
fn completed(mut side: Side, content: &Content, mut random: Stream) -> Team {
    while !side.locked
        && let Some(command) = normal(&side, content, &mut random)
        && side.choose(&command, content).is_ok()
    {}
    side.team()
}

fn for_sale(side: &Side, content: &Content) -> Vec<UnitId> {
    let points = side.points(content);
    let has_room = side.units.len() < TEAM;
    let units = (0..=UnitId::MAX).zip(&content.units);
    let units =
        units.filter(|(id, unit)| has_room && unit.cost <= points && !side.units.contains_key(id));
    units.map(|(id, _)| id).collect()
}

fn buy(id: UnitId, content: &Content) -> Command {
    Command::Buy { unit: content.unit(id).name.to_string() }
}

fn place(id: UnitId, Spot { x, y }: Spot, content: &Content) -> Command {
    Command::Place { unit: content.unit(id).name.to_string(), x, y }
}

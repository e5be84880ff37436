//! How the bots of `simulate` judge units and formations. It is not part of the rules.

use reprise_engine::Stream;

use super::content::{Content, Role, Synergy, Tag, Tags, Unit, UnitId};
use super::team::{Placed, Spot};

const IN_PHALANX: Tags = Tags::of(&[Tag::Infantry, Tag::Shielded]);
const CHARGES: Tags = Tags::of(&[Tag::Cavalry, Tag::Charger]);

/// A unit's strength: the geometric mean of what it deals and what it can take.
pub(super) fn worth(unit: &Unit) -> i32 {
    let stats = unit.stats;
    let kit = unit.kit(1);
    let is_magic = kit.tags.has_any(Tags::of(&[Tag::Magic, Tag::MagicMissile]));
    let blow = (i32::from(stats.attack) - if is_magic { 0 } else { 3 }).max(1);
    let offence = blow * i32::from(stats.hits) * if stats.range > 1 { 3 } else { 2 };
    let defence = 100 + 8 * i32::from(stats.armour) + i32::from(stats.dodge);
    let powers = (kit.skills.len() + kit.auras.len()) as i32;
    (offence * i32::from(stats.hp) * defence / 100).isqrt() * (10 + powers) / 10
}

/// Chooses the best addition to `team`, by value for its cost and its card, team balance and
/// synergies. Each choice gets up to `noise` random points; for scale, value alone is about 130.
pub(super) fn recruit<T>(
    choices: impl Iterator<Item = (T, UnitId)>,
    team: &[UnitId],
    noise: u32,
    content: &Content,
    random: &mut Stream,
) -> Option<T> {
    let scored =
        choices.map(|(it, id)| (it, appeal(id, team, content) + random.below(noise) as i32));
    scored.max_by_key(|&(_, score)| score).map(|(it, _)| it)
}

fn appeal(id: UnitId, team: &[UnitId], content: &Content) -> i32 {
    let unit = content.unit(id);
    let units = || team.iter().map(|&other| content.unit(other));
    let of_role = |role| units().filter(|other| other.role == role).count() as i32;
    let synergies = |joins: bool| {
        synergies(content, |role| of_role(role) + i32::from(joins && role == unit.role))
    };
    let needs_front = 2 * units().filter(|other| other.stats.range == 1).count() <= team.len();
    16 * worth(unit) / i32::from(unit.cost + 3) + 20 * (synergies(true) - synergies(false))
        - 15 * of_role(unit.role)
        + 30 * i32::from(needs_front && unit.stats.range == 1)
}

/// How many synergies a team has, given its number of units of each role.
pub(super) fn synergies(content: &Content, count: impl Fn(Role) -> i32) -> i32 {
    let holds = |synergy: &&Synergy| {
        synergy.needs.iter().all(|&(role, least)| count(role) >= least.into())
            && synergy.without.is_none_or(|role| count(role) == 0)
    };
    content.synergies.iter().filter(holds).count() as i32
}

/// One of the best free cells for a unit among `others`.
pub(super) fn best_spot(
    (unit, tier): (UnitId, u8),
    others: &[Placed],
    content: &Content,
    random: &mut Stream,
) -> Option<Spot> {
    let free = content.board.spots().filter(|&at| others.iter().all(|other| other.at != at));
    free.max_by_key(|&at| (fit(Placed { unit, tier, at }, others, content), random.below(16)))
}

/// Finds a better cell for `team[which]`. Each such move raises the score of the whole formation,
/// so repeated moves cannot go on for ever.
pub(super) fn better_spot(
    which: usize,
    team: &[Placed],
    content: &Content,
    random: &mut Stream,
) -> Option<Spot> {
    let now = *team.get(which)?;
    let others = [&team[..which], &team[which + 1..]].concat();
    best_spot((now.unit, now.tier), &others, content, random)
        .filter(|&at| fit(Placed { at, ..now }, &others, content) > fit(now, &others, content))
}

/// Scores what a unit adds to a formation from its cell.
fn fit(placed: Placed, others: &[Placed], content: &Content) -> i32 {
    let unit = content.unit(placed.unit);
    let tags = unit.kit(placed.tier).tags;
    let wants_front = unit.stats.range == 1 && !tags.has(Tag::Officer);
    let in_front = placed.at.y + 1 == content.board.zone;
    let from_middle = (2 * i32::from(placed.at.x) + 1 - i32::from(content.board.width)).abs();
    let mutual = |&other: &Placed| gain(placed, other, content) + gain(other, placed, content);
    20 * i32::from(wants_front == in_front)
        + if tags.has_any(CHARGES) { -(from_middle - 5).abs() } else { -from_middle }
        + others.iter().map(mutual).sum::<i32>()
}

/// What `placed` gains from where `other` stands.
fn gain(placed: Placed, other: Placed, content: &Content) -> i32 {
    let [own, theirs] = [placed, other].map(|it| content.unit(it.unit).kit(it.tier).tags);
    let across = placed.at.x.abs_diff(other.at.x);
    let ahead = other.at.y > placed.at.y;
    let needs_lane = own.has(Tag::DirectFire) || own.has_any(CHARGES);
    match across {
        0 if ahead && needs_lane => -30,
        1 if ahead && own.has(Tag::DirectFire) => -3,
        0 if ahead && own.has(Tag::Officer) && theirs.has_any(IN_PHALANX) => 12,
        1 if placed.at.y == other.at.y && own.has_any(IN_PHALANX) && theirs.has_any(IN_PHALANX) => {
            5
        }
        _ => 0,
    }
}

//! The opponent that a run meets when no snapshot is assigned.
//!
//! This is part of the rules: any change to it changes how logs play.

use arrayvec::ArrayVec;
use reprise_engine::{Sink, Stream};

use super::state::State;
use super::{draft, economy};
use crate::content::{Content, FactionId, OpponentGrowth, Role, Tag, Tags, UnitId};
use crate::effect::Effect;
use crate::team::{COPIES, Placed, Spot, TEAM, TOP_TIER, Team, Timing};

/// How many of each role a custom deck seeks. Together they fill it.
const QUOTAS: [(Role, usize); 6] = [
    (Role::Tank, 3),
    (Role::Melee, 3),
    (Role::Ranged, 2),
    (Role::Mage, 2),
    (Role::Support, 1),
    (Role::Control, 1),
];

/// Builds the team that a player with this run's wins and losses might have, with a random leader
/// and a starter or custom deck. A high rating gives it more gold.
pub(super) fn build(
    &State { wins, losses, rating, first_rating, .. }: &State,
    content: &Content,
    mut random: Stream,
    sink: &mut impl Sink<Effect>,
) -> Team {
    let id = random.roll("leader", content.leaders.len() as u32, sink) as u8;
    let leader = content.leader(id);
    let mut team = Team { leader: Some(id), ..Team::default() };
    let left_out = random.roll("spare_spell", 3, sink) as usize;
    for place in (0..3).filter(|&place| place != left_out) {
        let timing = Timing::ALL[random.roll("timing", 3, sink) as usize];
        team.spells.push((leader.spells[place], timing));
    }

    let mut deck = match random.roll("custom_deck", 2, sink) {
        0 => content.faction(leader.faction).starter.into(),
        _ => custom_deck(leader.faction, content, &mut random, sink),
    };
    random.shuffle("hand", &mut deck, sink);
    let hand = deck.into_iter().take(usize::from(draft::FIRST_PICKS + wins + losses));
    let earned = earnings(wins, losses, &mut random, sink);
    let mut gold = grown(earned, rating, first_rating, content.opponent);
    let mut pay = |cost: u16| gold.checked_sub(cost).map(|left| gold = left).is_some();

    // Each card in turn is bought if it can be. What is left goes on tier 2, and then on tier 3.
    let bought = hand.filter(|&unit| pay(content.unit(unit).cost.into()));
    let mut bought: ArrayVec<_, TEAM> = bought.map(|unit| (unit, 1)).collect();
    for from in 1..TOP_TIER {
        for (unit, tier) in &mut bought {
            *tier +=
                u8::from(*tier == from && pay(economy::upgrade(content.unit(*unit).cost, from)));
        }
    }

    let post = |(unit, tier)| (Post::of(unit, tier, content), unit, tier);
    let mut posted: ArrayVec<_, TEAM> = bought.into_iter().map(post).collect();
    posted.sort_by_key(|&(post, ..)| post);
    // A bit for each cell of the zone, which has at most 64.
    let mut taken = 0_u64;
    for (post, unit, tier) in posted {
        let placed = &team.units;
        let is_free = |spot: &Spot| taken & 1 << (spot.y * content.board.width + spot.x) == 0;
        let is_clear = |spot: &Spot| placed.iter().all(|it| it.at.x != spot.x || it.at.y < spot.y);
        let spots = || formation(post >= Post::Officer, content);
        let clear = if post == Post::DirectFire { spots().find(is_clear) } else { None };
        let spot = clear.or_else(|| spots().find(is_free));
        if let Some(at) = spot {
            taken |= 1 << (at.y * content.board.width + at.x);
            team.units.push(Placed { unit, tier, at });
        }
    }
    team
}

/// The total gold that a run earns from these wins and losses, taken in a random order.
fn earnings(wins: u8, losses: u8, random: &mut Stream, sink: &mut impl Sink<Effect>) -> u16 {
    let mut results: ArrayVec<bool, TEAM> =
        (0..wins + losses).map(|battle| battle < wins).collect();
    random.shuffle("record", &mut results, sink);
    let mut streak = 0;
    let pay = |won| {
        streak = if won { streak + 1 } else { 0 };
        if won { economy::for_win(streak) } else { economy::FOR_LOSS }
    };
    economy::START + results.into_iter().map(pay).sum::<u16>()
}

/// Adds the gold that a rating brings. A run that starts below `from_rating` counts its gain from
/// its own start, so that choosing a low rating in a setup never makes a run easier.
fn grown(gold: u16, rating: u32, first_rating: u32, growth: OpponentGrowth) -> u16 {
    let above = u64::from(rating.saturating_sub(growth.from_rating.min(first_rating)));
    let extra = u64::from(gold) * above * u64::from(growth.gold_percent) / 10_000;
    gold.saturating_add(extra.try_into().unwrap_or(u16::MAX))
}

/// Builds a deck from a shuffled roster: first the units that fill each role's quota, and then the
/// earliest of the rest.
fn custom_deck(
    faction: FactionId,
    content: &Content,
    random: &mut Stream,
    sink: &mut impl Sink<Effect>,
) -> ArrayVec<UnitId, TEAM> {
    let copies = content.faction(faction).roster.iter().flat_map(|&id| [id; COPIES]);
    let mut pool: Vec<UnitId> = copies.collect();
    random.shuffle("roster", &mut pool, sink);

    let mut sought = [const { ArrayVec::<UnitId, TEAM>::new_const() }; QUOTAS.len()];
    let mut spare = Vec::with_capacity(pool.len());
    let mut missing = TEAM;
    for id in pool {
        match QUOTAS.iter().position(|&(role, _)| role == content.unit(id).role) {
            Some(index) if sought[index].len() < QUOTAS[index].1 => {
                sought[index].push(id);
                missing -= 1;
                if missing == 0 {
                    break;
                }
            }
            _ => spare.push(id),
        }
    }
    let mut deck = ArrayVec::new();
    for units in sought.iter().map(ArrayVec::as_slice).chain([&spare[..missing.min(spare.len())]]) {
        deck.extend(units.iter().copied());
    }
    deck
}

/// A unit's job in the formation. Jobs are placed in this order, and the first three fill the zone
/// from the front.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Post {
    Phalanx,
    Melee,
    Charger,
    Officer,
    Ranged,
    DirectFire,
}

impl Post {
    fn of(unit: UnitId, tier: u8, content: &Content) -> Self {
        let unit = content.unit(unit);
        let has = |tags: &[Tag]| unit.kit(tier).tags.has_any(Tags::of(tags));
        if has(&[Tag::DirectFire]) {
            Self::DirectFire
        } else if has(&[Tag::Officer]) {
            Self::Officer
        } else if unit.stats.range > 1 {
            Self::Ranged
        } else if has(&[Tag::Cavalry, Tag::Charger]) {
            Self::Charger
        } else if has(&[Tag::Infantry, Tag::Shielded]) {
            Self::Phalanx
        } else {
            Self::Melee
        }
    }
}

/// The cells of the deployment zone from the middle column outward, starting at the front row or
/// the back row.
fn formation(from_back: bool, content: &Content) -> impl Iterator<Item = Spot> {
    let width = content.board.width;
    let rows = content.board.zone;
    let column = move |index: u8| {
        if index.is_multiple_of(2) { width / 2 + index / 2 } else { width / 2 - index.div_ceil(2) }
    };
    let row = move |index: u8| if from_back { index } else { rows - 1 - index };
    (0..rows).flat_map(move |y| (0..width).map(move |x| Spot { x: column(x), y: row(y) }))
}

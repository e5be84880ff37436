//! Checks a setup and builds the first state from it, and does the same for an opponent's snapshot
//! and team.

use super::refusals::RefusalReason;
use super::state::{Card, Phase, Place, State};
use super::wire::{Setup, Snapshot};
use super::{economy, rating};
use crate::content::{Content, FactionId, LeaderId, UnitId};
use crate::team::{COPIES, Placed, Spot, TEAM, TOP_TIER, Team, Timing};
use crate::zone;

/// How far an assigned opponent's rating may be from the player's.
pub(super) const RATING_GAP: u32 = 200;

/// The state before the first cards are offered.
pub(super) fn start(
    setup: &Setup,
    refereed: bool,
    content: &Content,
) -> Result<State, RefusalReason> {
    let faction = content.faction_named(&setup.faction)?;
    let leader = content.leader_named(&setup.leader)?;
    if content.leader(leader).faction != faction {
        let name = content.leader(leader).name;
        let faction = content.faction(faction).name;
        return Err(RefusalReason::WrongFaction { name, faction });
    }
    rating::check(setup.rating)?;
    let mut deck = content.faction(faction).starter;
    if let Some(names) = &setup.deck {
        if names.len() != TEAM {
            return Err(RefusalReason::DeckSize(names.len()));
        }
        for (card, name) in names.iter().enumerate() {
            deck[card] = unit(name, faction, deck[..card].iter().copied(), content)?;
        }
    }
    let places = match &setup.spells {
        Some([first, second]) => spells([first, second], leader, content)?,
        None => [0, 1],
    };
    Ok(State {
        refereed,
        leader,
        phase: Phase::Prepare,
        cards: deck.map(|unit| Card { unit, tier: 1, place: Place::Deck }),
        spells: places.map(|place| (place, Timing::Mid)),
        gold: economy::START,
        wins: 0,
        losses: 0,
        streak: 0,
        first_rating: setup.rating,
        rating: setup.rating,
        last_battle: None,
    })
}

/// Checks that this run may fight a snapshot, and returns its team. The rules cannot tell whether
/// it is another player's real team: only a journal can prove that.
pub(super) fn opponent(
    snapshot: &Snapshot,
    state: &State,
    content: &Content,
) -> Result<Team, RefusalReason> {
    if snapshot.wins != state.wins {
        return Err(RefusalReason::OtherWins { theirs: snapshot.wins, own: state.wins });
    }
    if snapshot.rating.abs_diff(state.rating) > RATING_GAP {
        let theirs = snapshot.rating;
        let own = state.rating;
        return Err(RefusalReason::RatingGap { theirs, own, most: RATING_GAP });
    }
    if !(1..=TEAM).contains(&snapshot.units.len()) {
        return Err(RefusalReason::TeamSize(snapshot.units.len()));
    }
    let leader = content.leader_named(&snapshot.leader)?;
    let mut team = Team { leader: Some(leader), ..Team::default() };
    for each in &snapshot.units {
        let earlier = team.units.iter().map(|placed| placed.unit);
        let unit = unit(&each.unit, content.leader(leader).faction, earlier, content)?;
        let at = Spot { x: each.x, y: each.y };
        zone::check(at, team.units.iter().map(|placed| placed.at), content.board)?;
        if !(1..=TOP_TIER).contains(&each.tier) {
            return Err(RefusalReason::NoSuchTier(each.tier));
        }
        team.units.push(Placed { unit, tier: each.tier, at });
    }
    let places = spells(snapshot.spells.each_ref().map(|each| &each.spell), leader, content)?;
    for (place, each) in places.into_iter().zip(&snapshot.spells) {
        team.spells.push((content.leader(leader).spells[usize::from(place)], each.timing));
    }
    Ok(team)
}

/// Looks up a unit by name, and checks that it may join the `earlier` units of a deck.
fn unit(
    name: &str,
    faction: FactionId,
    earlier: impl Iterator<Item = UnitId>,
    content: &Content,
) -> Result<UnitId, RefusalReason> {
    let id = content.unit_named(name)?;
    let name = content.unit(id).name;
    if content.unit(id).faction != Some(faction) {
        return Err(RefusalReason::WrongFaction { name, faction: content.faction(faction).name });
    }
    let copies = earlier.filter(|&other| other == id).count();
    if copies < COPIES { Ok(id) } else { Err(RefusalReason::TooManyCopies(name)) }
}

/// The indexes of two spells among the leader's three.
fn spells(
    names: [&String; 2],
    leader: LeaderId,
    content: &Content,
) -> Result<[u8; 2], RefusalReason> {
    let leader = content.leader(leader);
    let [first, second] = names.map(|name| {
        let id = content.spell_named(name)?;
        let wrong =
            RefusalReason::WrongSpell { spell: content.spell(id).name, leader: leader.name };
        leader.spells.iter().position(|&spell| spell == id).map(|place| place as u8).ok_or(wrong)
    });
    let places = [first?, second?];
    if places[0] == places[1] { Err(RefusalReason::RepeatedSpell) } else { Ok(places) }
}

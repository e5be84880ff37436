//! A run between battles.

use serde::{Deserialize, Serialize};

use super::refusals::RefusalReason;
use super::wire::Status;
use crate::battle::Report;
use crate::content::{Content, LeaderId, SpellId, UnitId};
use crate::team::{Placed, Spot, TEAM, Team, Timing};

/// The state of an autobattler run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    pub(super) refereed: bool,
    pub(super) leader: LeaderId,
    pub(super) phase: Phase,
    pub(super) cards: [Card; TEAM],
    /// The two chosen spells. Each is an index into the leader's three spells, and when that spell
    /// fires.
    pub(super) spells: [(u8, Timing); 2],
    pub(super) gold: u16,
    pub(super) wins: u8,
    pub(super) losses: u8,
    /// Wins in a row.
    pub(super) streak: u8,
    pub(super) first_rating: u32,
    pub(super) rating: u32,
    pub(super) last_battle: Option<Report>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Phase {
    Draft {
        picks: u8,
    },
    Prepare,
    /// Locked in, until the referee assigns an opponent.
    Waiting,
    Ended(Status),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Card {
    pub(super) unit: UnitId,
    pub(super) tier: u8,
    pub(super) place: Place,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Place {
    Deck,
    Offer,
    /// Drafted, and not yet paid for.
    Hand,
    Field(Spot),
}

impl Card {
    pub(super) fn spot(&self) -> Option<Spot> {
        match self.place {
            Place::Field(spot) => Some(spot),
            _ => None,
        }
    }

    pub(super) fn is_drafted(&self) -> bool {
        matches!(self.place, Place::Hand | Place::Field(_))
    }
}

impl State {
    pub(super) fn battles(&self) -> u8 {
        self.wins + self.losses
    }

    pub(super) fn card(&self, card: u8) -> Result<Card, RefusalReason> {
        self.cards.get(usize::from(card)).copied().ok_or(RefusalReason::NoSuchCard(card))
    }

    /// Each card with its number.
    pub(super) fn numbered(&self) -> impl Iterator<Item = (u8, Card)> + Clone + use<> {
        (0..).zip(self.cards)
    }

    pub(super) fn field_is_empty(&self) -> bool {
        self.cards.iter().all(|card| card.spot().is_none())
    }

    /// The index of the leader's third spell, which is the one in the shop.
    pub(super) fn spare_spell(&self) -> u8 {
        let [(first, _), (second, _)] = self.spells;
        3 - first - second
    }

    pub(super) fn spell_id(&self, place: u8, content: &Content) -> SpellId {
        content.leader(self.leader).spells[usize::from(place)]
    }

    pub(super) fn team(&self, content: &Content) -> Team {
        let placed =
            |card: &Card| Some(Placed { unit: card.unit, tier: card.tier, at: card.spot()? });
        Team {
            leader: Some(self.leader),
            units: self.cards.iter().filter_map(placed).collect(),
            spells: self.spells.map(|(place, when)| (self.spell_id(place, content), when)).into(),
        }
    }

    /// Writes the bytes that are hashed, which fit in one blake3 block. Values that the log's
    /// header fixes are left out.
    pub(super) fn encode(&self, out: &mut Vec<u8>) {
        let (phase, detail) = match self.phase {
            Phase::Draft { picks } => (0, picks),
            Phase::Prepare => (1, 0),
            Phase::Waiting => (2, 0),
            Phase::Ended(status) => (3, status as u8),
        };
        out.extend_from_slice(&[phase, detail, self.wins, self.losses, self.streak]);
        out.extend_from_slice(&self.gold.to_le_bytes());
        out.extend_from_slice(&self.rating.to_le_bytes());
        out.extend_from_slice(&self.spells.map(|(place, timing)| place << 2 | timing as u8));
        let cards = self.cards.map(|card| match card.place {
            Place::Deck => [card.tier, 0],
            Place::Offer => [card.tier | 1 << 2, 0],
            Place::Hand => [card.tier | 2 << 2, 0],
            Place::Field(Spot { x, y }) => [card.tier | 3 << 2 | y << 4, x],
        });
        out.extend_from_slice(cards.as_flattened());
        if let Some(battle) = &self.last_battle {
            out.extend_from_slice(&battle.digest);
        }
    }
}

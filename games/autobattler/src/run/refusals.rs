//! The reasons why the rules refuse a setup or a command. A variant's name in snake case is its
//! error code.

use reprise_engine::Refusal;

use crate::content::{Name, Unknown};
use crate::zone::PlacementRefusal;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(super) enum RefusalReason {
    #[error(transparent)]
    UnknownName(#[from] Unknown),
    #[error("`{name}` is not of the faction `{faction}`")]
    WrongFaction { name: Name, faction: Name },
    #[error("`{spell}` is not a spell of `{leader}`")]
    WrongSpell { spell: Name, leader: Name },
    #[error("the two spells must differ")]
    RepeatedSpell,
    #[error("a deck has 12 units, and this one has {0}")]
    DeckSize(usize),
    #[error("a deck has at most two of a unit, and this one has more of `{0}`")]
    TooManyCopies(Name),
    #[error("a rating is at most {most}, and this one is {rating}")]
    RatingTooHigh { rating: u32, most: u32 },

    #[error("the draft comes first, with {0} more to pick")]
    DraftOpen(u8),
    #[error("no draft is open")]
    NoDraft,
    #[error("there is no card {0}; cards go from 0 to 11")]
    NoSuchCard(u8),
    #[error("card {0} is not on offer")]
    NotOffered(u8),
    #[error("card {0} has not been drafted")]
    NotDrafted(u8),
    #[error(transparent)]
    Misplaced(#[from] PlacementRefusal),
    #[error("that costs {need} gold, and the player has {have}")]
    NotEnoughGold { have: u16, need: u16 },
    #[error("that would leave {left} gold and an empty field, and the cheapest unit costs {need}")]
    NoneToField { left: u16, need: u16 },
    #[error("card {0} is at the top tier")]
    TopTier(u8),
    #[error("there is no spell slot {0}; the slots are 0 and 1")]
    NoSuchSlot(u8),
    #[error("the spell shop opens after the first battle")]
    ShopClosed,
    #[error("that changes nothing")]
    NoChange,
    #[error("a battle needs at least one unit on the field")]
    EmptyField,

    #[error("only the referee assigns an opponent")]
    RefereeOnly,
    #[error("the referee only assigns an opponent")]
    PlayerOnly,
    #[error("the opponent has {theirs} wins, and the player has {own}")]
    OtherWins { theirs: u8, own: u8 },
    #[error("the opponent's rating of {theirs} is more than {most} from the player's {own}")]
    RatingGap { theirs: u32, own: u32, most: u32 },
    #[error("a team has 1 to 12 units, and this one has {0}")]
    TeamSize(usize),
    #[error("there is no tier {0}; tiers go from 1 to 3")]
    NoSuchTier(u8),
}

impl From<RefusalReason> for Refusal {
    fn from(refused: RefusalReason) -> Self {
        let code = match &refused {
            RefusalReason::Misplaced(how) => how.into(),
            other => other.into(),
        };
        Self::new(code, refused)
    }
}

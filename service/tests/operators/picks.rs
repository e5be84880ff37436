//! A game that is over at once: each player in turn picks their score.

use std::ops::RangeInclusive;

use reprise_core::{Actor, Actors, Game, Identity, Refusal, Seed, Sink, Start};
use serde_json::Value;

pub(crate) struct Picks;

impl Game for Picks {
    type Setup = ();
    type Command = i16;
    type Outcome = Vec<i16>;
    /// The number of players, and the scores so far.
    type State = (u8, Vec<i16>);
    type Effect = ();

    fn identity(&self) -> Identity {
        Identity::new("picks", 1)
    }

    fn players(&self) -> RangeInclusive<u8> {
        1..=2
    }

    fn start(&self, (): &(), start: &Start, _: &mut impl Sink<()>) -> Result<Self::State, Refusal> {
        Ok((start.players, Vec::new()))
    }

    fn actors(&self, (_, scores): &Self::State) -> Actors {
        Actors::only(Actor::Player(scores.len() as u8))
    }

    fn legal(&self, _: &Self::State, _: Actor) -> Vec<i16> {
        Vec::new()
    }

    fn apply(
        &self,
        (_, scores): &mut Self::State,
        _: Actor,
        &score: &i16,
        _: &Seed,
        _: &mut impl Sink<()>,
    ) -> Result<(), Refusal> {
        scores.push(score);
        Ok(())
    }

    fn forfeit(&self, (players, scores): &mut Self::State, player: u8, _: &mut impl Sink<()>) {
        *scores = (0..*players).map(|seat| (seat != player).into()).collect();
    }

    fn outcome(&self, (players, scores): &Self::State) -> Option<Vec<i16>> {
        (scores.len() == usize::from(*players)).then(|| scores.clone())
    }

    fn scores(&self, outcome: &Vec<i16>) -> Option<Vec<i64>> {
        Some(outcome.iter().map(|&score| score.into()).collect())
    }

    /// Each gains what they have picked, whatever their rating.
    fn rating_changes(&self, outcome: &Vec<i16>, _: &[u32]) -> Option<Vec<i32>> {
        Some(outcome.iter().map(|&score| score.into()).collect())
    }

    fn view(&self, _: &Self::State, _: u8) -> Value {
        Value::Null
    }
}

//! The easy and the hard bot. They are not part of the rules, and never look at an undrafted card.

use reprise_engine::{Difficulties, Silent, Stream};

use super::state::{Card, Phase, Place, State};
use super::wire::Command;
use super::{Autobattler, bot, economy, opponent};
use crate::forecast::{self, Forecast, GUESSES, TRIALS};
use crate::tactics;
use crate::team::{Spot, TOP_TIER, Team, Timing};

impl Difficulties for Autobattler {
    /// Drafts at random, puts whatever it can afford on a random cell, and never upgrades.
    fn easy_bot(&self, state: &State, _player: u8, random: &mut Stream) -> Option<Command> {
        let mut choices = picks(state);
        if choices.is_empty() {
            let is_free = |&spot: &Spot| state.cards.iter().all(|card| card.spot() != Some(spot));
            for (card, _) in state.numbered().filter(|(_, card)| self.is_for_sale(state, card)) {
                let free = self.content.board.spots().filter(is_free);
                choices.extend(free.map(|Spot { x, y }| Command::Place { card, x, y }));
            }
        }
        random.pick(&choices).cloned().or(Some(Command::Fight))
    }

    /// Tries each pick and purchase in battles against guessed opponents, and then tries other
    /// spell timings and cells.
    fn hard_bot(&self, state: &State, _player: u8, random: &mut Stream) -> Option<Command> {
        let choices = match state.phase {
            Phase::Draft { .. } => picks(state),
            _ => self.purchases(state, random),
        };
        if choices.len() > 1 {
            let forecast = self.forecast(state, (TRIALS / choices.len()).min(2 * GUESSES));
            return choices.into_iter().max_by_key(|choice| {
                let team = self.team_after(state, choice, random);
                forecast.score(|_| team.clone())
            });
        }
        choices.into_iter().next().or_else(|| self.refine(state, random)).or(Some(Command::Fight))
    }
}

fn picks(state: &State) -> Vec<Command> {
    let offered = state.numbered().filter(|(_, card)| card.place == Place::Offer);
    offered.map(|(card, _)| Command::Pick { card }).collect()
}

impl Autobattler {
    fn is_for_sale(&self, state: &State, card: &Card) -> bool {
        card.place == Place::Hand && state.gold >= self.content.unit(card.unit).cost.into()
    }

    /// Each card that the player can afford to place, on a good cell, or to upgrade on the field.
    fn purchases(&self, state: &State, random: &mut Stream) -> Vec<Command> {
        let content = &self.content;
        let team = state.team(content).units;
        let purchase = |(card, held): (u8, Card)| {
            if self.is_for_sale(state, &held) {
                let spot = tactics::best_spot((held.unit, held.tier), &team, content, random)?;
                return Some(Command::Place { card, x: spot.x, y: spot.y });
            }
            let price = economy::upgrade(content.unit(held.unit).cost, held.tier);
            let may_upgrade = held.spot().is_some() && held.tier < TOP_TIER && price <= state.gold;
            may_upgrade.then_some(Command::Upgrade { card })
        };
        state.numbered().filter_map(purchase).collect()
    }

    /// Guesses opponents in the way that the rules build one, but from other random numbers.
    fn forecast(&self, state: &State, count: usize) -> Forecast<'_> {
        let guess = |random| opponent::build(state, &self.content, random, &mut Silent);
        Forecast::new(&self.content, &self.board, state.battles(), count, guess)
    }

    /// The team that enters the next battle if the normal bot takes over after `first`.
    fn team_after(&self, state: &State, first: &Command, random: &mut Stream) -> Team {
        let mut state = state.clone();
        let mut next = Some(first.clone());
        while let Some(command) = next
            && self.choose(&mut state, &command, &mut Silent).is_ok()
            && state.phase != Phase::Waiting
        {
            next = bot::Bot { upgrades: true }.command(&state, &self.content, random);
        }
        state.team(&self.content)
    }

    /// A change of a spell's timing or of a unit's cell that clearly helps.
    fn refine(&self, state: &State, random: &mut Stream) -> Option<Command> {
        let team = state.team(&self.content);
        let timings =
            (0..2).flat_map(|slot| Timing::ALL.map(|timing| Command::TimeSpell { slot, timing }));
        let timings = timings.filter_map(|command| {
            let mut state = state.clone();
            self.choose(&mut state, &command, &mut Silent).ok()?;
            Some((command, state.team(&self.content)))
        });
        let moves = forecast::moves(&team, &self.content, random).filter_map(|(unit, to, team)| {
            let (card, _) = state.numbered().find(|(_, card)| card.spot() == Some(unit.at))?;
            Some((Command::Place { card, x: to.x, y: to.y }, team))
        });
        self.forecast(state, GUESSES).best_change(&team, timings.chain(moves))
    }
}

//! The normal bot, which plays in `simulate`. It is not part of the rules.

use reprise_engine::Stream;
use serde_json::{Map, Value, json};

use super::economy;
use super::state::{Card, Phase, Place, State};
use super::wire::Command;
use crate::content::{Aim, Content, FactionId, Leader, Spell, UnitId};
use crate::tactics;
use crate::team::{COPIES, Spot, TEAM, TOP_TIER, Timing};

/// Completes a partial setup: chooses a leader that fits the given keys, and then fills in the
/// missing keys.
pub(super) fn setup(setup: &mut Map<String, Value>, content: &Content, random: &mut Stream) {
    let mut leaders: Vec<&Leader> = content.leaders.iter().collect();
    for key in ["faction", "leader", "deck", "spells"] {
        let names: Vec<&str> = match setup.get(key) {
            Some(Value::Array(names)) => names.iter().filter_map(Value::as_str).collect(),
            other => other.and_then(Value::as_str).into_iter().collect(),
        };
        let fits = |leader: &&Leader| {
            names.iter().all(|&name| match key {
                "faction" => content.faction_named(name) == Ok(leader.faction),
                "leader" => leader.name.as_str() == name,
                "deck" => (content.unit_named(name))
                    .is_ok_and(|id| content.unit(id).faction == Some(leader.faction)),
                _ => content.spell_named(name).is_ok_and(|id| leader.spells.contains(&id)),
            })
        };
        // If no leader fits, any will do: the rules then refuse the setup and say what is wrong.
        if leaders.iter().any(fits) {
            leaders.retain(fits);
        }
    }
    let Some(leader) = random.pick(&leaders) else { return };
    setup.entry("faction").or_insert(json!(content.faction(leader.faction).name));
    setup.entry("leader").or_insert(json!(leader.name));
    if random.below(2) == 0 {
        let deck = custom_deck(leader.faction, content, random);
        setup
            .entry("deck")
            .or_insert(deck.iter().map(|&id| json!(content.unit(id).name)).collect());
    }
    let first = random.below(3) as usize;
    let spells = [first, (first + 1) % 3].map(|place| content.spell(leader.spells[place]).name);
    setup.entry("spells").or_insert(json!(spells));
}

fn custom_deck(faction: FactionId, content: &Content, random: &mut Stream) -> Vec<UnitId> {
    let mut deck = Vec::new();
    for _ in 0..TEAM {
        let has_room = |id: &UnitId| deck.iter().filter(|&other| other == id).count() < COPIES;
        let roster = (0..=UnitId::MAX).zip(&content.units);
        let roster = roster.filter(|(id, unit)| unit.faction == Some(faction) && has_room(id));
        let next = tactics::recruit(roster.map(|(id, _)| (id, id)), &deck, 200, content, random);
        deck.extend(next);
    }
    deck
}

/// The bot's strategy.
#[derive(Clone, Copy)]
pub(super) struct Bot {
    pub(super) upgrades: bool,
}

impl Bot {
    /// Chooses the next command. Every command except `fight` spends gold or improves the team, so
    /// the bot always reaches the battle.
    pub(super) fn command(
        self,
        state: &State,
        content: &Content,
        random: &mut Stream,
    ) -> Option<Command> {
        if let Phase::Draft { .. } = state.phase {
            let card =
                recruit(|it| it.place == Place::Offer, Card::is_drafted, state, content, random);
            return card.map(|card| Command::Pick { card });
        }
        field(state, content, random)
            .or_else(|| swap_spell(state, random))
            .or_else(|| upgrade(state, content).filter(|_| self.upgrades))
            .or_else(|| time_spell(state, content))
            .or_else(|| regroup(state, content, random))
            .or(Some(Command::Fight))
    }
}

/// The card among `choices` that best suits the cards in `team`.
fn recruit(
    choices: impl Fn(&Card) -> bool,
    team: impl Fn(&Card) -> bool,
    state: &State,
    content: &Content,
    random: &mut Stream,
) -> Option<u8> {
    let team: Vec<_> = state.cards.into_iter().filter(team).map(|card| card.unit).collect();
    let choices = state.numbered().filter(|(_, card)| choices(card));
    tactics::recruit(choices.map(|(number, card)| (number, card.unit)), &team, 50, content, random)
}

fn field(state: &State, content: &Content, random: &mut Stream) -> Option<Command> {
    let for_sale = |card: &Card| {
        card.place == Place::Hand && state.gold >= content.unit(card.unit).cost.into()
    };
    let card = recruit(for_sale, |card| card.spot().is_some(), state, content, random)?;
    let Card { unit, tier, .. } = state.card(card).ok()?;
    let Spot { x, y } =
        tactics::best_spot((unit, tier), &state.team(content).units, content, random)?;
    Some(Command::Place { card, x, y })
}

/// The upgrade that buys the most strength for its gold.
fn upgrade(state: &State, content: &Content) -> Option<Command> {
    let price = |card: &Card| economy::upgrade(content.unit(card.unit).cost, card.tier);
    (state.numbered())
        .filter(|(_, card)| {
            card.spot().is_some() && card.tier < TOP_TIER && price(card) <= state.gold
        })
        .max_by_key(|(_, card)| {
            100 * tactics::worth(content.unit(card.unit)) / i32::from(price(card))
        })
        .map(|(card, _)| Command::Upgrade { card })
}

/// Occasionally swaps a spell, once the team is large enough to spare the gold.
fn swap_spell(state: &State, random: &mut Stream) -> Option<Command> {
    let can_spare = state.battles() >= 3 && state.gold >= economy::SPELL_SWAP;
    (can_spare && random.below(32) == 0).then(|| Command::SwapSpell { slot: random.below(2) as u8 })
}

fn time_spell(state: &State, content: &Content) -> Option<Command> {
    (0..).zip(state.spells).find_map(|(slot, (place, now))| {
        let timing = timing(content.spell(state.spell_id(place, content)));
        (timing != now).then_some(Command::TimeSpell { slot, timing })
    })
}

/// Chooses when a spell fires. One that restores allies or soon wears off waits until units are hurt. Any
/// other is best at the start, while units stand close together.
fn timing(spell: &Spell) -> Timing {
    let impact = spell.impact;
    let restores = impact.heal > 0
        || impact.cleanse
        || [impact.rally, impact.repair, impact.ammo, impact.hasten] != [0; 4];
    match spell.aim {
        Aim::WeakestAlly if impact.heal > 0 => Timing::Late,
        Aim::WeakestAlly | Aim::WeakestEnemy => Timing::Mid,
        _ if restores || impact.fear > 0 || (1..4).contains(&impact.turns) => Timing::Mid,
        _ => Timing::Early,
    }
}

/// Looks at one unit, and moves it if the formation now has a better cell for it.
fn regroup(state: &State, content: &Content, random: &mut Stream) -> Option<Command> {
    let team = state.team(content).units;
    let which = random.below(team.len() as u32) as usize;
    let Spot { x, y } = tactics::better_spot(which, &team, content, random)?;
    let (card, _) = state.numbered().find(|(_, card)| card.spot() == Some(team[which].at))?;
    Some(Command::Place { card, x, y })
}

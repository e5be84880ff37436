//! Events: a choice, and what follows from it.

use reprise_engine::{Sink, Stream};
use serde::{Deserialize, Serialize};

use super::content::{Content, Table};
use super::effect::{Effect, emit};
use super::orders::ItemLocation;
use super::ship::Ship;
use super::state::{BERTHS, Phase, State};
use super::view;
use super::voyage::Voyage;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Event {
    pub(super) title: String,
    pub(super) choices: Table<Choice>,
}

impl Event {
    /// Whether a choice of this event requires radar. While such an event waits for its answer, the
    /// fleet cannot be rearranged.
    pub(super) fn checks_radar(&self) -> bool {
        self.choices.iter().any(|(_, choice)| choice.radar > 0)
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Choice {
    #[serde(default)]
    pub(super) radar: u8,
    pub(super) results: Vec<Consequence>,
}

impl Choice {
    /// Whether the fleet can pay every cost of this choice, so that its reward is never free.
    pub(super) fn is_payable(&self, state: &State, content: &Content) -> bool {
        self.results.iter().all(|result| match result {
            Consequence::Lose => {
                !state.inventory.is_empty()
                    || state.ships().any(|(_, ship)| ship.items().next().is_some())
            }
            Consequence::Mod { flaw: true } => {
                state.ships().all(|(_, ship)| !ship.lacking(true, content).is_empty())
            }
            _ => true,
        })
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Consequence {
    Gain { tier: u8 },
    Lose,
    Hull { health: u8 },
    Damage { whom: Whom, least: u8, most: u8 },
    Repair { percent: u8 },
    Mod { flaw: bool },
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Whom {
    One,
    Fleet,
}

impl std::fmt::Display for Consequence {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Gain { tier } => write!(f, "gain a piece of tier {tier}"),
            Self::Lose => f.write_str("lose a random piece"),
            Self::Hull { health } => write!(f, "gain a hull at {health}%"),
            Self::Damage { whom, least, most } => {
                let whom = ["one ship", "the fleet"][whom as usize];
                let from = if least < most { format!("{least} to ") } else { String::new() };
                write!(f, "{whom} loses {from}{most}%")
            }
            Self::Repair { percent } => write!(f, "the fleet regains {percent}%"),
            Self::Mod { flaw: true } => f.write_str("one ship gains a flaw"),
            Self::Mod { flaw: false } => f.write_str("one ship gains a good mod"),
        }
    }
}

impl<S: Sink<Effect>> Voyage<'_, S> {
    pub(super) fn choose(&mut self, event: u8, choice: u8) {
        let events = &self.content.events;
        let choices = &events[event].choices;
        let random = &mut self.seed.stream("event", self.state.here().id.into());
        self.state.phase = Phase::Sailing;
        emit(self.sink, || Effect::Choice {
            event: events.name(event),
            choice: choices.name(choice),
        });
        let berths: Vec<u8> = self.state.ships().map(|(berth, _)| berth).collect();
        let one = self.pick("ship", &berths, random).unwrap_or(0);
        for &result in &choices[choice].results {
            self.apply_consequence(result, one, random);
        }
    }

    /// Applies one consequence of a choice. `one` is the berth of the ship that the choice has
    /// singled out.
    fn apply_consequence(
        &mut self,
        result: Consequence,
        one: u8,
        random: &mut Stream,
    ) -> Option<()> {
        let content = self.content;
        match result {
            Consequence::Gain { tier } => {
                let item =
                    self.pick("equipment", &content.equipment.ids(|it| it.tier == tier), random)?;
                self.gain(item);
            }
            Consequence::Lose => {
                let mut owned: Vec<_> =
                    (0..self.state.inventory.len()).map(ItemLocation::Inventory).collect();
                for (ship, own) in self.state.ships() {
                    let filled = (0..).zip(&own.slots).filter(|(_, held)| held.is_some());
                    owned.extend(filled.map(|(slot, _)| ItemLocation::Fitted { ship, slot }));
                }
                let lost = self.pick("loss", &owned, random)?;
                self.lose(lost);
            }
            Consequence::Hull { health } => {
                let hull = self.pick("hull", &content.hulls.ids(|it| it.offered), random)?;
                let ship = Ship::new(hull, content);
                self.add_ship(Ship { hp: ship.share(health.into(), content), ..ship });
            }
            Consequence::Damage { whom, least, most } => {
                let berths = match whom {
                    Whom::One => one..one + 1,
                    Whom::Fleet => 0..BERTHS,
                };
                for berth in berths {
                    let Some(ship) = self.state.ship_mut(berth) else { continue };
                    let percent = u32::from(least)
                        + random.roll("harm", u32::from(most - least) + 1, self.sink);
                    let amount = ship.share(percent, content).min(ship.hp - 1);
                    ship.hp -= amount;
                    emit(self.sink, || Effect::Damage {
                        unit: view::unit(berth, ship, content),
                        amount,
                        hp: ship.hp,
                    });
                }
            }
            Consequence::Repair { percent } => self.repair(percent.into(), "event"),
            Consequence::Mod { flaw } => {
                let id =
                    self.pick("mod", &self.state.ship(one).ok()?.lacking(flaw, content), random)?;
                self.add_mod(one, id);
            }
        }
        Some(())
    }
}

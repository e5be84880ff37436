//! Decides which commands are legal. A command is fully checked before it changes anything, and the
//! check uses only what the player knows.

use super::content::{Content, TOP_TIER};
use super::dockyard::Service;
use super::refusals::RefusalReason;
use super::state::{BERTHS, Phase, State};
use super::wire::Command;

/// Where a piece of equipment is.
#[derive(Debug, Clone, Copy)]
pub(super) enum ItemLocation {
    Inventory(usize),
    Fitted { ship: u8, slot: u8 },
}

/// A command that has passed its check, with names resolved to ids.
#[derive(Debug, Clone, Copy)]
pub(super) enum Order {
    Sail(u8),
    Lock,
    Take(Option<u8>),
    Choose { event: u8, choice: u8 },
    Fit { ship: u8, slot: u8, from: ItemLocation },
    Unfit { ship: u8, slot: u8 },
    Swap { ship: u8, with: u8 },
    Scrap(u8),
    Service { service: Service, left: u8 },
    Abandon,
}

fn need(holds: bool, refused: impl FnOnce() -> RefusalReason) -> Result<(), RefusalReason> {
    if holds { Ok(()) } else { Err(refused()) }
}

fn wrong_phase(state: &State) -> RefusalReason {
    RefusalReason::WrongPhase(match state.phase {
        _ if state.newcomer.is_some() => "scrap one of its seven hulls",
        Phase::Sailing => "sail on",
        Phase::Sortie => "lock its sortie",
        Phase::Loot(_) => "take or decline the loot",
        Phase::Dockyard(_) => "use the dockyard or sail on",
        Phase::Event(_) => "answer the event",
    })
}

pub(super) fn check(
    command: &Command,
    state: &State,
    content: &Content,
) -> Result<Order, RefusalReason> {
    let may_refit = !matches!(state.phase, Phase::Event(id) if content.events[id].checks_radar());
    let slot_of = |ship, slot: u8| {
        let own = state.ship(ship)?;
        let held = own.slots.get(usize::from(slot)).ok_or(RefusalReason::NoSlot { ship, slot })?;
        Ok((content.hulls[own.hull].slots[usize::from(slot)], *held))
    };
    match (command, state.phase) {
        (Command::Abandon, _) => Ok(Order::Abandon),
        (&Command::Scrap { ship }, _) if state.newcomer.is_some() => {
            need(ship <= BERTHS, || RefusalReason::NoBerth(ship)).map(|()| Order::Scrap(ship))
        }
        _ if state.newcomer.is_some() => Err(wrong_phase(state)),
        (&Command::Sail { node }, Phase::Sailing | Phase::Dockyard(_)) => {
            let here = state.here();
            need(here.edges.contains(&node), || RefusalReason::NoRoute {
                from: here.id,
                to: node,
            })?;
            Ok(Order::Sail(node))
        }
        (Command::Lock, Phase::Sortie) => {
            state.sortie().next().map(|_| Order::Lock).ok_or(RefusalReason::EmptySortie)
        }
        (Command::Take { item }, Phase::Loot(offers)) => {
            let id = content.equipment.find("equipment", item)?;
            need(offers.contains(&id), || RefusalReason::NotOffered(item.clone()))?;
            Ok(Order::Take(Some(id)))
        }
        (Command::Decline, Phase::Loot(_)) => Ok(Order::Take(None)),
        (Command::Choose { choice }, Phase::Event(event)) => {
            let choices = &content.events[event].choices;
            let choice = choices.find("choice", choice)?;
            let have = state.radar(content);
            let least = choices[choice].radar;
            need(have >= least.into(), || RefusalReason::NotEnoughRadar { have, need: least })?;
            need(choices[choice].is_payable(state, content), || RefusalReason::CannotPay)?;
            Ok(Order::Choose { event, choice })
        }
        (&Command::Fit { ship, slot, ref item }, _) if may_refit => {
            let (mount, held) = slot_of(ship, slot)?;
            let (id, from) = locate(item, None, state, content)?;
            let kind = content.equipment[id].kind;
            need(mount.takes(kind), || RefusalReason::WrongSlot { slot: mount, kind })?;
            need(held != Some(id), || RefusalReason::NoChange).map(|()| Order::Fit {
                ship,
                slot,
                from,
            })
        }
        (&Command::Unfit { ship, slot }, _) if may_refit => slot_of(ship, slot)?
            .1
            .map(|_| Order::Unfit { ship, slot })
            .ok_or(RefusalReason::NoChange),
        (&Command::Swap { ship, with }, _) if may_refit => {
            state.ship(ship)?;
            need(with < BERTHS, || RefusalReason::NoBerth(with))?;
            need(ship != with, || RefusalReason::NoChange).map(|()| Order::Swap { ship, with })
        }
        (_, Phase::Dockyard(have)) => {
            let service = service(command, state, content)?;
            let short = RefusalReason::NotEnoughCharges { have, need: service.cost() };
            Ok(Order::Service { service, left: have.checked_sub(service.cost()).ok_or(short)? })
        }
        _ => Err(wrong_phase(state)),
    }
}

fn service(command: &Command, state: &State, content: &Content) -> Result<Service, RefusalReason> {
    let held_mod = |ship, name: &str| {
        let id = content.mods.find("mod", name)?;
        let lacks = || RefusalReason::NotOwned { name: name.to_owned(), place: "on that ship" };
        need(state.ship(ship)?.mods.contains(&id), lacks).map(|()| id)
    };
    match *command {
        Command::Upgrade { ref item, ship } => {
            let (id, at) = locate(item, ship, state, content)?;
            need(content.equipment[id].tier < TOP_TIER, || RefusalReason::TopTier(item.clone()))?;
            Ok(Service::Upgrade(id, at))
        }
        Command::Trade { ref item, ship } => {
            locate(item, ship, state, content).map(|(id, at)| Service::Trade(id, at))
        }
        Command::NewEquipment => Ok(Service::NewEquipment),
        Command::NewHull { ref hull } => {
            let id = content.hulls.find("hull", hull)?;
            need(content.hulls[id].offered, || RefusalReason::NotOffered(hull.clone()))?;
            Ok(Service::NewHull(id))
        }
        Command::ApplyMod { ship, ref name } => {
            let id = content.mods.find("mod", name)?;
            need(!content.mods[id].flaw, || RefusalReason::NotOffered(name.clone()))?;
            need(!state.ship(ship)?.mods.contains(&id), || RefusalReason::NoChange)?;
            Ok(Service::ApplyMod { ship, id })
        }
        Command::RemoveMod { ship, ref name } => {
            Ok(Service::RemoveMod { ship, id: held_mod(ship, name)? })
        }
        Command::TradeMod { ship, ref name } => {
            let id = held_mod(ship, name)?;
            let others = state.ship(ship)?.lacking(content.mods[id].flaw, content);
            need(!others.is_empty(), || RefusalReason::NoChange)
                .map(|()| Service::TradeMod { ship, id })
        }
        _ => Err(wrong_phase(state)),
    }
}

/// Finds the first piece with this name on `ship`, or in the inventory if no ship is given.
fn locate(
    name: &str,
    ship: Option<u8>,
    state: &State,
    content: &Content,
) -> Result<(u8, ItemLocation), RefusalReason> {
    let id = content.equipment.find("equipment", name)?;
    let (found, place) = match ship {
        Some(ship) => {
            let slot = state.ship(ship)?.slots.iter().position(|&it| it == Some(id));
            (slot.map(|slot| ItemLocation::Fitted { ship, slot: slot as u8 }), "on that ship")
        }
        None => (
            state.inventory.iter().position(|&it| it == id).map(ItemLocation::Inventory),
            "in the inventory",
        ),
    };
    found.map(|at| (id, at)).ok_or_else(|| RefusalReason::NotOwned { name: name.to_owned(), place })
}

/// Every command that [`check`] passes.
pub(super) fn legal(state: &State, content: &Content) -> Vec<Command> {
    let mut all: Vec<_> = state.here().edges.iter().map(|&node| Command::Sail { node }).collect();
    let names = |mut ids: Vec<u8>| {
        ids.sort_unstable();
        ids.dedup();
        ids.into_iter().map(|id| content.equipment.name(id)).collect::<Vec<_>>()
    };
    let stowed = names(state.inventory.clone());
    match state.phase {
        Phase::Sailing => {}
        Phase::Sortie => all.push(Command::Lock),
        Phase::Loot(offers) => {
            all.extend(offers.map(|id| Command::Take { item: content.equipment.name(id) }));
            all.push(Command::Decline);
        }
        Phase::Event(id) => {
            let choices = content.events[id].choices.iter();
            all.extend(choices.map(|(choice, _)| Command::Choose { choice: choice.into() }));
        }
        Phase::Dockyard(_) => {
            let fitted = state.ships().map(|(at, ship)| (Some(at), names(ship.items().collect())));
            for (ship, items) in fitted.chain([(None, stowed.clone())]) {
                for item in items {
                    all.push(Command::Upgrade { item: item.clone(), ship });
                    all.push(Command::Trade { item, ship });
                }
            }
            all.push(Command::NewEquipment);
            all.extend(
                content.hulls.iter().map(|(hull, _)| Command::NewHull { hull: hull.into() }),
            );
            for (ship, _) in state.ships() {
                for (name, _) in content.mods.iter() {
                    all.push(Command::ApplyMod { ship, name: name.into() });
                    all.push(Command::RemoveMod { ship, name: name.into() });
                    all.push(Command::TradeMod { ship, name: name.into() });
                }
            }
        }
    }
    for (ship, own) in state.ships() {
        for slot in 0..own.slots.len() as u8 {
            all.extend(stowed.iter().map(|item| Command::Fit { ship, slot, item: item.clone() }));
            all.push(Command::Unfit { ship, slot });
        }
        all.extend((0..BERTHS).map(|with| Command::Swap { ship, with }));
    }
    all.extend((0..=BERTHS).map(|ship| Command::Scrap { ship }));
    all.push(Command::Abandon);
    all.retain(|command| check(command, state, content).is_ok());
    all
}

//! The services of a dockyard.

use reprise_engine::Sink;

use super::content::TOP_TIER;
use super::effect::{Effect, emit};
use super::orders::ItemLocation;
use super::ship::Ship;
use super::state::Phase;
use super::voyage::{DEEP_ROW, Voyage};

#[derive(Debug, Clone, Copy, strum::IntoStaticStr, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Service {
    Upgrade(u8, ItemLocation),
    Trade(u8, ItemLocation),
    NewEquipment,
    NewHull(u8),
    ApplyMod { ship: u8, id: u8 },
    RemoveMod { ship: u8, id: u8 },
    TradeMod { ship: u8, id: u8 },
}

impl Service {
    /// One service of each kind, for listing their costs.
    pub(super) const EXAMPLES: [Self; 7] = [
        Self::Upgrade(0, ItemLocation::Inventory(0)),
        Self::Trade(0, ItemLocation::Inventory(0)),
        Self::NewEquipment,
        Self::NewHull(0),
        Self::ApplyMod { ship: 0, id: 0 },
        Self::RemoveMod { ship: 0, id: 0 },
        Self::TradeMod { ship: 0, id: 0 },
    ];

    pub(super) fn cost(self) -> u8 {
        1 + u8::from(matches!(self, Self::ApplyMod { .. }))
    }
}

impl<S: Sink<Effect>> Voyage<'_, S> {
    /// Performs a service. `left` is the number of charges that the dockyard has afterwards.
    pub(super) fn serve(&mut self, service: Service, left: u8) {
        let content = self.content;
        let here = self.state.here();
        let equipment = &content.equipment;
        let row = here.row();
        let random = &mut self.seed.stream("dockyard", 10 * u32::from(here.id) + u32::from(left));
        self.state.phase = Phase::Dockyard(left);
        emit(self.sink, || Effect::Service { service: service.into(), charges: left });
        match service {
            Service::Upgrade(id, at) => {
                let wanted = (equipment[id].kind, equipment[id].tier + 1);
                let pool = equipment.ids(|it| (it.kind, it.tier) == wanted);
                let Some(better) = self.pick("upgrade", &pool, random) else { return };
                self.lose(at);
                match at {
                    ItemLocation::Inventory(_) => self.gain(better),
                    ItemLocation::Fitted { ship, slot } => self.fit(ship, slot, better),
                }
            }
            Service::Trade(id, at) => {
                let mut pool = equipment.ids(|it| it.tier == TOP_TIER.min(equipment[id].tier + 1));
                pool.retain(|&other| other != id);
                let Some(other) = self.pick("trade", &pool, random) else { return };
                self.lose(at);
                self.gain(other);
            }
            Service::NewEquipment => {
                let pool = equipment.ids(|it| it.tier == 1 + u8::from(row >= DEEP_ROW));
                let Some(item) = self.pick("equipment", &pool, random) else { return };
                self.gain(item);
            }
            Service::NewHull(hull) => self.add_ship(Ship::new(hull, content)),
            Service::ApplyMod { ship, id } => self.add_mod(ship, id),
            Service::RemoveMod { ship, id } => self.remove_mod(ship, id),
            Service::TradeMod { ship, id } => {
                let pool =
                    self.state.ship(ship).map(|it| it.lacking(content.mods[id].flaw, content));
                let Some(other) = self.pick("mod", &pool.unwrap_or_default(), random) else {
                    return;
                };
                self.remove_mod(ship, id);
                self.add_mod(ship, other);
            }
        }
    }
}

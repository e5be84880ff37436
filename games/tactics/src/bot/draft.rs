//! Drafts by a unit's numbers, so that it also works with edited content.

use reprise_engine::Stream;

use crate::Tactics;
use crate::content::{Ability, Colour, Kind, StepKind, Trait};
use crate::state::State;
use crate::wire::Command;

/// How much longer each point of armour lets a unit last.
const PERCENT_PER_ARMOUR: u32 = 8;

impl Tactics {
    /// Each unit's score is raised at random by up to `noise` percent, so that teams vary.
    pub(super) fn pick_unit(
        &self,
        state: &State,
        noise: u32,
        random: &mut Stream,
    ) -> Option<Command> {
        let own = state.units.iter().filter(|unit| unit.side == state.turn);
        let casters =
            own.filter(|unit| self.content.kinds[usize::from(unit.kind)].mana > 0).count();
        let kinds = (0..=u8::MAX).zip(&self.content.kinds);
        let free = kinds.filter(|(id, _)| state.units.iter().all(|unit| unit.kind != *id));
        let (_, best) = free.max_by_key(|(_, kind)| {
            // Casters need other units to stand in front of them.
            let percent = if kind.mana > 0 && casters >= 2 { 70 } else { 100 };
            u64::from(toughness(kind)) * u64::from(output(kind) * (percent + random.below(noise)))
        })?;
        Some(Command::Draft { unit: best.name.to_string() })
    }
}

/// A unit's hit points in hundredths, with more for its armour and for a trait that helps in a
/// fight.
fn toughness(kind: &Kind) -> u32 {
    let extra = if matches!(kind.r#trait, Some(Trait::Regrowth | Trait::Thorns)) { 3 } else { 0 };
    (u32::from(kind.hp) + extra) * (100 + PERCENT_PER_ARMOUR * u32::from(kind.armour))
}

/// The damage that a unit does in a turn, in hundredths. It uses its best ability whenever that is
/// better than its basic attack and its colour's condition is met.
fn output(kind: &Kind) -> u32 {
    let attack = with_range(kind.attack.into(), kind.range);
    let best_ability = kind.abilities.iter().map(ability_output).max().unwrap_or(0);
    let percent_in_position = match kind.colour {
        Colour::Blue => 80,
        Colour::Grey | Colour::Green => 50,
        Colour::Orange | Colour::Yellow | Colour::Red => 25,
    };
    let damage = attack + best_ability.saturating_sub(attack) * percent_in_position / 100;
    // A slow unit spends more of its turns out of reach.
    damage * (2 + u32::from(kind.movement.min(3))) / 5
}

/// The damage of an ability with one charge, in hundredths.
fn ability_output(ability: &Ability) -> u32 {
    let steps = ability.steps.iter();
    let harmful = steps.filter(|step| matches!(step.does, StepKind::Damage | StepKind::Drain));
    let power = harmful.map(|step| u32::from(step.amount(1))).max().unwrap_or(0);
    // The number of units that it catches grows with the area.
    with_range(power, ability.range) * (4 + u32::from(ability.radius.min(3)).pow(2)) / 4
}

/// A blow from further away finds a target in more turns.
fn with_range(power: u32, range: u8) -> u32 {
    power * (90 + 10 * u32::from(range.min(6)))
}

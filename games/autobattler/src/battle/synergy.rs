//! Synergies: bonuses to a whole team for the roles in it. Their percentages add up, and the bonus
//! rounds up.

use super::prelude::*;
use crate::content::{Percents, Role};
use crate::team::Team;

/// The sum of a team's synergies.
pub(super) fn of(battle: &mut Battle<'_, impl BattleSink>, side: usize, team: &Team) -> Percents {
    let content = battle.content;
    let mut counts = [0_u8; 6];
    let mut sum = Percents::default();
    team.units.iter().for_each(|each| counts[content.unit(each.unit).role as usize] += 1);
    let count = |role: Role| counts[role as usize];
    for synergy in &content.synergies {
        let has_roles = synergy.needs.iter().all(|&(role, least)| count(role) >= least);
        if has_roles && synergy.without.is_none_or(|role| count(role) == 0) {
            let add = synergy.percent;
            sum = Percents {
                hp: sum.hp.saturating_add(add.hp),
                attack: sum.attack.saturating_add(add.attack),
                armour: sum.armour.saturating_add(add.armour),
                speed: sum.speed.saturating_add(add.speed),
                initiative: sum.initiative.saturating_add(add.initiative),
                dodge: sum.dodge.saturating_add(add.dodge),
            };
            battle.emit(|_| Effect::Synergy { side: side as u8, name: synergy.name });
        }
    }
    sum
}

/// A stat, taken as at least 0, with a synergy's percentage added.
pub(super) fn raise(stat: i32, percent: u8) -> i32 {
    let stat = stat.max(0);
    if percent == 0 {
        return stat;
    }
    stat + (stat * i32::from(percent) + 99) / 100
}

//! Checks that a team with no front line loses to one that can reach it.

use reprise_engine::{Silent, Stream};

use super::arena::{Arena, DUEL, FIRST_VERSION, STANDARD, TestBattle, stream};
use crate::content::{Content, Role, Unit};
use crate::tactics;
use crate::team::{Placed, Team, Timing};

const GOLD: u8 = 30;
const BATTLES: u32 = 1000;

type Wanted = fn(&Unit) -> bool;
const TANK: Wanted = |unit| unit.role == Role::Tank;
const FAST_MELEE: Wanted = |unit| unit.stats.range == 1 && unit.stats.speed >= 3;
const SHOOTER: Wanted = |unit| matches!(unit.role, Role::Ranged | Role::Mage);

/// Spends the gold on different random units, taking the kinds in turn, and places them as the
/// normal bot does.
fn team(kinds: &[Wanted], content: &Content, random: &mut Stream) -> Team {
    let leaders: Vec<u8> = (0..content.leaders.len() as u8).collect();
    let mut team = Team { leader: random.pick(&leaders).copied(), ..Team::default() };
    let leader = team.leader.map(|id| content.leader(id));
    team.spells.extend(leader.iter().flat_map(|it| &it.spells[..2]).map(|&it| (it, Timing::Mid)));
    let mut gold = GOLD;
    for wanted in kinds.iter().cycle().take(12) {
        let is_for_sale = |&id: &u8| {
            let unit = content.unit(id);
            unit.faction == leader.map(|it| it.faction)
                && wanted(unit)
                && unit.cost <= gold
                && team.units.iter().all(|other| other.unit != id)
        };
        let for_sale: Vec<u8> = (0..content.units.len() as u8).filter(is_for_sale).collect();
        if let Some(&unit) = random.pick(&for_sale) {
            gold -= content.unit(unit).cost;
            let at = tactics::best_spot((unit, 1), &team.units, content, random).unwrap();
            team.units.push(Placed { unit, tier: 1, at });
        }
    }
    team
}

/// The percentage of battles that shooters and mages alone win against a mixed team.
fn shooters_win(arena: &Arena) -> u32 {
    let is_won = |&seed: &u32| {
        let random = &mut stream("formations", seed);
        let kinds = [&[SHOOTER][..], &[TANK, FAST_MELEE, SHOOTER, FAST_MELEE]];
        let teams = kinds.map(|kinds| team(kinds, &arena.content, random));
        TestBattle { arena, seed, teams }.fight(&mut Silent).winner == Some(0)
    };
    100 * (0..BATTLES).filter(is_won).count() as u32 / BATTLES
}

/// `--nocapture` shows the figures.
#[test]
fn shooters_alone_lose_to_a_front_line_that_can_reach_them() {
    let [first, second, duel] = [&FIRST_VERSION, &STANDARD, &DUEL].map(|arena| shooters_win(arena));
    println!("shooters win {first}% in version 1, {second}% in version 2, {duel}% in its duel");
    assert!(first > 50 && second < 33 && duel < 33);
}

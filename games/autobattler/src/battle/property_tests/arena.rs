//! Content to fight on, and random teams to fight with.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::LazyLock;

use reprise_engine::{Seed, Silent, Sink, Stream};

use crate::battle::{self, Battle, Board, Dice, Report, deployment};
use crate::content::{Content, LeaderId, UnitId, Version};
use crate::effect::Effect;
use crate::team::{Placed, TEAM, Team, Timing};

const SEED: Seed = Seed([7; 32]);

pub(super) static STANDARD: LazyLock<Arena> =
    LazyLock::new(|| Arena::new("autobattler", Content::builtin(Version::V2).unwrap()));
pub(super) static FIRST_VERSION: LazyLock<Arena> =
    LazyLock::new(|| Arena::new("version 1", Content::builtin(Version::V1).unwrap()));
pub(super) static DUEL: LazyLock<Arena> =
    LazyLock::new(|| Arena::new("duel", Content::duel(Version::V2).unwrap()));
pub(super) static ODD_BOARDS: LazyLock<[Arena; 6]> = LazyLock::new(|| {
    [(16, 8, 2), (6, 4, 2), (4, 32, 3), (1, 24, 12), (64, 2, 1), (7, 9, 2)].map(
        |(width, height, zone)| {
            STANDARD.edited(&format!("{width}x{height}"), |file| {
                if let Some(board) = file.get_mut("board") {
                    board["width"] = width.into();
                    board["height"] = height.into();
                    board["zone"] = zone.into();
                }
            })
        },
    )
});

/// Runs a check on `count` battles of each ruleset, and on a quarter as many for each other board
/// size and for version 1.
pub(super) fn everywhere(count: u32, property: impl Fn(&TestBattle)) {
    [&STANDARD, &DUEL].iter().for_each(|arena| arena.each(count, &property));
    ODD_BOARDS.iter().chain([&*FIRST_VERSION]).for_each(|arena| arena.each(count / 4, &property));
}

pub(super) fn stream(label: &str, seed: u32) -> Stream {
    SEED.stream(label, seed)
}

pub(super) fn shuffle<T>(items: &mut [T], random: &mut Stream) {
    random.shuffle::<_, ()>("trial", items, &mut Silent);
}

/// Writes a table's entries as TOML. Anything but a table is written as in JSON.
fn entries(table: &toml::Table, separator: &str) -> String {
    let entry = |(key, value): (&String, &toml::Value)| match value.as_table() {
        Some(inner) => format!("{key} = {{ {} }}", entries(inner, ", ")),
        None => format!("{key} = {}", serde_json::json!(value)),
    };
    table.iter().map(entry).collect::<Vec<_>>().join(separator)
}

#[derive(Clone)]
pub(super) struct Arena {
    name: String,
    pub(super) content: Content,
    pub(super) board: Board,
}

/// What a random team must include.
#[derive(Clone, Copy, Default)]
pub(super) struct Required {
    pub(super) leader: Option<LeaderId>,
    /// A unit, and its lowest tier.
    pub(super) unit: Option<(UnitId, u8)>,
}

impl Arena {
    pub(super) fn new(name: &str, content: Content) -> Self {
        Self { name: name.into(), board: Board::new(content.board), content }
    }

    /// Loads the same files again after an edit, so the result has passed every content check.
    pub(super) fn edited(&self, name: &str, mut edit: impl FnMut(&mut toml::Table)) -> Self {
        let files = self.content.sources().iter().map(|(name, text)| {
            let mut file = toml::from_str(text).unwrap();
            edit(&mut file);
            (name.as_str(), entries(&file, "\n"))
        });
        let files: Vec<_> = files.collect();
        let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_str())).collect();
        Self::new(name, Content::load(&files).unwrap())
    }

    /// Runs a check on the battles of the first `count` seeds, and prints the seed on which it
    /// fails.
    pub(super) fn each(&self, count: u32, mut property: impl FnMut(&TestBattle)) {
        for seed in 0..count {
            let test_battle = self.test_battle(seed, Required::default());
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| property(&test_battle))) {
                eprintln!(
                    "failed in arena `{}` with seed {seed}: {:?}",
                    self.name, test_battle.teams
                );
                resume_unwind(panic);
            }
        }
    }

    /// Sets up a battle of two random teams. The first team includes whatever is `required`.
    pub(super) fn test_battle(&self, seed: u32, required: Required) -> TestBattle<'_> {
        let random = &mut stream("teams", seed);
        let teams = [required, Required::default()].map(|required| self.team(required, random));
        TestBattle { arena: self, seed, teams }
    }

    fn team(&self, required: Required, random: &mut Stream) -> Team {
        let content = &self.content;
        let suits = |&id: &LeaderId| {
            let faction = Some(content.leader(id).faction);
            required.unit.is_none_or(|(unit, _)| content.unit(unit).faction == faction)
        };
        let leaders: Vec<_> = (0..content.leaders.len() as u8).filter(suits).collect();
        let leader = required.leader.or(random.pick(&leaders).copied());
        let faction = leader.map(|id| content.leader(id).faction);
        let roster =
            (0..content.units.len() as u8).filter(|&id| content.unit(id).faction == faction);
        let roster: Vec<_> = roster.collect();

        let mut team = Team { leader, ..Team::default() };
        let mut spots: Vec<_> = content.board.spots().collect();
        shuffle(&mut spots, random);
        for at in spots.into_iter().take(1 + random.below(TEAM as u32) as usize) {
            let tier = if leader.is_some() { 1 + random.below(3) as u8 } else { 1 };
            team.units.push(Placed { unit: *random.pick(&roster).unwrap(), tier, at });
        }
        if let Some((unit, lowest)) = required.unit {
            for placed in team.units.iter_mut().take(2) {
                placed.unit = unit;
                placed.tier = placed.tier.max(lowest);
            }
        }
        if let Some(mut spells) = leader.map(|id| content.leader(id).spells) {
            shuffle(&mut spells, random);
            let timed = |&spell| (spell, *random.pick(&Timing::ALL).unwrap());
            team.spells = spells[..2].iter().map(timed).collect();
        }
        team
    }
}

/// A battle that is yet to be fought.
#[derive(Clone)]
pub(super) struct TestBattle<'a> {
    pub(super) arena: &'a Arena,
    pub(super) seed: u32,
    pub(super) teams: [Team; 2],
}

impl TestBattle<'_> {
    pub(super) fn fight(&self, sink: &mut impl Sink<Effect>) -> Report {
        let Arena { content, board, .. } = self.arena;
        battle::fight(content, board, self.teams.each_ref(), stream("battle", self.seed), sink)
    }

    pub(super) fn effects(&self) -> (Report, Vec<Effect>) {
        let mut effects = Vec::new();
        (self.fight(&mut effects), effects)
    }

    pub(super) fn dice(&self) -> Dice {
        Dice::new(stream("battle", self.seed))
    }

    /// The battle just after deployment.
    pub(super) fn deployed<'a, S: Sink<Effect>>(
        &'a self,
        dice: Dice,
        sink: &'a mut S,
    ) -> Battle<'a, S> {
        let mut battle = Battle::new(&self.arena.content, &self.arena.board, dice, sink);
        deployment::deploy(&mut battle, self.teams.each_ref());
        battle
    }
}

//! Measurements of the duel. It has few enough teams to try them all.

use std::time::{Duration, Instant};

use reprise_autobattler::Duel;
use reprise_engine::{Actor, Difficulties, Difficulty, Game, Seed, Silent, Start, json};
use serde_json::{Value, json};

use crate::climb::is_front_line;
use crate::{Fallible, Options, percent};

type Command = <Duel as Game>::Command;
/// The commands that buy a team, place it and lock it in.
type Army = Vec<Command>;

/// How many of the bot's armies stand for the bot.
const BOT_ARMIES: u32 = 2000;
/// How many teams of each kind reach the second round, and how many of them join the strong field.
const FINALISTS: usize = 24;
const STRONG: usize = 6;
/// How many moves of a unit the search for a team's best placement tries.
const MOVES: u32 = 60;
/// The kinds of team, by their number of tanks and melee units.
const KINDS: [&str; 3] = ["no front line", "one in front", "two or more in front"];

struct Arena {
    game: Duel,
    catalogue: Value,
}

#[derive(Clone)]
struct Team {
    units: Vec<String>,
    kind: usize,
    /// The team in several of the normal bot's placements.
    armies: Vec<Army>,
}

impl Arena {
    fn new(options: &Options) -> Fallible<Self> {
        let game = options.duel()?;
        Ok(Self { catalogue: game.catalogue(), game })
    }

    /// Plays the armies in order, and returns the state.
    fn state(&self, armies: &[&Army], seed: Seed) -> Fallible<<Duel as Game>::State> {
        let setup = json::from_value(&json!({}))?;
        let mut state = self.game.start(&setup, &Start::new(seed, 2, None), &mut Silent)?;
        for (player, army) in (0..).zip(armies) {
            for command in *army {
                self.game.apply(&mut state, Actor::Player(player), command, &seed, &mut Silent)?;
            }
        }
        Ok(state)
    }

    /// Lets a bot complete an army that starts by buying `units`.
    fn army(&self, units: &[String], difficulty: Difficulty, seed: Seed) -> Fallible<Army> {
        let buy = |unit| json::from_value(&json!({"buy": {"unit": unit}}));
        let mut army = units.iter().map(buy).collect::<Result<Army, _>>()?;
        let mut state = self.state(&[&army], seed)?;
        let mut random = seed.stream("bot", 0);
        while army.last().is_none_or(|last| json!(last) != "lock") {
            let command = self.game.bot_at(difficulty, &state, 0, &mut random).ok_or("stuck")?;
            self.game.apply(&mut state, Actor::Player(0), &command, &seed, &mut Silent)?;
            army.push(command);
        }
        Ok(army)
    }

    fn armies(&self, units: &[String], count: u32, seed: Seed) -> Fallible<Vec<Army>> {
        (0..count).map(|it| self.army(units, Difficulty::Normal, seed.derive("army", it))).collect()
    }

    /// The score of `own` against `field`, as a percentage. A draw is half a win.
    fn score(&self, own: &[Army], field: &[Army], duels: u32, seed: Seed) -> Fallible<f64> {
        let mut random = seed.stream("pairs", 0);
        let mut points = 0;
        for duel in 0..duels {
            let [own, other] = [own, field].map(|armies| random.pick(armies));
            let armies = [own.ok_or("no army")?, other.ok_or("no opponent")?];
            let outcome = self.game.outcome(&self.state(&armies, seed.derive("duel", duel))?);
            points += outcome.and_then(|it| self.game.scores(&it)).ok_or("no outcome")?[0] as u32;
        }
        Ok(percent(points, 2 * duels))
    }

    /// Every team that cannot afford another unit.
    fn teams(&self, seed: Seed) -> Fallible<Vec<Team>> {
        let units = self.catalogue["units"].as_object().ok_or("the duel has no units")?;
        let cost = |id: &String| units[id]["cost"].as_u64().unwrap_or(0);
        let budget = self.catalogue["team"]["budget"].as_u64().unwrap_or(0);
        let left = |team: &[String]| budget - team.iter().map(cost).sum::<u64>();
        let mut teams = vec![Vec::new()];
        for id in units.keys() {
            let with_room = teams.iter().filter(|team| cost(id) <= left(team));
            let joined: Vec<_> =
                with_room.map(|team| [&team[..], std::slice::from_ref(id)].concat()).collect();
            teams.extend(joined);
        }
        teams.retain(|team| units.keys().all(|id| team.contains(id) || cost(id) > left(team)));
        let team = |team: Vec<String>| {
            let kind = team.iter().filter(|&id| is_front_line(&units[id])).count().min(2);
            Ok(Team { armies: self.armies(&team, 4, seed)?, kind, units: team })
        };
        teams.into_iter().map(team).collect()
    }

    /// The teams with their scores against a field, the best first.
    fn rank(
        &self,
        teams: &[Team],
        field: &[Army],
        duels: u32,
        seed: Seed,
    ) -> Fallible<Vec<(Team, f64)>> {
        let mut ranked = Vec::new();
        for (index, team) in (0..).zip(teams) {
            let score = self.score(&team.armies, field, duels, seed.derive("team", index))?;
            ranked.push((team.clone(), score));
        }
        ranked.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        Ok(ranked)
    }

    /// For each kind, the best teams against a field, found in a short round and then a long one.
    fn best(
        &self,
        teams: &[Team],
        field: &[Army],
        duels: u32,
        seed: Seed,
    ) -> Fallible<Vec<Vec<Team>>> {
        let ranked = self.rank(teams, field, duels, seed.derive("round", 1))?;
        let of_kind = |kind| {
            let teams = ranked.iter().map(|(team, _)| team).filter(|team| team.kind == kind);
            let finalists: Vec<_> = teams.take(FINALISTS).cloned().collect();
            let ranked = self.rank(&finalists, field, 8 * duels, seed.derive("round", 2))?;
            Ok(ranked.into_iter().take(STRONG).map(|(team, _)| team).collect())
        };
        (0..KINDS.len()).map(of_kind).collect()
    }

    /// Hill-climbs a team's placement against a field, by moving one unit at a time.
    fn placed(&self, team: &Team, field: &[Army], duels: u32, seed: Seed) -> Fallible<Army> {
        let size = |key: &str| self.catalogue["board"][key].as_u64().unwrap_or(1) as u32;
        let mut random = seed.stream("moves", 0);
        let mut best = team.armies[0].clone();
        let mut to_beat = self.score(std::slice::from_ref(&best), field, duels, seed)?;
        for _ in 0..MOVES {
            let unit = random.pick(&team.units);
            let [x, y] = ["width", "zone"].map(|key| random.below(size(key)));
            let place = json::from_value(&json!({"place": {"unit": unit, "x": x, "y": y}}))?;
            let mut army = best.clone();
            army.insert(army.len() - 1, place);
            let is_legal = self.state(&[&army], seed).is_ok();
            if is_legal {
                let score = self.score(std::slice::from_ref(&army), field, duels, seed)?;
                if score > to_beat {
                    best = army;
                    to_beat = score;
                }
            }
        }
        Ok(best)
    }
}

pub(crate) fn all_teams(options: &Options) -> Fallible {
    let arena = Arena::new(options)?;
    let seed = options.seed;
    let bot = arena.armies(&[], BOT_ARMIES, seed)?;
    for (team, score) in arena.rank(&arena.teams(seed)?, &bot, options.runs.unwrap_or(50), seed)? {
        println!("{score:5.1}% {}", team.units.join(" "));
    }
    Ok(())
}

pub(crate) fn best_teams(options: &Options) -> Fallible {
    let arena = Arena::new(options)?;
    let seed = |label| options.seed.derive(label, 0);
    let duels = options.runs.unwrap_or(50);
    let teams = arena.teams(seed("teams"))?;
    println!("{} teams", teams.len());

    let bot = arena.armies(&[], BOT_ARMIES, seed("bot"))?;
    let against_bot = arena.best(&teams, &bot, duels, seed("against the bot"))?;
    let strong: Vec<Army> = against_bot.iter().flatten().flat_map(|it| it.armies.clone()).collect();
    let against_strong = arena.best(&teams, &strong, duels, seed("against the strong"))?;
    let fresh_bot = arena.armies(&[], BOT_ARMIES, seed("fresh bot"))?;
    for (name, best, field, fresh_field) in [
        ("the bot", &against_bot, &bot, &fresh_bot),
        ("the strong field", &against_strong, &strong, &strong),
    ] {
        println!("against {name}: as the bot places it, and with the best placement found");
        for team in best.iter().filter_map(|teams| teams.first()) {
            let fresh = |own: &[Army]| arena.score(own, fresh_field, 80 * duels, seed("fresh"));
            let usual = fresh(&arena.armies(&team.units, 100, seed("fresh placements"))?)?;
            let placed = fresh(&[arena.placed(team, field, 8 * duels, seed("placement"))?])?;
            println!(
                "  {:22} {usual:5.1}% {placed:5.1}%  {}",
                KINDS[team.kind],
                team.units.join(" ")
            );
        }
    }
    Ok(())
}

pub(crate) fn bots(options: &Options) -> Fallible {
    let arena = Arena::new(options)?;
    let count = options.runs.unwrap_or(100);
    let mut bots = Vec::new();
    for difficulty in [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard] {
        let seed = |index| options.seed.derive(difficulty.name(), index);
        let start = Instant::now();
        let armies = (0..count).map(|index| arena.army(&[], difficulty, seed(index)));
        let armies = armies.collect::<Fallible<Vec<_>>>()?;
        let each: Duration = start.elapsed() / count;
        let commands = armies.iter().map(Vec::len).sum::<usize>() / armies.len();
        println!("{difficulty} takes {each:.1?} for a team, in {commands} commands");
        for (weaker, field) in &bots {
            let field: &Vec<Army> = field;
            let score = arena.score(&armies, field, 40 * count, options.seed)?;
            println!("  it scores {score:.1}% against {weaker}");
        }
        bots.push((difficulty, armies));
    }
    Ok(())
}

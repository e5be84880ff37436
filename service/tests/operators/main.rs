//! Thousands of mixed operations, with restarts, against a plain model. `REPRISE_SEED` chooses others.

mod model;
mod picks;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use reprise_core::{Registry, Seed, Stream};
use reprise_journal::Journal;
use reprise_service::requests::{
    annulments, bans, challenges, erasures, events, ladders, leaderboard, opening, players,
    pruning, runs, seasons,
};
use reprise_service::{Caller, Clock, Key, ManualClock, Service, Settings, sweeper};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::model::{Model, Played};

const OPERATIONS: usize = 3000;
const PLAYERS: u32 = 24;
const CHALLENGES: [&str; 2] = ["first", "second"];

fn parse<T: DeserializeOwned>(request: Value) -> T {
    serde_json::from_value(request).unwrap()
}

fn backend() -> Caller {
    Caller::Key(Key::backend())
}

struct World {
    service: Service,
    folder: TempDir,
    clock: Arc<ManualClock>,
    random: Stream,
    model: Model,
    /// The runs that are open, each with its players and its challenge.
    open: Vec<(String, Vec<String>, Option<&'static str>)>,
}

fn start(folder: &TempDir, clock: &Arc<ManualClock>) -> Service {
    let journal = Arc::new(Journal::open_or_create(folder).unwrap());
    let settings = Settings { deadline: Some(Duration::from_secs(86_400)), ..Settings::default() };
    Service::start(journal, Registry::new().with(picks::Picks), settings, clock.clone()).unwrap()
}

impl World {
    fn player(&mut self) -> String {
        format!("player {}", self.random.below(PLAYERS))
    }

    fn open_run(&mut self) {
        let mut players = vec![self.player(), self.player()];
        players.dedup();
        let challenge = CHALLENGES.get(self.random.below(5) as usize).copied();
        players.truncate(if challenge.is_some() { 1 } else { 2 });
        let request = match challenge {
            Some(id) => json!({"challenge": id, "players": players}),
            None => json!({"ruleset": "picks", "custody": "refereed", "players": players}),
        };
        let opened = opening::open(&self.service, &backend(), &parse(request), None);
        let is_banned = players.iter().any(|player| self.model.bans.contains_key(player));
        assert_eq!(opened.as_ref().err().map(|error| error.code), is_banned.then_some("banned"));
        if let Ok(opened) = opened {
            self.open.push((json!(opened)["run"].as_str().unwrap().to_owned(), players, challenge));
        }
    }

    fn end_run(&mut self) {
        let (run, players, challenge) =
            self.open.swap_remove(self.random.below(self.open.len() as u32) as usize);
        let mut scores = Vec::new();
        for (seat, player) in players.into_iter().enumerate() {
            // These are coarse enough to make ties, and low enough to take some ratings below 0.
            let score = i64::from(self.random.below(8)) * 50 - 250;
            let head = &json!(runs::get(&self.service, &backend(), &run).unwrap())["head"];
            let request = parse(json!({"head": head, "by": seat, "command": score}));
            let arrival = self.service.command_arrives(&backend(), &run);
            events::append(&self.service, &backend(), &run, &request, &arrival).map(drop).unwrap();
            scores.push((Some(player), score));
        }
        let season = self.model.season();
        let names = |scores: &[(Option<String>, i64)]| -> BTreeSet<_> {
            scores.iter().map(|(name, _)| name.clone()).collect()
        };
        let is_rematch = |it: &&Played| scores.len() == 2 && names(&it.scores) == names(&scores);
        let earlier_games = self.model.results.iter().filter(is_rematch).count();
        self.model.results.push(Played {
            run,
            scores,
            earlier_games,
            challenge,
            season,
            is_annulled: false,
        });
    }

    fn annul_or_undo(&mut self) {
        let place = self.random.below(self.model.results.len() as u32) as usize;
        let result = &mut self.model.results[place];
        result.is_annulled = self.random.below(3) > 0;
        match result.is_annulled {
            true => annulments::annul(
                &self.service,
                &Key::backend(),
                &result.run,
                parse(json!({"reason": "test"})),
            ),
            false => annulments::undo(&self.service, &Key::backend(), &result.run, None),
        }
        .unwrap();
    }

    fn ban(&mut self) {
        let player = self.player();
        let seconds = 1 + self.random.below(100);
        let annuls = self.random.below(6) == 0;
        let mut request = json!({"reason": "test", "duration_seconds": seconds, "annul_since": annuls.then_some("2001-01-01")});
        let mut ban = |preview: bool| {
            request["preview"] = preview.into();
            let mut answer = json!(
                bans::ban(&self.service, &Key::backend(), player.clone(), parse(request.clone()))
                    .unwrap()
            );
            answer["preview"].take();
            answer
        };
        assert_eq!(ban(true), ban(false), "a preview says what then happens");
        self.open.retain(|(_, players, _)| !players.contains(&player));
        for result in &mut self.model.results {
            result.is_annulled |=
                annuls && result.scores.iter().any(|(name, _)| name.as_ref() == Some(&player));
        }
        self.model.bans.insert(player, self.clock.now() + u64::from(seconds) * 1000);
    }

    fn lift_ban(&mut self) {
        let player = self.player();
        let lifted =
            json!(bans::lift(&self.service, &Key::backend(), player.clone(), None).unwrap());
        assert_eq!(lifted["was_banned"], self.model.bans.remove(&player).is_some());
    }

    fn erase(&mut self) {
        let player = self.player();
        let is_known = self.service.journal().person(&player).unwrap().is_some();
        assert_eq!(
            erasures::erase(&self.service, &Key::backend(), &player, None).is_ok(),
            is_known
        );
        self.open.retain(|(_, players, _)| !players.contains(&player));
        self.model.bans.remove(&player);
        for (name, _) in self.model.results.iter_mut().flat_map(|result| &mut result.scores) {
            name.take_if(|name| *name == player);
        }
    }

    fn end_season(&mut self) {
        let keep_percent = [0, 33, 50, 100][self.random.below(4) as usize];
        let request = json!({"season": self.model.season(), "keep_percent": keep_percent});
        for _retry in 0..2 {
            seasons::end(&self.service, &Key::backend(), "picks", parse(request.clone())).unwrap();
        }
        self.model.keep_percents.push(keep_percent);
    }

    /// All of a table, read seven entries at a time, with four fields of each.
    fn pages(read: impl Fn(Value) -> Value, fields: [&str; 4]) -> Vec<Value> {
        let mut entries = Vec::new();
        let mut page = read(json!({"limit": 7}));
        loop {
            let listed = page["entries"].as_array().unwrap().iter();
            entries.extend(listed.map(|entry| json!(fields.map(|field| &entry[field]))));
            if page["next"].is_null() {
                return entries;
            }
            page = read(json!({"limit": 7, "cursor": page["next"]}));
        }
    }

    fn compare(&mut self) {
        let player = self.player();
        let service = &self.service;
        let current = self.model.season();
        for season in [current, 1 + self.random.below(current as u32) as usize] {
            let ladder = |mut query: Value| {
                query["season"] = season.into();
                json!(ladders::get(service, "picks".to_owned(), parse(query)).unwrap())
            };
            let mut found = Self::pages(ladder, ["rank", "player", "rating", "finished"]);
            assert!(found.is_sorted_by_key(|entry| entry[0].as_u64()));
            let place = found.iter().position(|entry| entry[1] == player);
            let around = place.map_or(&[][..], |place| {
                &found[place.saturating_sub(2)..found.len().min(place + 3)]
            });
            let near = |_| ladder(json!({"player": player, "around": 2}));
            assert_eq!(Self::pages(near, ["rank", "player", "rating", "finished"]), around);
            found.sort_by_key(|entry| entry[1].as_str().map(str::to_owned));
            assert_eq!(found, self.model.ladder(season), "season {season}");
        }
        let own =
            json!(players::get(service, backend(), player.clone()).unwrap())["ladders"][1].take();
        let rating = self.model.ratings(current).get(&player).map_or(1000, |&(rating, _)| rating);
        let rank = self
            .model
            .ladder(current)
            .into_iter()
            .find(|it| it[1] == player)
            .map(|it| it[0].clone());
        let open = self.open.iter().filter(|(_, players, _)| players.contains(&player)).count();
        assert_eq!(
            json!([own["rating"], own["rank"], own["open"]]),
            json!([rating, rank, open]),
            "{player}"
        );
        for id in CHALLENGES {
            let board = |query| {
                json!(
                    leaderboard::get(service, Some(&backend()), id.to_owned(), parse(query))
                        .unwrap()
                )
            };
            assert_eq!(
                Self::pages(board, ["rank", "player", "score", "run"]),
                self.model.leaderboard(id)
            );
        }
    }
}

#[test]
fn ratings_and_leaderboards_agree_with_the_model() {
    let seed = std::env::var("REPRISE_SEED").unwrap_or_else(|_| "1".to_owned());
    let folder = tempfile::tempdir().unwrap();
    let clock = Arc::new(ManualClock::new(1_900_000_000_000));
    let service = start(&folder, &clock);
    for id in CHALLENGES {
        let request =
            json!({"id": id, "ruleset": "picks", "custody": "refereed", "attempts": 9999});
        challenges::create(&service, &reprise_service::Key::backend(), parse(request)).unwrap();
    }
    let random = Seed::from_phrase(&seed).stream("operations", 0);
    let mut world =
        World { service, folder, clock, random, model: Model::default(), open: Vec::new() };
    let mut lowest = 0;
    for number in 0..OPERATIONS {
        world.clock.advance(Duration::from_secs(1));
        sweeper::sweep(&world.service, || true);
        world.model.bans.retain(|_, end| world.clock.now() < *end);
        match world.random.below(1000) {
            0..400 if !world.open.is_empty() => world.end_run(),
            400..500 if !world.model.results.is_empty() => world.annul_or_undo(),
            500..530 => world.ban(),
            530..550 => world.lift_ban(),
            550..554 => world.erase(),
            554..557 => world.end_season(),
            557..559 => drop(
                pruning::prune(
                    &world.service,
                    &Key::backend(),
                    parse(json!({"older_than_days": 0})),
                )
                .unwrap(),
            ),
            559..564 => {
                drop(world.service);
                world.service = start(&world.folder, &world.clock);
            }
            _ => world.open_run(),
        }
        if number % 20 == 19 {
            println!("comparing after operation {number} of seed {seed}");
            world.compare();
            lowest = world
                .model
                .ratings(world.model.season())
                .into_values()
                .map(|it| it.0)
                .fold(lowest, i64::min);
        }
    }
    let checked = world.service.journal().check(None).unwrap();
    assert!(
        checked.removals.len() > 5 && world.model.season() > 2 && lowest < 0,
        "the operations cover too little"
    );
}

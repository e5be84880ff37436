//! Describes a game, and answers the queries of `docs/wit.md`, each with the method of its name.

use reprise_engine::ladder::{Provenance, Snapshot};
use reprise_engine::{Actor, Game, Seed, Stream};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::bindings::host;
use super::run::Run;
use crate::module::Module;
use crate::reading;

/// The features that every `Game` has, if only by the trait's defaults.
const FEATURES: &[&str] = &[
    "abandoned_by",
    "assignment",
    "bot",
    "bot_setup",
    "catalogue",
    "draw",
    "ending",
    "forfeit",
    "inspect",
    "is_credible",
    "last_battle",
    "legal",
    "overlay",
    "provenance",
    "rate_setup",
    "rating_changes",
    "scores",
    "snapshot",
    "tell",
    "view",
    "wanted",
];

pub(super) fn describe<G: Game>(module: &Module<G>) -> String {
    let game = &module.game;
    let mut features = FEATURES.to_vec();
    features.extend(game.schemas().map(|_| "schemas"));
    features.extend(module.drawing.first().map(|_| "drawing"));
    features.extend(module.real_time.as_ref().map(|_| "tick_views"));
    let mut description = json!({
        "name": module.name,
        "version": module.version,
        "players": [game.players().start(), game.players().end()],
        "summary": game.summary(),
        "features": features,
        "effect_kinds": module.effect_kinds,
    });
    if let Some(real_time) = &module.real_time {
        description["tick_rate"] = real_time.tick_rate.into();
    }
    write(description)
}

pub(super) fn about_run<G: Game>(
    module: &Module<G>,
    run: &Run<G>,
    feature: &str,
    argument: &str,
) -> String {
    let game = &module.game;
    let state = &run.state;
    let outcome = || game.outcome(state);
    match feature {
        "legal" => {
            let by = Actor::from_json(&read(argument)).expect("the host names an actor");
            write(game.legal(state, by))
        }
        "view" => write(game.view(state, read(argument))),
        "bot" => write(game.bot(state, read(argument), &mut bot_stream()).as_slice()),
        "tick_views" => {
            let NextStretch { command, seat } = read(argument);
            let views = module.real_time.as_ref().and_then(|real_time| {
                (real_time.tick_views)(game, state, &command, &run.seed, seat).ok()
            });
            write(views)
        }
        "inspect" => write(game.inspect(state)),
        "draw" => write(match read(argument) {
            Some(seat) => game.draw_view(state, seat),
            None => game.draw(state),
        }),
        "overlay" => write(game.overlay(state, read(argument))),
        "ending" => write(outcome().and_then(|outcome| game.ending(&outcome))),
        "rating_changes" => {
            let ratings: Vec<u32> = read(argument);
            write(outcome().and_then(|outcome| game.rating_changes(&outcome, &ratings)))
        }
        "abandoned_by" => write(outcome().and_then(|outcome| game.abandoned_by(&outcome))),
        "last_battle" => write(game.last_battle(state)),
        "snapshot" => {
            let command = reading::command(argument).ok();
            write(command.and_then(|command| game.snapshot(state, &command)))
        }
        "wanted" => write(game.wanted(state).map(
            |wanted| json!({"bracket": wanted.bracket, "rating": wanted.rating, "gap": wanted.gap}),
        )),
        _ => panic!("there is no query `{feature}` about a run"),
    }
}

pub(super) fn about_game<G: Game>(module: &Module<G>, feature: &str, argument: &str) -> String {
    let game = &module.game;
    match feature {
        "bot_setup" => {
            let mut setup: Map<String, Value> = read(argument);
            game.bot_setup(&mut setup, &mut bot_stream());
            write(setup)
        }
        "rate_setup" => rate_setup(game, read(argument)),
        "tell" => {
            let effects: Vec<Value> = read(argument);
            let lines = game.tell(&effects).into_iter();
            write(Value::from_iter(lines.map(|it| json!({"text": it.text, "units": it.units}))))
        }
        "drawing" => {
            // The files keep their order, in which the page applies the style sheets.
            write(Value::from_iter(module.drawing.iter().map(|file| (file.path, file.text))))
        }
        "catalogue" => write(game.catalogue()),
        "schemas" => write(game.schemas()),
        "assignment" => {
            let Assignment { snapshot, from } = read(argument);
            write(game.assignment(&snapshot, from).as_slice())
        }
        "is_credible" => write(game.is_credible(&read(argument))),
        "provenance" => {
            write(reading::command(argument).ok().and_then(|command| game.provenance(&command)))
        }
        _ => panic!("there is no query `{feature}` without a run"),
    }
}

#[derive(Deserialize)]
struct NextStretch<C> {
    command: C,
    seat: u8,
}

#[derive(Deserialize)]
struct Assignment {
    snapshot: Snapshot,
    from: Provenance,
}

#[derive(Deserialize)]
struct SetupToRate {
    setup: Value,
    ratings: Vec<u32>,
}

/// A setup that cannot be read goes back unchanged, and `start` then refuses it.
fn rate_setup<G: Game>(game: &G, SetupToRate { setup, ratings }: SetupToRate) -> String {
    let given = setup.to_string();
    let Ok(mut typed) = reading::setup(&given) else { return given };
    game.rate_setup(&mut typed, &ratings);
    let rated = write(typed);
    // The setup `()` is `{}` in a log.
    if rated == "null" { given } else { rated }
}

/// A [`Stream`] makes its own numbers, so the bot gets one whose seed is drawn from the host.
fn bot_stream() -> Stream {
    let mut seed = [0; 32];
    for word in seed.as_chunks_mut::<4>().0 {
        *word = host::below(u32::MAX).to_le_bytes();
    }
    Seed(seed).stream("bot", 0)
}

fn read<T: DeserializeOwned>(argument: &str) -> T {
    serde_json::from_str(argument).expect("the argument of a query cannot be read")
}

fn write(answer: impl Serialize) -> String {
    serde_json::to_string(&answer).expect("the answer to a query cannot be written as JSON")
}

//! Plays varied runs. A game's bot alone would never resign, forfeit or make a poor choice.

use std::collections::{BTreeMap, BTreeSet};

use reprise_core::log::{Action, Custody, Forfeit, ForfeitReason, Log};
use reprise_core::simulate::{SimulateError, Simulation};
use reprise_core::{Actor, Recorder, Ruleset, Run, Stream, limits};

use super::feature::command_kind;

/// How one run is played.
#[derive(Clone, Copy)]
enum Style {
    /// The bot gives every command, which reaches the late game and the high scores.
    Bot,
    /// One command in `one_in` is a random legal one, and the bot gives the rest.
    Random { one_in: u32 },
    /// The bot plays in custody, where the referee acts too, until the run ends or is forfeited.
    Refereed,
}

/// Runs take these in turn.
const STYLES: [Style; 8] = [
    Style::Bot,
    Style::Random { one_in: 8 },
    Style::Refereed,
    Style::Bot,
    Style::Random { one_in: 2 },
    Style::Bot,
    Style::Random { one_in: 32 },
    Style::Bot,
];

/// In a refereed run, each event after the first is a forfeit with a chance of one in this.
const FORFEIT_ONE_IN: u32 = 20;

pub(super) struct Explored {
    pub(super) log: Log,
    /// The kinds of command that were seen to be legal, whether or not they were given.
    pub(super) offered: BTreeSet<String>,
    /// Whether a command only stated the result. Such a run is not verified, so it is never kept.
    pub(super) is_stated: bool,
}

/// Plays run `index` to its end. It depends on the simulation and the index alone.
pub(super) fn play(simulation: &Simulation<'_>, index: u32) -> Result<Explored, SimulateError> {
    let ruleset = simulation.ruleset;
    let style = STYLES[index as usize % STYLES.len()];
    // A seed of its own keeps these runs apart from any that `simulate` made and the folder has.
    let mut simulation = simulation.clone();
    simulation.seed = simulation.seed.derive("fixtures", 0);
    let mut random = simulation.seed.stream("bot", index);

    let seats: Vec<u8> =
        ruleset.players().take_while(|&count| usize::from(count) <= limits::PLAYERS).collect();
    let players = random.pick(&seats).copied().unwrap_or_default();
    simulation.players = (1..=players).map(|seat| format!("bot{seat}")).collect();
    let mut header = simulation.header(index)?;
    header.custody = matches!(style, Style::Refereed).then_some(Custody::Refereed);

    // Each run draws from a random half of the kinds. If all were allowed, a kind that is always
    // legal and ends the run, such as resigning, would cut every run short.
    let is_allowed =
        |kind: &str| simulation.seed.derive("kinds", index).stream(kind, 0).below(2) == 0;
    let mut offered = BTreeSet::new();
    let mut recorder = Recorder::start(ruleset, header).map_err(SimulateError::IllegalSetup)?;
    while recorder.run().outcome().is_none() {
        let run = recorder.run();
        let number = run.events() + 1;
        let departure = match style {
            Style::Random { one_in } if random.below(one_in) == 0 => {
                let mut legal = legal_by_kind(ruleset, run, &mut random);
                offered.extend(legal.keys().cloned());
                legal.retain(|kind, _| is_allowed(kind));
                let kinds: Vec<_> = legal.into_values().collect();
                random.pick(&kinds).and_then(|actions| random.pick(actions)).cloned()
            }
            Style::Refereed if number > 1 && random.below(FORFEIT_ONE_IN) == 0 => {
                let player = random.below(players.into()) as u8;
                Some(Action::Forfeit(Forfeit { player, reason: ForfeitReason::Deadline }))
            }
            _ => None,
        };
        let action = departure.or_else(|| run.next_bot(&mut random)).or_else(|| {
            let legal = run.legal(Actor::Referee);
            random.pick(&legal).map(|command| Action::command(Actor::Referee, command))
        });
        recorder
            .record(action.ok_or(SimulateError::Stuck(number))?)
            .map_err(|refusal| SimulateError::IllegalCommand(number, refusal))?;
    }
    let is_stated = recorder.run().is_stated();
    Ok(Explored { log: recorder.finish(), offered, is_stated })
}

/// The legal commands of a random one of those who may act.
fn legal_by_kind(
    ruleset: &Ruleset,
    run: &Run,
    random: &mut Stream,
) -> BTreeMap<String, Vec<Action>> {
    let actors: Vec<_> = run.actors().allowed().collect();
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    if let Some(&by) = random.pick(&actors) {
        for command in run.legal(by) {
            let kind = command_kind(ruleset, &command);
            by_kind.entry(kind).or_default().push(Action::command(by, &command));
        }
    }
    by_kind
}

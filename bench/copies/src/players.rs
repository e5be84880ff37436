//! Simulated honest players of a turn-based game. The verifier's tests use them too.

use reprise_core::log::{Action, Header, UnverifiedEvent, UnverifiedLog};
use reprise_core::{Ruleset, Run, Stream};

/// Of 100 commands, how many a player of each skill chooses at random.
const SLIPS: [u32; 8] = [0, 2, 5, 10, 15, 25, 40, 70];
/// A run that has not ended by then is left as it is.
const MOST_EVENTS: usize = 400;

#[derive(Clone, Copy)]
pub(crate) struct Player {
    /// Of 100 commands, how many are random. The others are the bot's.
    pub(crate) slips: u32,
}

impl Player {
    /// A player of any skill.
    pub(crate) fn any(random: &mut Stream) -> Self {
        Self { slips: SLIPS[random.below(SLIPS.len() as u32) as usize] }
    }

    /// Gives the commands of `opening`, and plays on to the end.
    pub(crate) fn play(
        self,
        ruleset: &Ruleset,
        header: &Header,
        opening: &[Action],
        random: &mut Stream,
    ) -> Vec<Action> {
        let mut run = after(ruleset, header, opening).expect("the opening is legal");
        let mut actions = opening.to_vec();
        while actions.len() < MOST_EVENTS
            && let Some(action) = self.choose(&run, random)
        {
            run.apply(&action).expect("the command is legal");
            actions.push(action);
        }
        actions
    }

    fn choose(self, run: &Run, random: &mut Stream) -> Option<Action> {
        if random.below(100) < self.slips { any_command(run, random) } else { run.next_bot(random) }
    }
}

pub(crate) fn legal_commands(run: &Run) -> Vec<Action> {
    let Some(by) = run.actors().iter().next() else { return Vec::new() };
    run.legal(by).iter().map(|command| Action::command(by, command)).collect()
}

/// It may be one that gives up.
pub(crate) fn any_command(run: &Run, random: &mut Stream) -> Option<Action> {
    random.pick(&legal_commands(run)).cloned()
}

/// The run after `actions`, if they are legal.
pub(crate) fn after(ruleset: &Ruleset, header: &Header, actions: &[Action]) -> Option<Run> {
    let mut run = Run::start(ruleset, header).ok()?;
    actions.iter().try_for_each(|action| run.apply(action)).ok()?;
    Some(run)
}

pub(crate) fn log(header: &Header, actions: &[Action]) -> UnverifiedLog {
    let mut log = UnverifiedLog::new(header.clone());
    log.events
        .extend(actions.iter().cloned().map(|action| UnverifiedEvent { action, state: None }));
    log
}

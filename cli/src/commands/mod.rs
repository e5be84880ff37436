//! The commands, one a file. Each gives its exit code.

mod check;
mod completions;
mod demo;
mod diff;
mod explain;
mod export;
mod fixtures;
mod game;
mod impact;
mod import;
mod init;
mod journal;
mod list;
mod log;
mod operator;
mod play;
mod receipt;
mod rules;
mod serve;
mod similar;
mod simulate;
mod state;
mod stats;
mod trace;
mod verify;
mod view;
mod worker;

use crate::context::Context;
use crate::error::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Play runs, store them, verify them, and catch three forgeries
    Demo(demo::Args),
    /// Start a game in TypeScript, Python or Rust, with rules, a test, fixtures and a workflow
    Init(init::Args),
    /// Show the rulesets: versions, content and JSON Schemas
    Rules(rules::Args),
    /// Store a game of your own in the journal, list those, or pack edited content as one
    Game(game::Args),
    /// Let seeded bots play whole runs
    Simulate(simulate::Args),
    /// Play a game in the terminal, against the bot where there are two players
    Play(play::Args),
    /// Play logs again, and give each a verdict
    Verify(verify::Args),
    /// Verify logs, and store those that pass in the journal
    Import(import::Args),
    /// Convert logs, filling in hashes that they leave out
    Export(export::Args),
    /// Check, back up, restore, prune or salvage the journal
    Journal(journal::Args),
    /// List the runs in the journal
    List(list::Args),
    /// Show the events of a run
    Log(log::Args),
    /// Show the state of a run after any event, or inside one
    State(state::Args),
    /// Write a replay as one HTML page that opens offline
    View(view::Args),
    /// Compare two states of a run, two logs, or two traces
    Diff(diff::Args),
    /// Write every state, effect and random draw of a run, to compare with another build's
    Trace(trace::Args),
    /// Say why a log fails: the event, the state before it, the rule, and what was legal
    Explain(explain::Args),
    /// Check that a game is deterministic, and name the event and fields where it is not
    Check(check::Args),
    /// Play a run for `check`, in a fresh process
    #[command(hide = true)]
    CheckAnswer,
    /// Count what happens in the logs that pass: effects, outcomes and win rates
    Stats(stats::Args),
    /// Find logs that copy an earlier one, by the rare states that they share
    Similar(similar::Args),
    /// Check, add or bless golden logs
    Fixtures(fixtures::Args),
    /// Play logs under edited content or a new build of a module, and show which runs change
    Impact(impact::Args),
    /// Sign the results of stored runs, check such receipts, and manage their keys
    Receipt(receipt::Args),
    /// Start the service: verify submissions, referee live runs, and match players
    #[command(arg = crate::config::option())]
    Serve(serve::Args),
    /// List what a moderator should look at, or dismiss it
    Flag(operator::flag::Args),
    /// Show, ban, erase or export a player
    Player(operator::player::Args),
    /// Take a run's rating changes and rank away, or put them back
    Annul(operator::annul::Args),
    /// Show a game's rating table, or one player's place in it
    Ladder(operator::ladder::Args),
    /// List a game's seasons, or end one
    Season(operator::season::Args),
    /// Make, list and stop challenges, and show their leaderboards
    Challenge(operator::challenge::Args),
    /// Make, list and revoke the service's keys, each with a role
    Key(operator::key::Args),
    /// Issue or revoke a player's pass
    Pass(operator::pass::Args),
    /// Revoke a player's token for a run, or issue it again
    Token(operator::token::Args),
    /// Add, list and remove the URLs that get the service's events
    Webhook(operator::webhook::Args),
    /// Show who has done what, when and why
    Audit(operator::audit::Args),
    /// Verify logs from a NATS queue, and publish their verdicts
    Worker(worker::Args),
    /// Print a script that completes commands and options in a shell
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(self, context: &Context) -> Result<u8> {
        match self {
            Self::Demo(args) => demo::run(args, context),
            Self::Init(args) => init::run(args, context),
            Self::Rules(args) => rules::run(args, context),
            Self::Game(args) => game::run(args, context),
            Self::Simulate(args) => simulate::run(args, context),
            Self::Play(args) => play::run(args, context),
            Self::Verify(args) => verify::run(args, context),
            Self::Import(args) => import::run(args, context),
            Self::Export(args) => export::run(args, context),
            Self::Journal(args) => journal::run(args, context),
            Self::List(args) => list::run(args, context),
            Self::Log(args) => log::run(args, context),
            Self::State(args) => state::run(args, context),
            Self::View(args) => view::run(args, context),
            Self::Diff(args) => diff::run(args, context),
            Self::Trace(args) => trace::run(args, context),
            Self::Explain(args) => explain::run(args, context),
            Self::Check(args) => check::run(args, context),
            Self::CheckAnswer => check::answer(context),
            Self::Stats(args) => stats::run(args, context),
            Self::Similar(args) => similar::run(args, context),
            Self::Fixtures(args) => fixtures::run(args, context),
            Self::Impact(args) => impact::run(args, context),
            Self::Receipt(args) => receipt::run(args, context),
            Self::Serve(args) => serve::run(args, context),
            Self::Flag(args) => operator::flag::run(args, context),
            Self::Player(args) => operator::player::run(args, context),
            Self::Annul(args) => operator::annul::run(args, context),
            Self::Ladder(args) => operator::ladder::run(args, context),
            Self::Season(args) => operator::season::run(args, context),
            Self::Challenge(args) => operator::challenge::run(args, context),
            Self::Key(args) => operator::key::run(args, context),
            Self::Pass(args) => operator::pass::run(args, context),
            Self::Token(args) => operator::token::run(args, context),
            Self::Webhook(args) => operator::webhook::run(args, context),
            Self::Audit(args) => operator::audit::run(args, context),
            Self::Worker(args) => worker::run(args, context),
            Self::Completions(args) => completions::run(args, &context.registry),
        }
    }
}

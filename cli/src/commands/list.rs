//! `reprise list`

use reprise_core::log::binary;
use reprise_journal::{Filter, Origin, RunInfo};
use reprise_service::Status;
use serde_json::json;

use crate::context::Context;
use crate::error::{Error, FAULT, Result};
use crate::inputs;
use crate::output::{self, Out};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Only runs of this ruleset
    #[arg(long, value_name = "NAME")]
    ruleset: Option<String>,

    /// Only runs with this player
    #[arg(long, value_name = "NAME")]
    player: Option<String>,

    /// Only runs after the one with this number, to go on from an earlier page
    #[arg(long, value_name = "NUMBER")]
    after: Option<u64>,

    /// At most this many runs
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let mut filter = Filter::default();
    filter.ruleset = args.ruleset.clone();
    filter.player = args.player;
    filter.after = args.after;
    filter.limit = args.limit;

    let mut out = Out::new();
    let mut any = false;
    let journal = context.journal()?;
    // The index does not record forfeits, so the log of each ended run that the service opened is read too.
    let was_held = |run: &RunInfo| {
        run.origin == Origin::Opened && run.accepted_at.is_some() && run.removed.is_none()
    };
    for next in inputs::with_logs(journal, filter, was_held) {
        let ((run, judgement), log) = next?;
        let opened = output::time(run.opened_at);
        let verdict = judgement.as_ref().map(|judgement| &*judgement.verdict);
        let forfeit = match log {
            Some(log) => binary::read(&log?, 0).map_err(|why| Error::new(FAULT, why))?.forfeit(),
            None => None,
        };
        let status = match run.removed {
            Some(_) => journal.status(run.clone())?,
            None => Status::of(&run, forfeit),
        };
        if context.json {
            out.json(&json!({
                "number": run.number,
                "run": run.id,
                "ruleset": run.ruleset,
                "rules_version": run.rules_version,
                "players": run.players,
                "status": status,
                "events": run.events,
                "head": run.head,
                "verdict": verdict,
                "assurance": judgement.as_ref().map(|judgement| &judgement.assurance),
                "scores": status.scores(judgement.as_ref()),
                "forfeit": forfeit,
                "annulled": run.is_withdrawn,
                "removed": run.removed.map(|removed| {
                    json!({"cause": output::removal_cause(removed.cause), "at": output::time(removed.time)})
                }),
                "commit": run.commit,
                "opened_at": opened,
                "accepted_at": run.accepted_at.map(output::time),
            }))?;
        } else {
            let status = match status {
                _ if run.is_withdrawn => "annulled",
                Status::Open => "open",
                Status::Ended => verdict.unwrap_or("ended"),
                Status::Forfeited => "forfeited",
                Status::Voided => "voided",
            };
            let removed = run.removed.map(|it| format!("  (log {})", it.cause)).unwrap_or_default();
            out.line(format_args!(
                "{:>6}  {:.12}  {:<12} {:>5} events  {status:<9} {opened:.19}Z  {}{removed}",
                run.number,
                run.id,
                run.ruleset,
                run.events,
                run.players.join(", "),
            ))?;
        }
        any = true;
    }
    out.flush()?;
    if !any {
        let unknown = args.ruleset.and_then(|name| context.registry.latest(&name).err());
        let why = unknown.map(|it| format!(": {it}")).unwrap_or_default();
        output::aside(format_args!("no runs match{why}"));
    }
    Ok(0)
}

//! `reprise simulate --server`: bots play refereed runs. A bot needs the whole state, so the service
//! suggests each command, and it is then posted with the player's own token.

use reprise_core::simulate::Simulation;
use reprise_core::{Hash, Part, catch_panic};
use reprise_server::Client;
use serde_json::{Value, json};

use super::Played;
use crate::context::Context;
use crate::error::{Error, FAULT, Result};
use crate::options::Jobs;
use crate::output::{self, Out};

/// Without a `version`, the service chooses it.
pub(super) fn simulate(
    server: &Client,
    simulation: &Simulation<'_>,
    version: Option<u32>,
    runs: u32,
    jobs: &Jobs,
    context: &Context,
) -> Result<u8> {
    let progress = output::progress(Some(runs.into()));
    let mut out = Out::new();
    // Each run is given a large size, which keeps the groups small, so that output appears as runs end.
    jobs.pool()?.map(
        0..runs,
        |_| 1 << 16,
        |index| play(server, simulation, version, index),
        |group| {
            progress.inc(group.len() as u64);
            progress.suspend(|| {
                group.into_iter().try_for_each(|played| played?.print(&mut out, context))?;
                out.flush()
            })
        },
    )?;
    progress.finish_and_clear();
    let runs = output::counted(runs.into(), "refereed run");
    output::aside(format_args!("played {runs} at {}", server.url()));
    Ok(0)
}

fn play(
    server: &Client,
    simulation: &Simulation<'_>,
    version: Option<u32>,
    index: u32,
) -> Result<Played> {
    let header = catch_panic(|| simulation.header(index))??;
    let setup = simulation.ruleset.to_json(Part::Setup, &header.setup).map_err(Error::usage)?;
    let request = json!({
        "ruleset": header.ruleset,
        "rules_version": version,
        "custody": "refereed",
        "players": header.players,
        "setup": setup,
    });
    let opened = server.json("/v1/runs", Some(&request), None)?;
    let hash = |value: &Value| value.as_str()?.parse::<Hash>().ok();
    let run =
        hash(&opened["run"]).ok_or_else(|| Error::new(FAULT, "the service gave no run id"))?;

    let mut turn = opened["turns"][0].clone();
    while let Some(seat) = turn["waiting_for"][0].as_u64() {
        let difficulty = simulation.difficulties.get(seat as usize).copied().unwrap_or_default();
        let command =
            server.json(&format!("/v1/runs/{run}/bot?difficulty={difficulty}"), None, None)?;
        let token = opened["tokens"][command["by"].as_u64().unwrap_or(0) as usize].as_str();
        turn = server.json(&format!("/v1/runs/{run}/events"), Some(&command), token)?;
    }
    let events = turn["at"].as_u64().unwrap_or(0) as usize;
    let head = hash(&turn["head"]);
    Ok(Played {
        index,
        run,
        events,
        head,
        outcome: Some(turn["outcome"].take()),
        file: None,
        import: None,
    })
}

//! `reprise worker`

use reprise_nats::Worker;
use serde_json::json;

use crate::broker::Nats;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::logging::Logging;
use crate::options::Jobs;
use crate::output::Out;
use crate::{signals, workers};

#[derive(clap::Args)]
#[command(mut_arg("nats", |it| it.required(true)))]
pub(crate) struct Args {
    #[command(flatten)]
    jobs: Jobs,

    #[command(flatten)]
    logging: Logging,

    #[command(flatten)]
    nats: Nats,
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let broker = args.nats.broker()?.ok_or_else(|| Error::usage("a worker needs --nats URL"))?;
    let key = workers::key(context)?;
    let serves = key.is_some();
    args.logging.start();
    let no_runtime = |error| Error::io("the worker's runtime", error);
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(no_runtime)?;
    let mut worker =
        runtime.block_on(Worker::connect(broker, context.registry.clone(), args.jobs.count()))?;
    if let Some(key) = key {
        worker.replay_for_services(key);
    }
    let stop = runtime.block_on(async { signals::stop() }).map_err(no_runtime)?;
    let [logs, verdicts] = worker.subjects();
    let mut out = Out::new();
    match context.json {
        true => {
            out.json(&json!({"logs": logs, "verdicts": verdicts, "replays_for_services": serves}))
        }
        false if serves => out.line(format_args!(
            "verifying {logs}, and answering on {verdicts}; also replaying for services"
        )),
        false => out.line(format_args!("verifying {logs}, and answering on {verdicts}")),
    }?;
    out.flush()?;
    runtime.block_on(worker.run(stop));
    // A log that is still being verified has not been acknowledged, so another worker gets it.
    runtime.shutdown_background();
    Ok(0)
}

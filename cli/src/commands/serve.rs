//! `reprise serve`

use std::net::{SocketAddr, ToSocketAddrs};
use std::num::NonZeroUsize;
use std::time::Duration;

use reprise_journal::{Error as JournalError, Journal};
use reprise_server::{Client, Config, Server, StartError, nats};
use serde_json::json;

use crate::broker::Nats;
use crate::context::{self, Context};
use crate::error::{Error, FAULT, Result};
use crate::logging::Logging;
use crate::output::Out;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The address to listen on; port 0 takes a free one
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    #[arg(default_value_t = Config::default().listen)]
    listen: SocketAddr,

    /// Open runs only of these rules [default: the newest version of each]
    #[arg(long, value_name = "RULESET[@VERSION]", value_parser = parse_rules, value_delimiter = ',')]
    allow: Vec<(String, Option<u32>)>,

    /// How long a ticket is good for
    #[arg(long, value_name = "SECONDS", value_parser = seconds())]
    #[arg(default_value_t = Config::default().ticket_life.as_secs())]
    ticket_life: u64,

    /// How many tickets a player may have open for one ruleset, and how many runs with a pass
    #[arg(long, value_name = "N", default_value_t = Config::default().open_tickets)]
    open_tickets: u32,

    /// How long a player of a refereed run has for each command
    #[arg(long, value_name = "SECONDS", value_parser = seconds())]
    #[arg(default_value_t = Config::default().deadline.as_secs())]
    deadline: u64,

    /// How long a refereed run may last
    #[arg(long, value_name = "SECONDS", value_parser = seconds())]
    #[arg(default_value_t = Config::default().run_life.as_secs())]
    run_life: u64,

    /// How long a request may take to arrive
    #[arg(long, value_name = "SECONDS", value_parser = seconds())]
    #[arg(default_value_t = Config::default().request_time.as_secs())]
    request_time: u64,

    /// How many requests may be at work at once; a quarter as many more may carry a log
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    #[arg(default_value_t = Config::default().queue.get() as u16)]
    queue: u16,

    /// How many live runs stay in memory; the others wait on disk
    #[arg(long, value_name = "N", default_value_t = Config::default().live_runs)]
    live_runs: NonZeroUsize,

    #[command(flatten)]
    logging: Logging,

    #[command(flatten)]
    nats: Nats,
}

fn seconds() -> clap::builder::RangedU64ValueParser {
    clap::value_parser!(u64).range(1..=u32::MAX.into())
}

fn parse_address(text: &str) -> std::result::Result<SocketAddr, &'static str> {
    let found = text.to_socket_addrs().ok().and_then(|mut all| all.next());
    found.ok_or("expected a host and a port, such as 127.0.0.1:7377")
}

fn parse_rules(text: &str) -> std::result::Result<(String, Option<u32>), &'static str> {
    let Some((name, version)) = text.split_once('@') else { return Ok((text.to_owned(), None)) };
    Ok((name.to_owned(), Some(version.parse().map_err(|_| "a version is a number")?)))
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let folder = context.own_folder("serve")?;
    if let Some(other) = Client::holding(folder) {
        let (folder, url) = (folder.display(), other.url());
        return Err(Error::new(FAULT, format_args!("the journal in {folder} is served at {url}")));
    }
    let mut config = Config::default();
    (config.listen, config.token, config.allow) = (args.listen, context::token()?, args.allow);
    (config.open_tickets, config.live_runs) = (args.open_tickets, args.live_runs);
    config.queue = NonZeroUsize::new(args.queue.into()).unwrap_or(config.queue);
    [config.ticket_life, config.deadline, config.run_life, config.request_time] =
        [args.ticket_life, args.deadline, args.run_life, args.request_time]
            .map(Duration::from_secs);
    config.nats = args.nats.broker();
    args.logging.start();

    let key = match config.token {
        Some(_) => "REPRISE_TOKEN".to_owned(),
        None => folder.join("backend-key").display().to_string(),
    };
    let failed = |error| match error {
        StartError::Unsupported(lack) => Error::usage(format_args!("--allow: {lack}")),
        StartError::Nats(error) => error.into(),
        other => Error::new(FAULT, other),
    };
    let journal = match Journal::open(folder) {
        Err(JournalError::Missing { .. }) => {
            config.nats.as_ref().map_or(Ok(()), nats::check_unused)?;
            Journal::open_or_create(folder)?
        }
        opened => opened?,
    };
    let server = Server::bind(journal, context.registry.clone(), config).map_err(failed)?;
    if !args.listen.ip().is_loopback() {
        tracing::warn!("tokens travel in the clear; put a TLS proxy in front");
    }
    let (url, mut out) = (server.url(), Out::new());
    match context.json {
        true => out.json(&json!({"url": url, "key_in": key})),
        false => out.line(format_args!("listening on {url}; the backend's key is in {key}")),
    }?;
    out.flush()?;
    server.run().map_err(failed).map(|()| 0)
}

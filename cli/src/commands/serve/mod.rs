//! `reprise serve`

mod plan;
mod serving;
mod standby;
mod stream;

use std::net::{SocketAddr, ToSocketAddrs};
use std::num::{NonZeroU16, NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::TypedValueParser;
use reprise_server::{Client, Network, Options, Origin};
use reprise_service::{FlagReason, Settings};
use serde_json::json;

pub(super) use self::plan::Plan;
use self::stream::Stream;
use crate::broker::Nats;
use crate::context::Context;
use crate::error::{Error, FAULT, Result};
use crate::logging::Logging;
use crate::options::{parse_word, split_version};
use crate::output::Out;
use crate::secrets::ServiceSecrets;
use crate::workers;

pub(super) const ADDRESS: &str = "127.0.0.1:7377";
/// The least time that each open run has left after a start, or under a new leader.
const GRACE: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The address to listen on; port 0 takes a free one
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    #[arg(default_value = ADDRESS)]
    listen: SocketAddr,

    /// Open runs only of these rules [default: the newest version of each]
    #[arg(long, value_name = "RULESET[@VERSION]", value_parser = parse_rules, value_delimiter = ',')]
    allow: Vec<(String, Option<u32>)>,

    /// How long a ticket is good for
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    #[arg(default_value_t = Settings::default().ticket_life.as_secs())]
    ticket_life: u64,

    /// How many tickets a player may have open for one ruleset, and how many runs with a pass
    #[arg(long, value_name = "N", default_value_t = Settings::default().open_tickets)]
    open_tickets: u32,

    /// How long a player of a refereed run has for each command [default: 600 if another person waits, and else no limit]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    deadline: Option<u64>,

    /// How long a refereed run may last
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    #[arg(default_value_t = Settings::default().run_life.as_secs())]
    run_life: u64,

    /// The longest life of a new pass; one that asks for more gets this
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    #[arg(default_value_t = Settings::default().max_pass_life.as_secs())]
    max_pass_life: u64,

    /// How many live runs stay in memory; the others wait on disk
    #[arg(long, value_name = "N", default_value_t = Settings::default().live_runs)]
    live_runs: NonZeroUsize,

    /// How many of those may be runs of modules; the others are played again when next needed
    #[arg(long, value_name = "N", default_value_t = Settings::default().live_module_runs)]
    live_module_runs: NonZeroUsize,

    /// Prune the logs of runs that ended more than this many days ago [default: keep every log]
    #[arg(long, value_name = "DAYS")]
    retention_days: Option<NonZeroU16>,

    /// Always match the nearest player's team, however weak or new. For playtests: it lets anyone supply easy opponents
    #[arg(long)]
    open_pool: bool,

    /// Raise no flags for these reasons: copy, win_trading, timing, bot or similar_name
    #[arg(long, value_name = "REASON", value_parser = parse_word::<FlagReason>, value_delimiter = ',')]
    ignore_flags: Vec<FlagReason>,

    /// Note the journal's head in this file, to find out if an old copy of its folder is put back [default: in the user's state folder]
    #[arg(long, value_name = "FILE")]
    head_file: Option<PathBuf>,

    #[command(flatten)]
    logging: Logging,

    #[command(flatten)]
    http: Http,

    #[command(flatten)]
    nats: Nats,

    /// Go on while NATS is away, with no standby. A write is then acknowledged before it is copied, and can be lost with this machine
    #[arg(long, requires = "nats", help_heading = "NATS")]
    nats_alone: bool,

    /// Have workers replay the logs of modules. They and the service need the same REPRISE_WORKER_SECRET
    #[arg(long, requires = "nats", help_heading = "NATS")]
    workers: bool,
}

#[derive(clap::Args)]
#[group(skip)]
struct Http {
    /// Let only web pages of these origins read answers [default: any]
    #[arg(long, value_name = "ORIGIN", value_delimiter = ',', help_heading = "Clients")]
    allow_origin: Vec<Origin>,

    /// Believe X-Forwarded-For from these addresses or ranges, such as 127.0.0.1 or 10.0.0.0/8
    #[arg(long, value_name = "CIDR", value_delimiter = ',', help_heading = "Clients")]
    trusted_proxy: Vec<Network>,

    /// How long a request may take to arrive, and an answer may go unread
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, help_heading = "Clients")]
    #[arg(default_value_t = Options::default().request_time.as_secs())]
    request_time: u64,

    /// How many requests may be at work at once, for the players and again for the backend; a quarter as many
    /// more may carry a log
    #[arg(long, value_name = "N", help_heading = "Clients", default_value_t = Options::default().queue)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=4096).try_map(NonZeroU16::try_from))]
    queue: NonZeroU16,

    /// How many connections may be open
    #[arg(long, value_name = "N", value_parser = up_to_a_million(), help_heading = "Clients")]
    #[arg(default_value_t = Options::default().connections)]
    connections: NonZeroU32,

    /// How many requests one player may send in a second
    #[arg(long, value_name = "N", value_parser = up_to_a_million(), help_heading = "Clients")]
    #[arg(default_value_t = Options::default().player_rate)]
    player_rate: NonZeroU32,

    /// How many requests without a valid token one address may send in a second
    #[arg(long, value_name = "N", value_parser = up_to_a_million(), help_heading = "Clients")]
    #[arg(default_value_t = Options::default().address_rate)]
    address_rate: NonZeroU32,

    /// How much of a core one player may use for live play, and again for replays and submissions
    #[arg(long, value_name = "PERCENT", help_heading = "Clients", default_value_t = Options::default().player_cpu)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=200).try_map(NonZeroU16::try_from))]
    player_cpu: NonZeroU16,
}

impl From<Http> for Options {
    fn from(http: Http) -> Self {
        Self {
            request_time: Duration::from_secs(http.request_time),
            queue: http.queue,
            connections: http.connections,
            player_rate: http.player_rate,
            address_rate: http.address_rate,
            player_cpu: http.player_cpu,
            origins: http.allow_origin,
            trusted_proxies: http.trusted_proxy,
        }
    }
}

fn up_to_a_million() -> impl TypedValueParser<Value = NonZeroU32> {
    clap::value_parser!(u32).range(1..=1_000_000).try_map(NonZeroU32::try_from)
}

fn parse_seconds(text: &str) -> std::result::Result<u64, &'static str> {
    let seconds = text.trim().parse::<NonZeroU32>();
    seconds
        .map(|seconds| seconds.get().into())
        .map_err(|_| "expected a whole number of seconds from 1, with no unit")
}

pub(super) fn parse_address(text: &str) -> std::result::Result<SocketAddr, &'static str> {
    let found = text.to_socket_addrs().ok().and_then(|mut all| all.next());
    found.ok_or("expected a host and a port, such as 127.0.0.1:7377")
}

fn parse_rules(text: &str) -> std::result::Result<(String, Option<u32>), &'static str> {
    split_version(text.trim()).map(|(name, version)| (name.to_owned(), version))
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let folder = context.own_folder("serve")?;
    check_unserved(folder)?;
    let secrets = ServiceSecrets::read(folder)?;
    let broker = args.nats.broker()?;
    args.logging.start();
    let workers = broker.as_ref().filter(|_| args.workers).map(|it| workers::connect(it, context));
    let settings = Settings {
        workers: workers.transpose()?,
        backend_key: secrets.backend_key,
        token_secret: secrets.token_secret,
        allow: args.allow,
        open_pool: args.open_pool,
        ignored_flags: args.ignore_flags,
        ticket_life: Duration::from_secs(args.ticket_life),
        open_tickets: args.open_tickets,
        deadline: args.deadline.map(Duration::from_secs),
        run_life: Duration::from_secs(args.run_life),
        grace: Some(GRACE),
        removals_file: None,
        max_pass_life: Duration::from_secs(args.max_pass_life),
        live_runs: args.live_runs,
        live_module_runs: args.live_module_runs,
        retention: args
            .retention_days
            .map(|days| Duration::from_secs(u64::from(days.get()) * 86_400)),
    };
    let options = Options::from(args.http);
    let stream = broker.map(|broker| Stream::new(broker, &settings, args.nats_alone, folder));
    let stream = stream.transpose()?;
    let plan = Plan {
        address: args.listen,
        settings,
        options,
        stream,
        notes_head: true,
        head_file: args.head_file,
    };
    plan.serve(context, |url| announce(url, &secrets.key_source, context))
}

/// Refuses a journal that another process serves.
pub(super) fn check_unserved(folder: &Path) -> Result<()> {
    let Some(other) = Client::holding(folder) else { return Ok(()) };
    Err(Error::new(
        FAULT,
        format_args!("the journal in {} is served at {}", folder.display(), other.url()),
    ))
}

fn announce(url: &str, key_source: &str, context: &Context) -> Result<()> {
    let mut out = Out::new();
    match context.json {
        true => out.json(&json!({"url": url, "key_in": key_source})),
        false => out.line(format_args!("listening on {url}; the backend's key is in {key_source}")),
    }?;
    out.flush()
}

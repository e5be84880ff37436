//! The log of a command that runs until it is stopped.

use reprise_core::spelling;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::escape::Escaping;

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Logging {
    /// What to log, as JSON lines on standard error: off, error, warn, info or debug
    #[arg(long, value_name = "LEVEL", default_value = "info", value_parser = parse_level)]
    log_level: LevelFilter,
}

fn parse_level(word: &str) -> Result<LevelFilter, String> {
    let levels = ["off", "error", "warn", "info", "debug"];
    word.parse().map_err(|_| format!("no level has that name; {}", spelling::hint(word, levels)))
}

impl Logging {
    /// The NATS client's own lines are left out: they can hold a URL with its password.
    pub(crate) fn start(&self) {
        let lines = tracing_subscriber::fmt::layer().json().flatten_event(true).with_target(false);
        let lines =
            lines.log_internal_errors(false).with_writer(|| Escaping::new(std::io::stderr()));
        let wanted =
            Targets::new().with_default(self.log_level).with_target("async_nats", LevelFilter::OFF);
        tracing_subscriber::registry().with(lines).with(wanted).try_init().ok();
    }
}

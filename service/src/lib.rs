//! The service: it verifies submissions, referees live runs, matches players and rates them, for any
//! game in a [`Registry`](reprise_core::Registry).
//!
//! This crate has no HTTP, and it reads the time from a [`Clock`] that it is given. Each module of
//! [`requests`] holds what a caller can ask for, as plain functions that block until their work is
//! durable. `reprise-server` puts a route in front of each.
//!
//! ```
//! use std::sync::Arc;
//!
//! use reprise_core::Registry;
//! use reprise_journal::Journal;
//! use reprise_service::requests::opening;
//! use reprise_service::{Caller, Key, Service, Settings, SystemClock};
//! use serde_json::json;
//!
//! let folder = tempfile::tempdir()?;
//! let journal = Arc::new(Journal::open_or_create(&folder)?);
//! let clock = Arc::new(SystemClock::default());
//! let service = Service::start(journal, Registry::builtin()?, Settings::default(), clock)?;
//!
//! let request = json!({"ruleset": "xiangqi", "custody": "refereed", "players": ["ann", "bo"]});
//! let opened = opening::open(&service, &Caller::Key(Key::backend()), &serde_json::from_value(request)?, None)?;
//! assert_eq!(json!(opened)["ratings"], json!([1000, 1000]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod access;
mod annulment;
mod arrivals;
mod attempts;
mod audit;
mod authentication;
mod automation;
mod bans;
mod blame;
mod blueprint;
mod cache;
mod caller;
mod challenge;
mod challenge_runs;
mod clock;
mod copies;
mod delegation;
pub mod deliveries;
mod ending;
mod erasure;
mod error;
mod evidence;
mod flag;
mod flagging;
mod games;
mod grace;
pub mod inspection;
mod invitation;
mod key;
mod keys;
mod ladder;
mod live;
mod live_seeds;
mod locks;
mod matching;
mod mentions;
pub mod moving;
mod named_keys;
mod new_run;
mod open_seat;
mod outline;
mod pace;
mod pairing;
mod passes;
mod progress;
mod queue;
mod referee;
mod rejected_log;
mod rematches;
mod removals_file;
pub mod requests;
mod resemblance;
mod reserved_names;
mod restore;
mod seasons;
mod seat_token;
mod secrets;
mod series;
mod service;
mod settings;
mod setup;
mod similar_names;
mod standing;
mod start;
mod status;
pub mod sweeper;
mod timing;
mod upgrade;
pub mod upkeep;
mod webhook;
mod webhook_progress;

pub use arrivals::Arrival;
pub use caller::{Caller, Pass};
pub use clock::{Clock, ManualClock, SystemClock};
pub use error::{Error, ErrorKind, Result};
pub use flag::FlagReason;
pub use key::{Key, Role};
pub use open_seat::OpenSeat;
pub use secrets::{check_key, check_token_secret};
pub use service::{Counters, Service};
pub use settings::Settings;
pub use start::StartError;
pub use status::Status;

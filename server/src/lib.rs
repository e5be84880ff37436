//! The service: it verifies submissions, referees live runs, matches players and rates them, for any
//! game in a [`Registry`](reprise_core::Registry). `docs/service.md` gives the routes.
//!
//! ```
//! use reprise_core::Registry;
//! use reprise_journal::Journal;
//! use reprise_server::{Config, Server};
//!
//! let folder = tempfile::tempdir()?;
//! let mut config = Config::default();
//! config.listen = "127.0.0.1:0".parse()?;
//! let server = Server::bind(Journal::open_or_create(&folder)?, Registry::builtin()?, config)?;
//!
//! let health = format!("{}/healthz", server.url());
//! std::thread::spawn(|| server.run()); // until SIGINT or SIGTERM
//! let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
//! assert_eq!(agent.get(health).call()?.status(), 200);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[doc(hidden)]
pub mod archive;
mod beacon;
mod blame;
mod cache;
mod challenge;
mod client;
mod clock;
mod config;
mod ending;
mod evidence;
mod http;
mod keys;
mod live;
mod locks;
mod matching;
pub mod nats;
mod problem;
mod routes;
mod secrets;
mod service;
mod signals;
mod standing;
mod sweeper;

#[doc(hidden)]
pub use client::Client;
pub use config::Config;
pub use http::{Server, StartError};
pub use secrets::check_key;

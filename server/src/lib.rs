//! The HTTP interface of a [`Service`](reprise_service::Service): routes, tokens, limits and the
//! OpenAPI document. `docs/service.md` lists the routes, and `docs/limits.md` the limits.
//!
//! Handlers decide nothing about games. Each one reads its request, calls `reprise-service` on another
//! thread, and writes the answer.

mod admission;
mod app;
mod auth;
mod body;
mod certificates;
mod client;
mod connections;
mod cors;
mod cpu_share;
mod discovery;
mod embedded;
mod extract;
mod health;
mod identity;
mod inspection;
mod listener;
mod metrics;
mod openapi;
mod options;
mod problem;
mod response;
mod routes;
mod server;
mod shares;
mod socket;
mod standby;
mod system;
mod watchers;
mod webhooks;
mod work;

pub use certificates::PrivateCa;
pub use client::Client;
pub use cors::Origin;
pub use embedded::Embedded;
pub use identity::Network;
pub use listener::{Listener, PassedOn, listen};
pub use metrics::Gauge;
pub use options::Options;
pub use server::Server;
pub use standby::{Leader, Standby};
pub use ureq::http::Method;

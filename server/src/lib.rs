//! The HTTP interface of a [`Service`](reprise_service::Service): routes, tokens, limits and the
//! OpenAPI document. `docs/service.md` lists the routes.
//!
//! Handlers decide nothing about games. Each one reads its request, calls one function of
//! `reprise-service` on a blocking thread, and writes the answer.

mod app;
mod auth;
mod certificates;
mod client;
mod discovery;
mod extract;
mod metrics;
mod openapi;
mod problem;
mod response;
mod routes;
mod server;

pub use app::Limits;
pub use certificates::PrivateCa;
pub use client::Client;
pub use server::Server;

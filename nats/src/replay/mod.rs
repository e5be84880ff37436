//! Replays that workers do for a service.
//!
//! These are plain NATS messages, which the broker never stores, and each is sealed with a secret that only the
//! service and its workers have. The service calls the roll twice a second, and sends each request to one worker
//! that has answered. It uses no queue group, because anyone could join that and swallow requests.

mod client;
mod messages;
mod roster;
mod server;

pub use client::ReplayWorkers;
pub use messages::ReplayKey;
pub(crate) use server::Replays;

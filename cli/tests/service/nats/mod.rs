//! The pipelines on NATS. Each test starts a `nats-server` of its own, so they run with `--ignored`.

mod access;
mod broker;
mod cluster;
mod copy;
mod erasure;
mod failover;
mod modules;
mod proxy;
mod queue;
mod standby;
mod traffic;
mod wire;

//! The pipelines on NATS. Each test starts a `nats-server` of its own, so they run with `--ignored`.

mod access;
mod broker;
mod cluster;
mod copy;
mod erasure;
mod failover;
mod limits;
mod modules;
mod outages;
mod proxy;
mod queue;
mod released;
mod replays;
mod standby;
mod traffic;
mod wire;

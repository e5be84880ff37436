//! `reprise serve`, as its clients meet it: the real binary, over loopback.

#![cfg(unix)]

mod client;
mod endpoint;
mod launch;
mod offline;
mod opened_run;
mod played;
mod process;
mod raw;

mod access;
mod browsers;
mod challenges;
mod commands;
mod configuration;
mod deadlines;
mod demo;
mod erasure;
mod fairness;
mod feed;
mod flags;
mod hidden;
mod keys;
mod limits;
mod listings;
mod moderation;
mod modules;
mod moving;
mod nats;
mod operations;
mod operator_commands;
mod opponents;
mod passes;
mod ratings;
mod receipts;
mod refereed;
mod rejections;
mod released;
mod remote;
mod replays;
mod restore;
mod roles;
mod scouting;
mod secrets;
mod soak;
mod submissions;
mod tickets;
mod updates;
mod webhooks;

use std::time::{Duration, Instant};

use serde_json::Value;

/// How long anything may take on a loaded machine before a test gives up.
const PATIENCE: Duration = Duration::from_secs(60);

/// Polls until there is a value.
#[track_caller]
fn until<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string"))
}

#[track_caller]
fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no array"))
}

/// Some fields of an object, as an array.
fn fields(object: &Value, keys: &str) -> Value {
    keys.split(' ').map(|key| object[key].clone()).collect()
}

/// One field of every object, as an array.
fn each(objects: &[Value], key: &str) -> Value {
    objects.iter().map(|object| object[key].clone()).collect()
}

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn joined(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

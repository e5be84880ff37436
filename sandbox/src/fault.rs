//! The ways in which a module fails. Each has one of three codes.

use std::fmt::Display;

use reprise_engine::Panic;
use wasmtime::Trap;

use crate::limits::{MESSAGE_CHARS, OUTPUT_BYTES};

pub(crate) type Result<T> = std::result::Result<T, Panic>;

const OUT_OF_FUEL: &str = "out_of_fuel";
const OUT_OF_MEMORY: &str = "out_of_memory";

/// An error of the game's own, or an answer that breaks the rules of the world.
pub(crate) fn trap(cause: impl Display) -> Panic {
    Panic::new("trap", shortened(&cause.to_string()))
}

pub(crate) fn out_of_fuel(limit: u64, what: &str) -> Panic {
    Panic::new(
        OUT_OF_FUEL,
        format_args!("the module went past its limit of {limit} fuel for {what}"),
    )
}

pub(crate) fn out_of_memory(limit: usize) -> Panic {
    let limit = limit >> 20;
    Panic::new(
        OUT_OF_MEMORY,
        format_args!("the module went past its limit of {limit} MiB of memory"),
    )
}

pub(crate) fn output_too_large() -> Panic {
    let limit = OUTPUT_BYTES >> 20;
    Panic::new(
        OUT_OF_MEMORY,
        format_args!("the module went past its limit of {limit} MiB of output"),
    )
}

/// Puts an error of wasmtime into the game developer's terms.
pub(crate) fn of(error: &wasmtime::Error, event_fuel: u64) -> Panic {
    if let Some(raised) = error.downcast_ref::<Panic>() {
        return raised.clone();
    }
    // wasmtime has no public type for the last two errors.
    let cause = error.root_cause().to_string();
    match error.downcast_ref::<Trap>() {
        Some(Trap::OutOfFuel) => out_of_fuel(event_fuel, "one event or query"),
        Some(Trap::StackOverflow) => {
            trap("the module's call stack overflowed, as in endless recursion")
        }
        None if cause.contains("fuel allocated for hostcalls") => output_too_large(),
        None if cause.starts_with("unknown import") => {
            let function = cause.split('`').nth(1).unwrap_or_default();
            trap(format_args!(
                "the module called `{function}`, but a game has no clock, files, network or entropy"
            ))
        }
        _ => trap(cause),
    }
}

/// The start of a message from a module, which could be megabytes long.
pub(crate) fn shortened(message: &str) -> String {
    match message.char_indices().nth(MESSAGE_CHARS) {
        Some((end, _)) => format!("{}…", &message[..end]),
        None => message.to_owned(),
    }
}

/// Unwinds with a module's failure, as a built-in game's panic would.
pub(crate) trait OrRaise<T> {
    fn or_raise(self) -> T;
}

impl<T> OrRaise<T> for Result<T> {
    fn or_raise(self) -> T {
        self.unwrap_or_else(|fault| fault.raise())
    }
}

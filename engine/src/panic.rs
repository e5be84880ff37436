//! Turns a panic into a value, so that a bug in one game's rules cannot end a whole batch or service.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe, Location};

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static LAST_LOCATION: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// A panic that has been caught, or the failure of a module. In a game's rules it is their bug, and never the
/// player's fault.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the rules {}: {message}", if *code == PANIC { "panicked" } else { "failed" })]
pub struct Panic {
    code: &'static str,
    message: String,
}

const PANIC: &str = "panic";

impl Panic {
    /// A failure of rules that cannot panic themselves, such as a module that runs out of fuel.
    pub fn new(code: &'static str, message: impl std::fmt::Display) -> Self {
        Self { code, message: message.to_string() }
    }

    /// Unwinds to the nearest [`catch_panic`], which returns this. Nothing is printed.
    pub fn raise(self) -> ! {
        panic::resume_unwind(Box::new(self))
    }

    /// The code of its `engine_fault`: `panic`, or what [`new`](Self::new) was given.
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// What the panic said, with its place in the source if [`quiet_caught_panics`] was called.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// Runs `work`, and returns a panic in it as an error. Whatever `work` was changing when it
/// panicked may be half changed, and must not be used again.
#[inline]
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    let was_catching = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    result.map_err(describe)
}

#[cold]
fn describe(payload: Box<dyn std::any::Any + Send>) -> Panic {
    if let Some(raised) = payload.downcast_ref::<Panic>() {
        return raised.clone();
    }
    let formatted = || payload.downcast_ref::<String>().map(String::as_str);
    let message = payload.downcast_ref::<&str>().copied().or_else(formatted);
    let place = LAST_LOCATION.take().map(|place| format!(" (at {place})")).unwrap_or_default();
    Panic::new(PANIC, format_args!("{}{place}", message.unwrap_or("no message")))
}

/// Stops the panics that [`catch_panic`] catches from printing, and adds their place in the source
/// to each [`Panic`]. Panics at a place for which `is_reported_elsewhere` holds do not print either.
///
/// This replaces the panic hook of the whole process, so call it from `main`.
pub fn quiet_caught_panics(is_reported_elsewhere: fn(&Location<'_>) -> bool) {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if IS_CATCHING.get() {
            LAST_LOCATION.set(info.location().map(ToString::to_string));
        } else if !info.location().is_some_and(is_reported_elsewhere) {
            print(info);
        }
    }));
}

//! What a module may use. Going past any of these is an `engine_fault`.

/// The limits that an operator can set. Fuel is wasmtime's count of work, about one for each instruction.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// The fuel for one event, or for one query such as a view.
    pub event_fuel: u64,
    /// The fuel for all the events of a run. Queries and refused commands do not count.
    pub run_fuel: u64,
    /// The bytes of memory in one instance.
    pub memory: usize,
}

/// An event gets as much fuel as lets an endless loop end within about a second. That is enough for every
/// example but the last move of `examples/boardgame`.
impl Default for Limits {
    fn default() -> Self {
        Self { event_fuel: 4_000_000_000, run_fuel: 200_000_000_000, memory: 256 << 20 }
    }
}

/// Bytes in a state, in an answer, in a frame, or in all the effects of one event. Parsed JSON can take forty
/// times its text in memory.
pub(crate) const OUTPUT_BYTES: usize = 4 << 20;

/// Bytes of call stack. The thread must have room for them, and Rust gives a thread 2 MiB.
pub(crate) const STACK_BYTES: usize = 1 << 20;

/// The fuel that a call to the host costs, since wasmtime does not count the host's time.
pub(crate) const HOST_CALL_FUEL: u64 = 500;

/// An event whose frames are being shown gets this many times the fuel, since building them can take far
/// longer than playing it.
pub(crate) const FRAMES_FUEL_FACTOR: u64 = 10;

/// Characters kept of a refusal's or an error's message.
pub(crate) const MESSAGE_CHARS: usize = 2000;

/// Entries in one table of functions. Python's has about ten thousand.
pub(crate) const TABLE_ELEMENTS: usize = 100_000;

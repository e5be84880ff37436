//! The host's side of an instance: the functions that a module imports, and its limit on memory.

use std::sync::Arc;

use reprise_engine::{Draw, Frame, Observer, Seed, Stream};
use scoped_tls_hkt::scoped_thread_local;
use serde_json::Value;
use wasmtime::component::Linker;
use wasmtime::{ResourceLimiter, Result, StoreContextMut, Trap};

use crate::bindings::HOST;
use crate::fault;
use crate::limits::{FRAMES_FUEL_FACTOR, HOST_CALL_FUEL, Limits, OUTPUT_BYTES, TABLE_ELEMENTS};
use crate::names::Names;

// wasmtime's store cannot hold a borrow, so the observer of the current call is kept here.
scoped_thread_local!(static mut OBSERVER: for<'a> &'a mut dyn Observer);

/// The most core instances, tables and memories in one component. Python's has a few dozen instances.
const MOST_INSTANCES: usize = 1000;
const MOST_TABLES: usize = 100;
const MOST_MEMORIES: usize = 4;

/// The most draws of one event that an observer is told of.
const MOST_DRAWS: usize = 50_000;
/// An effect counts as at least this much output, since even an empty one takes memory.
const LEAST_EFFECT_BYTES: usize = 64;

/// Where the random numbers of one call come from.
pub(crate) enum Random {
    /// The run's stream for this event. Most events draw nothing, so it is made on the first draw.
    Event(Seed, u32),
    Stream(Box<Stream>),
}

impl Random {
    /// For a query, which must learn nothing about the run's seed.
    pub(crate) const UNRELATED: Self = Self::Event(Seed([0; 32]), 0);

    fn below(&mut self, bound: u32) -> u32 {
        match self {
            Self::Stream(stream) => stream.below(bound),
            Self::Event(seed, event) => {
                *self = Self::Stream(Box::new(seed.stream("module", *event)));
                self.below(bound)
            }
        }
    }
}

/// What the host keeps for the length of one call.
pub(crate) struct Call {
    pub(crate) random: Random,
    /// The fuel that has been added for building frames.
    pub(crate) extra_fuel: u64,
    is_observed: bool,
    effect_bytes: usize,
    draws: usize,
}

impl Call {
    pub(crate) fn new(random: Random, is_observed: bool) -> Self {
        Self { random, extra_fuel: 0, is_observed, effect_bytes: 0, draws: 0 }
    }
}

/// The data of wasmtime's store.
pub(crate) struct Host {
    pub(crate) call: Call,
    pub(crate) limits: Limits,
    names: Arc<Names>,
    memory_used: usize,
}

impl Host {
    pub(crate) fn new(limits: Limits, names: Arc<Names>) -> Self {
        Self { call: Call::new(Random::UNRELATED, false), limits, names, memory_used: 0 }
    }

    fn observe(&self, report: impl FnOnce(&mut dyn Observer)) {
        if self.call.is_observed {
            OBSERVER.with(|observer| report(observer));
        }
    }

    fn below(&mut self, bound: u32) -> u32 {
        let value = self.call.random.below(bound);
        self.report_draw("random", bound, value);
        value
    }

    /// An observer keeps each draw, so those past [`MOST_DRAWS`] in one event are not reported.
    fn report_draw(&mut self, name: &str, bound: u32, value: u32) {
        if self.call.is_observed && self.call.draws < MOST_DRAWS {
            self.call.draws += 1;
            let name = self.names.intern(name).unwrap_or("random");
            self.observe(|observer| observer.draw(Draw::new(name, bound, value)));
        }
    }

    /// Counts what an observer is about to keep.
    fn count_output(&mut self, bytes: usize) -> Result<()> {
        self.call.effect_bytes += bytes;
        if self.call.effect_bytes > OUTPUT_BYTES {
            Err(fault::output_too_large().into())
        } else {
            Ok(())
        }
    }

    /// Going past the limit is a trap and not a failed allocation. The game could catch that, and turn it into
    /// a refusal that blames the player.
    fn grow(&mut self, bytes: usize, is_within_own_maximum: bool) -> Result<bool> {
        self.memory_used = self.memory_used.saturating_add(bytes);
        if self.memory_used > self.limits.memory || !is_within_own_maximum {
            return Err(fault::out_of_memory(self.limits.memory.min(self.memory_used)).into());
        }
        Ok(true)
    }
}

impl ResourceLimiter for Host {
    fn memory_growing(
        &mut self,
        current: usize,
        desired: usize,
        maximum: Option<usize>,
    ) -> Result<bool> {
        self.grow(desired - current, maximum.is_none_or(|maximum| desired <= maximum))
    }

    fn table_growing(
        &mut self,
        current: usize,
        desired: usize,
        maximum: Option<usize>,
    ) -> Result<bool> {
        if desired > maximum.unwrap_or(usize::MAX).min(TABLE_ELEMENTS) {
            return Err(fault::trap("one of the module's tables has too many entries").into());
        }
        self.grow((desired - current) * size_of::<usize>(), true)
    }

    /// The machine itself has no memory to give.
    fn memory_grow_failed(&mut self, _: wasmtime::Error) -> Result<()> {
        Err(fault::out_of_memory(self.limits.memory).into())
    }

    fn table_grow_failed(&mut self, error: wasmtime::Error) -> Result<()> {
        self.memory_grow_failed(error)
    }

    fn instances(&self) -> usize {
        MOST_INSTANCES
    }

    fn tables(&self) -> usize {
        MOST_TABLES
    }

    fn memories(&self) -> usize {
        MOST_MEMORIES
    }
}

/// Runs a call into the module, with `observer` taking what it reports.
pub(crate) fn observed<T>(observer: Option<&mut dyn Observer>, call: impl FnOnce() -> T) -> T {
    match observer {
        Some(observer) => OBSERVER.set(observer, call),
        None => call(),
    }
}

type Context<'a> = StoreContextMut<'a, Host>;

pub(crate) fn add_to_linker(linker: &mut Linker<Host>) -> Result<()> {
    let mut host = linker.instance(HOST)?;
    host.func_wrap("below", below)?;
    host.func_wrap("fraction", fraction)?;
    host.func_wrap("effect", effect)?;
    host.func_wrap("draw", draw)?;
    host.func_wrap("wants-frame", wants_frame)?;
    host.func_wrap("frame", frame)?;
    host.func_wrap("fail", fail)
}

/// Takes the fuel for a call that passes this many bytes.
fn charge(store: &mut Context<'_>, bytes: usize) -> Result<()> {
    let left = store.get_fuel()?.checked_sub(HOST_CALL_FUEL + bytes as u64);
    store.set_fuel(left.ok_or(Trap::OutOfFuel)?)
}

fn parse(json: &str, what: &str) -> Result<Value> {
    let invalid = |error| fault::trap(format_args!("{what} is not valid JSON: {error}")).into();
    serde_json::from_str(json).map_err(invalid)
}

fn below(mut store: Context<'_>, (bound,): (u32,)) -> Result<(u32,)> {
    charge(&mut store, 0)?;
    Ok((store.data_mut().below(bound),))
}

fn fraction(mut store: Context<'_>, (): ()) -> Result<(f64,)> {
    charge(&mut store, 0)?;
    let high = u64::from(store.data_mut().below(1 << 27));
    let low = u64::from(store.data_mut().below(1 << 26));
    Ok((((high << 26) + low) as f64 / (1_u64 << 53) as f64,))
}

fn effect(mut store: Context<'_>, (json,): (String,)) -> Result<()> {
    charge(&mut store, json.len())?;
    let host = store.data_mut();
    if host.call.is_observed {
        host.count_output(json.len().max(LEAST_EFFECT_BYTES))?;
        let effect = parse(&json, "an effect")?;
        host.observe(|observer| observer.effect(effect));
    }
    Ok(())
}

fn draw(mut store: Context<'_>, (name, bound, value): (String, u32, u32)) -> Result<()> {
    charge(&mut store, name.len())?;
    store.data_mut().report_draw(&name, bound, value);
    Ok(())
}

fn wants_frame(mut store: Context<'_>, (): ()) -> Result<(bool,)> {
    charge(&mut store, 0)?;
    let mut is_wanted = false;
    store.data().observe(|observer| is_wanted = observer.wants_frame());
    if is_wanted && store.data().call.extra_fuel == 0 {
        let extra_fuel = store.data().limits.event_fuel.saturating_mul(FRAMES_FUEL_FACTOR - 1);
        store.data_mut().call.extra_fuel = extra_fuel;
        store.set_fuel(store.get_fuel()?.saturating_add(extra_fuel))?;
    }
    // Once the extra fuel is spent, the event goes on without frames, and still has all of its own.
    Ok((is_wanted && store.get_fuel()? > store.data().limits.event_fuel,))
}

fn frame(
    mut store: Context<'_>,
    (json, drawing, is_public): (String, Option<String>, bool),
) -> Result<()> {
    charge(&mut store, json.len())?;
    if store.data().call.is_observed {
        let state = parse(&json, "a frame")?;
        let frame =
            if is_public { Frame::public(state, drawing) } else { Frame::private(state, drawing) };
        store.data().observe(|observer| observer.frame(frame));
    }
    Ok(())
}

fn fail(_: Context<'_>, (message,): (String,)) -> Result<()> {
    Err(fault::trap(message).into())
}

//! Reuses the memory of finished instances. For a quick game, mapping fresh memory takes a fifth of a run's
//! time, and unmapping it interrupts every other core.
//!
//! wasmtime's pool has a fixed size and fixed limits, so it only ever saves time: a module or an instance that
//! does not fit gets memory of its own.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use wasmtime::component::Component;
use wasmtime::{Engine, PoolingAllocationConfig};

use crate::bindings::GamePre;
use crate::compile::{engine_config, link_component};
use crate::host::Host;
use crate::limits::TABLE_ELEMENTS;

/// Making the pool copies the module's code, which is not worth it for a few runs.
const INSTANCES_BEFORE_POOLING: u32 = 50;
/// Each slot reserves about 4 GiB of addresses, and no memory.
const SLOTS_FOR_EACH_CORE: u32 = 4;
/// This much of a slot is reset by copying, and the rest is given back to the system. wasmtime can
/// instead reset only the pages that have changed (`pagemap_scan`), which takes a tenth less time for a quick
/// game. That is still experimental, and one page that it missed could make an honest log diverge.
const RESIDENT_BYTES: usize = 4 << 20;
const RESIDENT_TABLE_BYTES: usize = 64 << 10;

#[derive(Default)]
pub(crate) struct Pool {
    requests: AtomicU32,
    linked: OnceLock<Option<GamePre<Host>>>,
}

impl Pool {
    /// The same module as `linked`, with its instances in the pool, once that is worth having.
    pub(crate) fn get(&self, linked: &GamePre<Host>) -> Option<&GamePre<Host>> {
        if self.linked.get().is_none()
            && self.requests.fetch_add(1, Ordering::Relaxed) < INSTANCES_BEFORE_POOLING
        {
            return None;
        }
        self.linked.get_or_init(|| pooled(linked.instance_pre().component())).as_ref()
    }
}

fn pooled(component: &Component) -> Option<GamePre<Host>> {
    let slots = SLOTS_FOR_EACH_CORE * std::thread::available_parallelism().ok()?.get() as u32;
    let mut pool = PoolingAllocationConfig::new();
    pool.total_memories(slots)
        .total_tables(slots * 8)
        .table_elements(TABLE_ELEMENTS)
        .table_keep_resident(RESIDENT_TABLE_BYTES)
        .linear_memory_keep_resident(RESIDENT_BYTES);
    let engine = Engine::new(engine_config().allocation_strategy(pool)).ok()?;
    let code = component.serialize().ok()?;
    // SAFETY: the bytes come straight from `serialize`.
    #[allow(
        unsafe_code,
        reason = "the safe way to get a component into another engine is to compile it again"
    )]
    let component = unsafe { Component::deserialize(&engine, code) }.ok()?;
    link_component(&component).ok()
}

//! Tidies the heap before the module's memory is stored.

use std::arch::wasm32;
use std::hint::black_box;

const WASM_PAGE_BYTES: usize = 1 << 16;

/// Takes every free block of the heap out of use.
///
/// Constructing a game leaves free blocks all over its memory, and a run's allocations would land in
/// them. The host copies each page that a run writes to, so a run is faster if its allocations lie
/// side by side in new memory.
pub(super) fn fill_gaps() {
    let end = wasm32::memory_size(0) * WASM_PAGE_BYTES;
    for bytes in [4096, 512, 64, 8] {
        while leaked_block(bytes) < end {}
    }
}

/// The block's address. The optimiser would remove an allocation that it knows to be unused.
fn leaked_block(bytes: usize) -> usize {
    black_box(Vec::<u8>::with_capacity(bytes)).leak().as_ptr().addr()
}

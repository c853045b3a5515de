//! What the peers with a heap share: an allocator that knows its peak, and their vocabulary.

#![no_std]

use core::alloc::{GlobalAlloc, Layout};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cortex_m as _;
use embedded_alloc::TlsfHeap;

const CONVERTED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/vocab"));

/// `cargo xtask peers` takes the size of the tables from this symbol.
pub static VOCAB: [u8; CONVERTED.len()] = *CONVERTED.first_chunk().unwrap();

#[global_allocator]
static HEAP: Heap = Heap { blocks: TlsfHeap::empty(), used: AtomicUsize::new(0), peak: AtomicUsize::new(0) };

struct Heap {
    blocks: TlsfHeap,
    used: AtomicUsize,
    peak: AtomicUsize,
}

// SAFETY: the inner heap does the allocating, and this only counts.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let used = self.used.load(Relaxed) + layout.size();
        self.used.store(used, Relaxed);
        self.peak.store(self.peak.load(Relaxed).max(used), Relaxed);
        // SAFETY: the caller's promise.
        unsafe { self.blocks.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        self.used.store(self.used.load(Relaxed) - layout.size(), Relaxed);
        // SAFETY: the caller's promise.
        unsafe { self.blocks.dealloc(block, layout) }
    }
}

/// Measures the encoder that `start` makes.
pub fn measure<E: FnMut(&str, &mut [u32]) -> Option<usize>>(start: impl FnOnce() -> E) -> ! {
    let output = harness::job().output;
    let taken = (output.offset + output.len) as usize;
    // SAFETY: this runs once, and nothing else uses the memory after the output.
    unsafe { HEAP.blocks.init(harness::JOB.addr() + taken, harness::protocol::JOB_SPACE - taken) };
    harness::measure_with_heap(start(), || HEAP.peak.load(Relaxed))
}

/// Hands a peer's ids to the harness.
pub fn copy_out(ids: &[u32], output: &mut [u32]) -> Option<usize> {
    output.get_mut(..ids.len())?.copy_from_slice(ids);
    Some(ids.len())
}

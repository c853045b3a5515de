//! Runs a piece of work on each input of the host's job, and reports its time, stack and output.
//!
//! Nothing here may need `memcpy`, division or the like: the work must pay for those itself.

#![no_std]

pub mod entry_points;
pub mod protocol;
mod stack;

use core::slice;

use bytemuck::Pod;
use protocol::{Answer, Job, Span};
use semihosting::io::Write;

/// RAM that the firmware's memory map leaves alone. The host puts the job there.
pub const JOB: *mut u8 = if cfg!(target_arch = "arm") { 0x2100_0000 } else { 0x8100_0000_usize } as *mut u8;

// The clock starts before RAM is initialized, so that start-up time includes that.
#[cfg(target_arch = "arm")]
core::arch::global_asm!(
    ".section .text.__pre_init, \"ax\"",
    ".global __pre_init",
    ".thumb_func",
    "__pre_init: ldr r0, ={start}",
    "bx r0",
    ".ltorg",
    start = sym start_clock,
);

#[cfg(target_arch = "arm")]
extern "C" fn start_clock() {
    board::start_clock();
}

/// A type that the host sends inputs as.
pub trait Input {
    /// # Safety
    /// `bytes` must be a valid and aligned value of the type.
    unsafe fn from_bytes(bytes: &[u8]) -> &Self;
}

impl Input for str {
    unsafe fn from_bytes(bytes: &[u8]) -> &Self {
        // SAFETY: the caller's promise.
        unsafe { str::from_utf8_unchecked(bytes) }
    }
}

impl<T: Pod> Input for [T] {
    unsafe fn from_bytes(bytes: &[u8]) -> &Self {
        // SAFETY: the caller's promise.
        unsafe { slice::from_raw_parts(bytes.as_ptr().cast(), bytes.len() / size_of::<T>()) }
    }
}

/// The host's job.
pub fn job() -> &'static Job {
    // SAFETY: the host has put a job there, and nothing writes over it.
    unsafe { &*JOB.cast() }
}

/// Measures `work`, which writes the output for an input and returns its length.
pub fn measure<I: Input + ?Sized, O: Pod>(work: impl FnMut(&I, &mut [O]) -> Option<usize>) -> ! {
    measure_with_heap(work, || 0)
}

/// [`measure`] for work that has a heap. Whatever ran before this call counts as start-up.
#[inline(always)]
pub fn measure_with_heap<I: Input + ?Sized, O: Pod>(
    work: impl FnMut(&I, &mut [O]) -> Option<usize>,
    heap_bytes: impl FnOnce() -> usize,
) -> ! {
    let startup_ticks = board::ticks();
    let Job { inputs, output, .. } = *job();
    // SAFETY: the host lays out the spans after the job, and the output, aligned, after the inputs.
    let (inputs, output) = unsafe {
        let spans = slice::from_raw_parts(JOB.add(size_of::<Job>()).cast(), inputs as usize);
        (spans, slice::from_raw_parts_mut(JOB.add(output.offset as usize).cast(), output.len as usize / size_of::<O>()))
    };
    let painted = stack::paint();
    let mut progress = Progress { done: 0, written: 0, ticks: 0, stack_top: 0 };
    timed(inputs, output, work, &mut progress);
    let answer = Answer {
        stack_bytes: painted.used_below(progress.stack_top) as u32,
        done: progress.done,
        startup_ticks,
        work_ticks: progress.ticks,
        half_instructions_per_tick: board::HALF_INSTRUCTIONS_PER_TICK,
        heap_bytes: heap_bytes() as u32,
    };
    let output = output.get(..progress.written).unwrap_or_default();
    let sent = send(bytemuck::must_cast_slice(slice::from_ref(&answer)), bytemuck::must_cast_slice(output));
    board::exit(sent.is_none().into())
}

struct Progress {
    done: u32,
    written: usize,
    ticks: u32,
    stack_top: usize,
}

/// The profiler counts what runs between this function's first and last instruction.
#[inline(never)]
fn timed<I: Input + ?Sized, O>(
    inputs: &[Span],
    output: &mut [O],
    mut work: impl FnMut(&I, &mut [O]) -> Option<usize>,
    progress: &mut Progress,
) {
    progress.stack_top = stack::pointer();
    let start = board::ticks();
    for span in inputs {
        // SAFETY: the host sends each kind of work its own type of input, within the job.
        let input = unsafe { I::from_bytes(slice::from_raw_parts(JOB.add(span.offset as usize), span.len as usize)) };
        let Some(len) = work(input, output.get_mut(progress.written..).unwrap_or_default()) else { break };
        progress.written += len;
        progress.done += 1;
    }
    progress.ticks = board::ticks().wrapping_sub(start);
}

#[inline(never)]
fn send(answer: &[u8], output: &[u8]) -> Option<()> {
    let mut host = semihosting::io::stdout().ok()?;
    for mut bytes in [answer, output] {
        while !bytes.is_empty() {
            bytes = bytes.get(host.write(bytes).ok()?..)?;
        }
    }
    Some(())
}

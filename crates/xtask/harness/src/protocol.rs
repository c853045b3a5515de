//! What the host and the measuring firmware tell each other. Both compile this file.

use bytemuck::{Pod, Zeroable};

/// How much memory the host's job, the firmware's output and any heap share, in that order.
pub const JOB_SPACE: usize = 16 << 20;

/// The start of a job. A [`Span`] for each input follows, and then the inputs' bytes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Job {
    pub inputs: u32,
    /// How many bytes a streaming encoder gets at a time.
    pub chunk_len: u32,
    /// Where the output may go.
    pub output: Span,
}

/// Bytes of the job's memory.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    pub offset: u32,
    pub len: u32,
}

/// The start of the firmware's answer. Its output follows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Answer {
    /// How many inputs were done before one failed.
    pub done: u32,
    pub startup_ticks: u32,
    pub work_ticks: u32,
    pub half_instructions_per_tick: u32,
    pub stack_bytes: u32,
    pub heap_bytes: u32,
}

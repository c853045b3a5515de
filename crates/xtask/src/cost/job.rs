//! Hands inputs to the measuring firmware, and reads its answer.

#[path = "../../harness/src/protocol.rs"]
mod protocol;

use std::path::Path;

use anyhow::{Context, Result, ensure};

use self::protocol::{Answer, JOB_SPACE, Job, Span};
use crate::cpu::Cpu;
use crate::emulator::Emulator;

/// Longer work is spread over several runs, so that it fits in memory and no timer wraps.
const BYTES_PER_RUN: usize = 500_000;
/// Keeps the last call from working in a nearly full buffer.
const SPARE_OUTPUT: usize = 1024;

/// What the firmware gets for one call, and what the host makes of it.
pub struct Case {
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    /// The bytes that the instructions are divided by.
    pub weight: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Delivery {
    pub chunk_len: u32,
    pub at_odd_address: bool,
}

#[derive(Default)]
pub struct Outcome {
    pub startup_instructions: u64,
    pub instructions: u64,
    pub stack_bytes: u64,
    pub heap_bytes: u64,
    /// The first case for which the firmware gave an error or another answer than the host.
    pub first_wrong: Option<usize>,
}

pub fn emulator(cpu: Cpu, elf: &Path, cases: &[Case], delivery: Delivery) -> Result<Emulator> {
    let first = size_of::<Job>() + cases.len() * size_of::<Span>() + usize::from(delivery.at_odd_address);
    let end = (first + cases.iter().map(|case| case.input.len()).sum::<usize>()).next_multiple_of(8);
    let needed = end + cases.iter().map(|case| case.expected.len()).sum::<usize>() + SPARE_OUTPUT;
    ensure!(needed <= JOB_SPACE, "an input and its output take {needed} bytes, and the board has {JOB_SPACE}");
    let span = |offset: usize, len: usize| Span { offset: offset as u32, len: len as u32 };
    let job = Job { inputs: cases.len() as u32, chunk_len: delivery.chunk_len, output: span(end, needed - end) };

    let (mut image, mut offset) = (bytemuck::bytes_of(&job).to_vec(), first);
    for case in cases {
        image.extend(bytemuck::bytes_of(&span(offset, case.input.len())));
        offset += case.input.len();
    }
    image.resize(first, 0);
    image.extend(cases.iter().flat_map(|case| &case.input));

    let emulator = Emulator::new(cpu, elf);
    match cpu {
        // The program still has only 16 KB. The rest holds the job.
        Cpu::M0 => emulator.args(["-global", "nrf51-soc.sram-size=0x2000000"]).load(0x2100_0000, &image),
        Cpu::M3 | Cpu::M4f => emulator.load(0x2100_0000, &image),
        Cpu::Rv32 => emulator.load(0x8100_0000, &image),
    }
}

pub fn run(cpu: Cpu, elf: &Path, cases: &[Case], delivery: Delivery) -> Result<Outcome> {
    let (mut outcome, mut start) = (Outcome::default(), 0);
    while start < cases.len() {
        let batch = leading(&cases[start..], BYTES_PER_RUN);
        let reply = emulator(cpu, elf, batch, delivery)?.output()?;
        let (answer, output) = reply.split_at_checked(size_of::<Answer>()).context("the firmware gave no answer")?;
        let answer: Answer = bytemuck::pod_read_unaligned(answer);
        let instructions = |ticks| u64::from(ticks) * u64::from(answer.half_instructions_per_tick) / 2;
        outcome.startup_instructions = instructions(answer.startup_ticks);
        outcome.instructions += instructions(answer.work_ticks);
        outcome.stack_bytes = outcome.stack_bytes.max(answer.stack_bytes.into());
        outcome.heap_bytes = outcome.heap_bytes.max(answer.heap_bytes.into());
        let wrong = first_wrong(batch, answer.done as usize, output);
        outcome.first_wrong = outcome.first_wrong.or(wrong.map(|index| start + index));
        start += batch.len();
    }
    Ok(outcome)
}

/// The first cases, up to the one that brings their weight to `limit`.
pub fn leading(cases: &[Case], limit: usize) -> &[Case] {
    let mut total = 0;
    let last = cases.iter().position(|case| {
        total += case.weight;
        total >= limit
    });
    last.map_or(cases, |last| &cases[..=last])
}

fn first_wrong(cases: &[Case], done: usize, mut output: &[u8]) -> Option<usize> {
    for (index, case) in cases.iter().enumerate() {
        match output.strip_prefix(&case.expected[..]) {
            Some(rest) if index < done => output = rest,
            _ => return Some(index),
        }
    }
    (!output.is_empty()).then(|| cases.len() - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_difference_from_the_host_is_found() {
        let cases = [&b"ab"[..], b"", b"c"].map(|ids| Case { input: Vec::new(), expected: ids.into(), weight: 1 });
        assert_eq!(first_wrong(&cases, 3, b"abc"), None);
        assert_eq!(first_wrong(&cases, 3, b"axc"), Some(0));
        assert_eq!(first_wrong(&cases, 1, b"ab"), Some(1));
        assert_eq!(first_wrong(&cases, 3, b"ab"), Some(2));
        assert_eq!(first_wrong(&cases, 3, b"abcd"), Some(2));
    }
}

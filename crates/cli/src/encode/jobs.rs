//! Divides input among threads, and keeps their results in order.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::mpsc::sync_channel;

use indicatif::ProgressBar;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::blocks::{self, Block};
use super::chunk::{Chunk, Spelling};
use super::worker::{Step, Worker};
use super::{Framing, Plan, host, warn_of_left_out};
use crate::failure::{Failure, Result};

/// Less than this is not worth a thread.
const LEAST_JOB_BYTES: usize = 32 << 10;
/// A block with no cut this near its start stays with the job before it.
const CUT_SEARCH_BYTES: usize = 4 << 10;
const BLOCKS_A_THREAD: usize = 16;

type Job<'b> = Vec<Step<'b>>;

/// Encodes one batch of blocks after another.
struct Runner<'p, 't, 'a> {
    plan: &'p Plan<'t, 'a>,
    spelling: Option<Spelling>,
    threads: usize,
    /// Started when there is first work for it.
    pool: Option<ThreadPool>,
    /// Stands where the last batch ended, which may be inside a document.
    worker: Worker<'p, 't, 'a>,
    /// Workers between documents, kept for their caches.
    idle: Mutex<Vec<Worker<'p, 't, 'a>>>,
    /// Kept for their memory.
    chunks: Vec<Chunk>,
}

impl Plan<'_, '_> {
    /// Encodes the inputs, and gives `consume` their ids in order, as soon as they are certain.
    pub fn run(
        &self,
        threads: Option<NonZeroUsize>,
        bar: &ProgressBar,
        spelling: Option<Spelling>,
        mut consume: impl FnMut(&Chunk) -> Result<()>,
    ) -> Result<()> {
        let threads = threads.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        let threads = threads.min(rayon::max_num_threads());
        let worker = Worker::new(self, false);
        let mut runner =
            Runner { plan: self, spelling, threads, pool: None, worker, idle: Mutex::default(), chunks: Vec::new() };
        let (blocks, mut left_out) = (blocks::read(self.inputs, bar, BLOCKS_A_THREAD * threads), 0);
        let mut consume = |chunk: &Chunk| {
            left_out += chunk.left_out as u64;
            consume(chunk)
        };
        let result = blocks.iter().try_for_each(|first| {
            // Later jobs count on a document before theirs, so they wait until there has been one.
            let more = if runner.worker.has_documents && threads > 1 { BLOCKS_A_THREAD * threads } else { 0 };
            let mut batch = vec![first?];
            let read = blocks.try_iter().take(more).try_for_each(|block| block.map(|block| batch.push(block)));
            runner.run(&self.divide(&batch), &mut consume).and(read)
        });
        if !matches!(result, Err(Failure::ClosedPipe)) {
            bar.suspend(|| warn_of_left_out(left_out));
        }
        result
    }

    /// Each job but the first starts where a fresh worker can.
    fn divide<'b>(&self, batch: &'b [Block]) -> Vec<Job<'b>> {
        let (mut jobs, mut job, mut job_bytes) = (Vec::new(), Vec::new(), 0);
        for &Block { ref bytes, input, place } in batch {
            let is_due = job_bytes >= LEAST_JOB_BYTES;
            if bytes.is_empty() {
                job.push(Step::EndOfInput { input, place });
                if is_due {
                    jobs.push(std::mem::take(&mut job));
                    job_bytes = 0;
                }
            } else if let Some(cut) = is_due.then(|| self.first_cut(bytes)).flatten() {
                let (head, tail) = bytes.split_at(cut);
                job.push(Step::Text { bytes: head, input, place });
                let (place, is_in_document) = (place.after(head), self.framing == Framing::Files);
                job.extend(is_in_document.then_some(Step::BeforeCut { input, place }));
                jobs.push(std::mem::take(&mut job));
                job.extend(is_in_document.then_some(Step::AfterCut));
                job.push(Step::Text { bytes: tail, input, place });
                job_bytes = tail.len();
            } else {
                job.push(Step::Text { bytes, input, place });
                job_bytes += bytes.len();
            }
        }
        jobs.extend(Some(job).filter(|job| !job.is_empty()));
        jobs
    }

    fn first_cut(&self, bytes: &[u8]) -> Option<usize> {
        match self.framing {
            Framing::Files => host::first_cut(self.tokenizer, &bytes[..bytes.len().min(CUT_SEARCH_BYTES)]),
            Framing::Lines | Framing::JsonLines => memchr::memchr(b'\n', bytes).map(|at| at + 1),
        }
    }
}

impl Runner<'_, '_, '_> {
    fn run(&mut self, jobs: &[Job<'_>], consume: &mut impl FnMut(&Chunk) -> Result<()>) -> Result<()> {
        let (plan, spelling) = (self.plan, self.spelling);
        let work = |worker: &mut Worker<'_, '_, '_>, job: &Job<'_>, chunk: &mut Chunk| match spelling {
            Some(spelling) => worker.run_and_spell(job, spelling, chunk),
            None => worker.run(job, chunk),
        };
        self.chunks.resize_with(self.chunks.len().max(jobs.len()), Chunk::default);
        if let [job] = jobs {
            let result = work(&mut self.worker, job, &mut self.chunks[0]);
            return consume(&self.chunks[0]).and(result);
        }
        let pool = match &mut self.pool {
            Some(pool) => pool,
            none => none.insert(
                ThreadPoolBuilder::new()
                    .num_threads(self.threads)
                    .build()
                    .map_err(|error| Failure::Io(format!("cannot start {} threads: {error}", self.threads)))?,
            ),
        };
        let idle = || self.idle.lock().expect("nothing panics while it holds the lock");
        let mut carried = Some(std::mem::replace(&mut self.worker, Worker::new(plan, true)));
        pool.in_place_scope_fifo(|scope| {
            let mut receivers = Vec::new();
            for (index, (job, chunk)) in jobs.iter().zip(&mut self.chunks).enumerate() {
                let ((sender, receiver), carried) = (sync_channel(1), carried.take());
                receivers.push(receiver);
                scope.spawn_fifo(move |_| {
                    let mut worker = carried.or_else(|| idle().pop()).unwrap_or_else(|| Worker::new(plan, true));
                    let result = work(&mut worker, job, chunk);
                    let mut unfinished = Some(worker);
                    if result.is_ok() && index + 1 < jobs.len() {
                        idle().extend(unfinished.take());
                    }
                    // Nobody listens after an earlier job has failed.
                    let _ = sender.send((chunk, result, unfinished));
                });
            }
            receivers.into_iter().flatten().try_for_each(|(chunk, result, unfinished)| {
                if let Some(worker) = unfinished {
                    self.worker = worker;
                }
                consume(chunk).and(result)
            })
        })
    }
}

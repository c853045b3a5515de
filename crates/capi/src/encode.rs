//! Encoding: whole texts, chunks and counts. Every form runs the one encoder, which writes `u32`.

use core::cell::Cell;
use core::ffi::c_char;
use core::mem::MaybeUninit;

use crate::family::flashtok_family;
use crate::options::for_encoding;
use crate::pointers::{cleared, many, many_mut, one_mut, unloaded};
use crate::status::flashtok_status::{self, *};
use crate::status::{Result, flashtok_progress, status_of};
use crate::tokenizer::{family_of, flashtok_tokenizer};

/// How many ids at a time pass through the stack on their way to a count, or to a nearly full array of `u16`.
const BATCH: usize = 32;

pub type EncoderRoom = [MaybeUninit<usize>; 44];

/// The state of one text at a time. Its fields are private.
#[repr(C)]
pub struct flashtok_encoder {
    family: Option<&'static flashtok_family>,
    tokenizer: MaybeUninit<*const flashtok_tokenizer>,
    room: EncoderRoom,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Step {
    Whole,
    Feed,
    Finish,
}

/// An encoder that is set up, for a tokenizer that still holds the same family.
pub(crate) struct Ready<'e> {
    pub family: &'static flashtok_family,
    tokenizer: *const flashtok_tokenizer,
    pub room: &'e mut EncoderRoom,
}

impl Ready<'_> {
    #[inline(always)]
    pub(crate) unsafe fn new(encoder: *mut flashtok_encoder) -> Result<Self> {
        // SAFETY: the header's contract.
        let flashtok_encoder { family, tokenizer, room } = unsafe { one_mut(encoder) }?;
        let family = family.ok_or(FLASHTOK_NOT_LOADED)?;
        // SAFETY: the tokenizer was set with the family, and outlives the encoder.
        let (tokenizer, current) = unsafe { (tokenizer.assume_init(), family_of(tokenizer.assume_init())?) };
        core::ptr::eq(current, family).then_some(Self { family, tokenizer, room }).ok_or(FLASHTOK_NOT_LOADED)
    }

    #[inline(always)]
    fn id_count(&self) -> u32 {
        // SAFETY: the family is the tokenizer's own.
        unsafe { (self.family.info)(self.tokenizer) }.size()
    }

    #[inline(always)]
    fn run(&mut self, step: Step, bytes: &[u8], ids: &mut [u32], progress: &mut flashtok_progress) -> Result {
        // SAFETY: this family filled the room.
        unsafe { (self.family.run)(self.room, step, bytes, ids, progress) }
    }

    /// Encodes some of the ids that `ids` has room for. They are first written into it as `u32`, because
    /// stopping for each small batch on the stack would cost more than narrowing them does.
    #[inline(always)]
    fn run_narrow(&mut self, step: Step, bytes: &[u8], ids: &mut [u16], progress: &mut flashtok_progress) -> Result {
        let (before, room, mut spare) = (progress.written, ids.len(), None);
        let (skipped, batch) = match bytemuck::pod_align_to_mut(ids) {
            (head, words, _) if words.len() >= BATCH => (head.len(), words),
            _ => (0, spare.insert([0; BATCH]).get_mut(..room.min(BATCH)).unwrap_or_default()),
        };
        let result = self.run(step, bytes, batch, progress);
        let ids = Cell::from_mut(ids).as_slice_of_cells();
        let halves = match &mut spare {
            Some(spare) => Cell::from_mut(bytemuck::must_cast_slice_mut(spare)).as_slice_of_cells(),
            None => ids.get(skipped..).unwrap_or_default(),
        };
        // Cutting both to one length leaves the loop with a single test.
        let len = progress.written - before;
        if let (Some(ids), Some(words)) = (ids.get(..len), halves.as_chunks().0.get(..len)) {
            for (id, [first, second]) in ids.iter().zip(words) {
                id.set(if cfg!(target_endian = "little") { first } else { second }.get());
                // LLVM would unroll this loop, at a cost of 300 bytes.
                core::hint::black_box(());
            }
        }
        result
    }
}

/// Gives `run` the rest of `bytes` each time that it stops for room, until there are `capacity` ids.
#[inline(always)]
fn in_batches(
    mut step: Step,
    bytes: &[u8],
    capacity: usize,
    progress: &mut flashtok_progress,
    mut run: impl FnMut(Step, &[u8], &mut flashtok_progress) -> Result,
) -> Result {
    loop {
        let result = run(step, bytes.get(progress.read..).unwrap_or_default(), progress);
        if result != Err(FLASHTOK_OUTPUT_FULL) || progress.written == capacity {
            return result;
        }
        if step == Step::Whole {
            step = Step::Finish;
        }
    }
}

/// Sets an encoder up, or starts it afresh. It keeps using `tokenizer` and `scratch`, which needs at
/// least `flashtok_scratch_words`. Each doubling of that lets it hold twice as much text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_encoder_init(
    encoder: *mut flashtok_encoder,
    tokenizer: *const flashtok_tokenizer,
    options: u32,
    scratch: *mut u32,
    scratch_words: usize,
) -> flashtok_status {
    // SAFETY: the header's contract, and the family is the one that loaded the tokenizer.
    status_of(|| unsafe {
        let encoder = unloaded(encoder)?;
        let (family, scratch, options) =
            (family_of(tokenizer)?, many_mut(scratch, scratch_words)?, for_encoding(options)?);
        if scratch.len() < (family.scratch_words)(tokenizer, options) {
            return Err(FLASHTOK_NEEDS_SCRATCH);
        }
        (family.start)(&mut encoder.room, tokenizer, options, scratch);
        (encoder.family, encoder.tokenizer) = (Some(family), MaybeUninit::new(tokenizer));
        Ok(())
    })
}

unsafe fn encode_wide(
    encoder: *mut flashtok_encoder,
    text: *const c_char,
    len: usize,
    ids: *mut u32,
    capacity: usize,
    progress: *mut flashtok_progress,
    step: Step,
) -> flashtok_status {
    // SAFETY: the header's contract.
    status_of(|| unsafe {
        let progress = cleared(progress)?;
        Ready::new(encoder)?.run(step, many(text.cast(), len)?, many_mut(ids, capacity)?, progress)
    })
}

unsafe fn encode_narrow(
    encoder: *mut flashtok_encoder,
    text: *const c_char,
    len: usize,
    ids: *mut u16,
    capacity: usize,
    progress: *mut flashtok_progress,
    step: Step,
) -> flashtok_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (progress, mut encoder, bytes, ids) =
            unsafe { (cleared(progress)?, Ready::new(encoder)?, many(text.cast(), len)?, many_mut(ids, capacity)?) };
        if encoder.id_count() > 1 << 16 {
            return Err(FLASHTOK_ID_TOO_NARROW);
        }
        in_batches(step, bytes, capacity, progress, |step, bytes, progress| {
            encoder.run_narrow(step, bytes, ids.get_mut(progress.written..).unwrap_or_default(), progress)
        })
    })
}

/// Encodes a whole text, dropping any unfinished one. If `ids` fills up, go on with `flashtok_encode_finish`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_encode(
    encoder: *mut flashtok_encoder,
    text: *const c_char,
    len: usize,
    ids: *mut u32,
    capacity: usize,
    progress: *mut flashtok_progress,
) -> flashtok_status {
    // SAFETY: the header's contract.
    unsafe { encode_wide(encoder, text, len, ids, capacity, progress, Step::Whole) }
}

/// Takes the next bytes of a text, cut anywhere, and writes the ids that later bytes cannot change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_encode_feed(
    encoder: *mut flashtok_encoder,
    text: *const c_char,
    len: usize,
    ids: *mut u32,
    capacity: usize,
    progress: *mut flashtok_progress,
) -> flashtok_status {
    // SAFETY: the header's contract.
    unsafe { encode_wide(encoder, text, len, ids, capacity, progress, Step::Feed) }
}

/// Takes the last bytes of a text, which may be none, and writes the rest of its ids. The next call
/// after it succeeds starts a new text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_encode_finish(
    encoder: *mut flashtok_encoder,
    text: *const c_char,
    len: usize,
    ids: *mut u32,
    capacity: usize,
    progress: *mut flashtok_progress,
) -> flashtok_status {
    // SAFETY: the header's contract.
    unsafe { encode_wide(encoder, text, len, ids, capacity, progress, Step::Finish) }
}

/// `flashtok_encode` for 16-bit ids. It may overwrite the rest of `ids`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_encode_u16(
    encoder: *mut flashtok_encoder,
    text: *const c_char,
    len: usize,
    ids: *mut u16,
    capacity: usize,
    progress: *mut flashtok_progress,
) -> flashtok_status {
    // SAFETY: the header's contract.
    unsafe { encode_narrow(encoder, text, len, ids, capacity, progress, Step::Whole) }
}

/// `flashtok_encode_feed` for 16-bit ids. It may overwrite the rest of `ids`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_encode_feed_u16(
    encoder: *mut flashtok_encoder,
    text: *const c_char,
    len: usize,
    ids: *mut u16,
    capacity: usize,
    progress: *mut flashtok_progress,
) -> flashtok_status {
    // SAFETY: the header's contract.
    unsafe { encode_narrow(encoder, text, len, ids, capacity, progress, Step::Feed) }
}

/// `flashtok_encode_finish` for 16-bit ids. It may overwrite the rest of `ids`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_encode_finish_u16(
    encoder: *mut flashtok_encoder,
    text: *const c_char,
    len: usize,
    ids: *mut u16,
    capacity: usize,
    progress: *mut flashtok_progress,
) -> flashtok_status {
    // SAFETY: the header's contract.
    unsafe { encode_narrow(encoder, text, len, ids, capacity, progress, Step::Finish) }
}

/// Counts the ids of a whole text into `progress->written`, dropping any unfinished text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_count(
    encoder: *mut flashtok_encoder,
    text: *const c_char,
    len: usize,
    progress: *mut flashtok_progress,
) -> flashtok_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (progress, mut encoder, bytes) =
            unsafe { (cleared(progress)?, Ready::new(encoder)?, many(text.cast(), len)?) };
        let batch = &mut [0; BATCH];
        in_batches(Step::Whole, bytes, usize::MAX, progress, |step, bytes, progress| {
            encoder.run(step, bytes, batch, progress)
        })
    })
}

//! The resumable core behind every way of encoding: template, front, and the window between the
//! front and the model.

use super::output::{Item, Output, Stop};
use super::pieces::Stretch;
use super::work::{State, Work, copy, slide};
use crate::family::Family;
use crate::format::cursor::{first, from};
use crate::format::{NO_ID, role};
use crate::front::{Front, Halt, Raw};
use crate::tokenizer::Parts;

/// One call's input.
pub struct Input<'i, 'c> {
    pub bytes: &'i [u8],
    pub read: usize,
    /// The text ends with these bytes.
    pub last: bool,
    /// Bytes from earlier calls that the front could not yet decide on.
    pub carry: &'i mut [u8],
    #[cfg(host)]
    pub cache: Option<&'i mut crate::host::cache::Cache<'c>>,
    #[cfg(not(host))]
    pub cache: core::marker::PhantomData<&'c ()>,
}

pub type FrontState<'a, F> = <<F as Family<'a>>::Front as Front<'a>>::State;

/// The window's first byte is kept free for a prefix space.
pub const fn headroom<'a, F: Family<'a>>() -> usize {
    F::Front::NORMALIZES as usize
}

impl<'a, F: Family<'a>> Parts<'a, F> {
    /// Encodes until the input runs out. Says whether the text is complete.
    #[inline(always)]
    pub fn run<I: Item>(
        &self,
        front: &mut FrontState<'a, F>,
        work: &mut Work<'_>,
        input: &mut Input<'_, '_>,
        output: &mut Output<'_, I>,
    ) -> Result<bool, Stop> {
        while let Some(item) = self.info.single.get(work.state.step.into()) {
            if item.role == role::FIRST_TEXT {
                if !self.text(front, work, input, output)? {
                    return Ok(false);
                }
            } else if item.is_on(work.settings.roles()) {
                output.push(item.id, || work.state.offset..work.state.offset)?;
            }
            let Some(step) = work.state.step.checked_add(1) else { break };
            work.state.step = step;
        }
        Ok(true)
    }

    #[inline(always)]
    fn text<I: Item>(
        &self,
        front: &mut FrontState<'a, F>,
        work: &mut Work<'_>,
        input: &mut Input<'_, '_>,
        output: &mut Output<'_, I>,
    ) -> Result<bool, Stop> {
        loop {
            let before = (work.state.len, work.state.offset);
            let halt = if work.state.closed { Halt::Boundary } else { self.fill(front, work, input)? };
            let mut jammed = halt == Halt::NoRoom && before == (work.state.len, work.state.offset);
            // A jam makes the model settle part of a long piece. Tokens left from the last call may
            // free the window as well, and then there is no need.
            jammed &= work.state.pending.0 == work.state.pending.1 && self.spent(work.state) == 0;
            loop {
                let segment = self.front.segment(front, work);
                let stretch =
                    Stretch { end: segment.end, closed: segment.closed, crowded: halt == Halt::NoRoom, jammed };
                match input.cache {
                    #[cfg(host)]
                    Some(ref mut cache) => self.encode_cached(cache, work, stretch, output)?,
                    _ => self.model.encode_segment(&self.info, work, stretch, output)?,
                }
                if !segment.closed {
                    break;
                }
                if let Some(token) = segment.token.filter(|token| token.id != NO_ID) {
                    output.push(token.id, || match token.len {
                        0 => work.state.offset.wrapping_sub(F::Front::token_len(front))..work.state.offset,
                        len => work.source(segment.end, segment.end + len),
                    })?;
                }
                if !self.front.pass(front, segment, work) {
                    return Ok(true);
                }
                jammed = false;
            }
            match halt {
                Halt::NeedsInput => return Ok(false),
                Halt::InvalidUtf8 => return Err(Stop::InvalidUtf8),
                Halt::NoRoom if jammed && self.spent(work.state) == 0 => return Err(Stop::NeedsScratch),
                Halt::NoRoom => self.slide(front, work),
                Halt::Boundary => {}
            }
        }
    }

    /// How many bytes at the start of the window are no longer needed.
    #[inline(always)]
    fn spent(&self, state: &State) -> usize {
        state.start.saturating_sub(usize::from(state.kept).max(headroom::<F>()))
    }

    #[inline(always)]
    fn slide(&self, front: &mut FrontState<'a, F>, work: &mut Work<'_>) {
        let (by, len) = (self.spent(work.state), work.state.len);
        slide(work.bytes, by, len);
        if work.tracks() {
            slide(bytemuck::must_cast_slice_mut::<_, u8>(work.origins), 8 * by, 8 * len);
        }
        work.state.start -= by;
        work.state.scanned = work.state.scanned.saturating_sub(by);
        work.state.len = len.saturating_sub(by);
        F::Front::slide(front, by);
    }

    /// Gives the front the carried bytes and then the input, and carries what it cannot decide on.
    #[inline(never)]
    fn fill(
        &self,
        front: &mut FrontState<'a, F>,
        work: &mut Work<'_>,
        input: &mut Input<'_, '_>,
    ) -> Result<Halt, Stop> {
        let mut through_carry = work.state.carried > 0;
        loop {
            let (rest, carried) = (from(input.bytes, input.read), work.state.carried);
            let mut offered = rest.len();
            let mut bytes = rest;
            if through_carry {
                // Enough to get past what is carried, but not so much that copying it dominates.
                let room = input.carry.get_mut(carried..).unwrap_or_default();
                offered = copy(rest.get(..carried.max(8)).unwrap_or(rest), room);
                bytes = first(input.carry, carried + offered);
            }
            let raw = Raw { bytes, closed: input.last && offered == rest.len(), lossy: work.settings.is_lossy() };
            let (read, halt) = self.front.fill(front, raw, work);
            work.state.offset = work.state.offset.wrapping_add(read);
            work.state.closed = halt == Halt::Boundary;
            let waits = halt == Halt::NeedsInput;
            if through_carry && (read < carried || carried == 0) {
                let held = if waits || read > carried { carried + offered } else { carried };
                slide(input.carry, read, held);
                work.state.carried = held.saturating_sub(read);
                input.read += held - carried;
                if waits && offered == 0 && read == 0 && !rest.is_empty() {
                    return Err(Stop::NeedsScratch);
                }
            } else {
                work.state.carried = 0;
                input.read += read - carried;
            }
            if !waits || input.read >= input.bytes.len() {
                return Ok(halt);
            }
            through_carry = work.state.carried > 0 || !through_carry;
        }
    }
}

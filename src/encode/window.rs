//! Runs text through the window, which lies between the front and the model.

use super::engine::Input;
use super::output::{Item, Output, Stop};
use super::pieces::Stretch;
use super::work::{State, Work, copy, slide};
use crate::format::NO_ID;
use crate::format::cursor::{first, from};
use crate::front::full::{self, HEADROOM};
use crate::front::{Full, Halt, Raw};
#[cfg(host)]
use crate::host::{merge::Merging, normalized::Normalized};
use crate::info::Info;
use crate::rolled::opaque;

/// A splitter and a model that read the window.
pub trait Segments {
    /// Encodes every piece of the stretch that is certain.
    fn encode_segment<I: Item>(
        &self,
        info: &Info<'_>,
        work: &mut Work<'_>,
        stretch: Stretch,
        output: &mut Output<'_, I>,
    ) -> Result<(), Stop>;

    /// What it takes to merge many pieces side by side, if the model can.
    #[cfg(host)]
    fn merging(&self) -> Option<Merging<'_>>;

    #[cfg(host)]
    fn forgets(&self) -> crate::model::Forgets;
}

/// The stages on both sides of the window.
pub struct Stages<'s, 'a, M, const STAGES: u32> {
    pub info: &'s Info<'a>,
    pub front: &'s Full<'a, STAGES>,
    pub model: &'s M,
}

impl<M: Segments, const STAGES: u32> Stages<'_, '_, M, STAGES> {
    /// Encodes until the input runs out. Says whether the text is complete.
    #[inline(always)]
    pub fn encode<I: Item>(
        self,
        front: &mut full::State,
        work: &mut Work<'_>,
        input: &mut Input<'_, '_>,
        output: &mut Output<'_, I>,
    ) -> Result<bool, Stop> {
        loop {
            let before = (work.state.len, work.state.offset);
            let halt = if work.state.closed { Halt::Boundary } else { fill(self.front, front, work, input)? };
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
                    _ => self.model.encode_segment(self.info, work, stretch, output)?,
                }
                if !segment.closed {
                    break;
                }
                if let Some(token) = segment.token.filter(|token| token.id != NO_ID) {
                    output.push(token.id, || match token.len {
                        0 => work.state.offset.wrapping_sub(front.token_len())..work.state.offset,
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
        state.start.saturating_sub(usize::from(state.kept).max(HEADROOM))
    }

    #[inline(always)]
    fn slide(&self, front: &mut full::State, work: &mut Work<'_>) {
        let (by, len) = (self.spent(work.state), work.state.len);
        slide(work.bytes, by, len);
        if work.tracks() {
            slide(bytemuck::must_cast_slice_mut::<_, u8>(work.origins), 8 * by, 8 * len);
        }
        work.state.start -= by;
        work.state.scanned = work.state.scanned.saturating_sub(by);
        work.state.len = len.saturating_sub(by);
        front.slide(by);
    }
}

/// Gives the front the carried bytes and then the input, and carries what it cannot decide on.
#[inline(never)]
fn fill<const STAGES: u32>(
    front: &Full<'_, STAGES>,
    state: &mut full::State,
    work: &mut Work<'_>,
    input: &mut Input<'_, '_>,
) -> Result<Halt, Stop> {
    // Otherwise all their fields are copied to the stack.
    let (work, input) = (opaque(work), opaque(input));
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
        let raw = Raw {
            bytes,
            closed: input.last && offered == rest.len(),
            lossy: work.settings.is_lossy(),
            #[cfg(host)]
            normalized: input.cache.as_mut().and_then(|cache| Normalized::new(cache.normalized.as_mut()?)),
        };
        let (read, halt) = front.fill(state, raw, work);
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

//! Runs a splitter and a model over the window.

use super::options::Unknown;
use super::output::{Item, Output, Stop};
use super::work::Work;
use crate::format::NO_ID;
use crate::format::cursor::{first, from};
use crate::format::flags::info::FUSES_UNKNOWN;
use crate::info::Info;
use crate::model::{Divided, Model, cell};
use crate::split::{Cut, ENDED, FRESH, Splitter};

/// The part of the window that is ready.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub end: usize,
    /// No more text will join it.
    pub closed: bool,
    /// The window is full, so the model must settle what it can of an unfinished piece.
    pub jammed: bool,
}

/// Encodes every piece of the stretch that is certain.
#[inline(always)]
pub fn encode<S: Splitter, M: Model, I: Item>(
    splitter: &S,
    model: &M,
    info: &Info<'_>,
    work: &mut Work<'_>,
    Stretch { end, closed, mut jammed }: Stretch,
    output: &mut Output<'_, I>,
) -> Result<(), Stop> {
    loop {
        if M::DIVIDES {
            drain(model, info, work, output)?;
        }
        let start = work.state.start;
        let cut = whole_pieces(splitter, model, work, end, closed, output)?;
        jammed &= cut.start == start;
        if cut.mode == FRESH || cut.mode != ENDED && !jammed {
            return Ok(());
        }
        jammed = false;
        if !work.state.continuing {
            work.state.origin = work.source(cut.start, cut.end).start;
        }
        match model.divide(work, cut.end, cut.mode == ENDED)? {
            Divided::Tokens { end } => work.state.continuing = end < cut.end || cut.mode != ENDED,
            Divided::Unknown if cut.mode != ENDED => {
                // The last byte stays, for its origin.
                pass_unknown(work, cut.end.saturating_sub(1));
                work.state.continuing = true;
            }
            Divided::Unknown => unknown_piece(info, work, cut.end, output)?,
        }
        if !work.state.continuing {
            work.state.mode = FRESH;
        }
    }
}

/// The hot loop: writes pieces that are one token each, and returns the first that is not.
#[inline(always)]
fn whole_pieces<S: Splitter, M: Model, I: Item>(
    splitter: &S,
    model: &M,
    work: &mut Work<'_>,
    end: usize,
    closed: bool,
    output: &mut Output<'_, I>,
) -> Result<Cut, Stop> {
    let text = first(work.bytes, end);
    let (continuing, settings) = (work.state.continuing, work.settings);
    let mut cut = Cut { start: work.state.start, end: work.state.scanned, mode: work.state.mode };
    let mut memo = work.state.memo;
    let mut places = output.items.get_mut(output.written..).unwrap_or_default().iter_mut();
    let (room, mut result) = (places.len(), Ok(()));
    loop {
        if cut.mode != ENDED {
            cut = splitter.extend(text, cut, closed);
        }
        if cut.mode != ENDED || continuing {
            break;
        }
        let mut next_memo = memo;
        let piece = from(work.bytes, cut.start);
        let Some(id) = model.whole(piece, cut.end - cut.start, &mut next_memo, settings) else { break };
        let Some(place) = places.next() else {
            result = Err(Stop::OutputFull);
            break;
        };
        *place = I::new(id, if I::HAS_SPAN { work.source(cut.start, cut.end) } else { 0..0 });
        (cut, memo) = (Cut::fresh(cut.end), next_memo);
    }
    let written = room - places.len();
    output.written += written;
    let state = &mut *work.state;
    (state.start, state.scanned, state.mode, state.memo) = (cut.start, cut.end, cut.mode, memo);
    state.after_unknown &= written == 0;
    result.map(|()| cut)
}

/// Moves past the bytes of an unknown word up to `end`.
#[inline(always)]
fn pass_unknown(work: &mut Work<'_>, end: usize) {
    if work.settings.unknown() == Unknown::Skip {
        work.state.left_out = work.state.left_out.saturating_add(end.saturating_sub(work.state.start));
    }
    work.state.start = end;
}

/// Deals with a word that has no tokens, and that ends at `end`.
#[inline(always)]
fn unknown_piece<I: Item>(
    info: &Info<'_>,
    work: &mut Work<'_>,
    end: usize,
    output: &mut Output<'_, I>,
) -> Result<(), Stop> {
    let (policy, source) = (work.settings.unknown(), work.state.origin..work.source_end(end));
    if policy == Unknown::Replace {
        output.push(info.unknown, || source)?;
    }
    pass_unknown(work, end);
    (work.state.continuing, work.state.mode) = (false, FRESH);
    if policy == Unknown::Error { Err(Stop::Unknown) } else { Ok(()) }
}

/// Writes the tokens that the model left in the cells.
#[inline(always)]
fn drain<M: Model, I: Item>(
    model: &M,
    info: &Info<'_>,
    work: &mut Work<'_>,
    output: &mut Output<'_, I>,
) -> Result<(), Stop> {
    while work.state.pending.0 < work.state.pending.1 {
        let (index, start) = (work.state.pending.0, work.state.start);
        let (mut id, whole_len) = cell::parts(work.cells.get(index).copied().unwrap_or(0));
        let (mut len, mut rest) = (whole_len, NO_ID);
        if id >= info.id_count {
            (id, len, rest) = model.spelling().first_of(id, whole_len, from(work.bytes, start), info.id_count);
        }
        let is_unknown = id == NO_ID;
        if !is_unknown {
            output.push(id, || work.source(start, start + len))?;
        } else if info.unknown == NO_ID {
            work.state.left_out = work.state.left_out.saturating_add(len);
        } else if !(work.state.after_unknown && info.flags & FUSES_UNKNOWN != 0) {
            output.push(info.unknown, || work.source(start, start + len))?;
        } else if let Some(previous) = output.items.get_mut(output.written.wrapping_sub(1)).filter(|_| I::HAS_SPAN) {
            previous.stretch(work.source(start, start + len).end);
        }
        (work.state.start, work.state.after_unknown) = (start + len, is_unknown);
        match work.cells.get_mut(index) {
            Some(place) if len < whole_len => *place = cell::new(rest, whole_len - len),
            _ => work.state.pending.0 += 1,
        }
    }
    Ok(())
}

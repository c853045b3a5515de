//! Runs a splitter and a model over the window.

use super::options::Unknown;
use super::output::{Item, Output, Stop};
use super::whole;
use super::work::Work;
use crate::format::NO_ID;
use crate::format::cursor::{first, from};
use crate::format::flags::info::FUSES_UNKNOWN;
use crate::info::Info;
use crate::model::{Divided, Model, Spelling, cell};
use crate::rolled::rolled;
use crate::split::{Cut, ENDED, FRESH, HEAD, Splitter};
use crate::store::Lookup;

/// The part of the window that is ready.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub end: usize,
    /// No more text will join it.
    pub closed: bool,
    /// More text is waiting for room in the window.
    pub crowded: bool,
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
    Stretch { end, closed, crowded, mut jammed }: Stretch,
    output: &mut Output<'_, I>,
) -> Result<(), Stop> {
    // A piece can reach the end of closed text, and a space after that ends it on the quick way too.
    let quick_end = match work.room().first_mut().filter(|_| closed) {
        Some(after) => {
            *after = b' ';
            end + 1
        }
        None => end,
    };
    loop {
        if M::DIVIDES {
            drain(model, info, work, output)?;
        }
        let start = work.state.start;
        let mut is_several = false;
        if work.state.mode == FRESH && !I::HAS_SPAN {
            is_several = whole::pieces(splitter, model, work, quick_end, output);
            // Sliding the window now is cheaper than the slow way through its last bytes.
            let should_slide = crowded && !jammed && !closed && work.state.start + HEAD > work.bytes.len();
            if !is_several && (should_slide || work.state.start >= end) {
                return Ok(());
            }
        }
        if work.state.mode != ENDED {
            extend(splitter, work, end, closed);
        }
        let cut = Cut { start: work.state.start, end: work.state.scanned, mode: work.state.mode };
        jammed &= cut.start == start;
        if cut.mode == FRESH || cut.mode != ENDED && !jammed {
            return Ok(());
        }
        jammed = false;
        if cut.mode == ENDED && !work.state.continuing && !is_several {
            let mut memo = work.state.memo;
            let value = model.store().find(from(work.bytes, cut.start), cut.end.wrapping_sub(cut.start));
            if let Some(id) =
                value.and_then(|value| model.whole(value, from(work.bytes, cut.start), &mut memo, work.settings))
            {
                output.push(id, || work.source(cut.start, cut.end))?;
                let state = &mut *work.state;
                (state.start, state.mode, state.memo, state.after_unknown) = (cut.end, FRESH, memo, false);
                continue;
            }
        }
        if !work.state.continuing && (I::HAS_SPAN || !M::DIVIDES) {
            work.state.origin = work.source(cut.start, cut.end).start;
        }
        match model.divide(work, cut.end, cut.mode == ENDED)? {
            Divided::Tokens { end } => work.state.continuing = end < cut.end || cut.mode != ENDED,
            Divided::Unknown if cut.mode != ENDED => {
                // The last byte stays, for its origin.
                pass_unknown(work, cut.end.saturating_sub(1));
                work.state.continuing = true;
            }
            Divided::Unknown => unknown_piece::<M, I>(info, work, cut.end, output)?,
        }
        if !work.state.continuing {
            work.state.mode = FRESH;
        }
    }
}

#[inline(never)]
fn extend<S: Splitter>(splitter: &S, work: &mut Work<'_>, end: usize, closed: bool) {
    let state = &mut *work.state;
    let cut = splitter.extend(
        first(work.bytes, end),
        Cut { start: state.start, end: state.scanned, mode: state.mode },
        closed,
    );
    (state.start, state.scanned, state.mode) = (cut.start, cut.end, cut.mode);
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
fn unknown_piece<M: Model, I: Item>(
    info: &Info<'_>,
    work: &mut Work<'_>,
    end: usize,
    output: &mut Output<'_, I>,
) -> Result<(), Stop> {
    let policy = if M::DIVIDES { Unknown::Replace } else { work.settings.unknown() };
    if policy == Unknown::Replace {
        output.push(info.unknown, || work.state.origin..work.source_end(end))?;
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
    let (mut index, end) = work.state.pending;
    while index < end {
        let (mut start, mut written) = (work.state.start, output.written);
        while let (Some(&token), Some(place)) = (work.cells.get(index), output.items.get_mut(written))
            && index < end
            && let (id, len) = cell::parts(token)
            && id < info.id_count
        {
            *place = I::new(id, if I::HAS_SPAN { work.source(start, start + len) } else { 0..0 });
            (index, written, start) = rolled((index + 1, written + 1, start + len));
        }
        work.state.after_unknown &= written == output.written;
        (work.state.start, work.state.pending.0, output.written) = (start, index, written);
        if index < end {
            spell_next(model.spelling(), info, work, output)?;
            index = work.state.pending.0;
        }
    }
    Ok(())
}

/// Writes the next id of a pending token that may have none of its own, or several.
#[cold]
#[inline(never)]
fn spell_next<I: Item>(
    spelling: Option<&Spelling<'_>>,
    info: &Info<'_>,
    work: &mut Work<'_>,
    output: &mut Output<'_, I>,
) -> Result<(), Stop> {
    let (index, start) = (work.state.pending.0, work.state.start);
    let (mut id, whole_len) = cell::parts(work.cells.get(index).copied().unwrap_or(0));
    let (mut len, mut rest) = (whole_len, NO_ID);
    if let Some(spelling) = spelling.filter(|_| id >= info.id_count) {
        (id, len, rest) = spelling.first_of(id, whole_len, from(work.bytes, start), info.id_count);
    }
    let is_unknown = id == NO_ID;
    if is_unknown && info.unknown == NO_ID {
        work.state.left_out = work.state.left_out.saturating_add(len);
    } else if !(is_unknown && work.state.after_unknown && info.flags & FUSES_UNKNOWN != 0) {
        output.push(if is_unknown { info.unknown } else { id }, || work.source(start, start + len))?;
    } else if let Some(previous) = output.items.get_mut(output.written.wrapping_sub(1)).filter(|_| I::HAS_SPAN) {
        previous.stretch(work.source(start, start + len).end);
    }
    (work.state.start, work.state.after_unknown) = (start + len, is_unknown);
    match work.cells.get_mut(index) {
        Some(place) if len < whole_len => *place = cell::new(rest, whole_len - len),
        _ => work.state.pending.0 += 1,
    }
    Ok(())
}

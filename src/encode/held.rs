//! Keeps a token back from one call to the next while its range can still grow: the one unknown
//! token of several unknown characters in a row. Only encoders that track ranges do this.

use super::output::{Item, Output, Stop};
use super::work::Work;
use crate::format::NO_ID;
use crate::format::flags::info::FUSES_UNKNOWN;
use crate::info::Info;

/// In place of where the held token starts.
const NOT_HELD: usize = usize::MAX;

#[inline(always)]
fn is_in_run<I: Item>(info: &Info<'_>, work: &Work<'_>) -> bool {
    I::HAS_SPAN && work.state.after_unknown && info.flags & FUSES_UNKNOWN != 0 && info.unknown != NO_ID
}

/// Starts a call's output with the held token, if there is one.
#[inline(always)]
pub fn restore<I: Item>(info: &Info<'_>, work: &Work<'_>, output: &mut Output<'_, I>) -> Result<(), Stop> {
    if is_in_run::<I>(info, work) && work.state.origin != NOT_HELD {
        output.push(info.unknown, || work.state.origin..work.source_end(work.state.start))?;
    }
    Ok(())
}

/// Takes the last token back, unless `result` shows that its run has ended.
#[inline(always)]
pub fn hold<I: Item>(info: &Info<'_>, work: &mut Work<'_>, output: &mut Output<'_, I>, result: Result<bool, Stop>) {
    if is_in_run::<I>(info, work) {
        work.state.origin = NOT_HELD;
        if let Some(last) = output.items.get(output.written.wrapping_sub(1))
            && matches!(result, Ok(false) | Err(Stop::NeedsScratch))
        {
            (work.state.origin, output.written) = (last.start(), output.written - 1);
        }
    }
}

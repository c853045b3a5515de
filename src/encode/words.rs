//! The engine of the word families that have no normalizer. They need no window: each word is
//! gathered in the scratch space as it comes, and looked up when it ends.

use super::engine::Input;
use super::options::{Settings, Unknown};
use super::output::{Item, Output, Stop};
use super::work::{State, Work};
use crate::format::cursor::{first, from};
use crate::format::flags::word::{ALONE, BLANK, DASH, LETTER};
use crate::info::Info;
use crate::model::Model;
use crate::model::word::WordModel;
use crate::rolled::{opaque, rolled};
use crate::split::words::of_dash;
use crate::split::{Classes, FRESH, of_byte};
use crate::store::Lookup;
use crate::utf8::{self, Checked};

/// The hot loop gathers words of fewer bytes than this.
const GATHERED: usize = 12;

/// What is read as one: a character, or two dashes.
#[derive(Clone, Copy)]
struct Unit {
    /// Its bytes, from the lowest. None but the first is zero.
    bytes: u32,
    /// How many bytes of this call's input it takes.
    read: u8,
    class: u8,
}

/// The classes of what is no unit: the input has run out before the text has, or the text is not UTF-8.
const UNDECIDED: u8 = 0x40;
const INVALID: u8 = 0x80;

/// Reads any unit, which starts with the bytes that the state carries. Carries what it cannot decide on.
#[inline(never)]
fn read_unit(classes: &Classes<'_>, state: &mut State, rest: &[u8], is_last: bool, is_lossy: bool) -> Unit {
    if let (0, Some(&byte)) = (state.carried, rest.first())
        && let class @ (LETTER | BLANK | ALONE) = of_byte(classes.ascii, byte)
    {
        return Unit { bytes: byte.into(), read: 1, class };
    }
    let mut bytes = state.memo[0].to_le_bytes();
    let mut known = state.carried;
    for (place, &byte) in bytes.iter_mut().skip(known).zip(rest) {
        (*place, known) = rolled((byte, known + 1));
    }
    (state.memo[0], state.closed) = (u32::from_le_bytes(bytes), is_last && known == 0);
    let (text, mut replacement) = (first(&bytes, known), None);
    let (class, len) = match utf8::check(text) {
        Checked::Char(code, len) => match classes.of(code) {
            DASH => of_dash(classes.ascii, text.get(1), is_last).unwrap_or((UNDECIDED, known)),
            class => (class, len),
        },
        Checked::CutShort if !is_last => (UNDECIDED, known),
        Checked::CutShort if known == 0 => (BLANK, 0),
        _ if !is_lossy => (INVALID, 0),
        invalid => {
            replacement = Some(u32::from_le_bytes([0xEF, 0xBF, 0xBD, 0]));
            (classes.of(utf8::REPLACEMENT), if let Checked::Invalid(len) = invalid { len } else { known })
        }
    };
    let own = state.memo[0] & u32::MAX.wrapping_shr((len as u32 % 4 * 8).wrapping_neg());
    Unit { bytes: replacement.unwrap_or(own), read: len.wrapping_sub(state.carried) as u8, class }
}

/// The hot loop: writes ASCII words and signs, up to one that it cannot settle. Returns how many
/// letters of that one it has gathered.
#[inline(always)]
fn usual_words<L: Lookup, I: Item>(
    ascii: &[u8; 256],
    model: &WordModel<L>,
    (settings, unknown): (Settings, Option<u32>),
    word: &mut [u8; GATHERED],
    rest: &mut &[u8],
    output: &mut Output<'_, I>,
) -> usize {
    let ascii = opaque(ascii);
    let mut places = output.room().iter_mut();
    let (room, mut bytes) = (places.len(), rest.iter());
    let gathered = 'words: loop {
        *rest = bytes.as_slice();
        let (mut len, mut class) = (0, 0);
        for place in word.iter_mut() {
            let Some(&byte) = bytes.next() else { break 'words len };
            (*place, class) = (byte, of_byte(ascii, byte));
            if class != LETTER {
                break;
            }
            len += 1;
        }
        match (len, class) {
            (0, BLANK) => continue,
            (_, BLANK) => {}
            (0, ALONE) => len = 1,
            (_, ALONE) => bytes = from(rest, len).iter(),
            _ => break len,
        }
        let value = model.0.find(word, len);
        let id = value.and_then(|value| model.whole(value, word, &mut [0; 2], settings)).or(unknown);
        let Some((id, place)) = id.and_then(|id| Some((id, places.next()?))) else { break 0 };
        *place = I::new(id, 0..0);
    };
    output.written += room - places.len();
    gathered
}

/// Encodes until the input runs out. Says whether the text is complete.
///
/// The state's `mode` is the class of the word so far, and `len` its length, even past the scratch space's.
#[inline(always)]
pub fn encode<L: Lookup, I: Item>(
    classes: &Classes<'_>,
    model: &WordModel<L>,
    info: &Info<'_>,
    work: &mut Work<'_>,
    input: &mut Input<'_, '_>,
    output: &mut Output<'_, I>,
) -> Result<bool, Stop> {
    let (state, settings, word) = (&mut *work.state, work.settings, &mut *work.bytes);
    let unknown = (settings.unknown() == Unknown::Replace).then_some(info.unknown);
    let (text, is_last) = if state.closed { (&[][..], true) } else { (input.bytes, input.last) };
    let text_end = state.offset.wrapping_add(state.carried).wrapping_add(text.len());
    let offset = |rest: &[u8], state: &State| text_end.wrapping_sub(rest.len()).wrapping_sub(state.carried);
    let mut rest = text;
    let result = loop {
        if state.mode == FRESH {
            if let Some(word) = word.first_chunk_mut().filter(|_| state.carried == 0 && !I::HAS_SPAN) {
                state.len = usual_words(classes.ascii, model, (settings, unknown), word, &mut rest, output);
                state.mode = if state.len > 0 { LETTER } else { FRESH };
            }
            (state.origin, rest) = (offset(rest, state), from(rest, state.len));
        }
        let unit = read_unit(classes, state, rest, is_last, settings.is_lossy());
        if state.mode != FRESH && (unit.class & (state.mode | UNDECIDED | INVALID) == 0 || state.mode == ALONE) {
            let value = model.0.find(word, state.len);
            let id = value.and_then(|value| model.whole(value, word, &mut [0; 2], settings)).or(unknown);
            if let Some(Err(stop)) = id.map(|id| output.push(id, || state.origin..offset(rest, state))) {
                break Err(stop);
            }
            let len = core::mem::take(&mut state.len);
            state.mode = FRESH;
            match id {
                None if settings.unknown() == Unknown::Error => break Err(Stop::Unknown),
                None => state.left_out = state.left_out.saturating_add(len),
                Some(_) => {}
            }
            continue;
        }
        if unit.class == INVALID {
            break Err(Stop::InvalidUtf8);
        } else if unit.class == UNDECIDED || state.closed {
            (state.carried, rest) = (state.carried + rest.len(), &[]);
            break Ok(state.closed);
        }
        (state.carried, rest) = (0, from(rest, unit.read.into()));
        if unit.class != BLANK {
            state.mode = unit.class;
            let mut bytes = unit.bytes;
            loop {
                if let Some(place) = word.get_mut(state.len) {
                    *place = bytes as u8;
                }
                (state.len, bytes) = (state.len.saturating_add(1), bytes >> 8);
                if rolled(bytes == 0) {
                    break;
                }
            }
        }
    };
    (state.offset, state.start) = (offset(rest, state), state.len);
    input.read = text.len() - rest.len();
    result
}

//! The whole front: added tokens in the text, the normalizer, spaces, then added tokens in the result.

use super::added::{Added, Matcher, Search};
use super::bulk::{HAS_VECTORS, collapse_spaces, copy_ascii, copy_valid, keeps_printable, map_densely, map_sparsely};
use super::normalize::Normalizer;
use super::spaces::Spaces;
use super::{Front, Halt, Match, Raw, Segment};
use crate::encode::work::Work;
use crate::format::code_map::CodeMap;
use crate::format::cursor::{Cursor, first, from};
use crate::format::flags::spaces::{ALWAYS_PREFIX, COLLAPSE, PREFIX_FIRST, PREFIX_LATER, STATEFUL, TRIM_END};
use crate::format::flags::stage;
use crate::format::{MARKER, NO_ID};
use crate::split::of_byte;
use crate::utf8;
#[cfg(host)]
use crate::{encode::work::copy, host::cache::HAS_BATCHES, host::normalized};

/// The window's first byte is kept free for a prefix space.
pub const HEADROOM: usize = 1;

/// The most ASCII that is copied before it is mapped, since a byte with no mapping wastes the rest.
const ASCII_RUN: usize = 256;

#[derive(Clone, Copy)]
pub struct Full<'a, const STAGES: u32 = { stage::ALL }> {
    spaces: u32,
    /// What each ASCII byte becomes, or 128 and up where that takes the normalizer. `None` keeps all.
    ascii: Option<&'a [u8; 256]>,
    keeps_printable: bool,
    in_text: Added<'a, STAGES>,
    in_window: Added<'a, STAGES>,
    word_chars: CodeMap<'a>,
    normalizer: Normalizer<'a, STAGES>,
}

#[derive(Clone, Copy)]
pub struct State {
    /// How much of the text to come is known to hold no added token.
    plain: usize,
    /// The added token after that.
    token: Match,
    in_text: Matcher,
    after_token: bool,
    section: Section,
}

impl State {
    /// How many bytes of the text the added token took that closed the window.
    pub fn token_len(&self) -> usize {
        self.token.len
    }

    /// Follows the window's bytes as they move `by` places towards its start.
    pub fn slide(&mut self, by: usize) {
        self.section.limit = self.section.limit.saturating_sub(by);
    }
}

/// The state that starts again after each added token in the text.
#[derive(Clone, Copy)]
struct Section {
    /// The window holds no added token before here.
    limit: usize,
    spaces: Spaces,
    in_window: Matcher,
    grapheme: u8,
    has_text: bool,
    prefix_settled: bool,
}

impl Section {
    const START: Self = Self {
        limit: HEADROOM,
        spaces: Spaces::START,
        in_window: Matcher::START,
        grapheme: 0,
        has_text: false,
        prefix_settled: false,
    };

    /// Catches up with `run`, which went into the window in bulk, and returns its length.
    #[inline(always)]
    fn follow(&mut self, spaces: u32, run: &[u8]) -> usize {
        self.spaces.follow(spaces, run);
        self.grapheme = if run.is_empty() { self.grapheme } else { 0 };
        run.len()
    }
}

impl<'a, const STAGES: u32> Full<'a, STAGES> {
    #[inline(never)]
    pub const fn read(cursor: &mut Cursor<'a>) -> Self {
        let mut full = Self {
            spaces: 0,
            ascii: None,
            keeps_printable: false,
            in_text: Added::EMPTY,
            in_window: Added::EMPTY,
            word_chars: CodeMap::EMPTY,
            normalizer: Normalizer::UNCHANGED,
        };
        if cursor.number() != 0 {
            full.spaces = cursor.number();
            full.ascii = cursor.bytes().first_chunk();
            full.keeps_printable = STAGES & stage::SPACE_RULES != 0 && keeps_printable(full.ascii);
            full.in_text = Added::read(cursor);
            full.in_window = Added::read(cursor);
            full.word_chars = cursor.code_map();
            full.normalizer = Normalizer::read(cursor);
        }
        full
    }

    /// The number of added tokens, the normalizer's mode and the flags for spaces.
    #[cfg(feature = "build")]
    pub fn outline(&self) -> (u32, u32, u32) {
        (self.in_text.count.saturating_add(self.in_window.count), self.normalizer.mode, self.spaces())
    }

    /// Moves text into the window, and returns how many bytes it took.
    #[inline(always)]
    pub fn fill(&self, state: &mut State, mut raw: Raw<'_>, work: &mut Work<'_>) -> (usize, Halt) {
        let mut skipped = 0;
        if self.in_text.is_active(work.settings.recognizes_specials()) {
            skipped = self.cut_at_token(state, &mut raw, work);
        }
        let (read, halt) = self.normalize(&mut state.section, raw, skipped, work);
        state.plain = state.plain.saturating_sub(read);
        if halt != Halt::Boundary {
            return (skipped + read, halt);
        }
        work.state.len -= core::mem::take(&mut state.section.spaces.held);
        state.in_text.pass::<STAGES>();
        (skipped + read + state.token.len, halt)
    }

    #[inline(always)]
    pub fn segment(&self, state: &mut State, work: &mut Work<'_>) -> Segment {
        let section = &mut state.section;
        let mut segment = Segment { end: work.state.len - section.spaces.held, closed: work.state.closed, token: None };
        let search = self.search(work, segment.closed);
        if STAGES & stage::NORMALIZED_TOKENS != 0 && self.in_window.is_active(search.specials) {
            let unscanned = work.bytes.get(section.limit..segment.end).unwrap_or_default();
            let (len, token) = section.in_window.scan(&self.in_window, unscanned, search);
            section.limit += len;
            segment = Segment { end: section.limit, closed: segment.closed || token.is_some(), token };
        }
        if self.spaces() != 0 && !section.prefix_settled && segment.end > work.state.start {
            section.prefix_settled = true;
            if self.spaces() & if state.after_token { PREFIX_LATER } else { PREFIX_FIRST } != 0 {
                work.start_with_space();
            }
        }
        if segment.closed && segment.token.is_none() && state.token.id != NO_ID {
            // This one has left the text already, and takes none of the window.
            segment.token = Some(Match { len: 0, ..state.token });
        }
        segment
    }

    /// Moves on from `segment`, whose text and token have been encoded. Says whether text follows.
    #[inline(always)]
    pub fn pass(&self, state: &mut State, segment: Segment, work: &mut Work<'_>) -> bool {
        let Some(token) = segment.token else { return false };
        state.after_token = true;
        if token.len == 0 || STAGES & stage::NORMALIZED_TOKENS == 0 {
            state.token = Match::NONE;
            state.section = Section::START;
            work.state.restart_window(HEADROOM);
        } else {
            state.section.in_window.pass::<STAGES>();
            state.section.limit += token.len;
            state.section.prefix_settled = false;
            work.state.restart_pieces(state.section.limit);
        }
        true
    }

    /// The flags for spaces, less those whose code is not linked.
    #[inline(always)]
    fn spaces(&self) -> u32 {
        match STAGES & (stage::SPACE_RULES | stage::SPACE_MARKS) {
            0 => 0,
            stage::SPACE_MARKS => self.spaces & !STATEFUL,
            _ => self.spaces,
        }
    }

    #[inline(always)]
    fn ascii(&self) -> Option<&[u8; 256]> {
        self.ascii.filter(|_| STAGES & (stage::NORMALIZERS | stage::SPACE_RULES) != 0)
    }

    #[inline(always)]
    fn search(&self, work: &Work<'_>, closed: bool) -> Search<'_> {
        Search { specials: work.settings.recognizes_specials(), closed, word_chars: &self.word_chars }
    }

    /// Moves as much of `raw` as needs no rule into the window, and returns its length in each.
    #[inline(never)]
    fn take_run(&self, section: &mut Section, raw: &Raw<'_>, room: &mut [u8]) -> (usize, usize) {
        let as_is = |len: usize| (len, len);
        if self.keeps_wide() {
            return as_is(copy_valid(raw.bytes, room, self.spaces() != 0));
        }
        if self.normalizer.changes() && raw.bytes.first().is_some_and(|byte| !byte.is_ascii()) {
            #[cfg(host)]
            if let Some(normalized) = raw.normalized.filter(|_| HAS_BATCHES && matches!(raw.bytes, [..0xF0, ..])) {
                let (len, written) = normalized.copy(raw.bytes, room, &|char, room| self.replace_alone(char, room));
                return (len, section.follow(self.spaces(), first(room, written)));
            }
            let len = self.normalizer.copy_unchanged(raw.bytes, room, |code| self.is_space(code));
            return as_is(section.follow(self.spaces(), first(room, len)));
        }
        let text = if self.ascii().is_some() { raw.bytes.get(..ASCII_RUN).unwrap_or(raw.bytes) } else { raw.bytes };
        let len = copy_ascii(text, room);
        // The last character waits for the normalizer if the next one could change it.
        let settled = |len: usize| {
            let is_plain = |&byte: &u8| self.ascii().map_or(byte, |map| of_byte(map, byte)).is_ascii();
            let waits = self.normalizer.looks_ahead() && !raw.bytes.get(len).map_or(raw.closed, is_plain);
            len.saturating_sub(waits.into())
        };
        let Some(map) = self.ascii() else { return as_is(settled(len)) };
        let run = room.get_mut(..len).unwrap_or_default();
        let after_space = section.spaces.after_space;
        let (len, may_repeat) = if !HAS_VECTORS && STAGES & stage::SPACE_RULES != 0 && self.keeps_printable {
            map_sparsely(run, map, after_space)
        } else {
            (map_densely(run, map), true)
        };
        let run = run.get_mut(..settled(len)).unwrap_or_default();
        let written =
            if may_repeat && self.spaces() & COLLAPSE != 0 { collapse_spaces(run, after_space) } else { run.len() };
        (run.len(), section.follow(self.spaces(), first(run, written)))
    }

    /// Whether the rules for spaces have to see a character.
    #[inline(always)]
    fn is_space(&self, code: u32) -> bool {
        self.spaces() != 0 && (code == MARKER as u32 || utf8::is_white_space(code))
    }

    /// Writes what a character becomes unless the next one joins it, and returns that length. It is zero
    /// if that depends on more, or does not fit.
    #[cfg(host)]
    fn replace_alone(&self, char: char, place: &mut [u8; normalized::LONGEST]) -> usize {
        let mut room = [0; 64];
        let len = self.normalizer.replace_alone(char, &mut room).unwrap_or(0);
        let text = str::from_utf8(first(&room, len)).unwrap_or_default();
        let is_plain = char == ' ' && text == " " || !text.chars().any(|char| self.is_space(char.into()));
        if is_plain && len <= place.len() { copy(text.as_bytes(), place) } else { 0 }
    }

    /// Narrows `raw` to the plain text before the next added token, and notes that token. Returns how
    /// much white space it skipped first, which the token before takes.
    #[inline(never)]
    fn cut_at_token(&self, state: &mut State, raw: &mut Raw<'_>, work: &Work<'_>) -> usize {
        let mut skipped = 0;
        state.token = Match::NONE;
        while let Some(unscanned) = raw.bytes.get(state.plain..) {
            let (len, token) = state.in_text.scan(&self.in_text, unscanned, self.search(work, raw.closed));
            if let Some(Match { id: NO_ID, len }) = token {
                (skipped, raw.bytes) = (skipped + len, from(raw.bytes, len));
                continue;
            }
            state.plain += len;
            state.token = token.unwrap_or(Match::NONE);
            (raw.bytes, raw.closed) = (first(raw.bytes, state.plain), raw.closed || token.is_some());
            break;
        }
        skipped
    }

    /// Normalizes `raw`, which starts `offset` bytes into what `fill` was given.
    #[inline(always)]
    fn normalize(&self, section: &mut Section, mut raw: Raw<'_>, offset: usize, work: &mut Work<'_>) -> (usize, Halt) {
        if self.spaces() & ALWAYS_PREFIX != 0 && !section.has_text && !raw.bytes.is_empty() {
            let Some(prefix) = work.room().first_mut() else { return (0, Halt::NoRoom) };
            *prefix = b' ';
            work.append(1, offset..offset);
            section.spaces.held = usize::from(self.spaces() & TRIM_END != 0);
            section.has_text = true;
        }
        let mut at = 0;
        loop {
            if raw.bytes.first().is_some_and(|byte| byte.is_ascii() || self.keeps_wide() || self.normalizer.changes())
                && !work.tracks()
                && section.spaces.is_past_start(self.spaces())
            {
                let (len, written) = self.take_run(section, &raw, work.room());
                work.state.len += written;
                at += len;
                raw.bytes = from(raw.bytes, len);
                // Runs of ASCII and of other characters take turns.
                if len > 0 && self.normalizer.changes() {
                    continue;
                }
            }
            if raw.bytes.is_empty() {
                return (at, if raw.closed { Halt::Boundary } else { Halt::NeedsInput });
            }
            if work.room().is_empty() {
                return (at, Halt::NoRoom);
            }
            match self.take_char(section, &raw, offset + at, work) {
                Ok(read) => (at, raw.bytes) = (at + read, from(raw.bytes, read)),
                Err(halt) => return (at, halt),
            }
        }
    }

    /// Moves the first character of `raw`, and any that go with it, into the window. Returns their length.
    #[cfg_attr(host, inline(always))]
    #[cfg_attr(not(host), inline(never))]
    fn take_char(
        &self,
        section: &mut Section,
        raw: &Raw<'_>,
        offset: usize,
        work: &mut Work<'_>,
    ) -> Result<usize, Halt> {
        const MARKER_LEAD: u8 = 0xE0 | (MARKER as u32 >> 12) as u8;
        let room = work.room();
        let (read, mut written) = self.normalizer.replace(raw, &mut section.grapheme, room)?;
        let text = room.get_mut(..written).unwrap_or_default();
        let may_be_marker = STAGES & stage::NORMALIZERS != 0 || text.first() == Some(&MARKER_LEAD);
        if self.spaces() & STATEFUL != 0 || self.spaces() != 0 && may_be_marker {
            written = section.spaces.rewrite(self.spaces(), text);
        }
        work.append(written, offset..offset + read);
        Ok(read)
    }

    /// Whether characters outside ASCII, the marker aside, go into the window as they are.
    #[inline(always)]
    fn keeps_wide(&self) -> bool {
        let may_keep = STAGES == stage::ALL || STAGES & (stage::NORMALIZERS | stage::SPACE_RULES) == 0;
        may_keep && self.ascii().is_none() && !self.normalizer.changes()
    }
}

impl<'a, const STAGES: u32> Front<'a> for Full<'a, STAGES> {
    type State = State;
    const START: State =
        State { plain: 0, token: Match::NONE, in_text: Matcher::START, after_token: false, section: Section::START };
    #[cfg(host)]
    const CONTINUING: State = State {
        section: Section {
            has_text: true,
            prefix_settled: true,
            spaces: Spaces { has_content: true, ..Spaces::START },
            ..Section::START
        },
        ..Self::START
    };
    const NORMALIZES: bool = true;

    fn read(cursor: &mut Cursor<'a>) -> Self {
        Self::read(cursor)
    }

    #[cfg(host)]
    fn apart(&self, left: u32, right: u32) -> Option<[u8; 2]> {
        let raw = [left, right].map(|code| code.min(0x80) as u8);
        let in_window = |code: u32, byte: u8| match byte {
            0..0x80 => Some(self.ascii().map_or(byte, |map| of_byte(map, byte))).filter(u8::is_ascii),
            _ => {
                (self.normalizer.ignores(code) && !utf8::is_white_space(code) && code != MARKER as u32).then_some(byte)
            }
        };
        let mapped = [in_window(left, raw[0])?, in_window(right, raw[1])?];
        // The rules for spaces start again after an added token.
        if self.spaces != 0 && (self.in_text.may_end_with(raw[0]) || self.in_window.may_end_with(mapped[0])) {
            return None;
        }
        // A mark after an ASCII character could still change it, unless it is white space.
        let is_settled = !self.normalizer.looks_ahead() || mapped[1].is_ascii_whitespace();
        let may_trim = self.spaces() & STATEFUL != 0 && mapped[0] == b' ';
        (is_settled && !may_trim && !self.in_text.may_touch(raw) && !self.in_window.may_touch(mapped)).then_some(mapped)
    }
}

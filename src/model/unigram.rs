//! Unigram: the path of tokens with the highest score.
//!
//! Ties depend on rounding, so scores are added in the reference's width and order, and the running
//! score restarts where the reference's does. A long piece is given out up to where all paths agree.

use core::hint::select_unpredictable;

use super::float::add_f32;
use super::{Divided, Model, Spelling, cell};
use crate::encode::options::Settings;
use crate::encode::output::Stop;
use crate::encode::work::{Work, slide};
use crate::format::cursor::{Cursor, from, word_at};
use crate::format::flags::stage;
use crate::format::{ID_MASK, NO_ID};
use crate::rolled::{opaque, rolled};
use crate::store::Lookup;
use crate::store::packed::Packed;
use crate::store::reach::Reach;
use crate::utf8;

/// An `f32` in the first word, or an `f64` in both.
type Score = [u32; 2];

const ZERO: Score = [0; 2];
/// SentencePiece takes its running score back to zero once it is further out than this.
const RESET_BEYOND: f32 = 100_000.0;

#[derive(Clone, Copy)]
pub struct UnigramModel<'a, const STAGES: u32> {
    /// A token is flagged if another path through its text scores better, or nearly as well.
    tokens: Packed<'a>,
    reach: Reach<'a>,
    scores: &'a [u8],
    /// Scores are added as `f64`.
    sums_wide: bool,
    stored_wide: bool,
    /// Each space starts a piece whose score starts from zero.
    restarts: bool,
    unknown_score: Score,
    /// Within this distance of zero, no reset can fall inside one token.
    calm: u32,
    spelling: Spelling<'a>,
}

/// The search so far, in the cells.
struct Lattice<'c> {
    /// The positions from which every token has been tried.
    done: &'c mut u32,
    /// The positions whose `back` is in use.
    known: &'c mut u32,
    /// The position that the window starts at.
    base: usize,
    /// How much was given out last time.
    given: &'c mut u32,
    /// The best scores of the positions that a token can reach from the current one.
    ring: &'c mut [Score],
    /// For each position after the first, the last token of its best path; zero if it has none.
    back: &'c mut [u32],
    #[cfg(host)]
    lengths: crate::host::lengths::Lengths<'c>,
}

impl Lattice<'_> {
    #[inline(always)]
    fn score(&mut self, at: usize) -> Option<&mut Score> {
        let index = self.base.wrapping_add(at) & self.ring.len().wrapping_sub(1);
        self.ring.get_mut(index)
    }

    fn last_token(&self, at: usize) -> u32 {
        self.back.get(at.wrapping_sub(1)).copied().unwrap_or(0)
    }

    fn before(&self, at: usize) -> usize {
        rolled(at.saturating_sub(cell::parts(self.last_token(at)).1.max(1)))
    }

    /// The last position that every path that can still win goes through.
    fn agreed(&self, reach: usize) -> usize {
        let done = *self.done as usize;
        let (mut agreed, mut at) = (done, (done + reach).min(*self.known as usize));
        while at > done {
            let mut other = if self.last_token(at) == 0 { agreed } else { at };
            while other != agreed {
                (other, agreed) = (self.before(other.max(agreed)), other.min(agreed));
            }
            at = opaque(at - 1);
        }
        agreed
    }
}

fn wide([low, high]: Score) -> f64 {
    f64::from_bits(u64::from(high) << 32 | u64::from(low))
}

fn magnitude([bits, _]: Score) -> u32 {
    bits << 1 >> 1
}

impl<'a, const STAGES: u32> UnigramModel<'a, STAGES> {
    pub const fn read(cursor: &mut Cursor<'a>) -> Self {
        Self {
            tokens: Packed::read(cursor),
            reach: Reach::read(cursor),
            scores: cursor.bytes(),
            sums_wide: cursor.number() != 0,
            stored_wide: cursor.number() != 0,
            restarts: cursor.number() != 0,
            unknown_score: [cursor.number(), cursor.number()],
            calm: cursor.number(),
            spelling: Spelling::read(cursor),
        }
    }

    #[inline(always)]
    fn sums_wide(&self) -> bool {
        STAGES & stage::WIDE_SCORES != 0 && self.sums_wide
    }

    /// `sum` with the score of `id` added.
    #[inline(always)]
    fn add(&self, sum: Score, id: u32) -> Score {
        let word = |index: u32| word_at(self.scores, index as usize * 4);
        if !self.sums_wide() {
            let score = if id == NO_ID { self.unknown_score[0] } else { word(id) };
            return [add_f32(sum[0], score), 0];
        }
        let score = match (id, self.stored_wide) {
            (NO_ID, _) => wide(self.unknown_score),
            (_, true) => wide([word(2 * id), word(2 * id + 1)]),
            (_, false) => f32::from_bits(word(id)).into(),
        };
        let bits = (wide(sum) + score).to_bits();
        [bits as u32, (bits >> 32) as u32]
    }

    /// An `f32` is compared as an integer, which saves a library call.
    #[inline(always)]
    fn is_above(&self, a: Score, b: Score) -> bool {
        if self.sums_wide() {
            return wide(a) > wide(b);
        }
        let order = |[bits, _]: Score| {
            if bits.cast_signed() < 0 { i32::MIN.wrapping_sub(bits.cast_signed()) } else { bits.cast_signed() }
        };
        order(a) > order(b)
    }

    /// Offers the path that goes from `at`, with score `here`, through the token `id`.
    #[inline(always)]
    fn offer(&self, lattice: &mut Lattice<'_>, at: usize, here: Score, id: u32, len: usize) -> Option<()> {
        let score = self.add(here, id);
        let best = lattice.ring.get_mut(lattice.base.wrapping_add(at + len) & lattice.ring.len().wrapping_sub(1))?;
        let last_token = lattice.back.get_mut(at + len - 1)?;
        let wins = (*last_token == 0) | self.is_above(score, *best);
        (best[0], *last_token) = select_unpredictable(wins, (score[0], cell::new(id, len)), (best[0], *last_token));
        if self.sums_wide() {
            best[1] = select_unpredictable(wins, score[1], best[1]);
        }
        Some(())
    }

    /// Tries every token that starts at `at`, and returns the length of the character there.
    fn advance(&self, lattice: &mut Lattice<'_>, text: &[u8], at: usize, end: usize) -> Option<usize> {
        let mut here = *lattice.score(at)?;
        if !self.sums_wide() && magnitude(here) > RESET_BEYOND.to_bits() {
            for [score, _] in opaque(&mut *lattice.ring) {
                *score = rolled(add_f32(*score, here[0] ^ 1 << 31));
            }
            here = ZERO;
        }
        let (text, most) = (from(text, at), end - at);
        let char_len = utf8::len(*text.first()?).min(most);
        let longest = self.reach.limit(text, most).min(self.tokens.longest()).min(cell::POSITIONS - 1);
        #[cfg(host)]
        let possible = lattice.lengths.at(text);
        let probe = self.tokens.quick();
        let id_of = |value| self.tokens.id_of(value);
        // The first character is unknown if it is no token.
        let (mut len, mut found) = (char_len, Some(self.tokens.find(text, char_len).map_or(NO_ID, id_of)));
        loop {
            if let Some(id) = found {
                self.offer(lattice, at, here, id, len)?;
            }
            #[cfg(host)]
            {
                len = possible.at_least(len + 1) - 1;
            }
            if len >= longest {
                break;
            }
            len += 1;
            found = if char_len == 1 || utf8::is_boundary(text, len) || len == most {
                probe(text, len).or_else(|| self.tokens.find_elsewhere(text, len)).map(id_of)
            } else {
                None
            };
        }
        Some(char_len)
    }

    #[inline(never)]
    fn search(&self, work: &mut Work<'_>, end: usize, complete: bool) -> Option<usize> {
        let (text, len) = (from(work.bytes, work.state.start), end.checked_sub(work.state.start)?);
        let reach = self.tokens.longest().clamp(4, cell::POSITIONS);
        let ([done, known, base, given], rest) = work.cells.split_first_chunk_mut()?;
        let (ring, back) = rest.split_at_mut_checked(2 * (reach + 1).next_power_of_two())?;
        let first_back = 4 + ring.len();
        *base = if work.state.continuing { base.wrapping_add(*given) } else { 0 };
        let mut lattice = Lattice {
            done,
            known,
            base: *base as usize,
            given,
            ring: ring.as_chunks_mut().0,
            back,
            #[cfg(host)]
            lengths: work.lengths,
        };
        #[cfg(host)]
        work.lengths.note_search(&self.tokens);
        if work.state.continuing {
            let given = core::mem::take(lattice.given);
            let (by, len) = ((given as usize).saturating_mul(4), (*lattice.known as usize).saturating_mul(4));
            slide(bytemuck::must_cast_slice_mut::<_, u8>(lattice.back), by, len);
            *lattice.done = lattice.done.checked_sub(given)?;
            *lattice.known = lattice.known.checked_sub(given)?;
        } else {
            (*lattice.done, *lattice.known, *lattice.given) = (0, 0, 0);
            *lattice.score(0)? = if self.restarts && text.first() == Some(&b' ') { ZERO } else { work.state.memo };
        }
        lattice.back.get_mut(*lattice.known as usize..len)?.iter_mut().for_each(|token| *token = rolled(0));
        *lattice.known = len as u32;
        let mut at = *lattice.done as usize;
        while at < len && (complete || at + reach <= len) {
            at += self.advance(&mut lattice, text, at, len)?;
        }
        *lattice.done = at as u32;
        let given = if complete { len } else { Some(lattice.agreed(reach)).filter(|&agreed| agreed > 0)? };
        *lattice.given = given as u32;
        work.state.memo = *lattice.score(len)?;
        // The path is read backwards, and packed into the cells that it has left behind.
        let (mut at, mut first) = (given, given);
        while at > 0 {
            let token = lattice.last_token(at);
            (at, first) = (lattice.before(at), first - 1);
            *lattice.back.get_mut(first)? = token;
        }
        work.state.pending = (first_back + first, first_back + given);
        Some(work.state.start + given)
    }
}

impl<const STAGES: u32> Model for UnigramModel<'_, STAGES> {
    #[inline(always)]
    fn store(&self) -> &impl Lookup {
        &self.tokens
    }

    #[inline(always)]
    fn whole(&self, value: u32, text: &[u8], score: &mut Score, _: Settings) -> Option<u32> {
        let id = Some(value).filter(|&value| value < self.tokens.flag())?;
        if !self.sums_wide() && magnitude(*score) > self.calm {
            return None;
        }
        *score = self.add(if self.restarts && text.first() == Some(&b' ') { ZERO } else { *score }, id & ID_MASK);
        Some(id)
    }

    #[inline(always)]
    fn divide(&self, work: &mut Work<'_>, end: usize, complete: bool) -> Result<Divided, Stop> {
        self.search(work, end, complete).map(|end| Divided::Tokens { end }).ok_or(Stop::NeedsScratch)
    }

    fn spelling(&self) -> Option<&Spelling<'_>> {
        Some(&self.spelling)
    }

    #[cfg(host)]
    fn forgets(&self) -> super::Forgets {
        if self.restarts { super::Forgets::AtSpaces } else { super::Forgets::Never }
    }
}

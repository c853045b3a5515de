//! The flags and small enumerations stored in tables.

/// Settings of the whole vocabulary.
pub mod info {
    pub const ADDS_OPENING: u32 = 1 << super::super::role::OPENING;
    pub const ADDS_CLOSING: u32 = 1 << super::super::role::CLOSING;
    pub const RECOGNIZES_SPECIALS: u32 = 1 << 3;
    pub const FUSES_UNKNOWN: u32 = 1 << 4;
    pub const PADS_LEFT: u32 = 1 << 5;
    pub const TRUNCATES_LEFT: u32 = 1 << 6;
    pub const TRUNCATES_ONLY_FIRST: u32 = 1 << 7;
    pub const TRUNCATES_ONLY_SECOND: u32 = 1 << 8;
}

/// The optional code that a vocabulary needs. A tokenizer's type says which of it is linked.
pub mod stage {
    /// One bit for each [`mode`](super::mode) of the normalizer but the first.
    pub const fn normalizer(mode: u32) -> u32 {
        (1 << (mode % 8)) >> 1
    }
    pub const NORMALIZERS: u32 = 0b1111;
    /// Spaces are trimmed or collapsed.
    pub const SPACE_RULES: u32 = 1 << 4;
    /// Spaces are marked, or put before the text.
    pub const SPACE_MARKS: u32 = 1 << 5;
    pub const NORMALIZED_TOKENS: u32 = 1 << 6;
    /// Added tokens strip white space, or must be whole words.
    pub const TOKEN_FLAGS: u32 = 1 << 7;
    /// BPE leaves out what it has no token for.
    pub const DROPS: u32 = 1 << 8;
    pub const CASED_PATTERN: u32 = 1 << 9;
    pub const WIDE_SCORES: u32 = 1 << 10;
    /// BPE has too few cells for two of its longest tokens, and merges those in half cells.
    pub const HALF_CELLS: u32 = 1 << 11;
    pub const ALL: u32 = (1 << 12) - 1;
}

/// Character classes of the word splitter.
pub mod word {
    pub const LETTER: u8 = 1;
    pub const BLANK: u8 = 2;
    /// A piece by itself.
    pub const ALONE: u8 = 4;
    /// Part of a word, except that two in a row are a piece.
    pub const DASH: u8 = 8;
    /// Forms runs apart from letters.
    pub const SYMBOL: u8 = 16;
}

/// Character classes of the pattern splitter. A character can have several.
pub mod class {
    pub const UPPER: u8 = 1;
    pub const LOWER: u8 = 2;
    pub const LETTER: u8 = UPPER | LOWER;
    pub const DIGIT: u8 = 4;
    pub const OTHER: u8 = 8;
    pub const SPACE: u8 = 16;
    pub const NEWLINE: u8 = 32;
    pub const APOSTROPHE: u8 = 64;
}

/// The ways in which the split patterns of byte-level BPE differ.
pub mod pattern {
    /// `'s` and the like are pieces.
    pub const CONTRACTIONS: u32 = 1;
    /// `'s` and the like end the word before them.
    pub const SUFFIXES: u32 = 1 << 1;
    /// cl100k's changes to GPT-2: contractions in any case, any sign before a word, line ends apart.
    pub const LINES: u32 = 1 << 2;
    /// A capital after a small letter starts a word, and slashes go with line ends.
    pub const CASED: u32 = 1 << 3;
    pub const SPACE_BEFORE_DIGITS: u32 = 1 << 4;
    /// Digits were cut out first, so white space before one ends its text.
    pub const DIGITS_FIRST: u32 = 1 << 5;
    /// White space at the end of the text is one piece, line ends or not.
    pub const WHOLE_TRAILING_SPACE: u32 = 1 << 6;
}

/// What happens to spaces after characters are replaced.
pub mod spaces {
    /// Every text between added tokens starts with one more space.
    pub const ALWAYS_PREFIX: u32 = 1;
    /// The first text starts with a space, unless it has one.
    pub const PREFIX_FIRST: u32 = 1 << 1;
    /// So does each text after an added token.
    pub const PREFIX_LATER: u32 = 1 << 2;
    pub const COLLAPSE: u32 = 1 << 3;
    pub const TRIM_START: u32 = 1 << 4;
    pub const TRIM_END: u32 = 1 << 5;
    /// Trimming takes all white space.
    pub const TRIM_ANY: u32 = 1 << 6;
    /// All white space becomes a space, and a marker after one takes its place.
    pub const ANY_IS_SPACE: u32 = 1 << 7;
    /// The marker becomes a space that is never collapsed.
    pub const MARKER_IS_SPACE: u32 = 1 << 8;
    pub const TRIM_MARKER: u32 = 1 << 9;
    /// The rules that depend on the spaces around a space.
    pub const STATEFUL: u32 = COLLAPSE | TRIM_START | TRIM_END;
}

/// Settings of an added token.
pub mod added {
    pub const SPECIAL: u32 = 1;
    pub const STRIP_LEFT: u32 = 2;
    pub const STRIP_RIGHT: u32 = 4;
    pub const SINGLE_WORD: u32 = 8;
    pub const BITS: u32 = 4;
}

/// How the normalizer finds the characters that it replaces together.
pub mod mode {
    pub const UNCHANGED: u32 = 0;
    /// One character, or a run of marks to be put in canonical order.
    pub const DECOMPOSE: u32 = 1;
    pub const COMPOSE: u32 = 2;
    /// The longest rule, as SentencePiece does.
    pub const LONGEST_RULE: u32 = 3;
    /// The shortest rule within a short grapheme, as tokenizers does.
    pub const GRAPHEME_RULE: u32 = 4;
}

/// What the normalizer knows of a character, above its combining class or grapheme class.
pub mod traits {
    pub const CLASS: u32 = 0xFF;
    /// Marks after it can change what it becomes.
    pub const OPENS: u32 = 1 << 8;
    /// It can change what the character before it becomes.
    pub const JOINS: u32 = 1 << 9;
    /// It stays as it is, unless a character that joins it follows.
    pub const STABLE: u32 = 1 << 10;
    /// The length of a row of the grapheme automaton.
    pub const GRAPHEME_CLASSES: usize = 20;
    /// Set on a step of that automaton that starts a grapheme.
    pub const GRAPHEME_BREAK: u8 = 0x80;
}

/// What replaces a character: a tag in the low two bits, and a value above it.
pub mod target {
    pub const TAG_BITS: u32 = 2;
    pub const TAG: u32 = 3;
    pub const CHAR: u32 = 1;
    pub const TEXT: u32 = 2;
    pub const NODE: u32 = 3;
    pub const KEEP: u32 = 0;
    pub const HANGUL: u32 = 1 << TAG_BITS;
    pub const BETWEEN_SPACES: u32 = 2 << TAG_BITS;
}

/// How a token is decoded.
pub mod shape {
    /// A space comes before it, unless it is first.
    pub const SPACED: u8 = 1;
    /// Its bytes are in the decoding part.
    pub const EXTRA: u8 = 1 << 1;
    /// It shows its prefix when it is first.
    pub const CONTINUES: u8 = 1 << 2;
    /// Its spaces are not markers.
    pub const LITERAL: u8 = 1 << 3;
    pub const SPECIAL: u8 = 1 << 4;
    /// It is not whole characters.
    pub const PARTIAL: u8 = 1 << 5;
    /// It is a fallback byte.
    pub const BYTE: u8 = 1 << 6;
    pub const MISSING: u8 = 1 << 7;
}

/// The second word of a shape: a length, a stride, these two flags, and then the [`shape`] flags.
pub mod form {
    pub const SIZE_BITS: u32 = 11;
    pub const SIZE_MASK: u32 = (1 << SIZE_BITS) - 1;
    /// The length is not from 1 to 8.
    pub const NOT_SHORT: u32 = 1 << 22;
    /// The length is not from 1 to 15.
    pub const NOT_MEDIUM: u32 = 1 << 23;
    pub const FLAGS_SHIFT: u32 = 24;
}

/// The last byte of a listed text, after its three bytes.
pub mod listed {
    pub const LEN: u8 = 3;
    /// It is not whole characters.
    pub const PARTIAL: u8 = 1 << 6;
    /// The token is longer, or needs a rule.
    pub const UNLISTED: u8 = 1 << 7;
}

/// How tokens are put together.
pub mod style {
    pub const SKIPS_SPECIALS: u32 = 1;
    /// Each bad byte becomes a replacement character, not each bad sequence.
    pub const REPLACES_EACH_BYTE: u32 = 1 << 1;
    /// One space at the start of the text goes.
    pub const STRIP_SPACE: u32 = 1 << 2;
    /// The marker that starts the first piece goes.
    pub const STRIP_MARKER: u32 = 1 << 3;
    /// So do those of later pieces, until there is text.
    pub const STRIP_MARKERS: u32 = 1 << 4;
    /// Every marker in the first token goes.
    pub const STRIP_FIRST_TOKEN: u32 = 1 << 5;
    /// An id that repeats is decoded once, as CTC needs.
    pub const COLLAPSE_REPEATS: u32 = 1 << 6;
    /// Spaces at both ends of the text go.
    pub const TRIM: u32 = 1 << 7;
}

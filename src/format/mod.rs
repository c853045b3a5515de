//! The building blocks and constants of the `.ftk` format, shared by the compiler and the runtime.
//! `docs/format.md` is the specification.

pub mod bits;
pub mod code_map;
pub mod cursor;
pub mod flags;
pub mod hash;

pub const MAGIC: [u8; 4] = *b"FTOK";
pub const VERSION: u32 = 1;
pub const HEADER_LEN: usize = 28;
/// The checksum covers the file from here on.
pub const CHECKED_FROM: usize = 16;

pub const MAX_TOKENS: usize = 2_000_000;
pub const MAX_TOKEN_BYTES: usize = 1024;

pub const ID_BITS: u32 = 21;
pub const ID_MASK: u32 = (1 << ID_BITS) - 1;
/// Stands where a vocabulary has no token.
pub const NO_ID: u32 = ID_MASK;
/// The rank of a pair that does not merge. The values above it mark cells inside a symbol.
pub const NO_MERGE: u32 = ID_MASK - 1024;

/// With at most this many ids, BPE can keep one in half a cell.
pub const HALF_CELL_IDS: u32 = u16::MAX as u32;

/// In the grid of byte pairs: the pair does not merge.
pub const GRID_NO_MERGE: u16 = u16::MAX - 1;
/// In the grid of byte pairs: only the store knows.
pub const GRID_UNLISTED: u16 = u16::MAX;

/// Starts the key of a WordPiece token that continues a word. UTF-8 never has this byte.
pub const CONTINUATION: u8 = 0xFF;
/// SentencePiece's stand-in for a space. Tables hold a plain space in its place.
pub const MARKER: char = '\u{2581}';
/// How many right-hand parents can wait while a token stored as its parents is spelled out.
pub const MAX_PARENT_DEPTH: usize = 32;

/// Which splitter, model and store a file holds.
pub mod kind {
    pub const WORDS: u32 = 0;
    pub const NORMALIZED_WORDS: u32 = 1;
    pub const BYTE_BPE: u32 = 2;
    pub const SMALL_BYTE_BPE: u32 = 3;
    pub const CHAR_BPE: u32 = 4;
    pub const SMALL_CHAR_BPE: u32 = 5;
    pub const WORD_PIECE: u32 = 6;
    pub const UNIGRAM: u32 = 7;
}

/// What an item of a template stands for. Each is also the bit that switches such items on.
pub mod role {
    pub const SEPARATOR: u8 = 0;
    pub const OPENING: u8 = 1;
    pub const CLOSING: u8 = 2;
    pub const FIRST_TEXT: u8 = 3;
    pub const SECOND_TEXT: u8 = 4;
}

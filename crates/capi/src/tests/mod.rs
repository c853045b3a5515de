//! Calls the interface as C does, and compares it with the Rust library.

mod decoding;
mod encoding;
mod fixed;
mod loading;

use core::mem::zeroed;

use flashtok::Options;
use flashtok::build::{BpeTrainer, Compiled, Import, Vocab, WordTrainer};

use crate::encode::*;
use crate::family::*;
use crate::loadable::*;
use crate::status::flashtok_status::{self, *};
use crate::status::{flashtok_progress, flashtok_status_text};
use crate::tokenizer::*;

const CORPUS: &str = "turn on the light. turn off the light! open the door, then the other door.";
const TEXT: &str = "Turn on the 22 °C light, 小明 🙂 <|endoftext|> then  open the door. ";

fn bpe_vocab() -> Vocab {
    BpeTrainer::new(300).specials(["<|endoftext|>"]).train_text(CORPUS).unwrap()
}

fn bpe() -> Compiled {
    bpe_vocab().compile().unwrap()
}

fn words() -> Compiled {
    WordTrainer::words().train_text(CORPUS).unwrap().compile().unwrap()
}

/// WordPiece with BERT's template, and `fillers` more tokens.
fn bert(fillers: usize) -> Compiled {
    let folder = tempfile::tempdir().unwrap();
    let mut tokens = "[PAD] [UNK] [CLS] [SEP] [MASK] turn on the light door open ##s . ".replace(' ', "\n");
    tokens.extend((0..fillers).map(|number| format!("w{number}\n")));
    std::fs::write(folder.path().join("vocab.txt"), tokens).unwrap();
    Import::new().lowercase(true).open(folder.path().join("vocab.txt")).unwrap().compile().unwrap()
}

fn rust_ids(vocab: &Compiled, options: Options, text: &str) -> Vec<u32> {
    vocab.tokenizer().encoder_in(options, [0; 4096]).ids(text).collect::<Result<_, _>>().unwrap()
}

/// The signature that the encoding and decoding functions share.
type Call<S, I, O> =
    unsafe extern "C" fn(*mut S, *const I, usize, *mut O, usize, *mut flashtok_progress) -> flashtok_status;

/// One call with room for `capacity` items, and what it wrote.
fn call<S, I, O: Copy + Default>(
    function: Call<S, I, O>,
    state: &mut S,
    input: &[I],
    capacity: usize,
) -> (flashtok_status, flashtok_progress, Vec<O>) {
    let (mut output, mut progress) = (vec![O::default(); capacity], flashtok_progress { read: 7, ..empty() });
    // SAFETY: each pointer is valid for its length.
    let status = unsafe { function(state, input.as_ptr(), input.len(), output.as_mut_ptr(), capacity, &mut progress) };
    assert!(progress.read <= input.len());
    (status, progress, output[..progress.written].into())
}

/// Gives `input` in chunks, going on whenever the output is full.
fn stream<S, I, O: Copy + Default>(
    [feed, finish]: [Call<S, I, O>; 2],
    state: &mut S,
    input: &[I],
    chunk: usize,
    capacity: usize,
) -> Vec<O> {
    let mut all = Vec::new();
    for (function, mut rest) in input.chunks(chunk).map(|chunk| (feed, chunk)).chain([(finish, &[][..])]) {
        loop {
            let (status, progress, output) = call(function, state, rest, capacity);
            all.extend(output);
            rest = &rest[progress.read..];
            if status != FLASHTOK_OUTPUT_FULL {
                assert_eq!((status, rest.len()), (FLASHTOK_OK, 0));
                break;
            }
        }
    }
    all
}

/// Checks that `function` refuses each bad pointer and length, given a `state` that works.
fn assert_refuses_bad_pointers<S, I: Default, O: Default>(function: Call<S, I, O>, state: *mut S) {
    use core::ptr::{null, null_mut};
    let (input, output, progress) = (&I::default(), &raw mut *Box::leak(Box::default()), &mut empty());
    // SAFETY: each pointer is null or valid, or has a length that is refused.
    unsafe {
        assert_eq!(function(null_mut(), input, 1, output, 1, progress), FLASHTOK_BAD_POINTER);
        assert_eq!(function(state, null(), 1, output, 1, progress), FLASHTOK_BAD_POINTER);
        assert_eq!(function(state, input, usize::MAX, output, 1, progress), FLASHTOK_BAD_POINTER);
        assert_eq!(function(state, input, 1, null_mut(), 1, progress), FLASHTOK_BAD_POINTER);
        assert_eq!(function(state, input, 1, output, usize::MAX, progress), FLASHTOK_BAD_POINTER);
        assert_eq!(function(state, input, 1, output, 1, null_mut()), FLASHTOK_BAD_POINTER);
        assert_eq!(function(&mut empty(), input, 1, output, 1, progress), FLASHTOK_NOT_LOADED);
        assert_eq!(function(state, null(), 0, null_mut(), 0, progress), FLASHTOK_OK);
    }
}

/// A struct of the interface, as C's `= {0}` leaves it.
fn empty<T>() -> T {
    // SAFETY: zero is valid for all of them.
    unsafe { zeroed() }
}

fn chars(text: &(impl AsRef<[u8]> + ?Sized)) -> Vec<core::ffi::c_char> {
    text.as_ref().iter().map(|&byte| byte as _).collect()
}

/// The file and the struct are leaked, so that they outlive whatever uses them.
fn load(vocab: &Compiled, family: &flashtok_family) -> (flashtok_status, *mut flashtok_tokenizer) {
    let (tokenizer, bytes) = (Box::into_raw(Box::new(empty())), vocab.bytes().to_vec().leak());
    // SAFETY: each pointer is valid for ever.
    (unsafe { flashtok_load(tokenizer, family, bytes.as_ptr(), bytes.len()) }, tokenizer)
}

fn init(tokenizer: *const flashtok_tokenizer, options: u32, words: usize) -> (flashtok_status, flashtok_encoder) {
    let (mut encoder, scratch) = (empty(), vec![0; words].leak());
    // SAFETY: each pointer is null or valid.
    (unsafe { flashtok_encoder_init(&mut encoder, tokenizer, options, scratch.as_mut_ptr(), words) }, encoder)
}

fn encoder(vocab: &Compiled, family: &flashtok_family, options: u32) -> flashtok_encoder {
    let (loaded, tokenizer) = load(vocab, family);
    let (status, encoder) = init(tokenizer, options, 4096);
    assert_eq!([loaded, status], [FLASHTOK_OK; 2]);
    encoder
}

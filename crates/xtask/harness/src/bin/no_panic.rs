//! Links every way to load, encode and decode with packed tables.

#![no_std]
#![no_main]

use flashtok::family::*;
use flashtok::{DEFAULT_SCRATCH, Detokenizer, Ftk, Info, WordSplitter, builtin};
use harness::entry_points::{any, decoding, encoding, keep};

#[inline(never)]
fn family<F: Family<'static> + 'static>() {
    keep(any::<Ftk>().tokenizer::<F>());
    encoding::<F, DEFAULT_SCRATCH>(any());
}

#[board::entry]
fn main() -> ! {
    keep((Ftk::load(any()), Ftk::load_trusted(any())));
    let file: Ftk = any();
    keep((file.size(), file.fingerprint(), file.detokenizer()));
    let info: &Info = any();
    keep((info.truncation(), info.padding()));

    family::<Words>();
    family::<NormalizedWords>();
    family::<ByteBpe>();
    family::<SmallByteBpe>();
    family::<CharBpe>();
    family::<SmallCharBpe>();
    family::<WordPiece>();
    family::<Unigram>();
    family::<Any>();
    encoding(&builtin::bpe::TOKENIZER);

    let detokenizer: &Detokenizer = any();
    keep(detokenizer.is_special(any()));
    decoding::<u16>(detokenizer.decoder().skip_specials(any()));
    decoding::<u32>(any());

    WordSplitter::new(any()).split(any()).for_each(keep);
    board::exit(0)
}

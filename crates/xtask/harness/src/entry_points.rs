//! Calls the library's entry points on values that the optimizer knows nothing of. It is linked, and never run.

use core::fmt;
use core::hint::black_box;

use embedded_io::ErrorKind;
use flashtok::family::Family;
use flashtok::io::{IdReader, TextWriter};
use flashtok::{Decoder, Encoder, Fixed, Id, Token, Tokenizer};

/// Any value of its type.
pub fn any<T>() -> T {
    black_box(None).unwrap_or_else(|| board::exit(0))
}

/// Makes the optimizer work out `value`.
pub fn keep<T>(value: T) {
    black_box(value);
}

/// Everything that encodes.
#[inline(never)]
pub fn encoding<F: Family<'static> + 'static, const SCRATCH: usize>(tokenizer: &Tokenizer<'static, F, SCRATCH>) {
    keep((tokenizer.scratch_words(any()), tokenizer.span_scratch_words()));
    keep(tokenizer.encoder().count(any()));
    keep(tokenizer.encoder_with(any()).ids(any()).last());
    keep(tokenizer.encoder_in(any(), any::<&mut [u32]>()).move_to(any::<&mut [u32]>()));
    keep(tokenizer.span_encoder_in(any(), any::<&mut [u32]>()).move_to(any::<&mut [u32]>()));
    encoding_into::<F, u16, false>(any());
    encoding_into::<F, u32, false>(any());
    encoding_into::<F, Token, true>(any());
    keep(IdReader::<F, &mut [u32], _>::new(any(), Port));
    keep(any::<&mut IdReader<F, &mut [u32], Port>>().read::<u16>(any()));
}

#[inline(never)]
fn encoding_into<F: Family<'static>, I: Id<SPANS>, const SPANS: bool>(
    encoder: &mut Encoder<'_, 'static, F, &mut [u32], SPANS>,
) {
    keep(encoder.encode::<I>(any(), any()));
    keep(encoder.feed::<I>(any(), any()));
    keep(encoder.finish::<I>(any(), any()));
    keep(encoder.encode_to_vec::<I>(any(), any()));
    keep(encoder.encode_fixed(any(), any(), any::<Fixed<I>>()));
    encoder.reset();
}

/// Everything that decodes.
#[inline(never)]
pub fn decoding<I: Copy + Into<u32>>(mut decoder: Decoder<'_, '_>) {
    keep(decoder.decode::<I>(any(), any()));
    keep(black_box(&mut decoder).feed::<I>(any(), any()));
    keep(black_box(&mut decoder).finish::<I>(any(), any()));
    keep(decoder.decode_to_string::<I>(any(), any()));
    keep(decoder.decode_to_writer::<I>(any(), &mut Port));
    keep(TextWriter::new(decoder, Port).write::<I>(any(), any()));
}

/// A reader and writer that may do anything.
pub struct Port;

impl fmt::Write for Port {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        keep(text);
        any()
    }
}

impl embedded_io::ErrorType for Port {
    type Error = ErrorKind;
}

macro_rules! port_io {
    ($traits:ident $(, $async:tt)?) => {
        impl $traits::Read for Port {
            $($async)? fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
                keep(buffer);
                any()
            }
        }

        impl $traits::Write for Port {
            $($async)? fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
                keep(bytes);
                any()
            }

            $($async)? fn flush(&mut self) -> Result<(), ErrorKind> {
                any()
            }
        }
    };
}

port_io!(embedded_io);
port_io!(embedded_io_async, async);

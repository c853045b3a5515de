//! The adapters for `embedded-io` and `embedded-io-async`.

use embassy_futures::block_on;
use flashtok::builtin::bpe::{DETOKENIZER, TOKENIZER};
use flashtok::io::{Error, IdReader, TextWriter};
use flashtok::{DecodeCause, EncodeCause};

use crate::support::*;

/// The ids up to the end, or up to the error.
fn read_all(bytes: &[u8], room: usize, is_async: bool) -> (Vec<u32>, Option<EncodeCause>) {
    let mut encoder = TOKENIZER.encoder();
    let (mut reader, mut buffer, mut ids) = (IdReader::new(&mut encoder, bytes), vec![0u32; room], Vec::new());
    loop {
        match if is_async { block_on(reader.read_async(&mut buffer)) } else { reader.read(&mut buffer) } {
            Ok(0) => return (ids, None),
            Ok(len) => ids.extend_from_slice(&buffer[..len]),
            Err(Error::Encode(error)) => return (ids, Some(error.cause)),
            Err(error) => panic!("{error}"),
        }
    }
}

fn write_all(
    ids: &[u32],
    step: usize,
    mut out: &mut [u8],
    is_async: bool,
) -> Result<usize, Error<embedded_io::SliceWriteError>> {
    let room = out.len();
    let mut writer = TextWriter::new(DETOKENIZER.decoder(), &mut out);
    for (ids, last) in ids.chunks(step).map(|ids| (ids, false)).chain([(&[][..], true)]) {
        if is_async { block_on(writer.write_async(ids, last)) } else { writer.write(ids, last) }?;
    }
    Ok(room - out.len())
}

#[test]
fn a_text_survives_a_reader_and_a_writer() {
    let text = TEXTS.concat();
    let wanted = encode_with(&TOKENIZER, PLAIN, &text);
    for (size, is_async) in [(1, false), (1, true), (500, false), (500, true)] {
        assert_eq!(read_all(text.as_bytes(), size, is_async), (wanted.clone(), None));
        let mut out = vec![0; text.len()];
        assert_eq!(write_all(&wanted, size, &mut out, is_async), Ok(text.len()));
        assert_eq!(out, text.as_bytes());
    }
}

#[test]
fn the_ids_before_an_error_come_first() {
    for is_async in [false, true] {
        let (ids, cause) = read_all(b"Turn on the \xFF", 64, is_async);
        assert_eq!(cause, Some(EncodeCause::InvalidUtf8 { offset: 12 }));
        assert_eq!(ids, encode_with(&TOKENIZER, PLAIN, "Turn on the"));
    }
}

#[test]
fn a_writer_reports_its_own_errors_and_unknown_ids() {
    let ids = encode_with(&TOKENIZER, PLAIN, "Turn on the light.");
    for is_async in [false, true] {
        assert_eq!(write_all(&ids, 2, &mut [0; 5], is_async), Err(Error::Io(embedded_io::SliceWriteError::Full)));
        let unknown = write_all(&[u32::MAX], 1, &mut [0; 5], is_async);
        assert!(matches!(unknown, Err(Error::Decode(error)) if error.cause == DecodeCause::UnknownId(u32::MAX)));
    }
}

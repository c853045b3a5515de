//! Encodes and decodes with any `.ftk` file. `flashtok.mjs` puts the arguments in memory, and takes the
//! results through the two imports. A function that returns `false` has sent its error as text.

#![no_std]

use core::fmt::{self, Display, Write};
use core::slice::from_raw_parts;

use flashtok::{EncodeCause, Ftk, Options, Tokenizer};

const SCRATCH_WORDS: usize = 4096;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn take_ids(ids: *const u32, len: usize);
    safe fn take_text(text: *const u8, len: usize);
    safe fn discard_text();
}

struct Host;

impl Write for Host {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        take_text(text.as_ptr(), text.len());
        Ok(())
    }
}

fn report(error: impl Display) {
    discard_text();
    // `Host` never fails.
    let _ = write!(Host, "{error}");
}

fn encode_text(ftk: &[u8], mut text: &[u8]) -> Result<(), ()> {
    let tokenizer: Tokenizer = Ftk::load_trusted(ftk).and_then(|file| file.tokenizer()).map_err(report)?;
    let (mut encoder, mut ids) = (tokenizer.encoder_in(Options::new(), [0; SCRATCH_WORDS]), [0u32; 1024]);
    loop {
        match encoder.finish(text, &mut ids) {
            Ok(encoded) => {
                take_ids(ids.as_ptr(), encoded.len);
                return Ok(());
            }
            Err(error) if error.cause == EncodeCause::OutputFull => {
                take_ids(ids.as_ptr(), error.written);
                text = text.get(error.read..).unwrap_or_default();
            }
            Err(error) => return Err(error).map_err(report),
        }
    }
}

fn decode_ids(ftk: &[u8], ids: &[u32]) -> Result<(), ()> {
    let detokenizer = Ftk::load_trusted(ftk).and_then(|file| file.detokenizer()).map_err(report)?;
    detokenizer.decoder().decode_to_writer(ids, &mut Host).map_err(report)
}

/// Checks a file's checksum, which the other functions then trust.
///
/// # Safety
/// The pointer must be valid for its length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn check(ftk: *const u8, ftk_len: usize) -> bool {
    // SAFETY: the caller's promise.
    Ftk::load(unsafe { from_raw_parts(ftk, ftk_len) }).map_err(report).is_ok()
}

/// # Safety
/// Each pointer must be valid for its length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn encode(ftk: *const u8, ftk_len: usize, text: *const u8, len: usize) -> bool {
    // SAFETY: the caller's promise.
    unsafe { encode_text(from_raw_parts(ftk, ftk_len), from_raw_parts(text, len)) }.is_ok()
}

/// # Safety
/// Each pointer must be aligned, and valid for its length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn decode(ftk: *const u8, ftk_len: usize, ids: *const u32, len: usize) -> bool {
    // SAFETY: the caller's promise.
    unsafe { decode_ids(from_raw_parts(ftk, ftk_len), from_raw_parts(ids, len)) }.is_ok()
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}

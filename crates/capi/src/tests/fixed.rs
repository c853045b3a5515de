use core::ptr::{null, null_mut};

use super::*;
use crate::fixed::*;
use crate::options::*;

const LEN: usize = 6;

#[derive(Debug, Default, PartialEq)]
struct Output {
    ids: [u32; LEN],
    mask: [u8; LEN],
    type_ids: [u8; LEN],
    fitted: flashtok_fitted,
}

fn fit_with(
    family: &flashtok_family,
    first: &[u8],
    second: Option<&str>,
    change: impl FnOnce(&mut flashtok_fixed),
) -> Result<Output, flashtok_status> {
    let (mut output, encoder) = (Output::default(), &mut encoder(&bert(0), family, 0));
    let (ids, mask, type_ids) = (output.ids.as_mut_ptr(), output.mask.as_mut_ptr(), output.type_ids.as_mut_ptr());
    let mut fixed = flashtok_fixed { len: LEN, ids, mask, type_ids, options: 0, pad_id: 0 };
    change(&mut fixed);
    let (second, second_len) = second.map_or((null(), 0), |text| (text.as_ptr().cast(), text.len()));
    let (first, first_len) = (first.as_ptr().cast(), first.len());
    // SAFETY: each pointer is null or valid.
    match unsafe { flashtok_encode_fixed(encoder, first, first_len, second, second_len, &fixed, &mut output.fitted) } {
        FLASHTOK_OK => Ok(output),
        status => Err(status),
    }
}

fn fit(first: &str, second: Option<&str>, options: u32) -> Output {
    fit_with(&flashtok_family_word_piece_with_fixed, first.as_bytes(), second, |fixed| fixed.options = options).unwrap()
}

#[test]
fn a_short_text_is_padded() {
    let fitted = flashtok_fitted { len: 5, left_out: 0, truncated: false };
    let expected = Output { ids: [2, 5, 3, 6, 3, 0], mask: [1, 1, 1, 1, 1, 0], type_ids: [0, 0, 0, 1, 1, 0], fitted };
    assert_eq!(fit("turn", Some("on"), 0), expected);
    assert_eq!(fit("turn", Some(""), 0).ids, [2, 5, 3, 3, 0, 0]);
    let output = fit_with(&flashtok_family_any_with_fixed, b"turn", None, |fixed| {
        (fixed.options, fixed.pad_id, fixed.type_ids) = (FLASHTOK_PAD_LEFT | FLASHTOK_USE_PAD_ID, 4, null_mut());
    });
    assert_eq!(output.map(|output| (output.ids, output.mask)), Ok(([4, 4, 4, 2, 5, 3], [0, 0, 0, 1, 1, 1])));
}

#[test]
fn a_long_text_is_cut_where_it_is_asked_to_be() {
    assert!(fit("turn on the lights", None, 0).fitted.truncated);
    assert_eq!(fit("turn on the lights", None, 0).ids, [2, 5, 6, 7, 8, 3]);
    assert_eq!(fit("turn on the lights", None, FLASHTOK_TRUNCATE_LEFT).ids, [2, 6, 7, 8, 11, 3]);
    assert_eq!(fit("turn on", Some("the door"), FLASHTOK_TRUNCATE_FIRST).ids, [2, 5, 3, 7, 9, 3]);
    assert_eq!(fit("turn on", Some("the door"), FLASHTOK_TRUNCATE_SECOND).ids, [2, 5, 6, 3, 7, 3]);
}

#[test]
fn misuse_is_an_error() {
    let family = &flashtok_family_word_piece_with_fixed;
    let error = |change: fn(&mut flashtok_fixed)| fit_with(family, b"on", None, change).unwrap_err();
    assert_eq!(error(|fixed| fixed.len = 1), FLASHTOK_BAD_LENGTH);
    assert_eq!(error(|fixed| fixed.ids = null_mut()), FLASHTOK_BAD_POINTER);
    assert_eq!(error(|fixed| fixed.mask = null_mut()), FLASHTOK_BAD_POINTER);
    assert_eq!(error(|fixed| fixed.options = FLASHTOK_BOS), FLASHTOK_BAD_OPTIONS);
    assert_eq!(error(|fixed| fixed.pad_id = 4), FLASHTOK_BAD_OPTIONS);
    assert_eq!(error(|fixed| (fixed.options, fixed.pad_id) = (FLASHTOK_USE_PAD_ID, 99)), FLASHTOK_NO_SUCH_TOKEN);
    assert_eq!(fit_with(family, b"\xFF", None, |_| {}), Err(FLASHTOK_INVALID_UTF8));
    assert_eq!(fit_with(&flashtok_family_word_piece, b"on", None, |_| {}), Err(FLASHTOK_NEEDS_FIXED_FAMILY));
    // SAFETY: each pointer is null or valid.
    let status = unsafe { flashtok_encode_fixed(&mut empty(), null(), 0, null(), 0, &empty(), &mut empty()) };
    assert_eq!(status, FLASHTOK_NOT_LOADED);
}

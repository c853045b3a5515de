//! What needs a processor's own instructions: above all, finding the cuts in 64 bytes at once.

// Each block only runs instructions that the processor is known to have. The test below compares
// the search with the portable version, and the tests of the cache go through the rest.
#![allow(unsafe_code)]

pub const BLOCK: usize = 64;
/// A block's cuts also depend on one class before it and two after it.
pub const AROUND: usize = 3;

/// For the two bytes before a place and the two after it, a bit for each rule that each class fits.
/// There is a cut where all four share one.
pub type Rules = [[u8; 16]; 4];

/// Zero outside ASCII.
#[inline(always)]
pub fn class_of_byte(classes: &[u8; 128], byte: u8) -> u8 {
    classes.get(usize::from(byte)).copied().unwrap_or(0)
}

#[inline(always)]
pub fn has_rule(rules: &Rules, classes: [u8; 4]) -> bool {
    let fits = rules.iter().zip(classes).filter_map(|(row, class)| row.get(usize::from(class % 16)));
    fits.fold(u8::MAX, |shared, fits| shared & fits) != 0
}

/// Runs `work`, compiled for the newer instructions of x86-64 if the processor has them. It and what
/// it calls must be inlined to gain from that.
#[inline(always)]
pub fn with_vectors<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if avx2::detected::get() {
        // SAFETY: as in `best`.
        return unsafe { avx2::run(work) };
    }
    work()
}

/// Asks for the memory at `index` ahead of its use, on x86-64.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unused_unsafe)]
    // SAFETY: every x86-64 processor has this instruction, and at any address it affects only speed.
    unsafe {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(index).cast());
    }
    let _ = (items, index);
}

/// Calls the version of a function that suits the processor.
macro_rules! best {
    ($function:ident$arguments:tt) => {{
        #[cfg(target_arch = "x86_64")]
        if avx2::detected::get() {
            // SAFETY: the processor and the operating system were just found to support AVX2.
            return unsafe { avx2::$function$arguments };
        }
        #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
        if cfg!(target_feature = "neon") {
            // SAFETY: the whole program is compiled for NEON.
            return unsafe { neon::$function$arguments };
        }
        portable::$function$arguments
    }};
}

/// Writes each byte's class, and returns a bit for each that starts a character outside ASCII.
#[inline(always)]
pub fn classify(table: &[u8; 128], bytes: &[u8; BLOCK], classes: &mut [u8; BLOCK]) -> u64 {
    best!(classify(table, bytes, classes))
}

/// Bit `i` says whether a rule holds for the four classes from `i`, which are below 128.
#[inline(always)]
pub fn find_cuts(rules: &Rules, classes: &[u8; BLOCK + AROUND]) -> u64 {
    best!(find_cuts(rules, classes))
}

mod portable {
    use super::*;

    fn bits(holds: impl DoubleEndedIterator<Item = bool>) -> u64 {
        holds.rfold(0, |bits, holds| bits << 1 | u64::from(holds))
    }

    pub fn classify(table: &[u8; 128], bytes: &[u8; BLOCK], classes: &mut [u8; BLOCK]) -> u64 {
        *classes = bytes.map(|byte| class_of_byte(table, byte));
        bits(bytes.iter().map(|&byte| byte >= 0xC0))
    }

    pub fn find_cuts(rules: &Rules, classes: &[u8; BLOCK + AROUND]) -> u64 {
        bits(classes.windows(AROUND + 1).filter_map(<[u8]>::first_chunk).map(|&classes| has_rule(rules, classes)))
    }
}

/// The two searches, over a module's `LANES` and its few operations.
#[allow(unused_macros)]
macro_rules! vector_search {
    ($feature:literal) => {
        use super::{AROUND, BLOCK, Rules};

        #[inline]
        #[target_feature(enable = $feature)]
        pub fn classify(table: &[u8; 128], bytes: &[u8; BLOCK], classes: &mut [u8; BLOCK]) -> u64 {
            let mut starts = 0;
            for (index, (bytes, classes)) in
                bytes.as_chunks::<LANES>().0.iter().zip(classes.as_chunks_mut::<LANES>().0).enumerate()
            {
                *classes = must_cast(look_up_ascii(must_cast_ref(table), must_cast(*bytes)));
                starts |= leads(must_cast(*bytes)) << (index * LANES);
            }
            starts
        }

        #[inline]
        #[target_feature(enable = $feature)]
        pub fn find_cuts([a, b, c, d]: &Rules, classes: &[u8; BLOCK + AROUND]) -> u64 {
            let mut cuts = 0;
            for start in (0..BLOCK / LANES).map(|index| index * LANES) {
                let fits = |row, at: usize| {
                    let classes = classes.get(start + at..).and_then(<[u8]>::first_chunk).unwrap_or(&[0; LANES]);
                    look_up_low(row, must_cast::<[u8; LANES], _>(*classes))
                };
                cuts |= shared([fits(a, 0), fits(b, 1), fits(c, 2), fits(d, 3)]) << start;
            }
            cuts
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use core::arch::x86_64::*;

    use bytemuck::{must_cast, must_cast_ref};

    cpufeatures::new!(probe, "avx2", "bmi1", "bmi2", "popcnt");
    pub mod detected {
        pub use super::probe::get;
    }

    const LANES: usize = 32;

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub fn run<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    /// By the low four bits of each byte, or zero if it has the top one.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn look_up_low(row: &[u8; 16], bytes: __m256i) -> __m256i {
        _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(must_cast(*row)), bytes)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn look_up_ascii([a, b, c, d, e, f, g, h]: &[[u8; 16]; 8], bytes: __m256i) -> __m256i {
        // A blend goes by each byte's top bit, so each bit of the row number is shifted there in turn.
        let (bit_4, bit_5, bit_6) =
            (_mm256_slli_epi16::<3>(bytes), _mm256_slli_epi16::<2>(bytes), _mm256_slli_epi16::<1>(bytes));
        let of_two = |even, odd| _mm256_blendv_epi8(look_up_low(even, bytes), look_up_low(odd, bytes), bit_4);
        let low = _mm256_blendv_epi8(of_two(a, b), of_two(c, d), bit_5);
        let high = _mm256_blendv_epi8(of_two(e, f), of_two(g, h), bit_5);
        _mm256_blendv_epi8(low, high, bit_6)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn leads(bytes: __m256i) -> u64 {
        _mm256_movemask_epi8(_mm256_and_si256(bytes, _mm256_slli_epi16::<1>(bytes))).cast_unsigned().into()
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn shared([a, b, c, d]: [__m256i; 4]) -> u64 {
        let all = _mm256_and_si256(_mm256_and_si256(a, b), _mm256_and_si256(c, d));
        (!_mm256_movemask_epi8(_mm256_cmpeq_epi8(all, _mm256_setzero_si256())).cast_unsigned()).into()
    }

    vector_search!("avx2");
}

#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod neon {
    use core::arch::aarch64::*;

    use bytemuck::{must_cast, must_cast_ref};

    const LANES: usize = 16;

    #[target_feature(enable = "neon")]
    fn look_up_low(row: &[u8; 16], bytes: uint8x16_t) -> uint8x16_t {
        vqtbl1q_u8(must_cast(*row), vandq_u8(bytes, vdupq_n_u8(15)))
    }

    #[target_feature(enable = "neon")]
    fn look_up_ascii(&[low, high]: &[[u8; 64]; 2], bytes: uint8x16_t) -> uint8x16_t {
        // A byte that is past a table gives zero in the first, and keeps that value in the second.
        vqtbx4q_u8(vqtbl4q_u8(must_cast(low), bytes), must_cast(high), vsubq_u8(bytes, vdupq_n_u8(64)))
    }

    #[target_feature(enable = "neon")]
    fn bits(holds: uint8x16_t) -> u64 {
        let weighted = vandq_u8(holds, must_cast([[1u8, 2, 4, 8, 16, 32, 64, 128]; 2]));
        u64::from(vaddv_u8(vget_low_u8(weighted))) | u64::from(vaddv_u8(vget_high_u8(weighted))) << 8
    }

    #[target_feature(enable = "neon")]
    fn leads(bytes: uint8x16_t) -> u64 {
        bits(vcgeq_u8(bytes, vdupq_n_u8(0xC0)))
    }

    #[target_feature(enable = "neon")]
    fn shared([a, b, c, d]: [uint8x16_t; 4]) -> u64 {
        bits(vtstq_u8(vandq_u8(a, b), vandq_u8(c, d)))
    }

    vector_search!("neon");
}

#[cfg(test)]
mod tests {
    use core::array::from_fn;

    use super::*;

    #[test]
    fn vectors_find_the_cuts_that_the_portable_search_does() {
        let mut seed = 1u32;
        let mut byte = move || {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (seed >> 24) as u8
        };
        let mut found = 0;
        for _ in 0..2000 {
            let (table, bytes, mut classes) = (from_fn(|_| byte()), from_fn(|_| byte()), [[0; BLOCK]; 2]);
            let [ours, wanted] = &mut classes;
            assert_eq!(classify(&table, &bytes, ours), portable::classify(&table, &bytes, wanted));
            assert_eq!(ours, wanted);
            let (rules, classes) = (from_fn(|_| from_fn(|_| byte())), from_fn(|_| byte() / 2));
            assert_eq!(find_cuts(&rules, &classes), portable::find_cuts(&rules, &classes));
            found += portable::find_cuts(&rules, &classes).count_ones();
        }
        assert!((30_000..100_000).contains(&found));
    }
}

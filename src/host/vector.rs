//! What needs a processor's own instructions: above all, finding the cuts in 64 bytes at once.

// Each block only runs instructions that the processor is known to have. The test below compares
// the search with the portable version, and the tests of the cache go through the rest.
#![allow(unsafe_code)]

/// A bit for each rule: eight rows for ASCII, then one whose bytes all stand for the rest.
pub type Rules = [[u8; 16]; 9];

/// The rules of the byte before a cut, and of the byte after it. There is a cut where they share
/// one. The text before it encodes as it would at the end of a text, and the rest as it would alone.
pub type Cuts = [Rules; 2];

#[inline(always)]
pub fn is_cut([before, after]: &Cuts, left: u8, right: u8) -> bool {
    let rule = |rules: &Rules, byte: u8| rules.as_flattened().get(usize::from(byte.min(0x80))).copied().unwrap_or(0);
    rule(before, left) & rule(after, right) != 0
}

pub const BLOCK: usize = 64;

/// Runs `work`, compiled for the newer instructions of x86-64 if the processor has them. It and what
/// it calls must be inlined to gain from that.
#[inline(always)]
pub fn with_vectors<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if avx2::detected::get() {
        // SAFETY: as in `find_cuts`.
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

/// Bit `i` says whether there is a cut between `bytes[i]` and `bytes[i + 1]`.
#[inline(always)]
pub fn find_cuts(cuts: &Cuts, bytes: &[u8; BLOCK + 1]) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if avx2::detected::get() {
        // SAFETY: the processor and the operating system were just found to support AVX2.
        return unsafe { avx2::find_cuts(cuts, bytes) };
    }
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
    if cfg!(target_feature = "neon") {
        // SAFETY: the whole program is compiled for NEON.
        return unsafe { neon::find_cuts(cuts, bytes) };
    }
    portable(cuts, bytes)
}

fn portable(cuts: &Cuts, bytes: &[u8; BLOCK + 1]) -> u64 {
    let pairs = bytes.iter().zip(bytes.iter().skip(1)).rev();
    pairs.fold(0, |mask, (&left, &right)| mask << 1 | u64::from(is_cut(cuts, left, right)))
}

/// The search, over a module's `LANES`, `look_up` and `shared`.
#[allow(unused_macros)]
macro_rules! vector_search {
    ($feature:literal) => {
        #[inline]
        #[target_feature(enable = $feature)]
        pub fn find_cuts([before, after]: &super::Cuts, bytes: &[u8; super::BLOCK + 1]) -> u64 {
            let [_, shifted @ ..] = bytes;
            let mut mask = 0;
            for (index, (left, right)) in
                bytes.as_chunks::<LANES>().0.iter().zip(shifted.as_chunks::<LANES>().0).enumerate()
            {
                mask |= shared(look_up(before, must_cast(*left)), look_up(after, must_cast(*right))) << (index * LANES);
            }
            mask
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use core::arch::x86_64::*;

    use bytemuck::must_cast;

    use super::Rules;

    cpufeatures::new!(probe, "avx2", "bmi1", "bmi2", "popcnt");
    pub mod detected {
        pub use super::probe::get;
    }

    const LANES: usize = 32;

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub fn run<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn look_up([a, b, c, d, e, f, g, h, wide]: &Rules, bytes: __m256i) -> __m256i {
        let row = |row: &[u8; 16]| _mm256_broadcastsi128_si256(must_cast(*row));
        let pick = |row_bytes| _mm256_shuffle_epi8(row(row_bytes), bytes);
        // A blend goes by each byte's top bit, so each bit of the row number is shifted there in turn.
        let (bit_4, bit_5, bit_6) =
            (_mm256_slli_epi16::<3>(bytes), _mm256_slli_epi16::<2>(bytes), _mm256_slli_epi16::<1>(bytes));
        let of_two = |even, odd| _mm256_blendv_epi8(pick(even), pick(odd), bit_4);
        let low = _mm256_blendv_epi8(of_two(a, b), of_two(c, d), bit_5);
        let high = _mm256_blendv_epi8(of_two(e, f), of_two(g, h), bit_5);
        _mm256_blendv_epi8(_mm256_blendv_epi8(low, high, bit_6), row(wide), bytes)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn shared(left: __m256i, right: __m256i) -> u64 {
        let none = _mm256_cmpeq_epi8(_mm256_and_si256(left, right), _mm256_setzero_si256());
        (!_mm256_movemask_epi8(none).cast_unsigned()).into()
    }

    vector_search!("avx2");
}

#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod neon {
    use core::arch::aarch64::*;

    use bytemuck::must_cast;

    use super::Rules;

    const LANES: usize = 16;

    #[target_feature(enable = "neon")]
    fn look_up(&[a, b, c, d, e, f, g, h, wide]: &Rules, bytes: uint8x16_t) -> uint8x16_t {
        // A byte that is past a table of 64 keeps the value from before.
        let low = vqtbx4q_u8(must_cast(wide), must_cast([a, b, c, d]), bytes);
        vqtbx4q_u8(low, must_cast([e, f, g, h]), vsubq_u8(bytes, vdupq_n_u8(64)))
    }

    #[target_feature(enable = "neon")]
    fn shared(left: uint8x16_t, right: uint8x16_t) -> u64 {
        let weighted = vandq_u8(vtstq_u8(left, right), must_cast([[1u8, 2, 4, 8, 16, 32, 64, 128]; 2]));
        u64::from(vaddv_u8(vget_low_u8(weighted))) | u64::from(vaddv_u8(vget_high_u8(weighted))) << 8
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
            let cuts: Cuts = from_fn(|_| {
                let wide = byte() & byte();
                from_fn(|row| from_fn(|_| if row < 8 { byte() & byte() } else { wide }))
            });
            let bytes = from_fn(|_| byte());
            assert_eq!(find_cuts(&cuts, &bytes), portable(&cuts, &bytes));
            found += portable(&cuts, &bytes).count_ones();
        }
        assert!((30_000..100_000).contains(&found));
    }
}

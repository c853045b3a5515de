//! Adds `f32` scores on processors with no floating-point unit.

/// Whether `f32` addition is a library call.
const IS_EMULATED: bool = cfg!(any(
    all(target_arch = "arm", not(target_abi = "eabihf")),
    all(target_arch = "riscv32", not(target_feature = "f"))
));

/// The bits of the sum of two `f32`, rounded as IEEE 754 says.
#[inline(always)]
pub fn add_f32(a: u32, b: u32) -> u32 {
    if IS_EMULATED { add_in_integers(a, b) } else { (f32::from_bits(a) + f32::from_bits(b)).to_bits() }
}

/// Scores are negative numbers of ordinary size, and that case takes half the library's instructions.
#[inline(never)]
fn add_in_integers(a: u32, b: u32) -> u32 {
    const NEGATIVE: u32 = 1 << 31;
    const HIDDEN: u32 = 1 << 23;
    let (larger, smaller) = if a > b { (a, b) } else { (b, a) };
    let gap = (larger >> 23) - (smaller >> 23);
    if smaller < NEGATIVE + HIDDEN || larger >> 23 >= 0x1FE || gap > 23 {
        return (f32::from_bits(a) + f32::from_bits(b)).to_bits();
    }
    let addend = (smaller % HIDDEN) | HIDDEN;
    // `lost` has the bits below the sum's last place, at its top.
    let (mut fraction, mut lost) = (larger % HIDDEN + (addend >> gap), addend << 1 << (31 - gap));
    if fraction >= HIDDEN {
        // It carries into the exponent, so the last place is twice as large.
        (fraction, lost) = (HIDDEN + (fraction - HIDDEN) / 2, fraction << 31 | lost >> 1);
    }
    let sum = larger - larger % HIDDEN + fraction;
    sum + u32::from(lost | (sum & 1) > 1 << 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adding_in_integers_rounds_as_the_processor_does() {
        let mut seed = 1u64;
        let mut float = move || {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            let bits = (seed >> 32) as u32;
            // Mostly negative and of like size, and often with few bits, which makes ties.
            let usual = 0xC000_0000 | bits & (0x0FFF_FFFF << (seed >> 20 & 15) >> 4 | 0x0F80_0000);
            if seed >> 24 & 15 == 0 { bits & !(1 << 23) } else { usual }
        };
        for _ in 0..1_000_000 {
            let (a, b) = (float(), float());
            assert_eq!(add_in_integers(a, b), (f32::from_bits(a) + f32::from_bits(b)).to_bits(), "{a:#x} + {b:#x}");
        }
    }
}

//! Finds how deep the stack went, by painting it.

use core::arch::asm;
use core::ptr;

const PAINT: u32 = 0xC5A3_96E1;
const DEEPEST: usize = 64 << 10;

unsafe extern "C" {
    /// The end of the program's statics, from the linker script.
    static __ebss: u32;
}

#[inline(always)]
pub fn pointer() -> usize {
    let address;
    // SAFETY: this only reads a register.
    unsafe {
        #[cfg(target_arch = "arm")]
        asm!("mov {}, sp", out(reg) address, options(nomem, nostack));
        #[cfg(target_arch = "riscv32")]
        asm!("mv {}, sp", out(reg) address, options(nomem, nostack));
    }
    address
}

pub struct Painted {
    bottom: usize,
}

/// Paints what lies below the caller's frame.
#[inline(always)]
pub fn paint() -> Painted {
    let bottom = (pointer() - DEEPEST).max((&raw const __ebss).addr());
    let mut address = bottom;
    while address < pointer() {
        // SAFETY: RAM between the statics and the stack pointer is free, and no interrupt is on.
        unsafe { ptr::with_exposed_provenance_mut::<u32>(address).write_volatile(PAINT) };
        address += size_of::<u32>();
    }
    Painted { bottom }
}

impl Painted {
    #[inline(always)]
    pub fn used_below(&self, top: usize) -> usize {
        let mut address = self.bottom;
        // SAFETY: `paint` wrote all of this range.
        while address < top && unsafe { ptr::with_exposed_provenance::<u32>(address).read_volatile() } == PAINT {
            address += size_of::<u32>();
        }
        top - address
    }
}

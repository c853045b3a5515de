//! What the examples need of QEMU's boards. On real hardware, your HAL takes this crate's place.

#![no_std]

mod clock;
mod stop;
mod uart;

pub use clock::{HALF_INSTRUCTIONS_PER_TICK, start_clock, ticks};
#[cfg(target_arch = "arm")]
pub use cortex_m_rt::entry;
#[cfg(target_arch = "riscv32")]
pub use riscv_rt::entry;
pub use stop::exit;
pub use uart::Uart;

// These provide the logger and its critical section.
#[cfg(all(feature = "defmt", target_arch = "arm"))]
use cortex_m as _;
#[cfg(feature = "defmt")]
use defmt_semihosting as _;
#[cfg(all(feature = "defmt", target_arch = "riscv32"))]
use riscv as _;

type Partition = [u8; 8 << 20];

// SAFETY: memory.x puts both in memory that exists and that the examples never write.
unsafe extern "C" {
    /// Flash that is written apart from the program, for a vocabulary.
    #[link_name = "_vocab_partition"]
    pub safe static VOCAB_PARTITION: Partition;
    /// The same for other data. It is aligned to four bytes.
    #[link_name = "_data_partition"]
    pub safe static DATA_PARTITION: Partition;
}

/// A device's register. Only this crate makes them, from the boards' data sheets.
#[derive(Clone, Copy)]
struct Register<T>(*mut T);

impl<T> Register<T> {
    const fn at(address: usize) -> Self {
        Self(core::ptr::with_exposed_provenance_mut(address))
    }

    #[inline(always)]
    fn read(self) -> T {
        // SAFETY: the board has a register of this width at this address.
        unsafe { self.0.read_volatile() }
    }

    #[inline(always)]
    fn write(self, value: T) {
        // SAFETY: as in `read`, and none of the registers starts a transfer to memory.
        unsafe { self.0.write_volatile(value) }
    }
}

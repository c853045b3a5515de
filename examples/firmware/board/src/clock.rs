//! Counts instructions. Under `-icount shift=0`, each takes one nanosecond of the board's time.

pub use imp::{HALF_INSTRUCTIONS_PER_TICK, start_clock, ticks};

#[cfg(board = "microbit")]
mod imp {
    use crate::Register;

    const TIMER: usize = 0x4000_8000;
    const START: Register<u32> = Register::at(TIMER);
    const CAPTURE: Register<u32> = Register::at(TIMER + 0x40);
    const BIT_MODE: Register<u32> = Register::at(TIMER + 0x508);
    const PRESCALER: Register<u32> = Register::at(TIMER + 0x510);
    const CAPTURED: Register<u32> = Register::at(TIMER + 0x540);
    const WIDTH_32: u32 = 3;

    pub const HALF_INSTRUCTIONS_PER_TICK: u32 = 125;

    #[inline(always)]
    pub fn start_clock() {
        BIT_MODE.write(WIDTH_32);
        PRESCALER.write(0);
        START.write(1);
    }

    #[inline(always)]
    pub fn ticks() -> u32 {
        CAPTURE.write(1);
        CAPTURED.read()
    }
}

#[cfg(board = "mps2")]
mod imp {
    use crate::Register;

    const CONTROL: Register<u32> = Register::at(0x4000_0000);
    const VALUE: Register<u32> = Register::at(0x4000_0004);
    const RELOAD: Register<u32> = Register::at(0x4000_0008);

    pub const HALF_INSTRUCTIONS_PER_TICK: u32 = 80;

    #[inline(always)]
    pub fn start_clock() {
        RELOAD.write(u32::MAX);
        VALUE.write(u32::MAX);
        CONTROL.write(1);
    }

    #[inline(always)]
    pub fn ticks() -> u32 {
        !VALUE.read()
    }
}

#[cfg(board = "virt")]
mod imp {
    use crate::Register;

    const MACHINE_TIME: Register<u32> = Register::at(0x0200_BFF8);

    pub const HALF_INSTRUCTIONS_PER_TICK: u32 = 200;

    /// This clock runs from reset.
    #[inline(always)]
    pub fn start_clock() {}

    #[inline(always)]
    pub fn ticks() -> u32 {
        MACHINE_TIME.read()
    }
}

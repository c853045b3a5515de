//! The ways that a program ends. Each ends QEMU too, with an exit code of its own.

pub use semihosting::process::exit;

const PANICKED: i32 = 101;
const FAULTED: i32 = 102;

// `cargo xtask no-panic` looks for this function, so it must stay one.
#[inline(never)]
#[panic_handler]
fn panic(_info: &core::panic::PanicInfo) -> ! {
    #[cfg(feature = "defmt")]
    defmt::error!("{}", _info);
    exit(PANICKED)
}

#[cfg(target_arch = "arm")]
#[cortex_m_rt::exception(trampoline = false)]
unsafe fn HardFault() -> ! {
    exit(FAULTED)
}

// SAFETY: riscv-rt calls the function of this name on an exception, and nothing else defines it.
#[cfg(target_arch = "riscv32")]
#[unsafe(export_name = "ExceptionHandler")]
extern "C" fn exception() -> ! {
    exit(FAULTED)
}

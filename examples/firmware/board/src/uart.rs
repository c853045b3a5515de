//! The board's first serial port, polled.

use core::convert::Infallible;

use embedded_io::{ErrorType, Read, Write};

/// QEMU connects it to its standard input and output.
pub struct Uart(());

impl Uart {
    /// Switches the port on.
    pub fn enable() -> Self {
        imp::enable();
        Self(())
    }
}

impl ErrorType for Uart {
    type Error = Infallible;
}

impl Read for Uart {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        let Some(first) = buffer.first_mut() else { return Ok(0) };
        *first = imp::receive();
        Ok(1)
    }
}

impl Write for Uart {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        bytes.iter().copied().for_each(imp::send);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

#[cfg(board = "microbit")]
mod imp {
    use crate::Register;

    const UART: usize = 0x4000_2000;
    const START_RECEIVING: Register<u32> = Register::at(UART);
    const START_SENDING: Register<u32> = Register::at(UART + 0x8);
    const HAS_RECEIVED: Register<u32> = Register::at(UART + 0x108);
    const HAS_SENT: Register<u32> = Register::at(UART + 0x11C);
    const ENABLE: Register<u32> = Register::at(UART + 0x500);
    const RECEIVED: Register<u32> = Register::at(UART + 0x518);
    const TO_SEND: Register<u32> = Register::at(UART + 0x51C);
    const ENABLED: u32 = 4;

    pub fn enable() {
        ENABLE.write(ENABLED);
        START_RECEIVING.write(1);
        START_SENDING.write(1);
    }

    pub fn receive() -> u8 {
        while HAS_RECEIVED.read() == 0 {}
        HAS_RECEIVED.write(0);
        RECEIVED.read() as u8
    }

    pub fn send(byte: u8) {
        TO_SEND.write(byte.into());
        while HAS_SENT.read() == 0 {}
        HAS_SENT.write(0);
    }
}

#[cfg(board = "mps2")]
mod imp {
    use crate::Register;

    const DATA: Register<u32> = Register::at(0x4000_4000);
    const STATE: Register<u32> = Register::at(0x4000_4004);
    const CONTROL: Register<u32> = Register::at(0x4000_4008);
    const BAUD_DIVIDER: Register<u32> = Register::at(0x4000_4010);
    const SENDING: u32 = 1 << 0;
    const RECEIVING: u32 = 1 << 1;

    pub fn enable() {
        BAUD_DIVIDER.write(25_000_000 / 115_200);
        CONTROL.write(SENDING | RECEIVING);
    }

    pub fn receive() -> u8 {
        while STATE.read() & RECEIVING == 0 {}
        DATA.read() as u8
    }

    pub fn send(byte: u8) {
        while STATE.read() & SENDING != 0 {}
        DATA.write(byte.into());
    }
}

#[cfg(board = "virt")]
mod imp {
    use crate::Register;

    const DATA: Register<u8> = Register::at(0x1000_0000);
    const LINE_STATUS: Register<u8> = Register::at(0x1000_0005);
    const HAS_RECEIVED: u8 = 1 << 0;
    const CAN_SEND: u8 = 1 << 5;

    /// This port is on from reset.
    pub fn enable() {}

    pub fn receive() -> u8 {
        while LINE_STATUS.read() & HAS_RECEIVED == 0 {}
        DATA.read()
    }

    pub fn send(byte: u8) {
        while LINE_STATUS.read() & CAN_SEND == 0 {}
        DATA.write(byte);
    }
}

//! Links the async adapters. They are apart from the rest, because every `async fn` has one panic path.

#![no_std]
#![no_main]

use core::pin::pin;
use core::task::{Context, Waker};

use flashtok::family::Any;
use flashtok::io::{IdReader, TextWriter};
use harness::entry_points::{Port, any, keep};

fn poll(future: impl Future) {
    keep(core::hint::black_box(pin!(future)).poll(&mut Context::from_waker(Waker::noop())));
}

#[board::entry]
fn main() -> ! {
    poll(any::<&mut IdReader<Any, &mut [u32], Port>>().read_async::<u32>(any()));
    poll(any::<&mut TextWriter<Port>>().write_async::<u32>(any(), any()));
    board::exit(0)
}

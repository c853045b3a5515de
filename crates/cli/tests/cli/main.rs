//! Runs the built program as a user would.

mod books;
mod compile;
mod decode;
mod encode;
#[cfg(feature = "hub")]
mod hub;
mod large;
mod looking;
mod shell;
mod streams;
mod train;

//! Tokenizers for microcontrollers: the same ids as the tool that a model was trained with, with no
//! heap, no start-up work, bounded RAM and no panics.
//!
//! ```
//! let mut ids = [0u16; 16];
//! let encoded = flashtok::builtin::words::TOKENIZER.encoder().encode("Turn on the light.", &mut ids)?;
//! assert_eq!(encoded.len, 5);
//! # Ok::<(), flashtok::EncodeError>(())
//! ```
//!
//! A build script compiles a model's own tokenizer file with the `build` module, and [`Ftk`] opens
//! a compiled vocabulary at run time. Either gives a [`Tokenizer`] and a [`Detokenizer`].
//!
//! | feature | adds |
//! |---|---|
//! | `build` | the `build` module, which needs `std`: for build scripts and host tools |
//! | `defmt` | `defmt::Format` for errors and results |
//! | `embedded-io`, `embedded-io-async` | the `io` module |

#![no_std]
#![deny(missing_docs, unsafe_code)]
#![deny(clippy::indexing_slicing, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[cfg(feature = "build")]
#[macro_use]
extern crate std;

#[cfg(feature = "build")]
#[allow(clippy::indexing_slicing, clippy::expect_used)]
pub mod build;
mod decode;
mod encode;
mod error;
pub mod family;
#[cfg_attr(not(feature = "build"), allow(dead_code))]
mod format;
mod front;
mod ftk;
#[cfg(host)]
mod host;
mod info;
#[cfg(any(feature = "embedded-io", feature = "embedded-io-async"))]
pub mod io;
mod model;
mod rolled;
mod split;
mod store;
mod tokenizer;
mod utf8;
mod valid;

pub use decode::{Decoder, Detokenizer};
pub use encode::fixed::{Fitted, Fixed, Side, Truncate};
pub use encode::options::{Options, Unknown};
pub use encode::output::{Id, Token};
pub use encode::{Encoded, Encoder, Ids};
pub use error::{DecodeCause, DecodeError, EncodeCause, EncodeError, LoadError};
pub use ftk::Ftk;
pub use info::Info;
#[doc(no_inline)]
pub use phf;
pub use split::words::WordSplitter;
pub use tokenizer::{DEFAULT_SCRATCH, Tokenizer};

/// Small vocabularies of everyday sentences and device commands, to try the library with.
/// They belong to no model.
pub mod builtin {
    /// A word vocabulary, as a `phf::OrderedSet`.
    pub mod words {
        include!(concat!(env!("OUT_DIR"), "/words.rs"));
    }

    /// A byte-level BPE vocabulary, which can encode any text.
    pub mod bpe {
        include!(concat!(env!("OUT_DIR"), "/bpe.rs"));
    }
}

// Generated modules name the crate as its users do.
extern crate self as flashtok;

/// Declares a module with a vocabulary that this package's build script embedded under `name`.
///
/// ```text
/// flashtok::include_vocab!(mod vocab);
/// ```
///
/// The module has `TOKENIZER`, `DETOKENIZER`, the type `Id`, and constants for the size, the
/// fingerprint and the special ids.
#[macro_export]
macro_rules! include_vocab {
    ($visibility:vis mod $name:ident) => {
        #[allow(dead_code)]
        $visibility mod $name {
            include!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".rs"));
        }
    };
}

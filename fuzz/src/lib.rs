//! What the fuzz targets share.

pub mod exercise;
pub mod import;
pub mod stream;
pub mod vocabs;

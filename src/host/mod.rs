//! What only hosts have the memory and the instructions for. None of it is in firmware builds.
//!
//! Text is cut into chunks at places that are surely piece boundaries. A chunk's ids depend on
//! nothing outside it, so chunks can be cached, and long texts shared out among threads.

pub mod batch;
mod bounds;
pub mod cache;
pub mod chunks;
pub mod cuts;
mod hits;
pub mod lengths;
mod lookups;
mod memory;
pub mod merge;
pub mod normalized;
mod pairs;
mod parallel;
mod seams;
mod table;
pub mod vector;
mod wide;

//! Writes the grid that ranks the commonest pairs of bytes without a search.

use std::cmp::Reverse;
use std::prelude::v1::*;

use super::writer::Writer;
use crate::format::{GRID_NO_MERGE, GRID_UNLISTED};

/// `merged` has the key and rank of each token that a merge makes.
pub fn write(merged: &[(&[u8], u32)], most_bytes: usize, ascii_only: bool, writer: &mut Writer) {
    // Frequent pairs merge early, so the ranks tell which bytes were frequent in training.
    let mut weights = [0u64; 256];
    for &(key, rank) in merged {
        key.iter().for_each(|&byte| weights[usize::from(byte)] += (1 << 32) / (u64::from(rank) + 1));
    }
    let mut bytes: Vec<usize> = (0..if ascii_only { 128 } else { 256 }).filter(|&byte| weights[byte] > 0).collect();
    bytes.sort_by_key(|&byte| Reverse(weights[byte]));
    bytes.truncate(most_bytes);
    // Row and column zero stand for all other bytes.
    let (mut lines, width) = ([0; 256], bytes.len() + 1);
    (1..).zip(bytes).for_each(|(line, byte)| lines[byte] = line);
    let is_listed = |at: usize| at >= width && !at.is_multiple_of(width);
    let mut grid: Vec<u16> =
        (0..width * width).map(|at| if is_listed(at) { GRID_NO_MERGE } else { GRID_UNLISTED }).collect();
    for &(key, rank) in merged {
        if let &[left, right] = key {
            let at = usize::from(lines[usize::from(left)]) * width + usize::from(lines[usize::from(right)]);
            grid[at] =
                u16::try_from(rank).ok().filter(|&rank| rank < GRID_NO_MERGE && is_listed(at)).unwrap_or(GRID_UNLISTED);
        }
    }
    writer.blob(&lines);
    writer.number(width as u32);
    writer.blob(&grid.iter().flat_map(|rank| rank.to_le_bytes()).collect::<Vec<_>>());
}

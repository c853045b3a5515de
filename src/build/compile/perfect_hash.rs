//! Finds a pilot for each bucket of keys that sends them all to free slots.
//!
//! The few buckets that no pilot fits go to a list after the slots. So the search never fails or
//! starts over, even on keys whose hashes are equal.

use std::prelude::v1::*;

use crate::format::hash::{self, SPILLED};

pub struct PerfectHash {
    pub pilots: Vec<u8>,
    pub slots: u32,
    /// The key in each slot, then the spilled keys. A free slot repeats a key, which does no harm
    /// as every hit is confirmed.
    pub keys: Vec<u32>,
}

impl PerfectHash {
    /// Fewer buckets take less flash, and spill more.
    pub fn new(hashes: &[u32], buckets: usize) -> Self {
        const FREE: u32 = u32::MAX;
        let slots = (hashes.len() + hashes.len() / 50) as u32;
        let mut members = vec![Vec::new(); buckets];
        for (key, &hash) in (0u32..).zip(hashes) {
            members[hash::reduce(hash, buckets as u32) as usize].push(key);
        }
        let mut order: Vec<usize> = (0..buckets).collect();
        order.sort_by_cached_key(|&bucket| std::cmp::Reverse(members[bucket].len()));
        let (mut keys, mut pilots) = (vec![FREE; slots as usize], vec![0; buckets]);
        for bucket in order {
            let members = &members[bucket][..];
            let mut pilot = 0;
            while pilot < SPILLED {
                let slot = |index: usize| hash::slot(hashes[members[index] as usize], pilot, slots) as usize;
                let mut placed = 0;
                while placed < members.len() && keys[slot(placed)] == FREE {
                    keys[slot(placed)] = members[placed];
                    placed += 1;
                }
                if placed == members.len() {
                    break;
                }
                (0..placed).for_each(|index| keys[slot(index)] = FREE);
                pilot += 1;
            }
            pilots[bucket] = pilot;
            if pilot == SPILLED {
                keys.extend_from_slice(members);
            }
        }
        keys.iter_mut().filter(|key| **key == FREE).for_each(|key| *key = 0);
        Self { pilots, slots, keys }
    }

    pub fn spilled(&self) -> u32 {
        self.keys.len() as u32 - self.slots
    }
}

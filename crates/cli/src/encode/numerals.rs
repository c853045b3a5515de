//! Writes ids in decimal, from a table of those that have been written.

/// Only damaged tables give an id this large. Those below it have at most seven digits.
const ID_LIMIT: u32 = 1 << 21;
/// Ids are written to a buffer this many at a time.
const GROUP: usize = 512;
const GROUP_BYTES: usize = 8 * GROUP;

pub struct Numerals {
    /// Each id's digits, after a byte that is one more than their number. Zero until it is needed.
    known: Vec<u64>,
    /// Places are taken modulo [`GROUP_BYTES`], which spares a bounds check.
    buffer: Box<[u8; GROUP_BYTES + 8]>,
}

impl Default for Numerals {
    fn default() -> Self {
        Self { known: Vec::new(), buffer: Box::new([0; GROUP_BYTES + 8]) }
    }
}

#[cold]
fn learn(known: &mut Vec<u64>, id: u32) {
    let (mut word, mut digits) = ([0; 8], itoa::Buffer::new());
    let digits = digits.format(id).as_bytes();
    word[1..=digits.len()].copy_from_slice(digits);
    word[0] = digits.len() as u8 + 1;
    known.resize(known.len().max(id as usize + 1), 0);
    known[id as usize] = u64::from_le_bytes(word);
}

impl Numerals {
    /// Adds `ids` to `bytes` with spaces between them, and one before them if they `go_on` with a line.
    pub fn write(&mut self, ids: &[u32], mut go_on: bool, bytes: &mut Vec<u8>) {
        for mut group in ids.chunks(GROUP) {
            let (buffer, mut len) = (&mut *self.buffer, 0);
            while !group.is_empty() {
                let known = self.known.as_slice();
                let unknown = group.iter().position(|&id| {
                    let word = known.get((id % ID_LIMIT) as usize).copied().unwrap_or(0);
                    let spaced = word & !0xFF | u64::from(b' ');
                    buffer[len % GROUP_BYTES..][..8].copy_from_slice(&spaced.to_le_bytes());
                    len += usize::from(word as u8);
                    word == 0
                });
                group = &group[unknown.unwrap_or(group.len())..];
                group.first().inspect(|&id| learn(&mut self.known, id % ID_LIMIT));
            }
            bytes.extend_from_slice(&buffer[usize::from(!go_on)..len]);
            go_on = true;
        }
    }
}

//! The ids of one job, and how they are written.

use super::numerals::Numerals;

#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    Decimal,
    Json,
    U16,
    U32,
}

#[derive(Default)]
pub struct Chunk {
    pub ids: Vec<u32>,
    /// Where in `ids` each document ends. The ids after the last end belong to one that goes on.
    pub ends: Vec<usize>,
    /// The ids as they are written.
    pub bytes: Vec<u8>,
    pub text_bytes: usize,
    pub left_out: usize,
}

impl Chunk {
    pub fn clear(&mut self) {
        self.ids.clear();
        self.ends.clear();
        self.bytes.clear();
        (self.text_bytes, self.left_out) = (0, 0);
    }

    /// The ids of each document, and whether it ends here.
    pub fn documents(&self) -> impl Iterator<Item = (&[u32], bool)> {
        let ends = self.ends.iter().map(|&end| (end, true)).chain([(self.ids.len(), false)]);
        ends.scan(0, |start, (end, ends)| Some((&self.ids[std::mem::replace(start, end)..end], ends)))
    }

    /// Fills `bytes`. Decimal ids start with a space, as if they went on with a line.
    pub fn spell(&mut self, spelling: Spelling, numerals: &mut Numerals) {
        let mut bytes = std::mem::take(&mut self.bytes);
        match spelling {
            Spelling::U16 => bytes.extend(self.ids.iter().flat_map(|&id| (id as u16).to_le_bytes())),
            Spelling::U32 => bytes.extend(self.ids.iter().flat_map(|id| id.to_le_bytes())),
            Spelling::Json => {
                for (ids, _) in self.documents().filter(|&(_, ends)| ends) {
                    serde_json::to_writer(&mut bytes, ids).expect("writing numbers to memory");
                    bytes.push(b'\n');
                }
            }
            Spelling::Decimal => {
                for (index, (ids, ends)) in self.documents().enumerate() {
                    numerals.write(ids, index == 0, &mut bytes);
                    bytes.extend(ends.then_some(b'\n'));
                }
            }
        }
        self.bytes = bytes;
    }
}

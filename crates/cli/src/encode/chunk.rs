//! The ids of one job, and how they are written.

/// Only damaged tables give an id this large. Those below it have at most seven digits.
const ID_LIMIT: u32 = 1 << 21;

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
    numerals: Numerals,
}

/// A space and the digits of each id that has been written, in a word.
#[derive(Default)]
struct Numerals(Vec<u64>);

impl Numerals {
    #[cold]
    fn learn(&mut self, id: u32) -> u64 {
        let (mut word, mut digits) = ([b' ', 0, 0, 0, 0, 0, 0, 0], itoa::Buffer::new());
        word[1..].iter_mut().zip(digits.format(id).bytes()).for_each(|(place, digit)| *place = digit);
        self.0.resize(self.0.len().max(id as usize + 1), 0);
        self.0[id as usize] = u64::from_le_bytes(word);
        self.0[id as usize]
    }

    fn write(&mut self, ids: &[u32], bytes: &mut Vec<u8>) {
        let mut len = bytes.len();
        bytes.resize(len + 8 * ids.len(), 0);
        let room = bytes.as_mut_slice();
        for id in ids.iter().map(|id| id % ID_LIMIT) {
            let word = self.0.get(id as usize).copied().filter(|&word| word != 0).unwrap_or_else(|| self.learn(id));
            room[len..len + 8].copy_from_slice(&word.to_le_bytes());
            len += word.ilog2() as usize / 8 + 1;
        }
        bytes.truncate(len);
    }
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
    pub fn spell(&mut self, spelling: Spelling) {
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
                let mut numerals = std::mem::take(&mut self.numerals);
                for (index, (ids, ends)) in self.documents().enumerate() {
                    let (first, rest) = ids.split_at(usize::from(index > 0 && !ids.is_empty()));
                    first.iter().for_each(|&id| bytes.extend_from_slice(itoa::Buffer::new().format(id).as_bytes()));
                    numerals.write(rest, &mut bytes);
                    bytes.extend(ends.then_some(b'\n'));
                }
                self.numerals = numerals;
            }
        }
        self.bytes = bytes;
    }
}

//! Reads decimal ids from bytes that arrive in pieces.
//!
//! White space, commas and brackets separate ids. A line end outside brackets ends a text.

#[derive(Clone, Copy)]
pub enum Item<'i> {
    Ids(&'i [u32]),
    /// These end their text.
    LastIds(&'i [u32]),
}

#[derive(Default)]
pub struct Numbers {
    /// The digits so far.
    number: Option<u32>,
    open_brackets: u64,
    is_in_text: bool,
    line_ends: u64,
    ids: Vec<u32>,
}

type Result = std::result::Result<(), String>;

impl Numbers {
    pub fn line(&self) -> u64 {
        self.line_ends + 1
    }

    /// Gives `each` the ids that `bytes` complete, a line or less at a time. No bytes end the input.
    pub fn read(&mut self, bytes: &[u8], mut each: impl FnMut(Item<'_>) -> Result) -> Result {
        if bytes.is_empty() {
            self.ids.extend(self.number.take());
            self.give(self.is_in_text && self.open_brackets == 0, &mut each)?;
            return if self.open_brackets > 0 { Err("the ids end before a [ is closed".into()) } else { Ok(()) };
        }
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            let (scanned, ends) = (self.scan(line), line.ends_with(b"\n"));
            self.give(scanned.is_ok() && ends && self.open_brackets == 0, &mut each)?;
            scanned?;
            self.line_ends += u64::from(ends);
        }
        Ok(())
    }

    fn give(&mut self, last: bool, each: &mut impl FnMut(Item<'_>) -> Result) -> Result {
        if last {
            self.is_in_text = false;
            each(Item::LastIds(&self.ids))?;
        } else if !self.ids.is_empty() {
            each(Item::Ids(&self.ids))?;
        }
        self.ids.clear();
        Ok(())
    }

    fn scan(&mut self, bytes: &[u8]) -> Result {
        self.is_in_text = true;
        for (at, &byte) in bytes.iter().enumerate() {
            match byte {
                b'0'..=b'9' => {
                    let longer = self.number.unwrap_or(0).checked_mul(10);
                    let longer = longer.and_then(|tens| tens.checked_add((byte - b'0').into()));
                    self.number = Some(longer.ok_or("a number is too large to be an id")?);
                    continue;
                }
                b'[' => self.open_brackets += 1,
                b']' => self.open_brackets = self.open_brackets.checked_sub(1).ok_or("a ] has no [ before it")?,
                b',' => {}
                _ if byte.is_ascii_whitespace() => {}
                _ => {
                    let found = String::from_utf8_lossy(&bytes[at..]).chars().next().unwrap_or_default();
                    let forms = "ids are whole numbers between spaces or commas; binary ids need --format u16 or u32";
                    return Err(format!("unexpected {found:?}: {forms}"));
                }
            }
            self.ids.extend(self.number.take());
        }
        Ok(())
    }
}

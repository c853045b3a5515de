//! Positions in a text, for messages.

#[derive(Clone, Copy)]
pub struct Place {
    /// Counts from 1.
    pub line: u64,
    /// How many bytes of the line come before.
    pub column: u64,
}

impl Place {
    pub const START: Self = Self { line: 1, column: 0 };

    pub fn after(self, text: &[u8]) -> Self {
        match memchr::memrchr(b'\n', text) {
            Some(last) => Self {
                line: self.line + memchr::memchr_iter(b'\n', text).count() as u64,
                column: (text.len() - last - 1) as u64,
            },
            None => Self { column: self.column + text.len() as u64, ..self },
        }
    }
}

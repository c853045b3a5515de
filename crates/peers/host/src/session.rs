//! The one interface through which every tokenizer is run.

use anyhow::Result;

/// A loaded tokenizer. It adds no template tokens, and keeps special tokens when it decodes.
pub trait Session {
    fn encode(&mut self, text: &str) -> Result<&[u32]>;
    fn decode(&mut self, ids: &[u32]) -> Result<&str>;
}

/// What is done with a session. A callback, because flashtok's session borrows its file.
pub type Task<'t> = &'t mut dyn FnMut(&mut dyn Session) -> Result<()>;

/// Opens a fresh session from its file, and runs a task in it.
pub type Open = Box<dyn Fn(Task) -> Result<()> + Sync>;

pub struct Contender {
    pub name: String,
    pub open: Open,
}

//! One id for each piece.

use super::{Divided, Model};
use crate::encode::options::Settings;
use crate::encode::output::Stop;
use crate::encode::work::Work;
use crate::store::Lookup;

/// Special tokens are flagged.
#[derive(Clone, Copy)]
pub struct WordModel<L>(pub L);

impl<L: Lookup> Model for WordModel<L> {
    const DIVIDES: bool = false;

    #[inline(always)]
    fn store(&self) -> &impl Lookup {
        &self.0
    }

    #[inline(always)]
    fn whole(&self, value: u32, _: &[u8], _: &mut [u32; 2], settings: Settings) -> Option<u32> {
        if value < self.0.flag() {
            return Some(value);
        }
        settings.recognizes_specials().then_some(value ^ self.0.flag())
    }

    #[inline(always)]
    fn divide(&self, work: &mut Work<'_>, end: usize, complete: bool) -> Result<Divided, Stop> {
        if complete || work.state.continuing || end.saturating_sub(work.state.start) > self.0.longest() {
            Ok(Divided::Unknown)
        } else {
            Err(Stop::NeedsScratch)
        }
    }
}

//! The resumable core behind every way of encoding: the template, with the text in its place.

use super::output::{Item, Output, Stop};
use super::work::Work;
use crate::family::Family;
use crate::format::role;
use crate::front::Front;
use crate::tokenizer::Parts;

/// One call's input.
pub struct Input<'i, 'c> {
    pub bytes: &'i [u8],
    pub read: usize,
    /// The text ends with these bytes.
    pub last: bool,
    /// Bytes from earlier calls that the front could not yet decide on.
    pub carry: &'i mut [u8],
    #[cfg(host)]
    pub cache: Option<&'i mut crate::host::cache::Cache<'c>>,
    #[cfg(not(host))]
    pub cache: core::marker::PhantomData<&'c ()>,
}

pub type FrontState<'a, F> = <<F as Family<'a>>::Front as Front<'a>>::State;

impl<'a, F: Family<'a>> Parts<'a, F> {
    /// Encodes until the input runs out. Says whether the text is complete.
    #[inline(always)]
    pub fn run<I: Item>(
        &self,
        front: &mut FrontState<'a, F>,
        work: &mut Work<'_>,
        input: &mut Input<'_, '_>,
        output: &mut Output<'_, I>,
    ) -> Result<bool, Stop> {
        while let Some(item) = self.info.single.get(work.state.step.into()) {
            if item.role == role::FIRST_TEXT {
                if !self.model.encode_text(&self.info, &self.front, front, work, input, output)? {
                    return Ok(false);
                }
            } else if item.is_on(work.settings.roles()) {
                output.push(item.id, || work.state.offset..work.state.offset)?;
            }
            let Some(step) = work.state.step.checked_add(1) else { break };
            work.state.step = step;
        }
        Ok(true)
    }
}

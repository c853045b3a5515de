//! The family of a vocabulary that is compiled into the program.

use super::{Family, Parts};
use crate::encode::engine::{FrontState, Input};
use crate::encode::output::{Item, Output, Stop};
use crate::encode::work::Work;
use crate::format::cursor::Cursor;
#[cfg(host)]
use crate::host::cuts::Cuts;
use crate::info::Info;

/// A generated module, which implements this itself.
pub trait Module: Sized + 'static {
    #[doc(hidden)]
    type Family: Family<'static>;

    #[doc(hidden)]
    fn parts() -> &'static Parts<'static, Embedded<Self>>;
}

/// The family of one generated module, which calls it `Family`.
///
/// The type says where the tables are, so the compiler can treat their sizes and flags as constants.
pub struct Embedded<M: Module>(pub(crate) M::Family);

impl<M: Module> Family<'static> for Embedded<M> {
    type Front = <M::Family as Family<'static>>::Front;
    const STAGES: u32 = M::Family::STAGES;

    fn read(_: u32, _: &mut Cursor<'static>) -> Option<Self> {
        None
    }

    #[inline(always)]
    fn only_parts<'t>() -> Option<&'t Parts<'static, Self>> {
        Some(M::parts())
    }

    #[inline(always)]
    fn encode_text<I: Item>(
        &self,
        info: &Info<'static>,
        front: &Self::Front,
        state: &mut FrontState<'static, Self>,
        work: &mut Work<'_>,
        input: &mut Input<'_, '_>,
        output: &mut Output<'_, I>,
    ) -> Result<bool, Stop> {
        self.0.encode_text(info, front, state, work, input, output)
    }

    #[cfg(host)]
    fn cuts(&self) -> Option<Cuts> {
        self.0.cuts()
    }
}

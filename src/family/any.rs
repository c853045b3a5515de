//! The family that is chosen at run time.

use super::*;

macro_rules! any_of {
    ($($name:ident),*) => {
        #[derive(Clone, Copy)]
        enum Choice<'a> {
            $($name($name<'a>),)*
        }

        impl<'a> Family<'a> for Any<'a> {
            type Front = Full<'a>;
            const STAGES: u32 = ALL_STAGES;

            fn read(kind: u32, cursor: &mut Cursor<'a>) -> Option<Self> {
                None$(.or_else(|| <$name<'a> as Family<'a>>::read(kind, cursor).map(Choice::$name)))*.map(Self)
            }

            encode_text!(Full);

            #[cfg(host)]
            fn cuts(&self) -> Option<Cuts> {
                match &self.0 {
                    $(Choice::$name(family) => family.cuts(),)*
                }
            }
        }

        impl Segments for Any<'_> {
            fn encode_segment<I: Item>(
                &self,
                info: &Info<'_>,
                work: &mut Work<'_>,
                stretch: pieces::Stretch,
                output: &mut Output<'_, I>,
            ) -> Result<(), Stop> {
                match &self.0 {
                    $(Choice::$name(family) => family.encode_segment(info, work, stretch, output),)*
                }
            }

            #[cfg(host)]
            fn merging(&self) -> Option<Merging<'_>> {
                match &self.0 {
                    $(Choice::$name(family) => family.merging(),)*
                }
            }

            #[cfg(host)]
            fn forgets(&self) -> Forgets {
                match &self.0 {
                    $(Choice::$name(family) => family.forgets(),)*
                }
            }
        }
    };
}

/// Whichever family a file holds, chosen at run time. It links the code of all of them.
#[derive(Clone, Copy)]
pub struct Any<'a>(Choice<'a>);

any_of!(NormalizedWords, ByteBpe, SmallByteBpe, CharBpe, SmallCharBpe, WordPiece, Unigram);

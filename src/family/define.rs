//! Macros that put a front, a splitter and a model together as a family.

/// The type of the front with this name.
macro_rules! front {
    (Verbatim) => { Verbatim };
    (Full) => { Full<'a, STAGES> };
}

/// The engine that goes with a front.
macro_rules! encode_text {
    (Verbatim) => {
        #[inline(always)]
        fn encode_text<I: Item>(
            &self,
            info: &Info<'a>,
            _: &Verbatim,
            (): &mut (),
            work: &mut Work<'_>,
            input: &mut Input<'_, '_>,
            output: &mut Output<'_, I>,
        ) -> Result<bool, Stop> {
            words::encode(&self.splitter, &self.model, info, work, input, output)
        }
    };
    (Full) => {
        #[inline(always)]
        fn encode_text<I: Item>(
            &self,
            info: &Info<'a>,
            front: &Self::Front,
            state: &mut FrontState<'a, Self>,
            work: &mut Work<'_>,
            input: &mut Input<'_, '_>,
            output: &mut Output<'_, I>,
        ) -> Result<bool, Stop> {
            Stages { info, front, model: self }.encode(state, work, input, output)
        }
    };
}

macro_rules! segments {
    (Verbatim, $name:ident) => {};
    (Full, $name:ident) => {
        impl<const STAGES: u32> Segments for $name<'_, STAGES> {
            #[cfg_attr(host, inline(never))]
            #[cfg_attr(not(host), inline(always))]
            fn encode_segment<I: Item>(
                &self,
                info: &Info<'_>,
                work: &mut Work<'_>,
                stretch: pieces::Stretch,
                output: &mut Output<'_, I>,
            ) -> Result<(), Stop> {
                pieces::encode(&self.splitter, &self.model, info, work, stretch, output)
            }

            #[cfg(host)]
            #[inline(always)]
            fn merging(&self) -> Option<Merging<'_>> {
                self.model.merging(&self.splitter)
            }

            #[cfg(host)]
            fn forgets(&self) -> Forgets {
                self.model.forgets()
            }
        }
    };
}

macro_rules! family {
    ($(#[$doc:meta])* $name:ident: $front:ident, $splitter:ty, $model:ty, |$kind:ident, $cursor:ident| $read:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<'a, const STAGES: u32 = ALL_STAGES> {
            pub(crate) splitter: $splitter,
            pub(crate) model: $model,
        }

        impl<'a, const STAGES: u32> Family<'a> for $name<'a, STAGES> {
            type Front = front!($front);
            const STAGES: u32 = STAGES;

            fn read($kind: u32, $cursor: &mut Cursor<'a>) -> Option<Self> {
                $read
            }

            encode_text!($front);

            #[cfg(host)]
            fn cuts(&self) -> Option<Cuts> {
                match self.model.forgets() {
                    Forgets::AtEachPiece => Some(self.splitter.cuts()),
                    Forgets::AtSpaces => Some(self.splitter.cuts().before_spaces()),
                    Forgets::Never => None,
                }
            }
        }

        segments!($front, $name);
    };
}

macro_rules! stored_families {
    ($($(#[$doc:meta])* $name:ident = $kind:pat, $front:ident, $splitter:ty, $model:ty, |$cursor:ident| $read:expr;)*) => {
        $(
            family! {
                $(#[$doc])*
                $name: $front, $splitter, $model, |kind, cursor| matches!(kind, $kind).then(|| Self::read(cursor))
            }

            impl<'a, const STAGES: u32> $name<'a, STAGES> {
                const fn read($cursor: &mut Cursor<'a>) -> Self {
                    Self { splitter: <$splitter>::read($cursor), model: $read }
                }

                /// For generated modules, which pass the encoding part of a file that they made.
                #[doc(hidden)]
                pub const fn embedded<M: Module<Family = Self>, const SCRATCH: usize>(
                    bytes: &'a [u8],
                ) -> Tokenizer<'a, Embedded<M>, SCRATCH>
                where
                    Embedded<M>: Family<'a, Front = front!($front)>,
                {
                    let cursor = &mut Cursor::new(bytes);
                    let (info, front) = (Info::read(cursor), $front::read(cursor));
                    Tokenizer { parts: Parts { info, front, model: Embedded(Self::read(cursor)) } }
                }
            }
        )*
    };
}

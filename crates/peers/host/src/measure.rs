//! Checks the contenders' results, and then times them in turn.

use std::hint::black_box;

use anyhow::{Context, Result, anyhow, ensure};
use cpu_time::ProcessTime;

use crate::session::{Contender, Open, Session};

/// A peer that is this many times slower than another, both cold and warm, is timed only once.
const OUT_OF_REACH: f64 = 2.5;

#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    Encode,
    Decode,
    /// Opening the file, and then encoding.
    FirstToken,
}

/// Seconds of CPU time.
pub struct Timing {
    pub name: String,
    pub cold: f64,
    pub warm: Option<f64>,
}

impl Timing {
    fn improve(&mut self, other: &Self) {
        self.cold = self.cold.min(other.cold);
        self.warm = self.warm.zip(other.warm).map(|(own, other)| own.min(other));
    }

    fn is_far_behind(&self, other: &Self) -> bool {
        let is_far = |(own, other): (f64, f64)| own > OUT_OF_REACH * other;
        is_far((self.cold, other.cold)) && self.warm.zip(other.warm).is_none_or(is_far)
    }
}

/// One call, and the reference's results for it.
struct Case<'t> {
    text: &'t str,
    ids: Vec<u32>,
    decoded: String,
}

pub struct Job<'t> {
    call: Call,
    cases: Vec<Case<'t>>,
}

impl<'t> Job<'t> {
    pub fn new(call: Call, texts: Vec<&'t str>, reference: &Open) -> Result<Self> {
        let mut cases = Vec::new();
        reference(&mut |session| {
            for &text in &texts {
                let ids = session.encode(text)?.to_vec();
                let decoded = if call == Call::Decode { session.decode(&ids)?.into() } else { String::new() };
                cases.push(Case { text, ids, decoded });
            }
            Ok(())
        })?;
        Ok(Self { call, cases })
    }

    fn pass(&self, session: &mut dyn Session, checks: bool) -> Result<()> {
        for (at, case) in self.cases.iter().enumerate() {
            if self.call == Call::Decode {
                let text = black_box(session.decode(&case.ids)?);
                ensure!(!checks || text == case.decoded, "wrong text in call {at}");
            } else {
                let ids = black_box(session.encode(case.text)?);
                ensure!(!checks || ids == case.ids, "wrong ids in call {at}");
            }
        }
        Ok(())
    }

    /// The process has one core and does nothing else meanwhile, so its CPU time is this thread's,
    /// plus that of any thread that a peer hands work to.
    fn sample(&self, contender: &Contender, checks: bool) -> Result<Timing> {
        let run = || {
            let mut timing = Timing { name: contender.name.clone(), cold: 0.0, warm: None };
            let opened = ProcessTime::now();
            (contender.open)(&mut |session| {
                if self.call != Call::FirstToken {
                    // What a peer sets up on its first call is part of loading.
                    let ids = session.encode("Hello")?.to_vec();
                    session.decode(&ids)?;
                }
                let mut time_from =
                    |start: ProcessTime| self.pass(session, checks).map(|()| start.elapsed().as_secs_f64());
                if self.call == Call::FirstToken {
                    timing.cold = time_from(opened)?;
                } else {
                    timing.cold = time_from(ProcessTime::now())?;
                    timing.warm = Some(time_from(ProcessTime::now())?);
                }
                Ok(())
            })?;
            Ok(timing)
        };
        // Some peers keep caches in thread-local storage, so only a new thread is cold.
        std::thread::scope(|scope| scope.spawn(run).join()).map_err(|_| anyhow!("it panicked"))?
    }

    /// The best times of our rows and of the peers. A wrong result is an error for flashtok, and
    /// leaves a peer out.
    pub fn race(
        &self,
        ours: &[Contender],
        peers: &[Contender],
        rounds: u32,
        label: &str,
    ) -> Result<(Vec<Timing>, Vec<Timing>)> {
        let mut field = Vec::new();
        for row in ours {
            field.push((row, self.sample(row, true).with_context(|| format!("{label}: flashtok, {}", row.name))?));
        }
        for peer in peers {
            match self.sample(peer, true) {
                Ok(timing) => field.push((peer, timing)),
                Err(error) => eprintln!("{label}: {} left out: {error:#}", peer.name),
            }
        }
        for _ in 0..rounds {
            for at in 0..field.len() {
                if at < ours.len() || !field[ours.len()..].iter().any(|(_, other)| field[at].1.is_far_behind(other)) {
                    let (contender, best) = &mut field[at];
                    best.improve(&self.sample(contender, false)?);
                }
            }
        }
        let mut timings = field.into_iter().map(|(_, timing)| timing);
        Ok((timings.by_ref().take(ours.len()).collect(), timings.collect()))
    }
}

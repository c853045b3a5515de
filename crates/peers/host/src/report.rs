//! Prints results as rows of a Markdown table, or as JSON lines.

use serde_json::{Map, json};

use crate::measure::Timing;
use crate::{Work, name_of};

pub struct Report {
    json: bool,
    rows: usize,
}

fn row([work, vocab, text, flashtok, unit, cold, peer, theirs, ratio, warm, warm_peer, warm_ratio]: [&str; 12]) {
    println!(
        "| {work:11} | {vocab:8} | {text:8} | {flashtok:10} | {unit:4} | {cold:>7} | {peer:11} | {theirs:>7} | {ratio:>6} \
         | {warm:>7} | {warm_peer:>9} | {warm_ratio:>6} |"
    );
}

fn cell(value: Option<f64>, decimals: usize) -> String {
    value.map_or("-".into(), |value| format!("{value:.decimals$}"))
}

impl Report {
    pub fn new(json: bool) -> Self {
        Self { json, rows: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.rows == 0
    }

    pub fn print(&mut self, work: Work, vocab: &str, text: &str, bytes: usize, ours: &[Timing], peers: &[Timing]) {
        let is_latency = matches!(work, Work::FirstToken | Work::Train);
        let (work, unit) = (name_of(work), if is_latency { "ms" } else { "MB/s" });
        let figure = |seconds: f64| if is_latency { seconds * 1e3 } else { bytes as f64 / 1e6 / seconds };
        let figures = |timing: &Timing| json!({"cold": figure(timing.cold), "warm": timing.warm.map(figure)});
        let best = peers.iter().min_by(|one, other| one.cold.total_cmp(&other.cold));
        let best_warm = peers.iter().filter_map(|peer| peer.warm).reduce(f64::min);
        if self.is_empty() && !self.json {
            #[rustfmt::skip]
            row(["work", "vocab", "text", "flashtok", "unit", "cold", "best peer", "its", "ratio", "warm", "best warm", "ratio"]);
            row(["-", "-", "-", "-", "-", "-:", "-", "-:", "-:", "-:", "-:", "-:"]);
        }
        for own in ours {
            self.rows += 1;
            let ratio = best.map(|best| best.cold / own.cold);
            let warm_ratio = best_warm.zip(own.warm).map(|(best, own)| best / own);
            if self.json {
                let peers: Map<_, _> = peers.iter().map(|peer| (peer.name.clone(), figures(peer))).collect();
                let line = json!({
                    "work": work, "vocab": vocab, "text": text, "setup": own.name,
                    "best_peer": best.map(|best| &best.name), "ratio": ratio, "warm_ratio": warm_ratio,
                    "unit": unit, "flashtok": figures(own), "peers": peers,
                });
                println!("{line}");
            } else {
                let [cold, theirs, warm, best_warm] = [Some(own.cold), best.map(|best| best.cold), own.warm, best_warm]
                    .map(|seconds| cell(seconds.map(figure), if is_latency { 2 } else { 0 }));
                let (peer, ratio, warm_ratio) =
                    (best.map_or("-", |best| &best.name), cell(ratio, 2), cell(warm_ratio, 2));
                row([
                    &work,
                    vocab,
                    text,
                    &own.name,
                    unit,
                    &cold,
                    peer,
                    &theirs,
                    &ratio,
                    &warm,
                    &best_warm,
                    &warm_ratio,
                ]);
            }
        }
    }
}

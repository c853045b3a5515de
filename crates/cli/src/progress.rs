//! Progress bars, which appear only on a terminal and only once work has taken a while.

use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

/// Clears its bar when it is dropped.
pub struct Progress(pub ProgressBar);

impl Progress {
    pub fn hidden() -> Self {
        Self(ProgressBar::hidden())
    }

    pub fn spinner(doing: &'static str) -> Self {
        Self::start(doing, None, "{spinner} {msg}")
    }

    pub fn of_bytes(doing: &'static str, total: Option<u64>) -> Self {
        let template = match total {
            Some(_) => "{spinner} {msg} {wide_bar} {decimal_bytes} of {decimal_total_bytes}, {eta} left",
            None => "{spinner} {msg} {decimal_bytes}",
        };
        Self::start(doing, total, template)
    }

    fn start(doing: &'static str, total: Option<u64>, template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the templates above are valid");
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden());
        let bar = bar.with_style(style).with_message(doing);
        let terminal = ProgressDrawTarget::stderr();
        if !terminal.is_hidden() {
            let bar = bar.clone();
            thread::spawn(move || {
                thread::sleep(DELAY);
                bar.set_draw_target(terminal);
                while !bar.is_finished() {
                    bar.tick();
                    thread::sleep(TICK);
                }
            });
        }
        Self(bar)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

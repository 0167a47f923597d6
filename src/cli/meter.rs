//! Progress on standard error: a bar on a terminal, plain lines in a log.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::output;
use crate::cli::report::in_words;
use crate::pig::Kernel;
use crate::show::plural;

/// A run that ends sooner shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(300);
const BAR_INTERVAL: Duration = Duration::from_millis(100);
const BAR_STEPS: u64 = 1000;
const LINE_INTERVAL: Duration = Duration::from_secs(30);
const SHORT_INTERVAL: Duration = Duration::from_secs(3);

enum Display {
    Nothing,
    /// Made when it is first due.
    Bar(Option<ProgressBar>),
    Lines,
}

pub(super) struct Meter {
    display: Display,
    start: Instant,
    next_update: Duration,
    line_interval: Duration,
    /// The turns of earlier calls, which count as progress and not as speed.
    resumed: f64,
    budget: Option<Duration>,
}

impl Meter {
    pub(super) fn start(quiet: bool) -> Self {
        let can_redraw = io::stderr().is_terminal()
            && !indicatif::ProgressDrawTarget::stderr().is_hidden();
        let (display, next_update) = match (quiet, can_redraw) {
            (true, _) => (Display::Nothing, Duration::MAX),
            (false, true) => (Display::Bar(None), BAR_DELAY),
            (false, false) => (Display::Lines, LINE_INTERVAL),
        };
        Self {
            display,
            start: Instant::now(),
            next_update,
            line_interval: LINE_INTERVAL,
            resumed: 0.0,
            budget: None,
        }
    }

    /// For a run that has `resumed` turns already, and may end on its `budget`.
    pub(super) fn continuing(
        mut self,
        resumed: u64,
        budget: Option<Duration>,
    ) -> Self {
        (self.resumed, self.budget) = (resumed as f64, budget);
        self
    }

    /// For work that is over before a log's first line would be due.
    pub(super) fn for_short_waits(mut self) -> Self {
        if matches!(self.display, Display::Lines) {
            (self.next_update, self.line_interval) =
                (SHORT_INTERVAL, SHORT_INTERVAL);
        }
        self
    }

    pub(super) fn is_out_of_time(&self) -> bool {
        self.budget.is_some_and(|budget| self.start.elapsed() >= budget)
    }

    /// Shows that `done` turns of `target` have been played, if that is due.
    pub(super) fn update(&mut self, done: f64, target: f64) {
        let elapsed = self.start.elapsed();
        if elapsed < self.next_update {
            return;
        }
        let rate = ((done - self.resumed) / elapsed.as_secs_f64()).max(1.0);
        let (mut fraction, mut seconds_left) =
            (done / target, (target - done) / rate);
        if let Some(budget) = self.budget {
            fraction = fraction.max(elapsed.div_duration_f64(budget)).min(1.0);
            seconds_left =
                seconds_left.min(budget.saturating_sub(elapsed).as_secs_f64());
        }
        let status = format!(
            "{:.1}%, {} turns/s, {} left",
            100.0 * fraction,
            in_words(rate),
            roughly(seconds_left)
        );
        match &mut self.display {
            Display::Nothing => {}
            Display::Bar(bar) => {
                let bar = bar.get_or_insert_with(new_bar);
                bar.update(|state| {
                    state.set_pos((fraction * BAR_STEPS as f64) as u64)
                });
                bar.set_message(status);
                self.next_update = elapsed + BAR_INTERVAL;
            }
            Display::Lines => {
                output::note(format!("{} turns: {status}", in_words(done)));
                self.next_update = elapsed + self.line_interval;
            }
        }
    }

    /// Runs `write` with the bar out of its way.
    pub(super) fn aside(&self, write: impl FnOnce()) {
        match &self.display {
            Display::Bar(Some(bar)) => bar.suspend(write),
            _ => write(),
        }
    }

    /// Ends a batch run of `turns` new turns with the line that gives its
    /// speed.
    pub(super) fn close(self, turns: f64, kernel: Kernel, threads: usize) {
        let seconds = self.start.elapsed().as_secs_f64();
        let quiet = matches!(self.display, Display::Nothing);
        drop(self);
        if !quiet {
            output::note(format!(
                "{} turns/s over {}, kernel {kernel}, {}",
                in_words(turns / seconds.max(1e-9)),
                if seconds < 60.0 {
                    format!("{seconds:.3} s")
                } else {
                    roughly(seconds)
                },
                plural(threads as u64, "thread")
            ));
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        if let Display::Bar(Some(bar)) = &self.display {
            bar.finish_and_clear();
        }
    }
}

fn new_bar() -> ProgressBar {
    // Short of the margin, so that an echoed ^C starts no new line.
    let style = ProgressStyle::with_template("{bar:24} {msg}");
    ProgressBar::new(BAR_STEPS)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// A time in its two largest units, such as `3h 20m`.
fn roughly(seconds: f64) -> String {
    let text =
        humantime::format_duration(Duration::from_secs(seconds.ceil() as u64))
            .to_string();
    text.split(' ').take(2).collect::<Vec<_>>().join(" ")
}

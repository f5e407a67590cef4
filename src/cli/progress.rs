//! A progress bar that appears, on a terminal, once a run has taken a second.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

const DELAY: Duration = Duration::from_secs(1);

pub(super) struct Progress {
    start: Instant,
    total: u64,
    done: u64,
    /// Draws on standard error, and only if that is a terminal.
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new(start: Instant, total: usize) -> Self {
        Self { start, total: total as u64, done: 0, bar: None }
    }

    pub fn advance(&mut self) {
        self.done += 1;
        if self.bar.is_none() && self.start.elapsed() > DELAY {
            let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} files")
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            self.bar = Some(ProgressBar::new(self.total).with_style(style));
        }
        self.bar.iter().for_each(|bar| bar.set_position(self.done));
    }

    /// Runs `write` with the bar out of the way.
    pub fn aside(&self, write: impl FnOnce()) {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

//! A progress bar that appears, on a terminal, once a run has taken a second.

use std::time::{Duration, Instant};

use console::Term;

const DELAY: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(100);
const WIDTH: usize = 30;

pub(super) struct Progress {
    next_draw: Instant,
    total: usize,
    done: usize,
    /// Standard error, while the bar is on it.
    terminal: Option<Term>,
}

impl Progress {
    pub fn new(start: Instant, total: usize) -> Self {
        Self { next_draw: start + DELAY, total, done: 0, terminal: None }
    }

    pub fn advance(&mut self) {
        self.done += 1;
        if Instant::now() < self.next_draw {
            return;
        }
        self.next_draw = Instant::now() + REDRAW;
        self.terminal = Some(Term::stderr()).filter(Term::is_term);
        if let Some(terminal) = &self.terminal {
            let bar = "█".repeat(WIDTH * self.done / self.total);
            let _ = terminal.write_str(&format!("\r{bar:░<WIDTH$} {}/{} files", self.done, self.total));
        }
    }

    /// Takes the bar out of the way of other output, until it is next drawn.
    pub fn clear(&mut self) {
        if let Some(terminal) = self.terminal.take() {
            let _ = terminal.clear_line();
        }
    }
}

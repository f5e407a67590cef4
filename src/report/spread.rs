//! Order statistics of lengths of time.

use jiff::Timestamp;

pub(super) fn minutes_between(earlier: Timestamp, later: Timestamp) -> f64 {
    (later.as_second() - earlier.as_second()) as f64 / 60.0
}

/// One or more lengths in minutes.
pub struct Spread(Vec<f64>);

impl Spread {
    pub(super) fn of(minutes: impl Iterator<Item = f64>) -> Option<Self> {
        let mut sorted: Vec<f64> = minutes.collect();
        sorted.sort_unstable_by(f64::total_cmp);
        (!sorted.is_empty()).then_some(Self(sorted))
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn median(&self) -> f64 {
        self.0[(self.count() - 1) / 2].midpoint(self.0[self.count() / 2])
    }

    /// By nearest rank, so it is a length that occurred.
    pub fn p95(&self) -> f64 {
        self.0[(self.count() * 95).div_ceil(100) - 1]
    }

    pub fn max(&self) -> f64 {
        self.0[self.count() - 1]
    }

    pub fn count_under(&self, minutes: f64) -> usize {
        self.0.partition_point(|&length| length < minutes)
    }
}

//! How long runs took, and the timeout and the cost that follow.

use jiff::Timestamp;

use super::spread::minutes_between;
use super::{Conclusion, Entry, Run, Spread};

/// GitHub ends a run after 35 days; a later update is something else, such as its logs expiring.
const MAX_RUN_MINUTES: f64 = 35.0 * 1440.0;
const TIMEOUT_STEP: f64 = 5.0;

pub struct Durations {
    /// Of the finished runs that were not skipped.
    pub minutes: Spread,
    /// The runs that started before an earlier one had ended.
    pub overlaps: usize,
    /// `None` if every run failed.
    pub suggested_timeout: Option<u32>,
    /// US dollars in a private repository; `None` if no job is on a runner of known price.
    pub cost_a_month: Option<f64>,
}

impl Durations {
    /// `delivery` is the number of runs for each slot. `None` if the list gives no run's end.
    pub(super) fn of(runs: &[Run], entries: &[Entry], delivery: f64) -> Option<Self> {
        let mut spans: Vec<(Timestamp, Timestamp)> = runs.iter().filter_map(span).collect();
        spans.sort();
        let length = |&(start, end): &(Timestamp, Timestamp)| minutes_between(start, end);
        let minutes = Spread::of(spans.iter().map(length))?;
        let good = runs.iter().filter(|run| run.conclusion != Conclusion::Failed).filter_map(span);
        let suggested_timeout = Spread::of(good.map(|span| length(&span)))
            .map(|good| (((2.0 * good.p95()).max(good.max()) / TIMEOUT_STEP).ceil().max(1.0) * TIMEOUT_STEP) as u32);
        let skipped = runs.iter().filter(|run| run.conclusion == Conclusion::Skipped).count();
        // The list has no jobs, so a run's time is split evenly among its stages. Each job is rounded up.
        let cost = |entry: &Entry| {
            let stages = entry.workload.stages.max(1.0);
            let billed: f64 = spans.iter().map(|span| (length(span) / stages).ceil().max(1.0)).sum();
            let slots = entry.timing.as_ref().map_or(0.0, |(cron, _)| cron.runs_a_month());
            billed / (spans.len() + skipped) as f64 * entry.workload.cost_a_minute * slots * delivery
        };
        let is_priced = entries.iter().any(|entry| entry.workload.legs > 0);
        let cost_a_month = is_priced.then(|| entries.iter().map(cost).sum());
        Some(Self { minutes, overlaps: overlaps(&spans), suggested_timeout, cost_a_month })
    }
}

fn span(run: &Run) -> Option<(Timestamp, Timestamp)> {
    let (start, end) = (run.started.unwrap_or(run.created), run.updated?);
    let has_worked = !matches!(run.conclusion, Conclusion::Skipped | Conclusion::Unfinished);
    (has_worked && (0.0..=MAX_RUN_MINUTES).contains(&minutes_between(start, end))).then_some((start, end))
}

fn overlaps(spans: &[(Timestamp, Timestamp)]) -> usize {
    let mut busy_until = Timestamp::MIN;
    let overlaps = |&&(start, end): &&(Timestamp, Timestamp)| {
        let is_busy = start < busy_until;
        busy_until = busy_until.max(end);
        is_busy
    };
    spans.iter().filter(overlaps).count()
}

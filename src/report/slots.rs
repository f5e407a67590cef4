//! Matches runs to the instants at which they were due. GitHub records neither the instant nor the entry.

use jiff::{SignedDuration, Timestamp};

use super::spread::minutes_between;
use super::{Entry, Run};

/// The longest delays on record are about this long. A run is not moved further back to fill an empty slot.
pub const MAX_LATE_MINUTES: f64 = 12.0 * 60.0;
/// The most days and slots, taken together, that are walked for one workflow: 18 years of a 5-minute cron.
const MAX_STEPS: f64 = 2e6;
const DAYS_A_MONTH: f64 = 365.25 / 12.0;
/// Where to look for the first run's slot. The 29th of February can take 40 years to fall on a given weekday.
const LOOKBACK_DAYS: [i64; 5] = [1, 8, 32, 367, 41 * 366];

pub struct Slot {
    pub due: Timestamp,
    /// The index of its run.
    pub run: Option<usize>,
}

/// The slots from the first run's to the last run's; `None` if they are too many to walk. `runs` are in order.
pub(super) fn match_runs(entries: &[Entry], runs: &[Run]) -> Option<Vec<Slot>> {
    let due = due_times(entries, runs.first()?.created, runs.last()?.created)?;
    let mut is_taken = vec![false; due.len()];
    let (mut matched, mut empty): (Vec<usize>, Vec<usize>) = (Vec::new(), Vec::new());
    let mut passed = 0;
    for (index, run) in runs.iter().enumerate() {
        let newly_due = passed..passed + due[passed..].partition_point(|&due| due <= run.created);
        passed = newly_due.end;
        empty.extend(newly_due);
        // If the latest slot is taken, the runs since the nearest empty one were late, and each moves back by one.
        let is_within_reach = |&mut slot: &mut usize| {
            let previous = matched.last().map_or(run, |&previous| &runs[previous]);
            due[slot] == due[passed - 1] || minutes_between(due[slot], previous.created) <= MAX_LATE_MINUTES
        };
        if let Some(slot) = empty.pop_if(is_within_reach) {
            is_taken[slot] = true;
            matched.push(index);
        }
    }
    // Runs keep their order, so the nth slot that is taken is the nth matched run's.
    let mut matched = matched.into_iter();
    let slots = due.into_iter().zip(is_taken).skip_while(|(_, is_taken)| !is_taken);
    Some(slots.map(|(due, is_taken)| Slot { due, run: if is_taken { matched.next() } else { None } }).collect())
}

/// Every firing up to `last`, from early enough for a run created at `first`. Two entries on one minute are two slots.
fn due_times(entries: &[Entry], first: Timestamp, last: Timestamp) -> Option<Vec<Timestamp>> {
    let days_before = |days: i64| first.checked_sub(SignedDuration::from_hours(days * 24)).unwrap_or(first);
    let reaches_a_slot =
        |days: &i64| entries.iter().any(|entry| entry.firings(days_before(*days)).next().is_some_and(|at| at <= first));
    let start = days_before(LOOKBACK_DAYS.into_iter().find(reaches_a_slot).unwrap_or(0));
    let crons = entries.iter().filter_map(|entry| entry.timing.as_ref().ok());
    let steps_a_day: f64 = crons.map(|(cron, _)| 1.0 + cron.runs_a_month() / DAYS_A_MONTH).sum();
    if steps_a_day * minutes_between(start, last) / 1440.0 > MAX_STEPS {
        return None;
    }
    let mut due: Vec<_> = entries.iter().flat_map(|entry| entry.firings(start).take_while(|&at| at <= last)).collect();
    due.sort();
    Some(due)
}

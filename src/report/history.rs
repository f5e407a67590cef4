//! How late, and how often dropped, the real runs were.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::attribution::attribute;
use super::slots::{Slot, match_runs};
use super::spread::minutes_between;
use super::{Conclusion, Durations, Entry, MAX_LATE_MINUTES, Run, Spread, Stray};

/// Runs have stopped once so many slots in a row are overdue by so many minutes. One empty slot is only a drop.
const STOPPED_AFTER: [(usize, f64); 2] = [(2, MAX_LATE_MINUTES), (6, 180.0)];

pub struct History<'a> {
    pub records: Vec<Record<'a>>,
    /// The paths of the scheduled workflows of which the list has no run.
    pub without_runs: Vec<&'a str>,
    /// The paths of those whose runs lie too far apart to be matched.
    pub refused: Vec<&'a str>,
    /// How many runs belong to no workflow, for each reason.
    pub strays: BTreeMap<Stray, usize>,
}

/// One workflow's runs.
pub struct Record<'a> {
    /// One or more.
    pub entries: &'a [Entry],
    /// One or more, oldest first.
    pub runs: Vec<Run>,
    slots: Vec<Slot>,
    /// `None` if no run has a slot.
    pub delays: Option<Spread>,
    pub durations: Option<Durations>,
    pub stop: Option<Stop>,
}

pub struct Stop {
    pub last_run: Timestamp,
    pub first_unanswered: Timestamp,
}

impl<'a> History<'a> {
    /// `entries` are in the order of their paths, and `runs` in that of their creation.
    pub fn new(runs: Vec<Run>, entries: &'a [Entry], now: Timestamp) -> Self {
        let workflows: Vec<&[Entry]> = entries.chunk_by(|a, b| a.path() == b.path()).collect();
        let (owned, strays) = attribute(runs, &workflows);
        let mut history = Self { records: Vec::new(), without_runs: Vec::new(), refused: Vec::new(), strays };
        for (entries, runs) in workflows.into_iter().zip(owned) {
            match match_runs(entries, &runs) {
                Some(slots) => history.records.push(Record::new(entries, runs, slots, now)),
                None if runs.is_empty() => history.without_runs.push(entries[0].path()),
                None => history.refused.push(entries[0].path()),
            }
        }
        history
    }
}

impl<'a> Record<'a> {
    fn new(entries: &'a [Entry], runs: Vec<Run>, slots: Vec<Slot>, now: Timestamp) -> Self {
        let delays = slots.iter().filter_map(|slot| Some(minutes_between(slot.due, runs[slot.run?].created)));
        Self {
            entries,
            delays: Spread::of(delays),
            durations: Durations::of(&runs, entries, runs.len() as f64 / slots.len().max(1) as f64),
            stop: runs.last().and_then(|last| Stop::after(last.created, entries, now)),
            runs,
            slots,
        }
    }

    pub fn path(&self) -> &'a str {
        self.entries[0].path()
    }

    pub fn workflow(&self) -> &'a str {
        self.entries[0].workflow()
    }

    /// From the first run's slot to the last run's: when each was due, and its run.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = (Timestamp, Option<&Run>)> + DoubleEndedIterator {
        self.slots.iter().map(|slot| (slot.due, slot.run.map(|run| &self.runs[run])))
    }

    pub fn expected(&self) -> usize {
        self.slots.len()
    }

    fn matched(&self) -> usize {
        self.delays.as_ref().map_or(0, Spread::count)
    }

    pub fn missed(&self) -> usize {
        self.expected() - self.matched()
    }

    pub fn missed_slots(&self) -> impl DoubleEndedIterator<Item = Timestamp> {
        self.slots().filter(|(_, run)| run.is_none()).map(|(due, _)| due)
    }

    /// `None` if the list gives no conclusions.
    pub fn failed(&self) -> Option<usize> {
        let concluded = |conclusion| self.runs.iter().filter(|run| run.conclusion == conclusion).count();
        (concluded(Conclusion::Unknown) < self.runs.len()).then(|| concluded(Conclusion::Failed))
    }

    /// The runs for which no slot was free.
    pub fn extra(&self) -> usize {
        self.runs.len() - self.matched()
    }

    /// The runs that today's cron does not explain: extra ones, and those later than GitHub is known to be.
    pub fn misfits(&self) -> usize {
        self.runs.len() - self.delays.as_ref().map_or(0, |delays| delays.count_under(MAX_LATE_MINUTES.next_up()))
    }

    /// The fewest minutes between two different due times.
    pub fn shortest_interval(&self) -> Option<f64> {
        let gaps = self.slots.windows(2).map(|pair| minutes_between(pair[0].due, pair[1].due));
        gaps.filter(|&gap| gap > 0.0).min_by(f64::total_cmp)
    }

    /// Whether a run was later than the interval, so that others may have been counted for a later slot than their own.
    pub fn is_missed_a_floor(&self) -> bool {
        self.delays.as_ref().zip(self.shortest_interval()).is_some_and(|(delays, interval)| delays.max() >= interval)
    }

    /// When the longest time between two runs began, and its minutes.
    pub fn longest_silence(&self) -> Option<(Timestamp, f64)> {
        let silences =
            self.runs.windows(2).map(|pair| (pair[0].created, minutes_between(pair[0].created, pair[1].created)));
        silences.max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

impl Stop {
    fn after(last_run: Timestamp, entries: &[Entry], now: Timestamp) -> Option<Self> {
        let has_stopped = STOPPED_AFTER.into_iter().any(|(slots, minutes)| {
            let is_overdue = move |&due: &Timestamp| minutes_between(due, now) > minutes;
            entries.iter().flat_map(|entry| entry.firings(last_run).take_while(is_overdue)).nth(slots - 1).is_some()
        });
        let first_unanswered = entries.iter().filter_map(|entry| entry.firings(last_run).next()).min()?;
        has_stopped.then_some(Self { last_run, first_unanswered })
    }
}

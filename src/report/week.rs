//! The coming seven days: how busy each hour is, and the minutes on which entries meet.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use jiff::{Timestamp, ToSpan};

use super::{Entry, Resource};
use crate::cron::Zone;

pub struct Week {
    pub start: Timestamp,
    pub end: Timestamp,
    /// For each entry, its firings.
    pub firings: Vec<Vec<Timestamp>>,
}

/// Entries that fire on the same minute.
pub struct Meeting {
    /// Their indexes, in order.
    pub entries: Vec<usize>,
    pub first: Timestamp,
    /// How often just these entries meet in the week.
    pub times: usize,
    /// What they would wait on each other for.
    pub resource: Option<Resource>,
}

impl Week {
    pub(super) fn new(entries: &[Entry], start: Timestamp, viewer: &Zone) -> Self {
        let end = start.to_zoned_datetime(viewer.rules().clone()).saturating_add(7.days()).timestamp();
        let firings = entries.iter().map(|entry| entry.runs_between(start, end));
        Self { start, end, firings: firings.collect() }
    }

    /// The firings in each hour of each weekday, from Monday.
    pub fn by_hour(&self, viewer: &Zone) -> [[usize; 24]; 7] {
        let mut counts = [[0; 24]; 7];
        for time in self.firings.iter().flatten().map(|&at| viewer.rules().to_datetime(at)) {
            counts[time.weekday().to_monday_zero_offset() as usize][time.hour() as usize] += 1;
        }
        counts
    }

    /// Meetings of any entries, the largest first.
    pub(super) fn pile_ups(&self) -> Vec<Meeting> {
        self.meetings(0..self.firings.len(), None)
    }

    /// Meetings of entries that need the same resource.
    pub(super) fn clashes(&self, entries: &[Entry]) -> Vec<Meeting> {
        let mut users: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, entry) in entries.iter().enumerate() {
            for resource in &entry.workload.resources {
                // A group spans one repository; a runner may serve a whole organisation.
                let scope = entry.home().filter(|_| matches!(resource, Resource::ConcurrencyGroup(_)));
                users.entry((resource, scope)).or_default().push(index);
            }
        }
        let shared = users.into_iter().filter(|(_, users)| users.len() > 1);
        shared.flat_map(|((resource, _), users)| self.meetings(users.into_iter(), Some(resource))).collect()
    }

    fn meetings(&self, entries: impl Iterator<Item = usize>, resource: Option<&Resource>) -> Vec<Meeting> {
        let mut by_minute = vec![Vec::new(); self.minute_of(self.end) + 1];
        for entry in entries {
            self.firings[entry].iter().for_each(|&at| by_minute[self.minute_of(at)].push(entry));
        }
        let mut found: HashMap<&[usize], (usize, usize)> = HashMap::new();
        for (minute, entries) in by_minute.iter().enumerate().filter(|(_, entries)| entries.len() > 1) {
            found.entry(entries).or_insert((minute, 0)).1 += 1;
        }
        let meeting = |(entries, (minute, times)): (&[usize], _)| {
            let firings = &self.firings[entries[0]];
            let first = firings[firings.partition_point(|&at| self.minute_of(at) < minute)];
            Meeting { entries: entries.to_vec(), first, times, resource: resource.cloned() }
        };
        let mut meetings: Vec<Meeting> = found.into_iter().map(meeting).collect();
        meetings.sort_by_key(|meeting| (Reverse((meeting.entries.len(), meeting.times)), meeting.first));
        meetings
    }

    /// Counted from the whole minute in which the week starts.
    pub fn minute_of(&self, at: Timestamp) -> usize {
        (at.as_second().div_euclid(60) - self.start.as_second().div_euclid(60)) as usize
    }
}

//! What runs when.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::{Checkout, ClockEffect, Entry, Meeting, Week};
use crate::cron::Zone;
use crate::engine::parallel::for_each_in_order;
use crate::engine::{Options, Plan};

pub struct Schedule {
    pub now: Timestamp,
    /// The zone in which times are shown.
    pub viewer: Zone,
    pub rows: Vec<Row>,
    pub week: Week,
    pub pile_ups: Vec<Meeting>,
    pub clashes: Vec<Meeting>,
    /// The repositories that have entries, by their index in the run: each one's path, and what git tells of it.
    pub repositories: BTreeMap<usize, (String, Option<Checkout>)>,
}

pub struct Row {
    pub entry: Entry,
    pub next: Vec<Timestamp>,
    pub clock_effect: Option<ClockEffect>,
}

impl Schedule {
    /// Each row gets its next `count` firings.
    pub fn new(entries: Vec<Entry>, now: Timestamp, viewer: Zone, count: usize) -> Self {
        let week = Week::new(&entries, now, &viewer);
        let (pile_ups, clashes) = (week.pile_ups(), week.clashes(&entries));
        let row = |entry: Entry| Row {
            next: entry.firings(now).take(count).collect(),
            clock_effect: ClockEffect::on(&entry, &viewer, now),
            entry,
        };
        let rows = entries.into_iter().map(row).collect();
        Self { now, viewer, rows, week, pile_ups, clashes, repositories: BTreeMap::new() }
    }

    /// Looks at the repositories that the entries came from.
    pub fn with_repositories(mut self, plan: &Plan, options: &Options, threads: usize) -> Self {
        let homes: BTreeSet<usize> = self.entries().filter_map(Entry::home).collect();
        let inspect = |&home: &usize| {
            let root = &plan.homes[home].discovery.repository.root;
            (home, (options.display(root), Checkout::at(root)))
        };
        for_each_in_order(&Vec::from_iter(homes), threads, inspect, |found| self.repositories.extend([found]));
        self
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.rows.iter().map(|row| &row.entry)
    }

    /// The rows of each workflow.
    pub fn workflows(&self) -> impl Iterator<Item = &[Row]> {
        self.rows.chunk_by(|a, b| a.entry.path() == b.entry.path())
    }

    pub fn runs_a_month(&self) -> f64 {
        self.entries().map(|entry| entry.runs_a_month).sum()
    }

    pub fn most_cost_a_month(&self) -> f64 {
        self.entries().map(Entry::most_cost_a_month).sum()
    }
}

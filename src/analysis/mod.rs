//! Facts that several rules, or a rule and a report, need. Each may be "unknown".

mod calls;
pub mod commands;
mod conditions;
mod credentials;
mod effects;
mod fallbacks;
mod graph;
mod runner;
mod scenario;
mod schedule;
mod shell;
mod starts;
mod steps;
pub mod taint;
pub mod types;
pub mod watchers;

use std::cell::OnceCell;

pub use conditions::{for_each_test, is_switched_off};
pub use credentials::{Push, PushCredentials, is_job_token, keeps_credentials};
pub use runner::{Labels, Runner};
pub use scenario::{Outcome, Scenario};
pub use schedule::{MAX_ENTRIES_TOLD_APART, MIN_INTERVAL, is_title_or_group, is_too_frequent, schedule_comparisons};
pub use shell::Shell;
pub use steps::{Reached, Variable};

use crate::model::File;
use crate::project::Project;

/// Answers questions about one file, working each answer out once.
pub struct Analysis<'a> {
    pub file: &'a File<'a>,
    pub project: &'a Project<'a>,
    order: OnceCell<Vec<usize>>,
    occasions: OnceCell<Vec<graph::Occasion>>,
    runners: OnceCell<Vec<Runner>>,
    shells: OnceCell<Vec<Option<Shell>>>,
    shortest_interval: OnceCell<Option<(u32, usize)>>,
    has_outside_text: OnceCell<bool>,
    has_scheduled_caller: OnceCell<bool>,
    reads_schedule: OnceCell<bool>,
    others_read_schedule: OnceCell<bool>,
}

impl<'a> Analysis<'a> {
    pub fn new(file: &'a File<'a>, project: &'a Project<'a>) -> Self {
        Self {
            file,
            project,
            order: OnceCell::new(),
            occasions: OnceCell::new(),
            runners: OnceCell::new(),
            shells: OnceCell::new(),
            shortest_interval: OnceCell::new(),
            has_outside_text: OnceCell::new(),
            has_scheduled_caller: OnceCell::new(),
            reads_schedule: OnceCell::new(),
            others_read_schedule: OnceCell::new(),
        }
    }
}

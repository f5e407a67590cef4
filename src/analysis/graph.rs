//! The job graph, and which jobs run on each trigger.

use super::{Analysis, MAX_ENTRIES_TOLD_APART, Outcome, Scenario};
use crate::expr::Truth;
use crate::model::{Job, ScheduleEntry, Step};

/// A way in which the workflow starts.
pub(super) struct Occasion {
    trigger: Option<usize>,
    entry: Option<usize>,
    jobs: Vec<Truth>,
}

impl Analysis<'_> {
    /// Job indexes, each after those that it needs. Jobs in or behind a cycle are left out.
    pub fn job_order(&self) -> &[usize] {
        self.order.get_or_init(|| {
            let jobs = self.file.jobs();
            if jobs.iter().all(|job| job.needs.is_empty()) {
                return (0..jobs.len()).collect();
            }
            let mut waiting: Vec<usize> = jobs.iter().map(|job| job.needed().count()).collect();
            let mut dependents = vec![Vec::new(); jobs.len()];
            jobs.iter().for_each(|job| job.needed().for_each(|needed| dependents[needed].push(job.index)));
            let mut order: Vec<usize> = (0..jobs.len()).filter(|&job| waiting[job] == 0).collect();
            let mut next = 0;
            while let Some(&done) = order.get(next) {
                for &dependent in &dependents[done] {
                    waiting[dependent] -= 1;
                    if waiting[dependent] == 0 {
                        order.push(dependent);
                    }
                }
                next += 1;
            }
            order
        })
    }

    /// For each job, `combine` of the job and what its needs got; `default` for jobs in a cycle.
    pub fn fold_jobs<T: Clone>(&self, default: T, mut combine: impl FnMut(&Job, &[T]) -> T) -> Vec<T> {
        let mut results = vec![default; self.file.jobs().len()];
        for &index in self.job_order() {
            results[index] = combine(&self.file.jobs()[index], &results);
        }
        results
    }

    /// The longest that a run can take, if each job takes `minutes`.
    pub fn longest_path(&self, minutes: impl Fn(&Job) -> f64) -> f64 {
        let ends =
            self.fold_jobs(0.0, |job, ends| minutes(job) + job.needed().map(|needed| ends[needed]).fold(0.0, f64::max));
        ends.into_iter().fold(0.0, f64::max)
    }

    /// One scenario for each trigger, and for each cron entry if the workflow tells them apart.
    /// Where the event could be any, as in a called workflow or an action, the scenario has no trigger.
    pub fn scenarios(&self) -> impl Iterator<Item = Scenario<'_>> + Clone {
        self.occasions.get_or_init(|| self.find_occasions()).iter().map(|occasion| self.scenario(occasion))
    }

    pub fn scheduled_scenarios(&self) -> impl Iterator<Item = Scenario<'_>> + Clone {
        let has_schedule = self.file.workflow().is_some_and(|workflow| workflow.has_trigger("schedule"));
        has_schedule.then(|| self.scenarios()).into_iter().flatten().filter(|scenario| scenario.is_on("schedule"))
    }

    /// The run that a cron entry starts.
    pub fn scenario_of(&self, entry: &ScheduleEntry) -> Option<Scenario<'_>> {
        self.scheduled_scenarios().find(|scenario| scenario.covers(entry))
    }

    /// The scenarios in which a job, and a step of it, may run.
    pub fn scenarios_reaching<'s>(
        &'s self,
        job: Option<usize>,
        step: Option<&'s Step<'s>>,
    ) -> impl Iterator<Item = Scenario<'s>> {
        self.scenarios().filter(move |scenario| {
            job.is_none_or(|job| scenario.runs(job).is_possible())
                && step.is_none_or(|step| scenario.allows(step.condition).is_possible())
        })
    }

    /// Whether a job, and a step of it, may run on a schedule: the workflow's own or a caller's.
    pub fn runs_on_schedule(&self, job: Option<usize>, step: Option<&Step>) -> bool {
        job.is_some()
            && self.is_scheduled()
            && self
                .scenarios_reaching(job, step)
                .any(|scenario| scenario.event().is_none_or(|event| event.name == "schedule"))
    }

    fn scenario<'s>(&'s self, occasion: &'s Occasion) -> Scenario<'s> {
        let workflow = self.file.workflow();
        Scenario {
            trigger: workflow.zip(occasion.trigger).map(|(workflow, index)| &workflow.triggers[index]),
            entry: workflow.zip(occasion.entry).map(|(workflow, index)| &workflow.schedule[index]),
            jobs: &occasion.jobs,
            ..Scenario::any(self.file)
        }
    }

    fn find_occasions(&self) -> Vec<Occasion> {
        let mut starts = Vec::new();
        let workflow = self.file.workflow();
        for (index, trigger) in workflow.iter().flat_map(|workflow| &workflow.triggers).enumerate() {
            let entries = workflow.map_or(0, |workflow| workflow.schedule.len());
            match trigger.event.name {
                "workflow_call" => {}
                "schedule" if (1..=MAX_ENTRIES_TOLD_APART).contains(&entries) && self.reads_schedule() => {
                    starts.extend((0..entries).map(|entry| (Some(index), Some(entry))));
                }
                _ => starts.push((Some(index), None)),
            }
        }
        if !workflow.is_some_and(|workflow| workflow.knows_its_events()) {
            starts.push((None, None));
        }
        let occasions = starts.into_iter().map(|(trigger, entry)| {
            let start = Occasion { trigger, entry, jobs: Vec::new() };
            Occasion { jobs: self.jobs_that_run(self.scenario(&start)), ..start }
        });
        occasions.collect()
    }

    /// A skip passes along `needs` to the end, even through a job that runs with `always()`.
    pub fn jobs_that_run(&self, scenario: Scenario) -> Vec<Truth> {
        let jobs = self.file.jobs();
        let mut runs = vec![Truth::Unknown; jobs.len()];
        // For each job: whether it and everything before it runs, and whether any of that does.
        let mut lineage = vec![(Truth::Unknown, Truth::Unknown); jobs.len()];
        for job in self.job_order().iter().map(|&index| &jobs[index]).filter(|job| !job.is_broken()) {
            let all_before = Truth::all(job.needed().map(|needed| lineage[needed].0));
            let any_before = Truth::any(job.needed().map(|needed| lineage[needed].1));
            let outcome = match (all_before, any_before) {
                (Truth::No, Truth::No) => Outcome::AllSkipped,
                (Truth::No, _) => Outcome::SomeSkipped,
                _ => Outcome::Any,
            };
            let allowed = Scenario { jobs: &runs, ..scenario }.after(outcome).allows(job.condition);
            let run = if all_before == Truth::Unknown { allowed.min(all_before) } else { allowed };
            (runs[job.index], lineage[job.index]) = (run, (run.min(all_before), run.max(any_before)));
        }
        runs
    }
}

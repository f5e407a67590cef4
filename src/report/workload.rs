//! What one scheduled run asks for: runner minutes, money, and things that only one run can hold.

use std::collections::BTreeSet;

use crate::analysis::{Analysis, Labels, Scenario};
use crate::data::runners::{HOSTED_LIMIT, SLIM, SLIM_LIMIT};
use crate::model::{Concurrency, Job};
use crate::project::MAX_CALL_DEPTH;
use crate::settings::Settings;

/// Matrices of calls multiply, so counting stops after this many legs.
const MAX_LEGS_VISITED: usize = 4096;

/// Something for which runs wait on each other.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Resource {
    ConcurrencyGroup(String),
    /// By its group and labels.
    SelfHostedRunner(String),
}

/// Why a run can cost more than was counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    ComputedMatrix,
    UnpricedRunner,
    UnreadCall,
}

#[derive(Debug, Default)]
pub struct Workload {
    /// Jobs on runners of known price, counting each leg of a matrix.
    pub legs: usize,
    /// Those among them that have no timeout that we can read.
    pub legs_without_timeout: usize,
    pub self_hosted_legs: usize,
    /// The sum of the priced legs' timeouts.
    pub most_minutes: f64,
    /// US dollars for those minutes.
    pub most_cost: f64,
    /// US dollars for a minute of every leg.
    pub cost_a_minute: f64,
    /// The most jobs that run one after another.
    pub stages: f64,
    pub gaps: BTreeSet<Gap>,
    pub resources: BTreeSet<Resource>,
}

impl Workload {
    pub(super) fn of(analysis: &Analysis, scenario: Scenario, settings: &Settings) -> Self {
        let mut tally = Tally { workload: Self::default(), settings, legs_visited: 0 };
        let stages = tally.workflow(analysis, scenario, 0);
        Self { stages, ..tally.workload }
    }
}

struct Tally<'a> {
    workload: Workload,
    settings: &'a Settings,
    legs_visited: usize,
}

impl Tally<'_> {
    /// Adds the jobs that can run, and gives the number of their stages.
    fn workflow<'a>(&mut self, analysis: &Analysis<'a>, scenario: Scenario<'a>, depth: usize) -> f64 {
        self.hold(analysis.file.workflow().and_then(|workflow| workflow.concurrency), scenario);
        let mut stages = vec![0.0; analysis.file.jobs().len()];
        for job in analysis.file.jobs().iter().filter(|job| scenario.runs(job.index).is_possible()) {
            if job.matrix.as_ref().is_some_and(|matrix| !matrix.is_exact) {
                self.workload.gaps.insert(Gap::ComputedMatrix);
            }
            for leg in scenario.legs(job) {
                self.legs_visited += 1;
                self.hold(job.concurrency, leg);
                stages[job.index] = if job.uses.is_some() {
                    self.call(job, analysis, leg, depth).max(stages[job.index])
                } else {
                    self.leg(job, leg);
                    1.0
                };
            }
        }
        analysis.longest_path(|job| stages[job.index])
    }

    fn call<'a>(&mut self, job: &'a Job<'a>, caller: &Analysis<'a>, leg: Scenario<'a>, depth: usize) -> f64 {
        let is_within_limits = depth < MAX_CALL_DEPTH && self.legs_visited < MAX_LEGS_VISITED;
        let Some(callee) = caller.project.callee(job).filter(|_| is_within_limits) else {
            self.workload.gaps.insert(Gap::UnreadCall);
            return 1.0;
        };
        let (analysis, inputs) = (Analysis::new(callee, caller.project), leg.inputs_for(job, callee));
        let scenario = leg.in_callee(&inputs);
        // There, `needs` names the callee's jobs.
        let jobs = analysis.jobs_that_run(Scenario { workflow: callee, ..scenario });
        self.workflow(&analysis, Scenario { jobs: &jobs, ..scenario }, depth + 1)
    }

    fn leg<'a>(&mut self, job: &'a Job<'a>, leg: Scenario<'a>) {
        let labels = leg.labels(job);
        let (workload, settings) = (&mut self.workload, self.settings);
        let is_own =
            |labels: &Labels| labels.is_own() || labels.list.iter().any(|(label, _)| settings.is_own_runner(label));
        match labels.as_ref().map(|labels| (labels, labels.hosted())) {
            Some((labels, Some(image))) => {
                let limit = f64::from(if labels.has(SLIM) { SLIM_LIMIT } else { HOSTED_LIMIT });
                let timeout = job.timeout.map(|timeout| leg.value_of(timeout)).filter(|value| value.is_known());
                let timeout = timeout.map(|value| value.number()).filter(|&minutes| minutes > 0.0);
                let minutes = timeout.map_or(limit, |minutes| minutes.ceil().min(limit));
                workload.legs += 1;
                workload.legs_without_timeout += usize::from(timeout.is_none());
                workload.most_minutes += minutes;
                workload.most_cost += minutes * image.price;
                workload.cost_a_minute += image.price;
            }
            Some((labels, None)) if is_own(labels) => {
                workload.self_hosted_legs += 1;
                workload.resources.extend(runner_name(job, leg, labels).map(Resource::SelfHostedRunner));
                // A group may as well hold GitHub's larger runners, which are never free.
                workload.gaps.extend((labels.has_group && !labels.has("self-hosted")).then_some(Gap::UnpricedRunner));
            }
            _ => {
                workload.gaps.insert(Gap::UnpricedRunner);
            }
        }
    }

    fn hold<'a>(&mut self, concurrency: Option<Concurrency<'a>>, scenario: Scenario<'a>) {
        let name = concurrency.and_then(|concurrency| scenario.spelling_of(concurrency.group?));
        let name = name.filter(|name| !Scenario::is_unique_to_the_run(name));
        // The stand-in would be the same in every workflow, and the value is not.
        let name = name.map(|name| name.replace("‹github.workflow_ref›", scenario.workflow.file_name()));
        self.workload.resources.extend(name.map(Resource::ConcurrencyGroup));
    }
}

fn runner_name<'a>(job: &'a Job<'a>, leg: Scenario<'a>, labels: &Labels) -> Option<String> {
    let group = job.section.get("runs-on")?.text("group").and_then(|group| leg.spelling_of(group));
    let names: BTreeSet<String> = labels.list.iter().map(|(label, _)| label.to_lowercase()).collect();
    labels.is_complete.then(|| group.into_iter().chain(names).collect::<Vec<_>>().join(", "))
}

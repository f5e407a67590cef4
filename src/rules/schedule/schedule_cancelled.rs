use crate::analysis::{Analysis, Scenario};
use crate::data::runners::HOSTED_LIMIT;
use crate::glob::Glob;
use crate::model::{Concurrency, File, Text, Trigger};
use crate::rule::prelude::*;
use crate::text::phrase::duration;

pub static RULE: Rule = rule!("schedule-cancelled", Schedule, Warning, [OnWorkflow(check)]);

/// A scheduled run is often this many minutes late, which brings it that much nearer to the next.
const USUAL_DELAY: f64 = 60.0;

fn check(workflow: &Workflow, cx: &Context, out: &mut Findings) {
    for (job, concurrency) in groups(workflow).filter(|_| !workflow.schedule.is_empty()) {
        let runs = |scenario: &Scenario| {
            job.map_or(scenario.jobs.iter().any(|runs| runs.is_possible()), |job| {
                scenario.runs(job.index).is_possible()
            })
        };
        let Some((scheduled, group)) = cx.scheduled_scenarios().find(runs).zip(concurrency.group) else { continue };
        let spelling = |scenario: Scenario| scenario.legs(job).next()?.spelling_of(group);
        let Some(name) = spelling(scheduled).filter(|name| !Scenario::is_unique_to_the_run(name)) else { continue };
        let rivals = cx
            .scenarios()
            .filter(|rival| runs(rival) && cancels(*rival, concurrency) && spelling(*rival).as_ref() == Some(&name));
        let is_routine = |trigger: &&Trigger| match trigger.event.name {
            "schedule" | "workflow_dispatch" | "repository_dispatch" => false,
            "push" => !name.contains("‹default branch›") || reaches_default_branch(trigger),
            _ => true,
        };
        let routine = rivals.filter_map(|rival| rival.trigger.filter(is_routine));
        if let Some(trigger) = routine.min_by_key(|trigger| trigger.event.name != "push") {
            out.report(group.span(), format!("a `{}` run lands in the scheduled run's group and cancels it, so the scheduled work may never finish", trigger.event.name))
                .related(trigger.name.focus(), "this trigger cancels it")
                .help("add `${{ github.event_name }}` to the group");
        } else if let Some(other) = other_workflow(group, &name, cx) {
            out.report(
                group.span(),
                "another workflow uses this group with `cancel-in-progress`, so its runs cancel the scheduled run",
            )
            .related_in(&other.source, other.span, "the same group")
            .help("add `${{ github.workflow }}` to both groups, or let that workflow wait");
        } else if cancels(scheduled, concurrency) {
            check_own_next_run(job, scheduled, concurrency, cx, out);
        }
    }
}

fn groups<'a>(workflow: &'a Workflow<'a>) -> impl Iterator<Item = (Option<&'a Job<'a>>, Concurrency<'a>)> {
    let of_jobs = workflow.jobs.iter().filter_map(|job| Some((Some(job), job.concurrency?)));
    workflow.concurrency.map(|concurrency| (None, concurrency)).into_iter().chain(of_jobs)
}

fn cancels(scenario: Scenario, concurrency: Concurrency) -> bool {
    concurrency.cancel.is_some_and(|cancel| scenario.value_of(cancel).truth().is_yes())
}

/// The default branch's name is not in the file, so the usual ones are tried.
fn reaches_default_branch(push: &Trigger) -> bool {
    let matches = |patterns: &[crate::yaml::Node]| {
        ["main", "master", "trunk"]
            .iter()
            .any(|name| patterns.iter().filter_map(|node| node.text()).any(|pattern| Glob::new(pattern).matches(name)))
    };
    match (push.filter("branches"), push.filter("branches-ignore")) {
        (Some(branches), _) => {
            matches(branches)
                && !branches.iter().any(|node| node.text().is_some_and(|pattern| pattern.starts_with('!')))
        }
        (None, Some(ignored)) => !matches(ignored),
        (None, None) => push.filter("tags").or(push.filter("tags-ignore")).is_none(),
    }
}

fn other_workflow(group: Text, name: &str, cx: &Context) -> Option<crate::project::Mention> {
    if group.paths().any(|path| path.is_any(&["github.workflow", "github.workflow_ref"])) {
        return None;
    }
    let cancelling = cx.project.survey("cancel-in-progress", cancelling_groups);
    cancelling.get(name)?.iter().find(|mention| mention.source.path() != cx.file.path()).cloned()
}

fn cancelling_groups(analysis: &File) -> Vec<(String, Span)> {
    let Some(workflow) = analysis.workflow() else { return Vec::new() };
    let triggers =
        workflow.triggers.iter().filter(|trigger| !matches!(trigger.event.name, "workflow_call" | "workflow_dispatch"));
    let scenarios = triggers
        .filter(|trigger| trigger.event.name != "push" || reaches_default_branch(trigger))
        .map(|trigger| Scenario { trigger: Some(trigger), ..Scenario::any(analysis) });
    let found = scenarios.flat_map(|scenario| {
        let cancelling = groups(workflow).filter(move |(_, concurrency)| cancels(scenario, *concurrency));
        cancelling.filter_map(move |(_, concurrency)| {
            Some((scenario.spelling_of(concurrency.group?)?, concurrency.group?.span()))
        })
    });
    found.collect()
}

fn check_own_next_run(
    owner: Option<&Job>,
    scheduled: Scenario,
    concurrency: Concurrency,
    cx: &Analysis,
    out: &mut Findings,
) {
    let minutes = |job: &Job| job.timeout.and_then(|timeout| timeout.node.as_number()).unwrap_or(HOSTED_LIMIT.into());
    let longest = owner.map_or_else(|| cx.longest_path(minutes), minutes).min(2.0 * f64::from(HOSTED_LIMIT));
    let Some((gap, _)) = cx.shortest_interval_under((longest + USUAL_DELAY) as u32) else { return };
    let mut jobs =
        owner.map_or(cx.file.jobs(), std::slice::from_ref).iter().filter(|job| scheduled.runs(job.index).is_possible());
    let write = jobs.find_map(|job| cx.first_write(job, |step| scheduled.allows(step.condition).is_possible()));
    if let Some((write, cancel)) = write.zip(concurrency.cancel) {
        out.report(
            cancel.span(),
            format!(
                "the next scheduled run, {} later, cancels this one wherever it is, even half way through writing",
                duration(gap.into())
            ),
        )
        .related(write, "this writes")
        .help("write `cancel-in-progress: false`, so that the next run waits");
    }
}

use crate::analysis::{Analysis, Scenario, is_title_or_group};
use crate::data::runners::HOSTED_LIMIT;
use crate::glob::Glob;
use crate::model::{Concurrency, File, Text, Trigger};
use crate::rule::prelude::*;
use crate::text::phrase::duration;

pub static RULE: Rule = rule!("schedule-cancelled", Schedule, Warning, [OnWorkflow(check)]);

/// A scheduled run is often this many minutes late, which brings it that much nearer to the next.
const USUAL_DELAY: f64 = 60.0;
/// On a busy day, a job with a longer timeout than this may never get to its end.
const LONG_JOB: f64 = 30.0;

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
        let routine = rivals.filter_map(|rival| Some((rival, rival.trigger.filter(is_routine)?)));
        if let Some((rival, trigger)) = routine.min_by_key(|(_, trigger)| trigger.event.name != "push") {
            let (severity, result) = if is_redone(workflow, scheduled, rival, cx) {
                (Note, "and does the same work in its place")
            } else {
                (Warning, "so the scheduled work may never finish")
            };
            let event = trigger.event.name;
            out.report(
                group.span(),
                format!("a `{event}` run lands in the scheduled run's group and cancels it, {result}"),
            )
            .severity(severity)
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

/// Whether this is ordinary CI, in which the push that cancels a short run with no writes checks all the same things.
fn is_redone(workflow: &Workflow, scheduled: Scenario, rival: Scenario, cx: &Context) -> bool {
    let is_ci = workflow.has_trigger("pull_request") && rival.is_on("push");
    let tells_events_apart = || {
        let mut paths =
            cx.file.sites.iter().filter(|site| !is_title_or_group(site)).flat_map(|site| site.template.paths());
        paths.any(|path| path.is_any(&["github.event_name", "github.event.schedule"]))
    };
    let may_lose_work = |job: &Job| {
        job.timeout.and_then(|timeout| timeout.node.as_number()).is_some_and(|minutes| minutes > LONG_JOB)
            || scheduled.runs(job.index) != rival.runs(job.index)
            || cx.first_write(job, |_| true).is_some()
    };
    is_ci && !tells_events_apart() && !workflow.jobs.iter().any(may_lose_work)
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

use crate::analysis::{Outcome, Scenario, is_switched_off};
use crate::expr::{Function, Kind, Path, Value};
use crate::model::{Need, Text};
use crate::rule::fixes::prefix_always;
use crate::rule::prelude::*;

pub static RULE: Rule =
    rule!("alert-never-runs", Reliability, Warning, [OnJob(check_job), OnStep(check_step), OnWorkflow(check_timeouts)]);

fn has_status_function(condition: Option<Text>) -> bool {
    condition.and_then(|condition| condition.template).is_some_and(|template| template.calls_status_function())
}

/// Whether the condition can hold, but not while `healthy` gives the results that `success()` leaves possible.
fn needs_a_failure(condition: Text, healthy: &dyn Fn(Path) -> Option<&'static [&'static str]>, cx: &Context) -> bool {
    let Some(expr) = condition.expr().filter(|_| condition.paths().any(|path| healthy(path).is_some())) else {
        return false;
    };
    let scenario = Scenario::any(cx.file);
    let is_false_when = |choice: usize| {
        let assumption =
            |path: Path| healthy(path).map(|results| with_result(path, results[choice.min(results.len() - 1)]));
        scenario.assuming(&assumption).evaluate(expr).truth().is_no()
    };
    is_false_when(0) && is_false_when(1) && !cx.is_never_true(condition)
}

/// `needs.*.result` reads the bare context, which then stands for one job.
fn with_result(path: Path, result: &'static str) -> Value<'static> {
    let job = || Value::Object([("result".into(), result.into()), ("outputs".into(), Value::UNKNOWN)].into());
    if path.is("needs") { Value::Object([("job".into(), job())].into()) } else { result.into() }
}

/// A test of `failure()` where nothing has come before.
fn awaits_a_failure(condition: Text, cx: &Context) -> bool {
    condition.expr().is_some_and(|expr| expr.any(&|part| matches!(part.kind, Kind::Call(Function::Failure, []))))
        && Scenario::any(cx.file).after(Outcome::Success).allows(Some(condition)).is_no()
        && !cx.is_never_true(condition)
        && !is_switched_off(condition)
}

fn check_job(job: &Job, cx: &Context, out: &mut Findings) {
    if let Some(condition) =
        job.condition.filter(|&condition| !job.section.has("needs") && awaits_a_failure(condition, cx))
    {
        out.report(
            condition.span(),
            "this job never runs: `failure()` looks at the jobs that it needs, and it needs none",
        )
        .help("list the jobs to watch under `needs`");
    }
    if has_status_function(job.condition) || job.needs.is_empty() {
        return;
    }
    let needs_succeeded = |path: Path| -> Option<&'static [&'static str]> {
        let may_fail = |need: &Need| {
            path.get(1).is_none_or(|id| id.eq_ignore_ascii_case(need.id))
                && cx.file.job(need.job).is_some_and(|needed| {
                    needed.section.text("continue-on-error").is_some_and(|flag| !flag.is("false"))
                })
        };
        (path.is_any(&["needs", "needs.*.result"]) && !job.needs.iter().any(may_fail)).then_some(&["success"])
    };
    if let Some(condition) = job.condition.filter(|&condition| needs_a_failure(condition, &needs_succeeded, cx)) {
        out.report(condition.span(), "this job never runs: an `if:` with no status function implies `success()`, which is false once a needed job has not succeeded")
            .help("start the condition with `always() &&`")
            .fix(Safe, prefix_always(cx, condition));
        return;
    }
    for (step, condition) in job.steps.list.iter().filter_map(|step| Some((step, step.condition?))) {
        if step.index == 0 && awaits_a_failure(condition, cx) {
            out.report(
                condition.span(),
                "this step never runs: in a step, `failure()` looks at the steps before it, not at other jobs",
            )
            .help("move the `if:` to the job");
            continue;
        }
        if !needs_a_failure(condition, &needs_succeeded, cx) {
            continue;
        }
        out.report(
            condition.span(),
            "this step never runs: its whole job is skipped once a needed job has not succeeded",
        )
        .related(job.key.focus(), "this job implies `success()`")
        .help("give the job `if: always()`");
    }
}

fn check_step(step: &Step, cx: &Context, out: &mut Findings) {
    // A skipped upload has a rule of its own.
    let Some(condition) =
        step.condition.filter(|_| !has_status_function(step.condition) && !step.uses_action("actions/upload-artifact"))
    else {
        return;
    };
    let healthy = |path: Path| -> Option<&'static [&'static str]> {
        if path.is("job.status") {
            return cx.file.job(step.job).map(|_| &["success"][..]);
        }
        let earlier = cx
            .file
            .steps_of(step.job)?
            .named(path.get(1)?)
            .filter(|earlier| earlier.index < step.index && !earlier.section.has("background"))?;
        let is_result = path.is("steps.*.conclusion") || path.is("steps.*.outcome") && !earlier.may_continue_on_error();
        is_result.then_some(if earlier.condition.is_some() { &["success", "skipped"] } else { &["success"] })
    };
    if needs_a_failure(condition, &healthy, cx) {
        let reads_conclusion = condition
            .paths()
            .filter(|path| path.is("steps.*.conclusion"))
            .filter_map(|path| cx.file.steps_of(step.job)?.named(path.get(1)?))
            .any(Step::may_continue_on_error);
        let finding = out.report(condition.span(), "this step never runs: an `if:` with no status function implies `success()`, which is false after the failure that it tests for");
        if reads_conclusion {
            finding.message =
                "this step never runs: with `continue-on-error`, a step's `conclusion` is always `success`".into();
            finding.help("test its `outcome` instead");
        } else {
            finding.help("start the condition with `always() &&`").fix(Safe, prefix_always(cx, condition));
        }
    }
}

fn check_timeouts(workflow: &Workflow, cx: &Context, out: &mut Findings) {
    let scenario = Scenario::any(cx.file);
    let runs_after = |outcome, job: &Job| scenario.after(outcome).allows(job.condition).is_possible();
    let for_trouble =
        workflow.jobs.iter().filter(|job| has_status_function(job.condition) && !runs_after(Outcome::Success, job));
    let (for_timeouts, for_failures): (Vec<&Job>, Vec<&Job>) =
        for_trouble.partition(|job| runs_after(Outcome::TimedOut, job));
    for job in for_failures.into_iter().filter(|job| for_timeouts.is_empty() && runs_after(Outcome::Failure, job)) {
        let Some(condition) = job.condition.filter(|_| cx.runs_on_schedule(Some(job.index), None)) else { continue };
        // An alert for one particular failure is not meant for every way in which the job can end.
        if condition.paths().any(|path| path.starts_with("needs.*.outputs")) {
            continue;
        }
        let is_tested = |needed: &&Job| {
            condition.paths().any(|path| {
                path.is("needs")
                    || path.is("needs.*.result") && path.get(1).is_some_and(|id| id.eq_ignore_ascii_case(needed.id))
            })
        };
        if let Some(timeout) =
            job.needed().map(|index| &workflow.jobs[index]).filter(is_tested).find_map(|needed| needed.timeout)
        {
            out.report(
                condition.span(),
                "this alert misses a hang: a job that runs into its timeout ends as `cancelled`, not `failure`",
            )
            .related(timeout.span(), "this timeout cancels the job")
            .help("test for `'cancelled'` too, or for `result != 'success'`");
        }
    }
}

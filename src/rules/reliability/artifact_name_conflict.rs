use std::collections::{BTreeSet, HashMap, HashSet};

use crate::analysis::{Outcome, Scenario};
use crate::expr::{Truth, Value};
use crate::model::File;
use crate::rule::prelude::*;

pub static RULE: Rule = rule!("artifact-name-conflict", Reliability, Error, [OnWorkflow(check)]);

fn check(workflow: &Workflow, cx: &Context, out: &mut Findings) {
    let uploading: Vec<&Job> = workflow
        .jobs
        .iter()
        .filter(|job| uploads(job).next().is_some() || cx.project.callee(job).is_some_and(has_uploads))
        .collect();
    let is_single = |job: &Job| job.matrix.is_none() && uploads(job).nth(1).is_none() && job.uses.is_none();
    if uploading.is_empty()
        || matches!(uploading[..], [job] if is_single(job))
        || cx.file.steps().any(deletes_artifacts)
    {
        return;
    }
    let mut reported = HashSet::new();
    // Uploads for failures can meet each other, but not those for success.
    let is_for_failures = |job: &&Job| {
        let conditions = uploads(job).map(|step| step.condition).chain([job.condition]);
        job.uses.is_some()
            || conditions.filter_map(|condition| condition?.template).any(|template| template.calls_status_function())
    };
    let outcomes = [Outcome::Success, Outcome::Failure];
    let outcomes = &outcomes[..1 + usize::from(uploading.iter().any(is_for_failures))];
    for (scenario, outcome) in
        cx.scenarios().flat_map(|scenario| outcomes.iter().map(move |&outcome| (scenario, outcome)))
    {
        let mut first_of: HashMap<String, Span> = HashMap::new();
        for job in &uploading {
            // The legs of one job run together whatever its condition; two jobs must both be sure to run.
            let mut of_job: HashMap<String, Span> = HashMap::new();
            let is_sure = scenario.runs(job.index).is_yes()
                && (job.needs.is_empty() || scenario.after(outcome).allows(job.condition).is_yes());
            let names = if is_sure { &mut first_of } else { &mut of_job };
            let found =
                if scenario.runs(job.index).is_no() { Vec::new() } else { names_of(job, scenario.after(outcome), cx) };
            for (name, span) in found {
                let Some(first) = names.get(&name).copied() else {
                    names.insert(name, span);
                    continue;
                };
                if reported.insert(span) {
                    // Names are compared in lower case.
                    let written =
                        Some(cx.file.source.slice(span)).filter(|written| written.eq_ignore_ascii_case(&name));
                    report(written.unwrap_or(&name), span, first, job, out);
                }
            }
        }
    }
}

fn report(name: &str, span: Span, first: Span, job: &Job, out: &mut Findings) {
    let name = if name.contains('‹') { "of this name".into() } else { Code(name).to_string() };
    if span == first {
        let axis = job
            .matrix
            .as_ref()
            .and_then(|matrix| matrix.axes.first())
            .map_or("strategy.job-index".into(), |axis| format!("matrix.{}", axis.entry.name()));
        out.report(
            span,
            format!("several legs of the matrix upload an artifact {name}, and every upload but the first fails"),
        )
        .help(format!("make the name differ in each leg, with `${{{{ {axis} }}}}` and whatever else differs"));
    } else {
        out.report(span, format!("an artifact {name} is uploaded twice in one run, and the second upload fails"))
            .related(first, "the other upload")
            .help("give each its own name, or replace the first with `overwrite: true`");
    }
}

/// A name is free again once its artifact is deleted.
fn deletes_artifacts(step: &Step) -> bool {
    step.action_name().is_some_and(|name| name.contains("delete-artifact")) || step.with.named.has("delete-merged")
}

fn has_uploads(file: &File) -> bool {
    file.jobs().iter().any(|job| uploads(job).next().is_some())
}

/// The uploads that refuse a name that is taken.
fn uploads<'a>(job: &'a Job<'a>) -> impl Iterator<Item = &'a Step<'a>> + Clone {
    job.steps.list.iter().filter(|step| {
        let is_plain = || {
            step.with.is_complete
                && step.with.get("overwrite").is_none_or(|flag| flag.is("false"))
                && step.with.get("archive").is_none_or(|flag| flag.is("true"))
        };
        step.uses_action("actions/upload-artifact")
            && step.uses.and_then(|uses| uses.major_version()).is_none_or(|major| major >= 4)
            && is_plain()
            && !step.may_continue_on_error()
    })
}

/// The name of each upload that surely happens, with where to report it. A called workflow's are reported at the call.
fn names_of(job: &Job, scenario: Scenario, cx: &Context) -> Vec<(String, Span)> {
    let mut names = Vec::new();
    let (own, call) = (Vec::from_iter(uploads(job)), cx.project.callee(job).zip(job.uses));
    for leg in scenario.legs(job).take(legs_to_compare(job)) {
        names.extend(names_in(own.iter().copied(), leg));
        let Some((callee, uses)) = call else { continue };
        let inputs: Value = leg.inputs_for(job, callee);
        let inside = leg.in_callee(&inputs);
        let sure = callee.jobs().iter().filter(|called| {
            inside.after(Outcome::Success).allows(called.condition).is_yes()
                && called.needed().all(|needed| callee.jobs()[needed].condition.is_none())
        });
        let called: BTreeSet<String> = sure
            .filter(|called| uploads(called).next().is_some())
            .flat_map(|called| inside.legs(called).flat_map(|leg| names_in(uploads(called), leg)))
            .map(|(name, _)| name)
            .collect();
        names.extend(called.into_iter().map(|name| (name, uses.text.span())));
    }
    names
}

/// If the legs are not known, only one stands for them all.
fn legs_to_compare(job: &Job) -> usize {
    if job.matrix.as_ref().is_some_and(|matrix| matrix.is_exact) { usize::MAX } else { 1 }
}

fn names_in<'a>(
    uploads: impl Iterator<Item = &'a Step<'a>>,
    leg: Scenario<'a>,
) -> impl Iterator<Item = (String, Span)> {
    uploads.filter(move |step| leg.allows(step.condition) == Truth::Yes).filter_map(move |step| {
        match step.with.get("name") {
            Some(name) => Some((leg.spelling_of(name)?, name.span())),
            None => Some(("artifact".into(), step.uses?.text.span())),
        }
    })
}

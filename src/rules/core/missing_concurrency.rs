use std::collections::HashSet;

use crate::diagnostic::Edits;
use crate::model::File;
use crate::project::MAX_CALL_DEPTH;
use crate::rule::fixes::after_last_of;
use crate::rule::prelude::*;
use crate::source::BOM;
use crate::text::contains_ignore_case;
use crate::yaml::edit::New;

pub static RULE: Rule = rule!("missing-concurrency", Core, Warning, [OnWorkflow(check)]);

/// Among more workflows than this, a namesake is assumed rather than sought.
const MAX_COMPARED: usize = 128;

fn check(workflow: &Workflow, cx: &Context, out: &mut Findings) {
    let Some(trigger) = workflow.trigger("schedule").or(workflow.trigger("pull_request")) else { return };
    if cx.has_concurrency() {
        return;
    }
    let calls = if workflow.is_callable() { calls_leading_here(cx) } else { Vec::new() };
    if trigger.event.name == "pull_request" {
        // Nearly every commit's files get this note, so it does not read the other workflows in search of a namesake.
        let name = unique_name(workflow, &calls, cx);
        // A review, say, carries the same number, and must not cancel the run for a commit.
        let events = workflow.triggers.iter().filter(|other| other.event.name.starts_with("pull_request"));
        let event = if events.count() > 1 { "-${{ github.event_name }}" } else { "" };
        let group = format!("{name}{event}-${{{{ github.event.pull_request.number || github.run_id }}}}");
        out.report(
            trigger.name.focus(),
            "with no `concurrency`, the runs for a pull request's older commits go on to the end",
        )
        .severity(Note)
        .help(format!("add `concurrency:` with `group: {group}` and `cancel-in-progress: true`"))
        .fix(Unsafe, insert(workflow, &group, "true", &calls, cx));
        return;
    }
    let name = if can_use_its_name(workflow, cx) {
        "${{ github.workflow }}".into()
    } else {
        unique_name(workflow, &calls, cx)
    };
    let has_other_triggers =
        workflow.triggers.iter().any(|trigger| !matches!(trigger.event.name, "schedule" | "workflow_dispatch"));
    let is_alone = !has_other_triggers && workflow.has_known_triggers && workflow.schedule.len() == 1;
    // Each entry queues by itself, and every other run gets a group of its own.
    let group = match (is_alone, has_other_triggers) {
        (true, _) => name,
        (false, false) if !cx.reads_schedule() => name,
        (false, _) => format!("{name}-${{{{ github.event.schedule || github.run_id }}}}"),
    };
    out.report(
        trigger.name.focus(),
        "with no `concurrency`, a late or slow run can overlap the next, and both work on the same things",
    )
    .help(format!("add `concurrency:` with `group: {group}` and `cancel-in-progress: false`"))
    .fix(if is_alone { Safe } else { Unsafe }, insert(workflow, &group, "false", &calls, cx));
}

/// Each local job that calls this workflow, directly or through others, with its file.
fn calls_leading_here<'a>(cx: &'a Context) -> Vec<(&'a File<'a>, &'a Job<'a>)> {
    let mut calls: Vec<(&File, &Job)> = Vec::new();
    let mut level = vec![cx.file];
    for _ in 0..MAX_CALL_DEPTH {
        let known = calls.len();
        for call in level.iter().flat_map(|file| cx.project.callers(file.path(), |_| true)) {
            if !calls.iter().any(|(_, job)| std::ptr::eq(*job, call.1)) {
                calls.push(call);
            }
        }
        level = calls[known..].iter().map(|(caller, _)| *caller).collect();
    }
    calls
}

/// `github.workflow` is the caller's name in a called workflow, so where calls or other groups are involved it could deadlock.
fn can_use_its_name(workflow: &Workflow, cx: &Context) -> bool {
    let is_simple = workflow.jobs.iter().all(|job| job.uses.is_none() && job.concurrency.is_none());
    is_simple && !workflow.is_callable() && !has_namesake(workflow, cx)
}

/// A group's name, after the file's, that nothing else uses.
fn unique_name(workflow: &Workflow, calls: &[(&File, &Job)], cx: &Context) -> String {
    let stem = cx.file.file_name().rsplit_once('.').map_or("workflow", |(stem, _)| stem);
    let stem: String = stem.chars().map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' }).collect();
    let mut name = format!("{}-workflow", stem.trim_start_matches('-').trim_end_matches("-workflow"));
    let mut related = cx.project.callees(&workflow.jobs);
    related.extend(calls.iter().map(|(caller, _)| *caller).chain([cx.file]));
    while related.iter().any(|file| contains_ignore_case(file.source.text(), &name)) {
        name.push_str("-run");
    }
    // Each caller gets a group of its own.
    if workflow.is_callable() { name + "-${{ github.workflow }}" } else { name }
}

/// Whether another workflow has the same `name`, and so the same `github.workflow`. None is parsed for this.
fn has_namesake(workflow: &Workflow, cx: &Context) -> bool {
    let Some(name) = workflow.name else { return false };

    let has_the_name = |text: &str| {
        let written = text.trim_start_matches(BOM).lines().find_map(|line| line.strip_prefix("name:"));
        let written = written.and_then(|written| written.split(" #").next());
        written.is_some_and(|written| written.trim().trim_matches(['"', '\'']).eq_ignore_ascii_case(name.value))
    };
    let mut others = cx.project.workflow_sources().filter(|other| other.path().as_os_str() != cx.file.key());
    cx.project.repository.workflows(cx.project.workspace).len() > MAX_COMPARED
        || others.any(|other| has_the_name(other.text()))
}

fn insert(workflow: &Workflow, group: &str, cancel: &str, calls: &[(&File, &Job)], cx: &Context) -> Edits {
    let mut callers = HashSet::new();
    if calls.iter().any(|(caller, job)| job.matrix.is_some() || !callers.insert(caller.key())) {
        return Err("one run calls this workflow several times, and in one group those calls would cancel each other");
    }
    let block = New::Mapping(vec![("group", New::Text(group)), ("cancel-in-progress", New::Literal(cancel))]);
    Ok(vec![cx.file.editor().insert(
        workflow.root.node,
        after_last_of(workflow.root, &["on"]),
        &[("concurrency", block)],
    )?])
}

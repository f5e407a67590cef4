use crate::diagnostic::Edits;
use crate::rule::fixes::after_last_of;
use crate::rule::prelude::*;
use crate::yaml::edit::New;

pub static RULE: Rule = rule!("missing-concurrency", Core, Warning, [OnWorkflow(check)]);

fn check(workflow: &Workflow, cx: &Context, out: &mut Findings) {
    let Some(trigger) = workflow.trigger("schedule").or(workflow.trigger("pull_request")) else { return };
    if cx.has_concurrency() {
        return;
    }
    let name = group_name(workflow, cx);
    if trigger.event.name == "pull_request" {
        let group = format!("{name}-${{{{ github.event.pull_request.number || github.run_id }}}}");
        out.report(
            trigger.name.focus(),
            "with no `concurrency`, the runs for a pull request's older commits go on to the end",
        )
        .severity(Note)
        .help(format!("add `concurrency:` with `group: {group}` and `cancel-in-progress: true`"))
        .fix(Unsafe, insert(workflow, &group, "true", cx));
        return;
    }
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
    .fix(if is_alone { Safe } else { Unsafe }, insert(workflow, &group, "false", cx));
}

/// `github.workflow` is the caller's name in a called workflow, so where calls or other groups
/// are involved it could deadlock, and a name that nothing else uses is taken.
fn group_name(workflow: &Workflow, cx: &Context) -> String {
    if !workflow.is_callable() && workflow.jobs.iter().all(|job| job.uses.is_none() && job.concurrency.is_none()) {
        return "${{ github.workflow }}".into();
    }
    let stem = cx.file.file_name().rsplit_once('.').map_or("workflow", |(stem, _)| stem);
    let stem: String = stem.chars().map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
    let mut name = format!("{}-workflow", stem.trim_start_matches('-'));
    let callees = cx.project.callees(&workflow.jobs);
    while callees.iter().chain([&cx.file]).any(|file| crate::text::contains_ignore_case(file.source.text(), &name)) {
        name.push_str("-run");
    }
    name
}

fn insert(workflow: &Workflow, group: &str, cancel: &str, cx: &Context) -> Edits {
    let block = New::Mapping(vec![("group", New::Text(group)), ("cancel-in-progress", New::Literal(cancel))]);
    Ok(vec![cx.file.editor().insert(
        workflow.root.node,
        after_last_of(workflow.root, &["on"]),
        &[("concurrency", block)],
    )?])
}

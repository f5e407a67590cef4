use crate::rule::fixes::after_last_of;
use crate::rule::prelude::*;
use crate::settings::DEFAULT_TIMEOUT_MINUTES;
use crate::yaml::edit::New;

pub static RULE: Rule = rule!("missing-timeout", Core, Warning, [OnJob(check)]);

/// What GitHub gives a job that names no timeout.
const IMPLICIT_MINUTES: u32 = 360;

fn check(job: &Job, cx: &Context, out: &mut Findings) {
    // A wait, a cancel or a group takes no timeout, and ends with the steps that it is about.
    let mut working = job.steps.list.iter().filter(|step| step.run.is_some() || step.uses.is_some());
    if job.timeout.is_some()
        || job.uses.is_some()
        || working.all(|step| step.section.has("timeout-minutes"))
        || cx.runner(job).is_slim()
    {
        return;
    }
    let minutes = suggested_minutes(job, cx).to_string();
    let edit = cx.file.editor().insert(
        job.section.node,
        after_last_of(job.section, &["runs-on"]),
        &[("timeout-minutes", New::Literal(&minutes))],
    );
    let (severity, consequence) = if cx.runs_on_schedule(Some(job.index), None) {
        (Warning, "if it hangs on a schedule, it holds a runner for 6 hours with nobody watching")
    } else {
        (Note, "if it hangs, it holds a runner for 6 hours")
    };
    out.report(job.key.focus(), format!("the job {} has no timeout: {consequence}", Code(job.id)))
        .severity(severity)
        .help(format!("add `timeout-minutes: {minutes}`, or about three times what the job usually takes"))
        .fix(Unsafe, edit.map(|edit| vec![edit]));
}

/// The usual timeout or, where the steps' own would not fit into that, theirs on top of it.
fn suggested_minutes(job: &Job, cx: &Context) -> u32 {
    let usual = cx.settings.timeout_minutes.unwrap_or(DEFAULT_TIMEOUT_MINUTES);
    let of_steps = job.steps.list.iter().filter_map(|step| step.section.get("timeout-minutes")?.node.as_number());
    match of_steps.sum::<f64>() as u32 {
        declared if declared < usual => usual,
        declared => declared.saturating_add(usual).min(IMPLICIT_MINUTES.max(usual)),
    }
}

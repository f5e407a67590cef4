use crate::analysis::{Outcome, Scenario};
use crate::model::{File, Text};
use crate::rule::prelude::*;
use crate::text::contains_ignore_case;

pub static RULE: Rule = rule!("missing-failure-alert", Schedule, Note, [OnWorkflow(check)]);

/// Services that raise the alarm when a ping fails to come.
const HEARTBEATS: [&str; 9] = [
    "hc-ping",
    "healthcheck",
    "heartbeat",
    "cronitor",
    "deadmanssnitch",
    "nosnch.in",
    "uptime",
    "check-in",
    "ping_url",
];
const CHANNELS: [&str; 14] = [
    "slack",
    "discord",
    "teams",
    "telegram",
    "mail",
    "notif",
    "alert",
    "webhook",
    "curl",
    "issue",
    "pagerduty",
    "ntfy",
    "zulip",
    "report-status",
];

fn check(workflow: &Workflow, cx: &Context, out: &mut Findings) {
    let Some(schedule) = workflow.trigger("schedule").filter(|_| !cx.file.document.is_damaged) else { return };
    let mut files = std::iter::once(cx.file).chain(cx.project.callees(&workflow.jobs));
    if files.any(|file| may_alert(file, cx)) || cx.is_watched() {
        return;
    }
    out.report(schedule.name.focus(), "nothing here reports a failure; GitHub mails only whoever last edited the cron").help(
        "add a last job that `needs` the others, with `if: always() && (contains(needs.*.result, 'failure') || contains(needs.*.result, 'cancelled'))`; \
         `failure()` alone misses a timeout",
    );
}

fn may_alert(file: &File, cx: &Context) -> bool {
    let scenario = Scenario::any(file);
    let after = |outcome, condition: Option<Text>| {
        condition.is_some() && scenario.after(outcome).allows(condition).is_possible()
    };
    let is_for_failures =
        |condition: Option<Text>| after(Outcome::Failure, condition) && !after(Outcome::Success, condition);
    let mentions = |step: &Step, words: &[&str]| {
        words.iter().any(|word| contains_ignore_case(file.source.slice(step.section.node.span), word))
    };
    file.jobs().iter().any(|job| {
        let is_remote = job.uses.is_some() && cx.project.callee(job).is_none();
        let step_alerts = |step: &Step| {
            let tests_an_outcome =
                step.condition.is_some_and(|condition| contains_ignore_case(condition.value, "fail"));
            let runs_after_failure =
                after(Outcome::Failure, step.condition) || after(Outcome::Failure, job.condition) || tests_an_outcome;
            let is_alert = is_for_failures(step.condition) && !step.uses_action("actions/upload-artifact")
                || runs_after_failure && mentions(step, &CHANNELS);
            is_alert || mentions(step, &HEARTBEATS)
        };
        is_remote || job.is_broken() || is_for_failures(job.condition) || job.steps.list.iter().any(step_alerts)
    })
}

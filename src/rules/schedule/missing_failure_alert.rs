use crate::analysis::commands::is_test;
use crate::analysis::{Outcome, Scenario};
use crate::data::Words;
use crate::model::{File, Text};
use crate::rule::prelude::*;
use crate::text::contains_ignore_case;

pub static RULE: Rule = rule!("missing-failure-alert", Schedule, Note, [OnWorkflow(check)]);

/// Services that raise the alarm when a ping fails to come, and what people call their addresses.
const HEARTBEATS: Words = Words::new(
    "hc-ping healthchecks healthcheck_ heartbeat cronitor deadmanssnitch nosnch.in uptimerobot betteruptime betterstack \
     /api/push/ check-in ping_url hc_url hc_ping",
);
/// Ways to reach a person, and the results that a step would tell them.
const CHANNELS: Words = Words::new(
    "slack discord teams telegram mail notif alert webhook curl issue pagerduty opsgenie sentry ntfy zulip report-status \
     job.status .result",
);
/// Programs with which a failed job prints its logs or tidies up.
const POST_MORTEM: Words = Words::new("cat tail head ls find rm docker kubectl journalctl dmesg");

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
    let may_have_heartbeat = mentions(file.source.text(), HEARTBEATS);
    file.jobs().iter().any(|job| {
        let is_open_call =
            job.uses.is_some() && (cx.project.callee(job).is_none() || after(Outcome::Failure, job.condition));
        let step_alerts = |step: &Step| {
            let text = file.source.slice(step.section.node.span);
            let tests_an_outcome =
                step.condition.is_some_and(|condition| contains_ignore_case(condition.value, "fail"));
            let runs_after_failure =
                after(Outcome::Failure, step.condition) || after(Outcome::Failure, job.condition) || tests_an_outcome;
            let action_alerts = |action: &File| {
                mentions(action.source.text(), HEARTBEATS)
                    || action.steps().any(|inner| is_for_failures(inner.condition) && !only_keeps_evidence(inner))
            };
            is_for_failures(step.condition) && !only_keeps_evidence(step)
                || runs_after_failure && mentions(text, CHANNELS) && !only_fails_again(step)
                || may_have_heartbeat && mentions(text, HEARTBEATS)
                || cx.project.action_of(step).is_some_and(action_alerts)
        };
        is_open_call || job.is_broken() || is_for_failures(job.condition) || job.steps.list.iter().any(step_alerts)
    })
}

fn mentions(text: &str, words: Words) -> bool {
    let text = text.to_ascii_lowercase();
    words.iter().any(|word| memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some())
}

fn only_keeps_evidence(step: &Step) -> bool {
    let commands = step.as_bash.commands;
    step.uses_action("actions/upload-artifact")
        || !commands.is_empty() && commands.iter().all(|command| POST_MORTEM.has(command.program))
}

/// A last job that sums up the others for a required check.
fn only_fails_again(step: &Step) -> bool {
    let commands = step.as_bash.commands;
    !commands.is_empty()
        && commands.iter().all(|command| is_test(command) || matches!(command.program, "echo" | "exit"))
        && commands.iter().any(|command| command.program != "echo")
}

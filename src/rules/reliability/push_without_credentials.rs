use crate::analysis::PushCredentials;
use crate::rule::prelude::*;

pub static RULE: Rule = rule!("push-without-credentials", Reliability, Error, [OnJob(check)]);

fn check(job: &Job, cx: &Context, out: &mut Findings) {
    if !job.steps.list.iter().any(|step| step.with.named.has("persist-credentials")) {
        return;
    }
    for push in cx.pushes(&cx.reached_steps(job), job) {
        let PushCredentials::None(checkout) = push.credentials else { continue };
        let finding = out.report(
            push.at.place(push.span),
            "this push has no credentials: the checkout kept none, and nothing since has brought any",
        );
        push.at.label(finding, push.span);
        finding.help("run `gh auth setup-git` first, with `GH_TOKEN` in the step's `env`, or let this checkout keep its credentials");
        if let Some(flag) = checkout.with.get("persist-credentials") {
            finding.related(flag.span(), "the token is dropped here");
        }
    }
}

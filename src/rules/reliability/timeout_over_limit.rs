use crate::data::runners::{HOSTED_LIMIT, SELF_HOSTED_LIMIT, SLIM_LIMIT};
use crate::rule::prelude::*;

pub static RULE: Rule = rule!("timeout-over-limit", Reliability, Warning, [OnJob(check)]);

fn check(job: &Job, cx: &Context, out: &mut Findings) {
    let of_steps = job.steps.list.iter().filter_map(|step| step.section.text("timeout-minutes"));
    for (timeout, minutes) in
        job.timeout.into_iter().chain(of_steps).filter_map(|timeout| Some((timeout, timeout.node.as_number()?)))
    {
        let runner = cx.runner(job);
        let (limit, place) = match () {
            _ if runner.is_slim() => (SLIM_LIMIT, "on `ubuntu-slim`"),
            _ if runner.is_hosted() => (HOSTED_LIMIT, "on a hosted runner"),
            _ => (SELF_HOSTED_LIMIT, "on any runner"),
        };
        if minutes > limit.into() {
            out.report(timeout.span(), format!("GitHub stops a job {place} after {limit} minutes, whatever this says"))
                .help(format!(
                    "write at most {limit}; if the work takes longer, split it or move it to another kind of runner"
                ));
        }
    }
}

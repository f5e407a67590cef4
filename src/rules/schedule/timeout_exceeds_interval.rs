use crate::rule::prelude::*;
use crate::text::phrase::duration;

pub static RULE: Rule = rule!("timeout-exceeds-interval", Schedule, Note, [OnWorkflow(check)]);

fn check(workflow: &Workflow, cx: &Context, out: &mut Findings) {
    if workflow.schedule.is_empty() || cx.has_concurrency() {
        return;
    }
    for scenario in cx.scheduled_scenarios() {
        let declared = |job: &Job| {
            job.timeout
                .and_then(|timeout| timeout.node.as_number())
                .filter(|_| scenario.runs(job.index).is_possible())
                .unwrap_or(0.0)
        };
        let longest = cx.longest_path(declared) as u32;
        for (entry, cron) in cx.sound_entries().filter(|(entry, _)| scenario.covers(entry)) {
            let Some(gap) = cron.shortest_gap_under(longest) else { continue };
            let message = format!(
                "this fires {} apart, and the timeouts along `needs` let a run take {}, so runs can pile up",
                duration(gap.into()),
                duration(longest.into())
            );
            out.report(entry.text.span(), message).help("add a `concurrency` group, or lower the timeouts");
        }
    }
}

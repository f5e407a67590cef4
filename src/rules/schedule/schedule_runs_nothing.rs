use crate::analysis::is_switched_off;
use crate::cron::Cron;
use crate::rule::prelude::*;

pub static RULE: Rule = rule!("schedule-runs-nothing", Schedule, Warning, [OnCron(check)]);

fn check(entry: &ScheduleEntry, _: &Cron, cx: &Context, out: &mut Findings) {
    let jobs = cx.file.jobs();
    let Some(scenario) =
        cx.scenario_of(entry).filter(|scenario| !jobs.is_empty() && scenario.jobs.iter().all(|runs| runs.is_no()))
    else {
        return;
    };
    let culprits: Vec<_> = jobs
        .iter()
        .filter_map(|job| job.condition)
        .filter(|&condition| scenario.allows(Some(condition)).is_no())
        .collect();
    // A more specific rule speaks of these, or the author meant it.
    let is_explained =
        |&condition: &_| is_switched_off(condition) || cx.is_never_true(condition) || cx.names_unknown_entry(condition);
    if cx.file.document.is_damaged || culprits.iter().any(is_explained) {
        return;
    }
    let finding = out.report(
        entry.text.span(),
        "every job is skipped when this entry fires, so the run does nothing and reports no failure",
    );
    finding.help("let a job run with `github.event_name == 'schedule'` in its `if:`, or remove the entry");
    for condition in culprits.iter().take(3) {
        finding.related(condition.span(), "false on this entry");
    }
}

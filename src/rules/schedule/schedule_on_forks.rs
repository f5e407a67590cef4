use crate::expr::Path;
use crate::model::Text;
use crate::rule::prelude::*;

pub static RULE: Rule = rule!("schedule-on-forks", Schedule, Note, [OnWorkflow(check)]);

fn check(workflow: &Workflow, cx: &Context, out: &mut Findings) {
    let Some(scheduled) = cx.scheduled_scenarios().next().filter(|_| !workflow.schedule.is_empty()) else { return };
    let is_guarded = cx.fold_jobs(true, |job, is_guarded| {
        let overrides_needs = job
            .condition
            .and_then(|condition| condition.template)
            .is_some_and(|template| template.calls_status_function());
        job.condition.is_some_and(guards) || !overrides_needs && job.needed().any(|needed| is_guarded[needed])
    });
    for job in workflow.jobs.iter().filter(|job| !is_guarded[job.index] && cx.runs_on_schedule(Some(job.index), None)) {
        let may_run = |step: &Step| {
            !step.condition.is_some_and(guards)
                && (scheduled.entry.is_some() || scheduled.allows(step.condition).is_possible())
        };
        let secret =
            cx.file.sites_of(job).iter().filter(|site| cx.file.step_at(site).is_none_or(may_run)).find_map(|site| {
                let has_fallback =
                    site.template.paths().any(|path| path.is_any(&["github.token", "secrets.GITHUB_TOKEN"]));
                site.template
                    .paths()
                    .find(|path| path.starts_with("secrets.*") && !has_fallback)
                    .map(|path| site.node.span_of(path.range()))
            });
        let cause = secret
            .map(|span| (span, "no fork has this secret"))
            .or_else(|| Some((cx.first_write(job, may_run)?, "a fork would do this too")));
        if let Some((span, label)) = cause {
            out.report(
                job.key.focus(),
                format!(
                    "the job {} also runs on schedule in every fork that turns Actions on, and fails or writes there",
                    Code(job.id)
                ),
            )
            .related(span, label)
            .help("add `if: github.repository == 'OWNER/NAME'`");
        }
    }
}

/// Whether a condition looks at anything that differs in a fork.
fn guards(condition: Text) -> bool {
    let differs = |path: Path| {
        path.is_any(&[
            "github.repository",
            "github.repository_owner",
            "github.repository_id",
            "github.repository_owner_id",
        ]) || ["github.event.repository", "vars", "env", "needs.*.outputs"]
            .iter()
            .any(|prefix| path.starts_with(prefix))
    };
    condition.paths().any(differs)
}

use crate::expr::Path;
use crate::model::Text;
use crate::rule::prelude::*;
use crate::schema::Site;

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
        let callees = cx.project.callees(std::slice::from_ref(job));
        if callees.iter().flat_map(|file| file.jobs()).any(|called| called.condition.is_some_and(guards)) {
            continue;
        }
        let is_of_workflow = |site: &&Site| site.job.is_none() && site.section == "env" && job.uses.is_none();
        let own = cx.file.sites_of(job).iter().filter(|site| cx.file.step_at(site).is_none_or(may_run));
        let inherited = || {
            let is_used = job.inherits_secrets()
                && callees.iter().flat_map(|file| &file.sites).any(|site| secret_in(site).is_some());
            job.section.text("secrets").filter(|_| is_used).map(|secrets| secrets.span())
        };
        let secret = own.chain(cx.file.sites.iter().filter(is_of_workflow)).find_map(secret_in).or_else(inherited);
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

/// A secret with no fallback to the job's token.
fn secret_in(site: &Site) -> Option<Span> {
    let secret = site.template.paths().find(|path| path.starts_with("secrets.*"))?;
    let has_fallback = site.template.paths().any(|path| path.is_any(&["github.token", "secrets.GITHUB_TOKEN"]));
    (!has_fallback).then(|| site.node.span_of(secret.range()))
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
    condition.paths().any(|path| differs(path) && !path.is("github.event.repository.default_branch"))
}

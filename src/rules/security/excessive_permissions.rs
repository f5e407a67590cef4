use crate::rule::prelude::*;

pub static RULE: Rule = rule!("excessive-permissions", Security, Warning, [OnWorkflow(check)]);

fn check(workflow: &Workflow, cx: &Context, out: &mut Findings) {
    let mut blocks =
        workflow.permissions.into_iter().chain(workflow.jobs.iter().filter_map(|job| job.permissions)).peekable();
    // A workflow that is only called takes what its caller grants.
    let is_only_called = workflow.triggers.iter().all(|trigger| trigger.event.name == "workflow_call");
    if let Some(jobs) = workflow
        .root
        .entry("jobs")
        .filter(|_| blocks.peek().is_none() && !is_only_called && !cx.file.document.is_damaged)
    {
        out.report(jobs.key.focus(), "with no `permissions`, these jobs get the repository's default token, which may be allowed to write everything")
            .severity(Note)
            .help("add `permissions:` with `contents: read` at the top, and more on the jobs that need it");
    }
    for block in blocks.filter(|block| block.is_write_all()) {
        out.report(
            block.entry.value.focus(),
            "`write-all` lets every step and action push code, publish packages and change settings",
        )
        .help("list the scopes that are needed, such as `contents: write`");
    }
}

use std::collections::HashSet;
use std::path::Path;

use crate::model::{Steps, Target, Uses};
use crate::project::{Lookup, MAX_CALL_DEPTH};
use crate::rule::prelude::*;
use crate::text::{MAX_CANDIDATES, nearest};

pub static RULE: Rule = rule!("action-reference", Validity, Error, [OnFile(check)]);

fn check(cx: &Context, out: &mut Findings) {
    cx.file.step_lists().for_each(|steps| check_steps(steps, cx, out));
}

fn check_steps(steps: &Steps, cx: &Context, out: &mut Findings) {
    // In an action, `./` is the workspace of whichever repository uses it.
    let has_local = steps.list.iter().any(|step| step.uses.is_some_and(|uses| uses.local_path().is_some()));
    let mut is_workspace_known = has_local
        && cx.file.workflow().is_some_and(|workflow| {
            !workflow.is_callable() || cx.project.callers(cx.file.path(), |_| true).next().is_some()
        });
    for step in steps.list {
        match step.uses.map(|uses| (uses, uses.target)) {
            Some((uses, Target::Malformed)) => malformed(uses, out),
            Some((uses, Target::Local { path, .. }))
                if path.contains(".github/workflows/") && crate::project::paths::is_yaml(Path::new(path)) =>
            {
                out.report(uses.text.span(), "this is a workflow, which a step cannot use")
                    .help("call it from a job: `jobs.ID.uses`");
            }
            Some((uses, Target::Local { path, needs_checkout })) if is_workspace_known || !needs_checkout => {
                if let Lookup::Absent(folder) = cx.project.action_at(uses) {
                    absent(uses, path, &folder, cx, out);
                }
            }
            _ => {}
        }
        if let Some(uses) = step.uses.filter(|_| cx.file.action().is_some() && leads_back(step, cx)) {
            out.report(
                uses.text.span(),
                "this step leads back to its own action, so the job fails at GitHub's limit on nesting",
            )
            .help("move the steps that both need into a third action");
        }
        is_workspace_known = is_workspace_known && leaves_workspace_alone(step);
    }
}

/// Whether a step of an action uses that action again, through steps that no condition can stop.
fn leads_back(step: &Step, cx: &Context) -> bool {
    let used_by = |step: &Step| cx.project.action_of(step).filter(|_| step.condition.is_none());
    let (mut level, mut seen) = (Vec::from_iter(used_by(step)), HashSet::new());
    for _ in 0..MAX_CALL_DEPTH {
        if level.iter().any(|action| action.path() == cx.file.path()) {
            return true;
        }
        level = level
            .iter()
            .filter(|action| seen.insert(action.key()))
            .flat_map(|action| action.steps())
            .filter_map(used_by)
            .collect();
    }
    false
}

fn leaves_workspace_alone(step: &Step) -> bool {
    let is_own_checkout = step.uses_action("actions/checkout")
        && !["repository", "path", "ref", "submodules"].iter().any(|input| step.with.may_have(input));
    let only_prints = step.run.is_some()
        && step.as_bash.is_understood
        && step.as_bash.commands.iter().all(|command| command.program == "echo" && command.output.is_none());
    is_own_checkout || only_prints || step.action_name().is_some_and(|name| name.starts_with("actions/setup-"))
}

fn malformed(uses: &Uses, out: &mut Findings) {
    let written = uses.text.value;
    let help = match () {
        _ if written.starts_with("docker:") => "write `docker://IMAGE` or `docker://IMAGE:TAG`".into(),
        _ if written.starts_with(['.', '/']) => {
            format!("a local action starts with `./`: {}", Code(&format!("./{}", written.trim_start_matches('/'))))
        }
        _ if written.contains('/') && !written.contains(['@', ' ', ':']) => {
            format!("add a version: {}", Code(&format!("{written}@v1")))
        }
        _ => "write `OWNER/REPOSITORY@REF`, `./PATH` or `docker://IMAGE`".into(),
    };
    out.report(uses.text.span(), format!("GitHub cannot tell which action {} is", Code(written))).help(help);
}

fn absent(uses: &Uses, path: &str, folder: &Path, cx: &Context, out: &mut Findings) {
    let (repository, workspace) = (cx.project.repository, cx.project.workspace);
    // A sparse checkout often holds `.github` alone, so elsewhere only a folder that is there is judged.
    let is_in_sight = folder.starts_with(repository.root.join(".github"))
        || folder != repository.root
            && folder.parent().is_some_and(|parent| parent != repository.root && workspace.exists(parent));
    if !is_in_sight
        || workspace.exists(&folder.join("Dockerfile"))
        || workspace.exists(&repository.root.join(".gitmodules")) && workspace.exists(folder)
    {
        return;
    }
    let finding = out.report(
        uses.text.span_of_part(path),
        format!("there is no `action.yml` in {}, so this step fails", Code(path)),
    );
    let folders: Vec<String> = repository
        .actions(workspace)
        .iter()
        .take(MAX_CANDIDATES)
        .filter_map(|manifest| Some(repository.name_of(manifest.parent()?)))
        .collect();
    let named_file =
        Path::new(path).parent().and_then(Path::to_str).filter(|parent| folders.iter().any(|folder| folder == parent));
    match named_file.or_else(|| nearest(path, folders.iter().map(String::as_str))) {
        Some(meant) => finding.did_you_mean(path, meant),
        None if path.contains('@') => finding.help("a local action takes no `@ref`"),
        None => finding.help("name the action's folder, from the repository's root"),
    };
}

use std::cell::LazyCell;

use crate::analysis::commands::{Gh, is_forgiven, option_value};
use crate::analysis::{Analysis, PushCredentials, Reached, Variable, is_job_token};
use crate::data::permissions::Access;
use crate::diagnostic::{Edits, Finding};
use crate::model::{File, Permissions};
use crate::rule::prelude::*;
use crate::shell::Command;
use crate::text::lower_case;
use crate::yaml::edit::{At, New};

pub static RULE: Rule = rule!("missing-permission", Reliability, Error, [OnJob(check)]);

const AWS_LOGIN: &str = "aws-actions/configure-aws-credentials";

/// Something that a step does with the job's token.
struct Need<'a> {
    at: Reached<'a>,
    span: Span,
    /// Write access to any one of these will do.
    scopes: &'static [&'static str],
}

fn check(job: &Job, cx: &Context, out: &mut Findings) {
    let Some(granted) = job.permissions.or(cx.file.workflow().and_then(|workflow| workflow.permissions)) else {
        return;
    };
    if granted.is_write_all() || cx.scenarios_reaching(Some(job.index), None).next().is_none() {
        return;
    }
    let is_withheld = |need: &Need| {
        need.scopes.iter().all(|scope| granted.access(scope).is_some_and(|access| access < Access::Write))
    };
    let mut reported: Vec<&str> = Vec::new();
    let mut report = |need: &Need, span: Span, file: &File| {
        if !reported.contains(&need.scopes[0]) {
            reported.push(need.scopes[0]);
            let finding = describe(out.report(span, ""), need, granted, job, cx);
            if need.at.file.path() != file.path() || file.path() != cx.file.path() {
                finding.related_in(need.at.file.source, need.span, "it happens here");
            }
        }
    };
    needs(job, cx)
        .iter()
        .filter(|need| is_withheld(need))
        .for_each(|need| report(need, need.at.place(need.span), cx.file));

    // A called job with no block of its own lives on what this job grants. Whether it runs must not hang on its inputs.
    let Some(uses) = job.uses else { return };
    let Some(callee) = cx.project.callee(job) else { return };
    let mut inheriting = vec![callee];
    inheriting.extend(
        cx.project
            .callees(callee.jobs())
            .into_iter()
            .filter(|_| callee.jobs().iter().all(|job| job.permissions.is_none() && job.condition.is_none())),
    );
    for file in
        inheriting.into_iter().take_while(|file| file.workflow().is_some_and(|workflow| workflow.permissions.is_none()))
    {
        let analysis = Analysis::new(file, cx.project);
        for called in file.jobs().iter().filter(|called| called.permissions.is_none() && called.condition.is_none()) {
            let certain = needs(called, &analysis).into_iter().filter(|need| {
                need.at.outer().condition.is_none()
                    && (need.scopes != ["security-events"] || needs_scope_for_scans(job, None, cx))
            });
            certain.filter(is_withheld).for_each(|need| report(&need, uses.text.span(), file));
        }
    }
}

fn describe<'f>(
    finding: &'f mut Finding,
    need: &Need,
    granted: Permissions,
    job: &Job,
    cx: &Context,
) -> &'f mut Finding {
    let scope = need.scopes[0];
    let what = Code(need.at.step.action_name().unwrap_or(need.at.file.source.slice(need.span)));
    finding.message =
        format!("{what} needs `{scope}: write`, which the job's permissions withhold, so it fails").into();
    let place = if job.permissions.is_some() { "the job's `permissions`" } else { "a `permissions` block on this job" };
    finding
        .related(granted.entry.key.span, "a scope that is not listed here is `none`")
        .help(format!("add `{scope}: write` to {place}"))
        .fix(Unsafe, grant(scope, granted, job, cx))
}

/// Widens this job's access, and no other's.
fn grant(scope: &str, granted: Permissions, job: &Job, cx: &Context) -> Edits {
    let (editor, block) = (cx.file.editor(), &granted.entry.value);
    if cx.file.workflow().is_some_and(Workflow::is_callable) {
        return Err("every caller would have to grant it too, or the workflow would not load");
    }
    if !block.is_mapping() {
        return Err("`read-all` would have to be spelt out scope by scope");
    }
    let edit = match block.get(scope) {
        _ if job.permissions.is_none() && cx.file.jobs().len() > 1 => {
            let kept = block
                .entries()
                .iter()
                .filter(|entry| entry.name() != scope)
                .map(|entry| (entry.name(), New::Text(entry.value.text().unwrap_or_default())));
            let at = crate::rule::fixes::after_last_of(job.section, &["runs-on", "uses"]);
            editor.insert(
                job.section.node,
                at,
                &[("permissions", New::Mapping(kept.chain([(scope, New::Text("write"))]).collect()))],
            )
        }
        Some(level) => editor.replace(level, "write"),
        None => editor.insert(block, At::End, &[(scope, New::Text("write"))]),
    };
    Ok(vec![edit?])
}

fn needs<'a>(job: &'a Job<'a>, analysis: &'a Analysis) -> Vec<Need<'a>> {
    let steps = analysis.reached_steps(job);
    let pushes =
        analysis.pushes(&steps, job).into_iter().filter(|push| matches!(push.credentials, PushCredentials::JobToken));
    let mut needs: Vec<Need> =
        pushes.map(|push| Need { at: push.at, span: push.span, scopes: &["contents"] }).collect();
    let may_log_in =
        |reached: &Reached| ["_TOKEN=", "auth login"].iter().any(|text| reached.script_text().contains(text));
    let first_log_in = LazyCell::new(|| steps.iter().position(may_log_in));
    let mut is_logged_in_to_aws = false;
    for (index, reached) in steps.iter().enumerate() {
        for (command, gh) in reached.commands.iter().filter_map(|command| Some((command, Gh::of(command)?))) {
            let repository = option_value(command, &["-R", "--repo"]);
            let is_here =
                repository.is_none_or(|name| name.contains("GITHUB_REPOSITORY") || name.contains("github.repository"));
            if !gh.scopes().is_empty()
                && is_here
                && first_log_in.is_none_or(|first| index < first)
                && gh_has_job_token(reached, analysis)
                && !is_forgiven(&reached.step.as_bash, command)
            {
                needs.push(Need { at: reached.clone(), span: reached.step.script_span(gh.range), scopes: gh.scopes() });
            }
        }
        let is_provenance = |command: &&Command| {
            matches!(command.program, "npm" | "pnpm")
                && command.texts().next() == Some("publish")
                && command.texts().any(|text| text == "--provenance")
                && !command.has_option(&["--dry-run"])
        };
        for command in reached.commands.iter().filter(is_provenance) {
            needs.push(Need {
                at: reached.clone(),
                span: reached.step.script_span(command.head(0)),
                scopes: &["id-token"],
            });
        }
        // A second log-in assumes its role with the credentials of the first.
        if reached.step.uses_action(AWS_LOGIN) && std::mem::replace(&mut is_logged_in_to_aws, true) {
            continue;
        }
        let span = reached.step.uses.map(|uses| uses.text.span()).unwrap_or_default();
        needs.extend(of_action(reached, job, analysis).iter().map(|scope| Need {
            at: reached.clone(),
            span,
            scopes: std::slice::from_ref(scope),
        }));
    }
    // Inside an action, a condition is the caller's to decide.
    needs.retain(|need| {
        let is_optional = !need.at.through.is_empty()
            && std::iter::once(need.at.step)
                .chain(need.at.through[1..].iter().copied())
                .any(|step| step.condition.is_some());
        !is_optional && analysis.scenarios_reaching(Some(job.index), Some(need.at.outer())).next().is_some()
    });
    needs
}

/// On a pull request, GitHub takes scan results without the scope.
fn needs_scope_for_scans(job: &Job, step: Option<&Step>, analysis: &Analysis) -> bool {
    analysis.scenarios_reaching(Some(job.index), step).any(|scenario| !scenario.is_on("pull_request"))
}

fn gh_has_job_token(reached: &Reached, analysis: &Analysis) -> bool {
    match (analysis.variable(reached, "GH_TOKEN"), analysis.variable(reached, "GITHUB_TOKEN")) {
        (Variable::Set(token), _) | (Variable::Unset, Variable::Set(token)) => is_job_token(token),
        _ => false,
    }
}

/// The scopes, all of them, that a well-known action needs as it is set up here.
fn of_action(reached: &Reached, job: &Job, analysis: &Analysis) -> &'static [&'static str] {
    let step = reached.step;
    let Some(name) = step.action_name().filter(|_| step.with.is_complete) else { return &[] };
    let has = |input: &str| step.with.named.has(input);
    let lacks_all = |inputs: &[&str]| !inputs.iter().any(|input| has(input));
    let is_unset = |variable| matches!(analysis.variable(reached, variable), Variable::Unset);
    let has_job_token = |input| step.with.get(input).is_none_or(is_job_token);
    let has_job_token_in_env = || {
        is_unset("GITHUB_TOKEN")
            || matches!(analysis.variable(reached, "GITHUB_TOKEN"), Variable::Set(token) if is_job_token(token))
    };
    let surely_calls = |call: &str| {
        let script = step.with.get("script").map_or("", |script| script.value);
        !script.contains("catch") && script.lines().any(|line| line.contains(call) && !line.contains("//"))
    };
    let uploads_scans = || needs_scope_for_scans(job, Some(reached.outer()), analysis);
    match &*lower_case(name) {
        AWS_LOGIN
            if has("role-to-assume")
                && lacks_all(&[
                    "aws-access-key-id",
                    "web-identity-token-file",
                    "role-chaining",
                    "use-existing-credentials",
                    "force-skip-oidc",
                ])
                && is_unset("AWS_ACCESS_KEY_ID")
                && analysis.runner(job).is_hosted() =>
        {
            &["id-token"]
        }
        "google-github-actions/auth" if has("workload_identity_provider") && !has("credentials_json") => &["id-token"],
        "azure/login" if has("client-id") && lacks_all(&["creds", "auth-type"]) => &["id-token"],
        "pypa/gh-action-pypi-publish" if !has("password") => &["id-token"],
        "actions/github-script" if has_job_token("github-token") && surely_calls("github.rest.issues.create(") => {
            &["issues"]
        }
        "rust-lang/crates-io-auth-action" => &["id-token"],
        "hashicorp/vault-action"
            if step.with.get("method").is_some_and(|method| method.is("jwt")) && !has("jwtPrivateKey") =>
        {
            &["id-token"]
        }

        "actions/attest" | "actions/attest-build-provenance" | "actions/attest-sbom"
            if has_job_token("github-token") =>
        {
            &["id-token", "attestations"]
        }
        "actions/deploy-pages" if has_job_token("token") => &["pages", "id-token"],
        "github/codeql-action/upload-sarif" if has_job_token("token") && uploads_scans() => &["security-events"],
        "github/codeql-action/analyze" if has_job_token("token") && !has("upload") && uploads_scans() => {
            &["security-events"]
        }
        "softprops/action-gh-release"
        | "ncipollo/release-action"
        | "actions/create-release"
        | "actions/upload-release-asset"
            if has_job_token("token") && has_job_token_in_env() && lacks_all(&["repository", "repo"]) =>
        {
            &["contents"]
        }
        "peter-evans/create-pull-request" if has_job_token("token") && lacks_all(&["push-to-fork", "branch-token"]) => {
            &["pull-requests"]
        }
        "peaceiris/actions-gh-pages"
            if step.with.get("github_token").is_some_and(is_job_token) && lacks_all(&["deploy_key"]) =>
        {
            &["contents"]
        }
        _ => &[],
    }
}

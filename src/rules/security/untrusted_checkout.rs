use crate::analysis::commands::{Gh, Git};
use crate::analysis::watchers::{run_name, watched_names};
use crate::data::Words;
use crate::expr::Path;
use crate::model::Text;
use crate::rule::prelude::*;
use crate::shell::Command;

pub static RULE: Rule = rule!("untrusted-checkout", Security, Error, [OnJob(check)]);

/// Programs that run whatever the checkout's files tell them to.
const BUILD_TOOLS: Words = Words(
    "npm npx pnpm yarn bun make cmake cargo gradle gradlew mvn mvnw pytest tox nox poetry uv bundle rake dotnet composer pre-commit terraform bazel nix just mix sbt",
);
const INTERPRETERS: Words = Words("bash sh source . python python3 node ruby perl php deno");

fn check(job: &Job, cx: &Context, out: &mut Findings) {
    let Some(workflow) = cx
        .file
        .workflow()
        .filter(|workflow| workflow.has_trigger("pull_request_target") || workflow.has_trigger("workflow_run"))
    else {
        return;
    };
    for (step, span) in job.steps.list.iter().filter_map(|step| Some((step, checks_out_pull_request(step)?))).take(4) {
        let mut reaching = cx.scenarios_reaching(Some(job.index), Some(step)).filter_map(|scenario| scenario.trigger);
        let Some(trigger) = reaching.find(|trigger| {
            trigger.event.name == "pull_request_target"
                || trigger.event.name == "workflow_run"
                    && trigger.filter("branches").is_none()
                    && follows_pull_requests(cx)
        }) else {
            continue;
        };
        if is_vetted(job, workflow, cx) || step.condition.is_some_and(vets) {
            continue;
        }
        let folder = step.with.get("path").map(|path| path.value.trim_start_matches("./"));
        let enters_it =
            |later: &&Step| folder.is_none_or(|folder| cx.file.source.slice(later.section.node.span).contains(folder));
        let later = job.steps.list[step.index..].iter().take_while(|later| {
            later.index == step.index || !later.uses_action("actions/checkout") || later.with.named.has("path")
        });
        if let Some(execution) = later.filter(enters_it).find_map(|later| runs_code(later, span, cx)) {
            out.report(
                span,
                format!(
                    "this checks out a stranger's code and then runs it, with the secrets and the token of a `{}` run",
                    trigger.event.name
                ),
            )
            .related(execution, "their code runs here")
            .help("build it under `pull_request`, which has no secrets, and hand the results over as an artifact");
        }
    }
}

fn checks_out_pull_request(step: &Step) -> Option<Span> {
    let names_fork = |text: Text| {
        text.paths().any(|path| {
            path.starts_with("github.event.pull_request.head.repo")
                || path.starts_with("github.event.workflow_run.head_repository")
        })
    };
    let is_commit = |path: Path| {
        path.is_any(&[
            "github.event.pull_request.head.sha",
            "github.event.pull_request.merge_commit_sha",
            "github.event.workflow_run.head_sha",
            "github.event.workflow_run.head_commit.id",
        ])
    };
    if step.uses_action("actions/checkout") {
        // From version 7 the action refuses a fork's code here unless it is told not to.
        let refuses = step.uses.and_then(|uses| uses.major_version()).is_some_and(|major| major >= 7)
            && !step.with.may_have("allow-unsafe-pr-checkout");
        let reference = step
            .with
            .get("ref")
            .filter(|reference| reference.paths().any(is_commit) || reference.value.contains("refs/pull/"));
        return reference
            .or(step.with.get("repository").filter(|&repository| names_fork(repository)))
            .filter(|_| !refuses)
            .map(|text| text.span());
    }
    let fetches = |command: &&Command| {
        Gh::of(command).is_some_and(|gh| (gh.group, gh.verb) == ("pr", "checkout"))
            || Git::is(command, "checkout switch")
                && command.texts().any(|text| text.contains("head.sha") && command.arguments.len() == 2)
    };
    step.as_bash.commands.iter().find(fetches).map(|command| step.script_span(command.range))
}

/// Whether a workflow that this one waits for may start on a pull request.
fn follows_pull_requests(cx: &Context) -> bool {
    let trusted = cx.project.survey("on", |file| {
        let is_trusted = file.workflow().is_some_and(|workflow| {
            workflow.has_known_triggers
                && workflow.triggers.iter().all(|trigger| !trigger.event.name.starts_with("pull_request"))
        });
        Vec::from_iter(is_trusted.then(|| (run_name(file).to_lowercase(), Span::default())))
    });
    watched_names(cx.file).any(|(name, _)| !trusted.contains_key(&name.to_lowercase()))
}

/// Whether a person's approval, or a test of who or what started the run, stands before the job.
fn is_vetted(job: &Job, workflow: &Workflow, cx: &Context) -> bool {
    let only_on_label = workflow
        .trigger("pull_request_target")
        .and_then(|trigger| trigger.filter("types"))
        .is_some_and(|types| types.iter().all(|node| matches!(node.text(), Some("labeled" | "closed"))));
    let is_gate = |job: &Job| job.section.has("environment") || job.condition.is_some_and(vets);
    only_on_label
        || cx.fold_jobs(true, |job, vetted| is_gate(job) || job.needed().any(|needed| vetted[needed]))[job.index]
}

fn vets(condition: Text) -> bool {
    let telling =
        Words("repo head_repository fork labels label author_association login actor merged head_branch outputs");
    condition.paths().any(|path| path.0.iter().any(|name| telling.has_ignoring_case(name.text)))
        || condition.template.is_some_and(|template| {
            template.nodes.iter().filter_map(|expr| expr.as_equality()).any(|(comparison, path, literal)| {
                path.is("github.event.workflow_run.event")
                    && (comparison == crate::expr::Comparison::Equal) != (literal.string() == Some("pull_request"))
            })
        })
}

fn runs_code(step: &Step, checkout: Span, cx: &Context) -> Option<Span> {
    let runs = |command: &&Command| {
        let is_local_file = |text: &str| !text.starts_with(['-', '/', '$', '~']) && text.contains(['.', '/']);
        let is_script =
            command.prefix.last().is_some_and(|program| program.text.contains('/') && is_local_file(program.text));
        let builds = match command.program {
            "pip" | "pip3" => command.texts().any(|text| matches!(text, "-r" | "-e") || text.starts_with('.')),
            "go" => command.texts().next().is_some_and(|verb| matches!(verb, "test" | "run" | "generate")),
            program => BUILD_TOOLS.has(program) && !command.has_option(&["--ignore-scripts", "--version", "-g"]),
        };
        is_script || builds || INTERPRETERS.has(command.program) && command.texts().next().is_some_and(is_local_file)
    };
    let commands = cx.script(step).map(|script| script.commands).unwrap_or_default();
    let in_script = commands
        .iter()
        .filter(runs)
        .map(|command| step.script_span(command.head(0)))
        .find(|span| span.start() > checkout.start() || step.section.node.is_alias());
    in_script.or(step.uses.filter(|uses| uses.text.value.starts_with("./")).map(|uses| uses.text.span()))
}

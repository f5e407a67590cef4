use crate::analysis::Variable;
use crate::analysis::commands::{Gh, Git, option_value};
use crate::analysis::watchers::{run_name, watched_names};
use crate::data::{Words, word_list};
use crate::expr::Path;
use crate::model::Text;
use crate::rule::prelude::*;
use crate::shell::{Command, Word};

pub static RULE: Rule = rule!("untrusted-checkout", Security, Error, [OnJob(check)]);

/// Programs that run whatever the checkout's files tell them to.
const BUILD_TOOLS: Words = Words::new(
    "npm npx pnpm yarn bun make cmake cargo gradle gradlew mvn mvnw pytest tox nox poetry uv bundle rake dotnet composer pre-commit terraform bazel nix just mix sbt",
);
const INTERPRETERS: Words = Words::new("bash sh source . python python3 node ruby perl php deno");

fn check(job: &Job, cx: &Context, out: &mut Findings) {
    let Some(workflow) = cx
        .file
        .workflow()
        .filter(|workflow| workflow.has_trigger("pull_request_target") || workflow.has_trigger("workflow_run"))
    else {
        return;
    };
    for (step, span) in
        job.steps.list.iter().filter_map(|step| Some((step, checks_out_pull_request(step, cx)?))).take(4)
    {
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
        let folder =
            step.with.get("path").map(|path| relative(path.value)).filter(|folder| !matches!(*folder, "" | "."));
        let mut later = job.steps.list[step.index..].iter().take_while(|later| {
            later.index == step.index || !later.uses_action("actions/checkout") || later.with.named.has("path")
        });
        if let Some(execution) = later.find_map(|later| runs_code(later, span, folder, cx)) {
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

fn checks_out_pull_request(step: &Step, cx: &Context) -> Option<Span> {
    let variable = |name: &str| match cx.own_variable(step.job, Some(step), name) {
        Variable::Set(text) => Some(text),
        _ => None,
    };
    let reads = |text: Text, is_wanted: fn(Path) -> bool| {
        text.paths().any(|path| {
            let set_to = path.get(1).filter(|_| path.is("env.*")).and_then(variable);
            is_wanted(path) || set_to.is_some_and(|text| text.paths().any(is_wanted))
        })
    };
    if step.uses_action("actions/checkout") {
        // From version 7 the action refuses a fork's code here unless it is told not to.
        let refuses = step.uses.and_then(|uses| uses.major_version()).is_some_and(|major| major >= 7)
            && step.with.get("allow-unsafe-pr-checkout").is_none_or(|flag| flag.is("false"));
        let reference =
            step.with.get("ref").filter(|&reference| reads(reference, is_their_commit) || is_pull_ref(reference.value));
        let repository = step.with.get("repository").filter(|&repository| reads(repository, is_their_repository));
        return reference.or(repository).filter(|_| !refuses).map(|text| text.span());
    }
    let script = &step.as_bash;
    let names_their_commit = |word: &Word| {
        let is_fetched = |fetch: &Command| {
            Git::is(fetch, "fetch")
                && fetch.texts().any(|refspec| {
                    is_pull_ref(refspec)
                        && (word.text == "FETCH_HEAD"
                            || refspec.rsplit_once(':').is_some_and(|(_, branch)| branch == word.text))
                })
        };
        step.run.iter().flat_map(Text::paths).any(|path| is_their_commit(path) && word.range.contains(path.range()))
            || script
                .expansions_in(word.range)
                .iter()
                .filter_map(|expansion| variable(expansion.variable?))
                .any(|text| reads(text, is_their_commit))
            || script.commands.iter().any(is_fetched)
    };
    let fetches = |command: &&Command| {
        // With a path after it, `git checkout` takes only some files.
        let switches = |git: Git| {
            matches!(git.subcommand, "checkout" | "switch") && git.arguments.last().is_some_and(names_their_commit)
        };
        Gh::of(command).is_some_and(|gh| (gh.group, gh.verb) == ("pr", "checkout"))
            || Git::of(command).is_some_and(switches)
    };
    script.commands.iter().find(fetches).map(|command| step.script_span(command.range))
}

fn is_their_commit(path: Path) -> bool {
    path.is_any(&[
        "github.event.pull_request.head.sha",
        "github.event.pull_request.merge_commit_sha",
        "github.event.workflow_run.head_sha",
        "github.event.workflow_run.head_commit.id",
    ])
}

fn is_their_repository(path: Path) -> bool {
    path.starts_with("github.event.pull_request.head.repo")
        || path.starts_with("github.event.workflow_run.head_repository")
}

fn is_pull_ref(text: &str) -> bool {
    text.contains("refs/pull/") || text.starts_with("pull/")
}

fn relative(path: &str) -> &str {
    path.trim_start_matches("./").trim_end_matches('/')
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
        word_list!("repo head_repository fork labels label author_association login actor merged head_branch outputs");
    condition.paths().any(|path| path.0.iter().any(|name| telling.has_ignoring_case(name.text)))
        || condition.template.is_some_and(|template| {
            template.nodes.iter().filter_map(|expr| expr.as_equality()).any(|(comparison, path, literal)| {
                path.is("github.event.workflow_run.event")
                    && (comparison == crate::expr::Comparison::Equal) != (literal.string() == Some("pull_request"))
            })
        })
}

/// Where a step runs code from the checkout, which lies in `folder` or else is the workspace.
fn runs_code(step: &Step, checkout: Span, folder: Option<&str>, cx: &Context) -> Option<Span> {
    let is_theirs = |path: &str| {
        folder.is_none_or(|folder| {
            relative(path).strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        })
    };
    let default_folder =
        cx.file.job(step.job).and_then(|job| job.section.reach(&["defaults", "run", "working-directory"]));
    let mut is_inside =
        is_theirs(step.section.get("working-directory").or(default_folder).map_or("", |folder| folder.as_text().value));
    for command in cx.script(step).map(|script| script.commands).unwrap_or_default() {
        is_inside |= matches!(command.program, "cd" | "pushd") && command.texts().any(is_theirs);
        let runs_their_file = script_file(command).is_some_and(|file| is_inside || is_theirs(file));
        let is_pointed_at_it = option_value(command, &["-C", "--prefix", "--dir", "--cwd", "--manifest-path", "-r"])
            .is_some_and(is_theirs);
        let span = || step.script_span(command.head(0));
        if (runs_their_file || builds(command) && (is_inside || is_pointed_at_it))
            && (span().start() > checkout.start() || step.section.node.is_alias())
        {
            return Some(span());
        }
    }
    step.uses
        .filter(|uses| uses.text.value.starts_with("./") && is_theirs(uses.text.value))
        .map(|uses| uses.text.span())
}

/// The file of the workspace that the command runs.
fn script_file<'a>(command: &Command<'a>) -> Option<&'a str> {
    let program = command.prefix.last().map(|program| program.text).filter(|program| program.contains('/'));
    let file = if INTERPRETERS.has(command.program) { command.texts().next() } else { program };
    file.filter(|file| !file.starts_with(['-', '/', '$', '~']) && file.contains(['.', '/']))
}

fn builds(command: &Command) -> bool {
    let installs_from_here = || command.texts().any(|text| matches!(text, "-r" | "-e") || text.starts_with('.'));
    let mut words = command.texts();
    match (command.program, words.next(), words.next()) {
        ("pip" | "pip3", ..) | ("python" | "python3", Some("-m"), Some("pip")) => installs_from_here(),
        ("python" | "python3", Some("-m"), Some(module)) => {
            matches!(module, "build" | "unittest") || BUILD_TOOLS.has(module)
        }
        ("go", Some(verb), _) => matches!(verb, "test" | "run" | "generate"),
        (program, ..) => BUILD_TOOLS.has(program) && !command.has_option(&["--ignore-scripts", "--version", "-g"]),
    }
}

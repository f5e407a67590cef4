//! Whether a job changes anything outside its runner.

use super::commands::{Gh, Git};
use super::{Analysis, Reached};
use crate::data::{Words, word_list};
use crate::model::{File, Job, Step};
use crate::shell::Command;
use crate::source::Span;
use crate::text::words;

/// Programs, and the first arguments with which they publish.
const PUBLISHERS: [(Words, Words); 5] = [
    (Words::new("docker podman helm gem nuget"), Words::new("push upgrade install")),
    (Words::new("npm pnpm yarn cargo uv poetry flit hatch gradle gradlew"), Words::new("publish")),
    (Words::new("twine"), Words::new("upload")),
    (Words::new("kubectl terraform tofu pulumi"), Words::new("apply up rollout")),
    (
        Words::new("mvn mvnw wrangler fly flyctl vercel netlify firebase serverless mkdocs make"),
        Words::new("deploy gh-deploy publish"),
    ),
];

impl Analysis<'_> {
    /// Where a job first pushes, publishes or deploys, among the steps that `may_run`.
    /// A call counts if a local workflow that it leads to does so under no condition.
    pub fn first_write(&self, job: &Job, may_run: impl Fn(&Step) -> bool) -> Option<Span> {
        let Some(uses) = job.uses else { return self.first_own_write(job, &may_run) };
        let writes = |file: &File| {
            let analysis = Analysis::new(file, self.project);
            let mut certain = file.jobs().iter().filter(|called| called.condition.is_none());
            certain.any(|called| analysis.first_own_write(called, &|step| step.condition.is_none()).is_some())
        };
        self.project.callees(std::slice::from_ref(job)).into_iter().any(writes).then(|| uses.text.span())
    }

    fn first_own_write(&self, job: &Job, may_run: &dyn Fn(&Step) -> bool) -> Option<Span> {
        let writes = |reached: Reached| {
            let in_script = reached
                .commands
                .iter()
                .find(|command| command_writes(command))
                .map(|command| reached.step.script_span(command.head(0)));
            let in_action = reached.step.uses.filter(|_| action_writes(reached.step)).map(|uses| uses.text.span());
            in_script.or(in_action).filter(|_| may_run(reached.outer())).map(|span| reached.place(span))
        };
        self.reached_steps(job).into_iter().find_map(writes)
    }
}

fn command_writes(command: &Command) -> bool {
    let verb = command.texts().find(|text| !text.starts_with('-')).unwrap_or_default();
    let publishes = || {
        PUBLISHERS.iter().any(|(programs, verbs)| {
            programs.has(command.program) && verbs.has(verb) && (verb != "install" || command.program == "helm")
        })
    };
    let copies_to_a_bucket = || {
        matches!(command.program, "aws" | "gsutil")
            && command.texts().skip(3).any(|text| text.starts_with("s3://") || text.starts_with("gs://"))
    };
    let is_named_for_it = || words(command.program).next().is_some_and(|word| matches!(word, "deploy" | "publish"));
    let writes = Git::is(command, "push")
        || Gh::of(command).is_some_and(|gh| gh.scopes() == ["contents"])
        || publishes()
        || copies_to_a_bucket()
        || is_named_for_it();
    writes && !command.has_option(&["--dry-run"])
}

fn action_writes(step: &Step) -> bool {
    let Some((_, name)) = step.action_name().and_then(|name| name.split_once('/')) else { return false };
    if step.uses_action("docker/build-push-action") {
        return step.with.get("push").is_some_and(|push| !push.is("false"));
    }
    let says = |wanted: Words| words(name).any(|word| wanted.has_ignoring_case(word));
    says(word_list!("deploy publish release push commit"))
        && !says(word_list!("pre setup get download fetch lint check test unit"))
        || name.ends_with("gh-pages")
        || name == "create-pull-request"
}

//! With what credentials each `git push` of a job goes out.

use super::commands::Git;
use super::{Analysis, Reached};
use crate::model::{Job, Step, Text};
use crate::shell::Command;
use crate::source::Span;
use crate::text::{contains_ignore_case, is_one_of, words};

/// Actions that commit and push with whatever the checkout left.
const PUSHING_ACTIONS: [&str; 2] = ["stefanzweifel/git-auto-commit-action", "endbug/add-and-commit"];

#[derive(Clone, Copy)]
pub enum PushCredentials<'a> {
    JobToken,
    /// This checkout kept none, and nothing since has brought any.
    None(&'a Step<'a>),
    Other,
}

pub struct Push<'a> {
    pub at: Reached<'a>,
    pub span: Span,
    pub credentials: PushCredentials<'a>,
}

pub fn is_job_token(text: Text) -> bool {
    text.expr().and_then(|expr| expr.path()).is_some_and(|path| path.is_any(&["github.token", "secrets.GITHUB_TOKEN"]))
}

/// Whether a checkout leaves its token for later git commands; `None` if that is computed.
pub fn keeps_credentials(checkout: &Step) -> Option<bool> {
    let persist = checkout.with.get("persist-credentials");
    persist.map_or(checkout.with.is_complete.then_some(true), |flag| flag.literal().map(|_| flag.is("true")))
}

impl Analysis<'_> {
    pub fn pushes<'s>(&'s self, steps: &[Reached<'s>], job: &Job) -> Vec<Push<'s>> {
        let may_push = |reached: &Reached| {
            reached.commands.iter().any(|command| Git::is(command, "push"))
                || reached.step.action_name().is_some_and(|name| is_one_of(name, &PUSHING_ACTIONS))
        };
        let steps = &steps[..steps.iter().rposition(may_push).map_or(0, |last| last + 1)];
        let mut pushes = Vec::new();
        let mut state = None;
        // The user's own runner may hold credentials of its own.
        let without_any = |checkout| {
            if self.runner(job).is_hosted() { PushCredentials::None(checkout) } else { PushCredentials::Other }
        };
        for reached in steps {
            let step = reached.step;
            let mut push = |span, state: Option<_>| {
                pushes.push(Push { at: reached.clone(), span, credentials: state.unwrap_or(PushCredentials::Other) })
            };
            if step.uses_action("actions/checkout") {
                let is_plain = !["ssh-key", "repository"].iter().any(|key| step.with.may_have(key))
                    && step.with.get("token").is_none_or(is_job_token);
                let given = match keeps_credentials(step) {
                    Some(false) if reached.through.is_empty() => without_any(step),
                    Some(true) if is_plain => PushCredentials::JobToken,
                    _ => PushCredentials::Other,
                };
                // With two different checkouts we cannot tell from which a push goes.
                let agrees =
                    state.is_none_or(|earlier| std::mem::discriminant(&earlier) == std::mem::discriminant(&given));
                state = Some(if agrees { given } else { PushCredentials::Other });
            } else if let Some(uses) =
                step.uses.filter(|_| step.action_name().is_some_and(|name| is_one_of(name, &PUSHING_ACTIONS)))
            {
                push(
                    uses.text.span(),
                    state.filter(|_| !step.with.may_have("push") && !step.with.may_have("skip_push")),
                );
            } else if reached.is_opaque_action(self) && may_set_up_git(step)
                || step.run.is_some() && reached.commands.is_empty() && reached.script_text().contains("git")
            {
                state = Some(PushCredentials::Other);
            }
            let has_git_variables = step.env.named.names().any(is_git_login_variable);
            for command in reached.commands {
                let names_job_token = Git::is(command, "push remote") && command.texts().any(is_own_url_with_job_token);
                if has_git_variables || changes_credentials(command) {
                    let sets_origin = names_job_token && command.texts().any(|text| text == "origin");
                    // A token that the checkout keeps is sent as well, and wins.
                    let has_no_other = matches!(state, Some(PushCredentials::JobToken | PushCredentials::None(_)));
                    state = Some(if sets_origin && has_no_other {
                        PushCredentials::JobToken
                    } else {
                        PushCredentials::Other
                    });
                }
                if let Some(git) =
                    Git::of(command).filter(|git| git.subcommand == "push" && !command.has_option(&["--dry-run", "-n"]))
                {
                    let remote = git.arguments.iter().find(|word| !word.text.starts_with('-'));
                    let credentials = match state {
                        Some(PushCredentials::JobToken | PushCredentials::None(_)) if names_job_token => {
                            Some(PushCredentials::JobToken)
                        }
                        _ => state.filter(|_| remote.is_none_or(|remote| remote.text == "origin")),
                    };
                    push(step.script_span(git.range), credentials);
                }
            }
        }
        let outer = job
            .env
            .named
            .names()
            .chain(self.file.workflow().into_iter().flat_map(|workflow| workflow.env.named.names()));
        if !pushes.is_empty() && outer.into_iter().any(is_git_login_variable) {
            pushes.iter_mut().for_each(|push| push.credentials = PushCredentials::Other);
        }
        pushes
    }
}

fn is_own_url_with_job_token(text: &str) -> bool {
    let holds_any = |text: &str, parts: [&str; 2]| parts.iter().any(|part| text.contains(part)) && !text.contains("||");
    text.split_once('@').is_some_and(|(login, place)| {
        holds_any(login, ["github.token", "secrets.GITHUB_TOKEN"])
            && holds_any(place, ["github.repository", "GITHUB_REPOSITORY"])
    })
}

fn is_git_login_variable(name: &str) -> bool {
    ["GIT_ASKPASS", "GIT_SSH", "GIT_CONFIG", "SSH_"].iter().any(|prefix| name.starts_with(prefix))
}

fn may_set_up_git(step: &Step) -> bool {
    let is_telling = |word: &str| {
        is_one_of(word, &["git", "ssh", "auth", "credentials", "checkout", "token", "key", "homebrew", "script"])
    };
    let name = step.uses.map(|uses| uses.text.value).unwrap_or_default();
    step.action_name().is_none() || words(name).chain(step.with.named.names().flat_map(words)).any(is_telling)
}

fn changes_credentials(command: &Command) -> bool {
    let mentions =
        |parts: &[&str]| command.texts().any(|text| parts.iter().any(|part| contains_ignore_case(text, part)));
    let login_settings = ["credential", "extraheader", "insteadof", "sshcommand", "remote.", "askpass"];
    let program = command.prefix.last().map(|word| word.text).unwrap_or_default();
    match (command.program, Git::of(command)) {
        (_, Some(git)) => {
            let is_setting = git.subcommand == "config" || !git.options.is_empty();
            matches!(git.subcommand, "remote" | "clone" | "init" | "credential")
                || is_setting && mentions(&login_settings)
        }
        ("gh", _) => mentions(&["setup-git", "login", "clone", "fork"]),
        ("ssh-add" | "ssh-agent" | "source" | ".", _) => true,
        // A script of the repository's that is named for the job.
        _ if ["auth", "credential", "git", "login"].iter().any(|part| program.contains(part)) => true,
        _ => {
            let mut words = command.prefix.iter().chain(command.output);
            words.any(|word| {
                is_git_login_variable(word.text)
                    || [".netrc", ".git-credentials", ".gitconfig", ".git/config"]
                        .iter()
                        .any(|file| word.text.ends_with(file))
            }) || command.texts().any(is_git_login_variable)
        }
    }
}

//! What the commands of well-known programs mean.

use crate::data::{Words, word_list};
use crate::shell::{Command, Joint, Script, Word};
use crate::source::Span;

/// A call of `git`.
#[derive(Clone, Copy)]
pub struct Git<'a> {
    pub subcommand: &'a str,
    /// What follows the subcommand.
    pub arguments: &'a [Word<'a>],
    /// From `git` to the subcommand.
    pub range: Span,
    /// It is given another folder or settings of its own, with `-C` or `-c`.
    pub options: &'a [Word<'a>],
}

impl<'a> Git<'a> {
    pub fn of(command: &Command<'a>) -> Option<Self> {
        if command.program != "git" {
            return None;
        }
        let mut at = 0;
        while command.arguments.get(at)?.text.starts_with('-') {
            at += if matches!(command.arguments[at].text, "-C" | "-c") { 2 } else { 1 };
        }
        Some(Self {
            subcommand: command.arguments[at].text,
            arguments: &command.arguments[at + 1..],
            range: command.head(at),
            options: &command.arguments[..at],
        })
    }

    pub fn is(command: &Command, subcommands: &'static str) -> bool {
        Git::of(command).is_some_and(|git| Words::unsifted(subcommands).has(git.subcommand))
    }
}

/// A call of `gh` that talks to GitHub.
#[derive(Clone, Copy)]
pub struct Gh<'a> {
    /// `pr`, `release`, `api`
    pub group: &'a str,
    /// `create`, `list`; for `api`, its first argument.
    pub verb: &'a str,
    /// From `gh` to the verb.
    pub range: Span,
}

impl<'a> Gh<'a> {
    pub fn of(command: &Command<'a>) -> Option<Self> {
        let groups = word_list!(
            "api pr issue release run workflow repo label cache secret variable search project gist ruleset status org",
        );
        let (group, rest) = command.arguments.split_first().filter(|_| command.program == "gh")?;
        let is_help = command.has_option(&["--help", "-h"]) || rest.is_empty() && group.text != "status";
        let verb = rest.first().map(|verb| verb.text).unwrap_or_default();
        Some(Self { group: group.text, verb, range: command.head(usize::from(group.text != "api")) })
            .filter(|_| groups.has(group.text) && !is_help)
    }

    /// The scopes of which the job's token needs one, with write access.
    pub fn scopes(&self) -> &'static [&'static str] {
        match (self.group, self.verb) {
            ("issue", "create" | "delete" | "pin" | "transfer") => &["issues"],
            // A pull request is an issue too, and either scope lets one comment on it.
            ("issue", "comment" | "edit" | "close" | "reopen" | "lock") | ("label", "create" | "edit" | "delete") => {
                &["issues", "pull-requests"]
            }
            ("pr", "comment" | "edit") => &["pull-requests", "issues"],
            ("pr", "create" | "review" | "close" | "reopen" | "ready") => &["pull-requests"],
            ("pr", "merge") | ("release", "create" | "upload" | "edit" | "delete" | "delete-asset") => &["contents"],
            ("workflow", "run" | "enable" | "disable")
            | ("run", "cancel" | "rerun" | "delete")
            | ("cache", "delete") => &["actions"],
            _ => &[],
        }
    }
}

/// The value that follows one of `options`, or is joined to it by `=`.
pub fn option_value<'a>(command: &Command<'a>, options: &[&str]) -> Option<&'a str> {
    let mut texts = command.texts();
    loop {
        let text = texts.next()?;
        match text.split_once('=') {
            Some((option, value)) if options.contains(&option) => return Some(value),
            _ if options.contains(&text) => return texts.next(),
            _ => {}
        }
    }
}

pub fn is_printer(command: &Command) -> bool {
    matches!(command.program, "echo" | "printf" | "cat" | "printenv")
}

pub fn prints_to_log(script: &Script, command: &Command) -> bool {
    is_printer(command) && !command.is_substituted && command.output.is_none() && script.piped_into(command).is_none()
}

/// Whether what the command prints goes, unfiltered, to the file that `variable` names.
pub fn writes_to(script: &Script, command: &Command, variable: &str) -> bool {
    let tee = script.piped_into(command).filter(|next| next.program == "tee");
    command
        .output
        .into_iter()
        .chain(tee.into_iter().flat_map(|tee| tee.arguments))
        .any(|target| target.is_variable(variable))
}

/// The name that an `echo "name=value"` or `echo "name<<EOF"` sets.
pub fn printed_name<'a>(command: &Command<'a>) -> Option<&'a str> {
    let line = command.texts().find(|text| !text.starts_with('-')).filter(|_| is_printer(command))?;
    let name = &line[..line.find(['=', '<'])?];
    Some(name).filter(|name| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-')))
}

/// Whether the command is `[`, `[[`, `test` or `case`.
pub fn is_test(command: &Command) -> bool {
    matches!(command.program, "[" | "[[" | "test" | "case")
}

/// The two sides of each `=`, `!=`, `-eq` or `-ne` in a test, once each way round.
pub fn equality_tests<'a>(command: &Command<'a>) -> impl Iterator<Item = (&'a Word<'a>, &'a Word<'a>)> + use<'a> {
    let words = if is_test(command) { command.arguments } else { &[] };
    let tests = words.windows(3).filter(|test| matches!(test[1].text, "=" | "==" | "!=" | "-eq" | "-ne"));
    tests.flat_map(|test| [(&test[0], &test[2]), (&test[2], &test[0])])
}

/// Whether the command ignores failure: `|| true`, `|| echo …`, but not `|| exit 1`.
pub fn is_forgiven(script: &Script, command: &Command) -> bool {
    let mut rest = script.following(command).skip_while(|later| matches!(later.joint, Joint::And | Joint::Pipe));
    let Some((last, handler)) = rest.next().filter(|last| last.joint == Joint::Or).zip(rest.next()) else {
        return false;
    };
    let gives_up = |command: &Command| command.program == "exit" && command.texts().next() != Some("0");
    let is_group = script.text.get(last.range.end()..handler.range.start()).is_some_and(|gap| gap.contains(['{', '(']));
    !(gives_up(handler) || is_group && rest.next().is_some_and(gives_up))
}

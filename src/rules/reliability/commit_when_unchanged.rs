use crate::analysis::commands::{Git, is_forgiven};
use crate::model::Text;
use crate::rule::prelude::*;
use crate::shell::{Command, Joint, Script};
use crate::text::contains_ignore_case;

pub static RULE: Rule = rule!("commit-when-unchanged", Reliability, Warning, [OnJob(check)]);

fn check(job: &Job, cx: &Context, out: &mut Findings) {
    // An earlier step or job has looked for changes.
    let is_guard = |condition: Option<Text>| {
        condition.is_some_and(|condition| {
            condition
                .paths()
                .any(|path| ["steps", "env", "needs.*.outputs"].iter().any(|prefix| path.starts_with(prefix)))
        })
    };
    if !job.steps.list.iter().any(|step| step.as_bash.commands.iter().any(|command| Git::is(command, "commit")))
        || is_guard(job.condition)
        || job.section.has("continue-on-error")
    {
        return;
    }
    let mut always_changes = false;
    for step in job.steps.list {
        let (Some(script), Some(mut shell)) = (cx.script(step), cx.shell(step)) else { continue };
        let mut is_guarded = is_guard(step.condition) || step.may_continue_on_error() || !shell.is_certain;
        for command in script.commands {
            shell.follow(command);
            always_changes |= starts_afresh(script, command);
            is_guarded |= command.program == "exit" && command.is_conditional;
            let Some(git) = Git::of(command).filter(|git| git.subcommand == "commit" && !is_guarded && !always_changes)
            else {
                continue;
            };
            let ends_the_script = script
                .following(command)
                .all(|later| later.joint == Joint::And || later.index + 1 == script.commands.len());
            let fails_the_step = shell.errexit && !command.is_tested && command.joint != Joint::Pipe || ends_the_script;
            let may_be_empty = !command.has_option(&["--allow-empty", "--amend"]) && !only_removes(script, command);
            if fails_the_step
                && may_be_empty
                && !is_under_a_test(script, command)
                && !is_forgiven(script, command)
                && cx.runs_on_schedule(step.job, Some(step))
            {
                let stages_itself = command.texts().any(|text| text == "--all" || text.starts_with("-a"));
                let guard = if stages_itself { "git diff --quiet HEAD || " } else { "git diff --cached --quiet || " };
                let finding = out.report(
                    step.script_span(git.range),
                    "on a run that changes nothing, `git commit` exits 1 and the job fails",
                );
                finding.help(format!("write `{guard}git commit …`"));
                if let Some(run) = step.run.filter(|_| {
                    !command.is_conditional
                        && command.joint == Joint::End
                        && git.options.iter().all(|word| word.text != "-C")
                }) {
                    finding.fix(
                        Unsafe,
                        cx.file
                            .editor()
                            .replace_in(run.node, Span::empty(command.range.start()), guard)
                            .map(|edit| vec![edit]),
                    );
                }
            }
        }
    }
}

/// Whether the script does nothing before the commit but remove files, which fails if they are not there.
fn only_removes(script: &Script, commit: &Command) -> bool {
    let removes = |command: &Command| {
        (command.program == "rm" || Git::is(command, "rm")) && command.texts().all(|text| !text.starts_with('-'))
    };
    commit.index > 0 && script.commands[..commit.index].iter().all(removes)
}

/// `git add . && git commit` is conditional, but on nothing that tells whether there are changes.
fn is_under_a_test(script: &Script, command: &Command) -> bool {
    let before = script.commands[..command.index].iter().rev().filter(|earlier| !earlier.is_substituted);
    let chain: Vec<&Command> = before
        .take_while(|earlier| {
            earlier.joint == Joint::And
                && (earlier.program == "cd" || Git::is(earlier, "add config pull fetch checkout"))
        })
        .collect();
    chain.last().unwrap_or(&command).is_conditional
}

/// Whether the command makes sure that there is something to commit.
fn starts_afresh(script: &Script, command: &Command) -> bool {
    let is_file = |command: &Command| {
        command.output.is_some_and(|file| !file.text.contains("GITHUB_") && !file.text.starts_with('/'))
    };
    let names_a_file = |holder: &Command| {
        holder.program != "git"
            && holder
                .arguments
                .iter()
                .any(|word| word.range.contains(command.range) && word.text.contains('/') && !word.text.contains("://"))
    };
    let stamps_the_date = command.program == "date"
        && (is_file(command)
            || script
                .parent(command)
                .is_some_and(|holder| is_file(holder) || holder.program == "sed" || names_a_file(holder)));
    let stamps_the_run = is_file(command)
        && command.texts().any(|text| ["run_id", "run_number"].iter().any(|name| contains_ignore_case(text, name)));
    // These fail unless they change something.
    let must_change = Git::is(command, "apply mv")
        && !command.has_option(&["--check", "--stat"])
        && !command.is_tested
        && !command.is_conditional;
    stamps_the_date
        || must_change
        || stamps_the_run
        || Git::is(command, "init")
        || Git::is(command, "checkout switch") && command.has_option(&["--orphan"])
}

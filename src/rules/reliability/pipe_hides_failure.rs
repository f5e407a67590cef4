use crate::analysis::commands::{is_forgiven, is_printer, is_test};
use crate::analysis::{Shell, Variable};
use crate::data::Words;
use crate::data::runners::Os;
use crate::diagnostic::Edits;
use crate::rule::fixes::after_last_of;
use crate::rule::prelude::*;
use crate::shell::{Command, Script};
use crate::yaml::edit::New;

pub static RULE: Rule = rule!("pipe-hides-failure", Reliability, Warning, [OnScript(check)]);

/// Programs that only print what they know, or whose status says what they found rather than that they failed.
const CANNOT_FAIL: Words =
    Words::new("date env pwd true yes uname whoami hostname nproc ls set export cd sha256sum diff cmp grep");

/// Programs that only reshape what is piped to them.
const FILTERS: Words = Words::new("sed awk cut tr sort uniq head tail wc jq yq base64 column paste xargs tee");

fn check(script: &Script, step: &Step, cx: &Context, out: &mut Findings) {
    if !script.commands.iter().any(|command| command.program == "tee")
        || script.text.contains("PIPESTATUS")
        || step.may_continue_on_error()
    {
        return;
    }
    let Some(mut shell) = cx.shell(step).filter(|shell| {
        shell.is_certain && matches!(cx.own_variable(step.job, Some(step), "SHELLOPTS"), Variable::Unset)
    }) else {
        return;
    };
    let mut piped_into = None;
    for command in script.commands.iter().filter(|command| !command.is_substituted) {
        shell.follow(command);
        let is_first = piped_into != Some(command.index);
        piped_into = script.piped_into(command).map(|next| next.index);
        if let Some((culprit, tee)) = (is_first && !shell.pipefail).then(|| hidden_failure(script, command)).flatten() {
            // Elsewhere, `pipefail` can turn a harmless `| head` or `| grep` into a failure.
            let has_other_pipes = script
                .commands
                .iter()
                .filter_map(|command| script.piped_into(command))
                .any(|next| next.program != "tee");
            out.report(
                step.script_span(tee.head(0)),
                format!(
                    "if {} fails, the step stays green: without `pipefail`, a pipe ends with the status of `tee`",
                    Code(culprit.program)
                ),
            )
            .help(if shell.is_bash {
                "start the script with `set -o pipefail`, or give the step `shell: bash`"
            } else {
                "give the step `shell: bash`, which has `pipefail` on"
            })
            .fix(if has_other_pipes { Unsafe } else { Safe }, fix(script, step, shell, cx));
            return;
        }
    }
}

/// In the pipeline that starts with `first`: a command that can fail, and the `tee` that hides it.
fn hidden_failure<'a>(script: &'a Script<'a>, first: &'a Command<'a>) -> Option<(&'a Command<'a>, &'a Command<'a>)> {
    // `sudo tee` is how a script writes a file as root, not how it keeps a log.
    let tee = script.pipeline(first).skip(1).find(|next| next.program == "tee" && next.prefix.len() == 1)?;
    let can_fail = |stage: &&Command| {
        let is_filter = stage.index != first.index && FILTERS.has(stage.program);
        !(stage.program.is_empty()
            || is_filter
            || is_printer(stage)
            || CANNOT_FAIL.has(stage.program)
            || is_forgiven_in_its_group(script, stage))
    };
    let culprit = script.pipeline(first).take_while(|stage| stage.index != tee.index).find(can_fail)?;
    let rest_of_line = script.text[tee.range.end()..].lines().next().unwrap_or_default();
    let is_in_background = rest_of_line.trim_end().ends_with('&') && !rest_of_line.contains("&&");
    (!is_in_background && !is_forgiven(script, tee) && !is_judged_by_its_log(script, tee)).then_some((culprit, tee))
}

/// The script searches the log afterwards, and decides by that.
fn is_judged_by_its_log(script: &Script, tee: &Command) -> bool {
    let is_log = |name: &str| !name.starts_with('-') && tee.texts().any(|log| log == name);
    script.following(tee).any(|later| {
        (later.program == "grep" || is_test(later) && later.has_option(&["-s"])) && later.texts().any(is_log)
    })
}

/// `(cmd || true) | tee`
fn is_forgiven_in_its_group(script: &Script, command: &Command) -> bool {
    command.is_tested
        && script.following(command).nth(1).is_some_and(|next| next.is_conditional && script.piped_into(next).is_some())
}

fn fix(script: &Script, step: &Step, shell: Shell, cx: &Context) -> Edits {
    let editor = cx.file.editor();
    let run = step.run.filter(|_| shell.is_bash).ok_or("`sh` has no `pipefail`, and the image may have no bash")?;
    if script.text.contains("pipefail") {
        return Err("the script turns `pipefail` on or off itself");
    }
    let may_be_windows = cx
        .file
        .job(step.job)
        .is_some_and(|job| cx.runner(job).choices.iter().any(|labels| labels.os().is_none_or(|os| os == Os::Windows)));
    if shell.is_default && may_be_windows {
        return Err("on Windows, the same script runs in PowerShell");
    }
    let first_line = script
        .text
        .split_inclusive('\n')
        .find(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'))
        .unwrap_or_default();
    let edit = editor
        .insert_script_line(run.node, Span::of_slice(script.text, first_line.trim_start()).start(), "set -o pipefail")
        .or_else(|declined| {
            if shell.is_default {
                editor.insert(step.section.node, after_last_of(step.section, &["run"]), &[("shell", New::Text("bash"))])
            } else {
                Err(declined)
            }
        });
    Ok(vec![edit?])
}

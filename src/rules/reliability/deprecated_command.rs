use crate::analysis::Variable;
use crate::diagnostic::Edits;
use crate::rule::prelude::*;
use crate::shell::{Command, Joint, Script, Word};

pub static RULE: Rule = rule!("deprecated-command", Reliability, Warning, [OnScript(check)]);

/// Each command, the file that replaces it, and whether the runner refuses it.
const COMMANDS: [(&str, &str, bool); 4] = [
    ("::set-output", "GITHUB_OUTPUT", false),
    ("::save-state", "GITHUB_STATE", false),
    ("::set-env", "GITHUB_ENV", true),
    ("::add-path", "GITHUB_PATH", true),
];

fn check(script: &Script, step: &Step, cx: &Context, out: &mut Findings) {
    for command in script.commands {
        let Some((word, (name, file, is_refused))) = printed_command(command) else { continue };
        let is_allowed = match cx.own_variable(step.job, Some(step), "ACTIONS_ALLOW_UNSECURE_COMMANDS") {
            Variable::Set(flag) => !flag.is("false"),
            Variable::Unset => false,
            Variable::Unknown => true,
        };
        let (severity, consequence) = if is_refused && !is_allowed {
            (Error, "is switched off, so this step fails")
        } else {
            (Warning, "is deprecated, and puts a warning on every run")
        };
        let start = script.text[word.range.range()].find(name).map_or(word.range.start(), |at| word.range.start() + at);
        let line = if file == "GITHUB_PATH" { "folder" } else { "name=value" };
        // The old commands took line breaks as `%0A`; the files take them in another way.
        let is_one_line = !script.text.contains("%0A") && !script.text[command.range.range()].contains("$(cat");
        out.report(step.script_span(Span::new(start, start + name.len())), format!("`{name}` {consequence}"))
            .severity(severity)
            .help(format!("write `echo \"{line}\" >> \"${file}\"`"))
            .fix(if is_one_line { Safe } else { Unsafe }, fix(script, command, word, file, step, cx));
    }
}

/// The old command that an `echo` or `printf` sends to the log, and the word in which it starts.
fn printed_command<'a>(command: &Command<'a>) -> Option<(&'a Word<'a>, (&'static str, &'static str, bool))> {
    let is_lead =
        |word: &&Word| word.text.starts_with('-') || command.program == "printf" && word.text.starts_with('%');
    let prints = matches!(command.program, "echo" | "printf") && command.output.is_none();
    let mut words = command.arguments.iter().take_while(|_| prints).skip_while(is_lead);
    let word = words.next()?;
    let found = COMMANDS.into_iter().find(|(name, ..)| word.text.starts_with(name))?;
    let rest = Some(word.text[found.0.len()..].trim_start())
        .filter(|rest| !rest.is_empty())
        .or(words.next().map(|next| next.text))?;
    (rest.starts_with("::") || rest.starts_with("name=")).then_some((word, found))
}

fn fix(script: &Script, command: &Command, word: &Word, file: &str, step: &Step, cx: &Context) -> Edits {
    let is_simple = command.program == "echo"
        && command.joint != Joint::Pipe
        && !command.is_substituted
        && !script.text.contains("%0A");
    let run = step.run.filter(|_| is_simple).ok_or("the value may span lines, or is not printed by a plain `echo`")?;
    let start = word.range.start() + script.text[word.range.range()].find("::").unwrap_or(0);
    let written = &script.text[start..command.range.end()];
    let (head, _) = written[2..].split_once("::").ok_or("the command lacks its second `::`")?;
    let name =
        head.split_once(" name=").map(|(_, name)| format!("{name}=")).or((file == "GITHUB_PATH").then(String::new));
    let name = name.filter(|name| !name.contains(['"', '\'', ' ', ','])).ok_or("the name is not plain text")?;
    let editor = cx.file.editor();
    let rewritten = format!("{name}{} >> \"${file}\"", &written[head.len() + 4..]);
    if rewritten.contains('\n') || run.span_of(Span::new(start, command.range.end())).len() != written.len() {
        return Err("the command spans several lines");
    }
    Ok(vec![editor.replace_in(run.node, Span::new(start, command.range.end()), &rewritten)?])
}

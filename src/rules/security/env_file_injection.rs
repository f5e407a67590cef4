use crate::analysis::commands::{printed_name, writes_to};
use crate::analysis::taint::{Flow, Origin};
use crate::rule::prelude::*;

pub static RULE: Rule = rule!("env-file-injection", Security, Error, [OnFile(check)]);

const VARIABLES: &str = "GITHUB_ENV";
const FOLDERS: &str = "GITHUB_PATH";

/// Outside text that goes to one of the two files.
struct Write {
    file: &'static str,
    range: Span,
    origin: Origin,
    /// It follows `NAME=`, so without a line break it sets nothing else.
    is_value: bool,
}

fn check(cx: &Context, out: &mut Findings) {
    let Some(flow) = Flow::from_event(cx) else { return };
    for step in cx.file.steps().filter(|step| step.as_bash.text.contains("GITHUB_")) {
        let writes = if cx.script(step).is_some() { in_bash(step, &flow) } else { in_any_language(step, &flow) };
        let is_delimited = has_secret_delimiter(step.as_bash.text);
        for Write { file, range, origin, is_value } in writes {
            let consequence = match file {
                FOLDERS => "so they choose which programs later steps run",
                _ if origin.is_one_line && is_value || is_delimited => continue,
                _ => "and with a line break in it they can set any variable of later steps, such as `BASH_ENV`",
            };
            let finding = out.report(step.script_span(range), format!("an outsider writes this text, {consequence}"));
            if !finding.span.contains(origin.span) {
                finding.related(origin.span, "the text comes from here");
            }
            finding.help("give the text to each step that needs it through its own `env:`");
        }
    }
}

/// `NAME<<$delimiter`: one that nobody can guess keeps the text inside its variable.
fn has_secret_delimiter(script: &str) -> bool {
    let ends_name = |c: char| c.is_alphanumeric() || c == '_';
    script.match_indices("<<").filter(|(at, _)| script[..*at].ends_with(ends_name)).any(|(at, _)| {
        script[at + 2..].trim_start_matches(ends_name).trim_start_matches('-').starts_with(['$', '%', '{'])
    })
}

fn in_bash<'a>(step: &'a Step<'a>, flow: &Flow<'a>) -> Vec<Write> {
    let writes = flow.printed(step).into_iter().filter_map(|(command, range, origin)| {
        let file = [FOLDERS, VARIABLES].into_iter().find(|file| writes_to(&step.as_bash, command, file))?;
        Some(Write { file, range, origin, is_value: printed_name(command).is_some() })
    });
    writes.collect()
}

/// In PowerShell, cmd or Python, a line that names the file and holds the text is taken to write it there.
fn in_any_language<'a>(step: &'a Step<'a>, flow: &Flow<'a>) -> Vec<Write> {
    let Some(run) = step.run else { return Vec::new() };
    let expanded: Vec<_> =
        flow.in_text(run, step.job, Some(step)).map(|(embedded, origin)| (embedded.range, origin)).collect();
    let writes = run
        .value
        .lines()
        .filter(|line| !line.trim_start().starts_with('#') && !line.contains("replace"))
        .filter_map(|line| {
            let file = [FOLDERS, VARIABLES].into_iter().find(|file| line.contains(file))?;
            let is_read = |range: &Span| {
                ["env:", "Env:", "ENV:", "%", "['", "[\"", "env.", "env('", "env(\""]
                    .iter()
                    .any(|before| run.value[..range.start()].ends_with(before))
            };
            let names =
                line.split(|c: char| !c.is_alphanumeric() && c != '_').map(|name| Span::of_slice(run.value, name));
            let in_variable =
                names.filter(is_read).find_map(|name| Some((name, flow.in_variable(&run.value[name.range()], step)?)));
            let whole_line = Span::of_slice(run.value, line);
            let (range, origin) =
                in_variable.or(expanded.iter().copied().find(|(range, _)| whole_line.contains(*range)))?;
            Some(Write { file, range, origin, is_value: run.value[whole_line.start()..range.start()].contains('=') })
        });
    writes.collect()
}

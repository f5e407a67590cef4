use crate::analysis::commands::{printed_name, writes_to};
use crate::analysis::taint::Flow;
use crate::rule::prelude::*;

pub static RULE: Rule = rule!("env-file-injection", Security, Error, [OnFile(check)]);

fn check(cx: &Context, out: &mut Findings) {
    let Some(flow) = Flow::from_event(cx) else { return };
    for step in cx.file.steps().filter(|step| step.as_bash.text.contains("GITHUB_")) {
        // A delimiter that nobody can guess keeps the text inside its variable.
        let has_secret_delimiter = step.as_bash.commands.iter().any(|command| {
            command.texts().any(|text| text.split_once("<<").is_some_and(|(_, delimiter)| delimiter.contains('$')))
        });
        for (command, range, origin) in flow.printed(step) {
            let consequence = match () {
                _ if writes_to(&step.as_bash, command, "GITHUB_PATH") => {
                    "so they choose which programs later steps run"
                }
                _ if !writes_to(&step.as_bash, command, "GITHUB_ENV") || has_secret_delimiter => continue,
                _ if origin.is_one_line && printed_name(command).is_some() => continue,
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

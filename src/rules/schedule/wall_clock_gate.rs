use crate::analysis::commands::{is_test, printed_name, writes_to};
use crate::expr::Path;
use crate::rule::prelude::*;
use crate::shell::{Command, Script};

pub static RULE: Rule = rule!("wall-clock-gate", Schedule, Warning, [OnScript(check)]);

fn check(script: &Script, step: &Step, cx: &Context, out: &mut Findings) {
    for date in script.commands.iter().filter(|command| command.is_substituted && reads_time_of_day(command)).take(16) {
        let Some(holder) = script.parent(date).filter(|_| cx.runs_on_schedule(step.job, Some(step))) else { continue };
        let variable = holder.assignments().find(|(_, word)| word.range.contains(date.range)).map(|(name, _)| name);
        let users = script.commands.iter().filter(|command| {
            command.range == holder.range
                || variable.is_some() && script.expansions_of(command).any(|expansion| expansion.variable == variable)
        });
        let gate = users.into_iter().find_map(|command| {
            let in_script = tests_equality(command).then(|| step.script_span(command.range));
            in_script.or_else(|| handed_on(script, command, step, cx))
        });
        if let Some(gate) = gate {
            let finding = out.report(step.script_span(date.range), "work depends on the clock showing an exact time, which a run that starts late misses, and then ends green");
            finding.help("give that work a cron entry of its own, with `timezone:`, and test `github.event.schedule`");
            if !gate.contains(finding.span) {
                finding.related(gate, "tested here");
            }
        }
    }
}

/// `date +%H`, `date -u +%H:%M`, but not a timestamp or another day's time.
fn reads_time_of_day(command: &Command) -> bool {
    let format = command
        .texts()
        .find_map(|text| text.strip_prefix('+'))
        .filter(|_| command.program == "date" && !command.has_option(&["-d", "--date", "-r"]));
    let fields = || {
        format
            .into_iter()
            .flat_map(|format| format.split('%').skip(1))
            .filter_map(|field| field.trim_start_matches(['-', '_']).chars().next())
    };
    fields().any(|field| "HkIlMR".contains(field)) && fields().all(|field| "HkIlMRuwap".contains(field))
}

fn tests_equality(command: &Command) -> bool {
    let has = |operators: &[&str]| command.texts().any(|text| operators.contains(&text));
    is_test(command)
        && (command.program == "case"
            || has(&["=", "==", "!=", "-eq", "-ne"])
                && !has(&["-lt", "-le", "-gt", "-ge"])
                && !command.texts().any(|text| text.contains("$((")))
}

/// An `if:` that compares the output or variable which `command` sets.
fn handed_on(script: &Script, command: &Command, step: &Step, cx: &Context) -> Option<Span> {
    let name = printed_name(command)?;
    let is_it = |path: Path| match () {
        _ if writes_to(script, command, "GITHUB_OUTPUT") => {
            path.is_any(&["steps.*.outputs.*", "needs.*.outputs.*"]) && path.get(3) == Some(name)
        }
        _ => writes_to(script, command, "GITHUB_ENV") && path.is("env.*") && path.get(1) == Some(name),
    };
    cx.file
        .sites
        .iter()
        .filter(|site| site.is_condition && (site.job != step.job || site.step > Some(step.index)))
        .find_map(|site| {
            let test = site.template.nodes.iter().find(|expr| {
                expr.as_equality().is_some_and(|(_, path, literal)| is_it(path) && literal.string() != Some(""))
            })?;
            Some(site.node.span_of(test.range))
        })
}

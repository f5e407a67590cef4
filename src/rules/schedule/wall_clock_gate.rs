use crate::analysis::commands::{equality_tests, printed_name, writes_to};
use crate::expr::Path;
use crate::rule::prelude::*;
use crate::shell::{Command, Script, Word};

pub static RULE: Rule = rule!("wall-clock-gate", Schedule, Warning, [OnWorkflow(check)]);

/// Each reading of the clock is followed through the rest of the file, so only this many are.
const MAX_FOLLOWED: usize = 64;

fn check(_: &Workflow, cx: &Context, out: &mut Findings) {
    let readings = cx.file.steps().flat_map(|step| {
        let dates = step.as_bash.commands.iter().filter(|command| command.is_substituted && reads_time_of_day(command));
        dates.filter_map(move |date| Some((step, cx.script(step)?, date)))
    });
    for (step, script, date) in readings.take(MAX_FOLLOWED) {
        let Some(holder) = script.parent(date).filter(|_| cx.runs_on_schedule(step.job, Some(step))) else { continue };
        let variable = holder.assignments().find(|(_, word)| word.range.contains(date.range)).map(|(name, _)| name);
        let holds_time = |word: &Word| {
            word.range.contains(date.range)
                || variable.is_some()
                    && script.expansions_in(word.range).iter().any(|expansion| expansion.variable == variable)
        };
        let mut users = script.commands.iter().filter(|command| command.arguments.iter().any(holds_time));
        let gate = users.find_map(|command| {
            let in_script = tests_equality(command, holds_time).then(|| step.script_span(command.range));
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

/// `$((hour % 6)) = 0` is left alone, as a late run has further chances.
fn tests_equality(command: &Command, holds_time: impl Fn(&Word) -> bool) -> bool {
    let takes_remainder =
        |word: &Word| word.text.split('%').skip(1).any(|after| after.trim_start().starts_with(char::is_numeric));
    command.program == "case" && command.arguments.iter().any(&holds_time)
        || equality_tests(command)
            .any(|(subject, other)| holds_time(subject) && !takes_remainder(subject) && !other.text.is_empty())
}

/// A later `if:` or script that compares the output or variable which `command` sets.
fn handed_on(script: &Script, command: &Command, step: &Step, cx: &Context) -> Option<Span> {
    let name = printed_name(command)?;
    let (is_output, is_variable) =
        (writes_to(script, command, "GITHUB_OUTPUT"), writes_to(script, command, "GITHUB_ENV"));
    let is_it = |path: Path| {
        is_output && path.is_any(&["steps.*.outputs.*", "needs.*.outputs.*"]) && path.get(3) == Some(name)
            || is_variable && path.is("env.*") && path.get(1) == Some(name)
    };
    let mut conditions =
        cx.file.sites.iter().filter(|site| site.is_condition && (site.job != step.job || site.step > Some(step.index)));
    let in_condition = conditions.find_map(|site| {
        let test = site.template.nodes.iter().find(|expr| {
            expr.as_equality().is_some_and(|(_, path, literal)| is_it(path) && literal.string() != Some(""))
        })?;
        Some(site.node.span_of(test.range))
    });
    in_condition.or_else(|| {
        cx.file.steps_of(step.job)?.list[step.index + 1..].iter().find_map(|later| {
            let holds_time = |word: &Word| {
                is_variable && word.is_variable(name)
                    || later
                        .run
                        .iter()
                        .flat_map(|run| run.paths())
                        .any(|path| is_it(path) && word.range.contains(path.range()))
            };
            let test = cx.script(later)?.commands.iter().find(|command| tests_equality(command, holds_time))?;
            Some(later.script_span(test.range))
        })
    })
}

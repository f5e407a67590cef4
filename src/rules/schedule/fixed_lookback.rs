use crate::analysis::commands::option_value;
use crate::rule::prelude::*;
use crate::shell::{Command, Script};
use crate::text::phrase::duration;

pub static RULE: Rule = rule!("fixed-lookback", Schedule, Note, [OnScript(check)]);

fn check(script: &Script, step: &Step, cx: &Context, out: &mut Findings) {
    if cx.file.workflow().is_none_or(|workflow| workflow.schedule.is_empty()) {
        return;
    }
    for (command, window) in script.commands.iter().filter_map(|command| Some((command, window(command)?))) {
        // A window of two intervals or more outlasts one dropped run.
        let interval =
            cx.shortest_interval_under(window.saturating_add(1)).filter(|(gap, _)| window < gap.saturating_mul(2));
        let is_cut_off = script.parent(command).is_some_and(|holder| {
            ["before", "until", "older", "cutoff", "expir"]
                .iter()
                .any(|word| crate::text::contains_ignore_case(&script.text[holder.range.range()], word))
        });
        if let Some((gap, entry)) = interval.filter(|_| !is_cut_off && cx.runs_on_schedule(step.job, Some(step))) {
            out.report(
                step.script_span(command.range),
                format!(
                    "this looks back {}, so what happens around a dropped or late run is never picked up",
                    duration(window.into())
                ),
            )
            .related(entry.text.span(), format!("fires every {}", duration(gap.into())))
            .help("store how far the last successful run got, and start from that watermark");
        }
    }
}

/// The minutes that `date -d '1 hour ago'` or `git log --since '1 day ago'` go back.
fn window(command: &Command) -> Option<u32> {
    let phrase =
        option_value(command, if command.program == "date" { &["-d", "--date"] } else { &["--since", "--after"] })?;
    let words: Vec<&str> = crate::text::words(phrase).filter(|word| *word != "now").collect();
    let (amount, unit) = match words[..] {
        ["yesterday"] => (1, "day"),
        ["last", unit] => (1, unit),
        [amount, unit, "ago"] => (amount.parse().ok()?, unit),
        [amount, unit] if phrase.contains('-') => (amount.parse().ok()?, unit),
        _ => return None,
    };
    let minutes = [("min", 1), ("hour", 60), ("day", 1440), ("week", 10080)]
        .into_iter()
        .find(|(name, _)| unit.starts_with(name))?
        .1;
    u32::checked_mul(amount, minutes)
}

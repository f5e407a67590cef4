use crate::analysis::commands::option_value;
use crate::rule::prelude::*;
use crate::shell::{Command, Script};
use crate::text::contains_ignore_case;
use crate::text::phrase::duration;

pub static RULE: Rule = rule!("fixed-lookback", Schedule, Note, [OnScript(check)]);

/// What the option or variable is called that takes the end of a period, not its start.
const CUT_OFFS: [&str; 5] = ["before", "until", "older", "cutoff", "expir"];

fn check(script: &Script, step: &Step, cx: &Context, out: &mut Findings) {
    if cx.file.workflow().is_none_or(|workflow| workflow.schedule.is_empty()) {
        return;
    }
    for (command, window) in script.commands.iter().filter_map(|command| Some((command, window(command)?))) {
        // A window of two intervals or more outlasts one dropped run.
        let interval =
            cx.shortest_interval_under(window.saturating_add(1)).filter(|(gap, _)| window < gap.saturating_mul(2));
        let is_cut_off = script.parent(command).is_some_and(|holder| {
            let lead = script.text.get(holder.range.start()..command.range.start()).unwrap_or_default();
            lead.split_whitespace()
                .rev()
                .take(2)
                .any(|word| CUT_OFFS.iter().any(|sign| contains_ignore_case(word, sign)))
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

/// The minutes that `date -d '1 hour ago'`, `date -v-1H` or `--since 24h` go back.
fn window(command: &Command) -> Option<u32> {
    let phrase = if command.program == "date" {
        option_value(command, &["-d", "-ud", "--date", "-v"])
            .or_else(|| command.texts().find_map(|text| text.strip_prefix("-v")))?
    } else {
        option_value(command, &["--since", "--after"])?
    };
    let words: Vec<&str> = crate::text::words(phrase).filter(|word| *word != "now").collect();
    let looks_back = phrase.contains('-') || command.program != "date";
    let (amount, unit) = match words[..] {
        ["yesterday"] => ("1", "day"),
        ["last", unit] => ("1", unit),
        [amount, unit, "ago"] => (amount, unit),
        [amount, unit] if looks_back => (amount, unit),
        [joined] if looks_back => joined.split_at(joined.find(char::is_alphabetic)?),
        _ => return None,
    };
    let minutes = match unit.trim_end_matches('s') {
        "M" | "min" | "minute" => 1,
        // To BSD's `date`, `m` is a month.
        "m" if command.program != "date" => 1,
        "H" | "h" | "hour" => 60,
        "d" | "day" => 1440,
        "w" | "week" => 10080,
        _ => return None,
    };
    u32::checked_mul(amount.parse().ok()?, minutes)
}

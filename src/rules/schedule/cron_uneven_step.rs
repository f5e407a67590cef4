use crate::cron::{Cron, Field, Unit};
use crate::rule::prelude::*;
use crate::text::phrase::{count, list, ordinal};

pub static RULE: Rule = rule!("cron-uneven-step", Schedule, Warning, [OnCron(check)]);

fn check(entry: &ScheduleEntry, cron: &Cron, _: &Context, out: &mut Findings) {
    for field in cron.fields().iter().filter(|field| wraps_round(cron, field.unit)) {
        let Some(step) = field.step.filter(|&step| step > 1) else { continue };
        let odd_gaps = odd_gaps(field, step);
        if odd_gaps.is_empty() {
            continue;
        }
        let unit = if field.unit == Unit::Weekday { "day" } else { field.unit.name() };
        let firings = list(field.values().map(|value| name(field.unit, value)), "and");
        let gaps = list(field.gaps().next().map(u32::from).into_iter().chain(odd_gaps.iter().copied()), "or");
        let message = format!(
            "this is not every {}: the count starts over each {}, so it fires {firings}, with gaps of {gaps} {unit}s",
            count(step as usize, unit),
            ["hour", "day", "month", "year", "week"][field.unit as usize],
        );
        let is_slight = unit == "day" && odd_gaps.iter().all(|gap| gap.abs_diff(step) == 1);
        out.report(entry.text.span_of(field.range), message)
            .severity(if is_slight { Note } else { Warning })
            .help(help(field, step));
    }
}

/// Whether the last firing of one period is followed by the first of the next.
fn wraps_round(cron: &Cron, unit: Unit) -> bool {
    match unit {
        Unit::Minute => cron.hour.gaps().any(|gap| gap == 1) || cron.minute.count() == 1,
        Unit::Hour => cron.weekday.count() > 1 && cron.day.count() > 1 || cron.hour.count() == 1,
        // Together, a day step and a weekday are a way to pick one weekday of the month.
        Unit::Day => cron.weekday.is_all(),
        Unit::Weekday => cron.day.is_all(),
        Unit::Month => true,
    }
}

/// The gaps round the end of the period that differ from the step.
fn odd_gaps(field: &Field, step: u32) -> Vec<u32> {
    let mut gaps: Vec<u32> = match field.unit {
        // Once a month is as near to every 30 or 31 days as anyone wants.
        Unit::Day if field.count() == 1 && step <= 31 => Vec::new(),
        Unit::Day => (28..=31)
            .filter_map(|length| {
                Some(u32::from(length - field.values().filter(|&day| day <= length).last()? + field.first()))
            })
            .collect(),
        _ => vec![field.wrap_gap().into()],
    };
    gaps.retain(|&gap| gap != step);
    gaps.sort_unstable();
    gaps.dedup();
    gaps
}

fn name(unit: Unit, value: u8) -> String {
    match unit {
        Unit::Minute => format!("at :{value:02}"),
        Unit::Hour => format!("at {value:02}h"),
        Unit::Day => format!("on the {}", ordinal(value)),
        Unit::Month => format!("in month {value}"),
        Unit::Weekday => format!("on {}", crate::cron::WEEKDAYS[usize::from(value)]),
    }
}

fn help(field: &Field, step: u32) -> String {
    let period = field.unit.count() as u32;
    let below = (1..step.min(period)).rev().find(|divisor| period.is_multiple_of(*divisor));
    let above = (step..period).find(|divisor| period.is_multiple_of(*divisor));
    match field.unit {
        Unit::Day | Unit::Weekday => "name the days, as in `1,15`, or a weekday for a weekly run".into(),
        _ if step > period => "a step cannot reach past its own field; put the interval in the next one".into(),
        _ => format!("use a step that divides {period}, such as {}", list(below.into_iter().chain(above), "or")),
    }
}

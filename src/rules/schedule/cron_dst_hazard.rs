use crate::cron::{Cron, clock_changes};
use crate::rule::prelude::*;

pub static RULE: Rule = rule!("cron-dst-hazard", Schedule, Warning, [OnCron(check)]);

fn check(entry: &ScheduleEntry, cron: &Cron, cx: &Context, out: &mut Findings) {
    // An entry that keeps a rhythm has no one time that matters.
    let is_rhythm =
        cron.hour.starts_with_star || cron.hour.step.is_some() || cron.hour.gaps().filter(|&gap| gap == 1).count() > 2;
    let Some(zone) = entry.zone.as_ref().filter(|_| !is_rhythm) else { return };
    let first_affected = |repeats: bool| {
        let mut changes = clock_changes(zone.rules(), cx.now).filter(|change| change.repeats() == repeats);
        changes
            .find_map(|change| change.affected(cron).next())
            .map(|time| time.strftime("%H:%M on %Y-%m-%d").to_string())
    };
    let (severity, what) = match (first_affected(true), first_affected(false)) {
        (Some(repeated), Some(skipped)) => {
            (Warning, format!("skips {skipped} and repeats {repeated}, when this may run twice"))
        }
        (Some(repeated), None) => (Warning, format!("repeats {repeated}, when this may run twice")),
        (None, Some(skipped)) => {
            (Note, format!("skips {skipped}, when GitHub runs this after the clocks have changed"))
        }
        (None, None) => return,
    };
    out.report(entry.text.span_of(cron.hour.range), format!("{} {what}", zone.name()))
        .severity(severity)
        .help("pick an hour that comes exactly once every day, such as 4, or use `timezone: UTC`");
}

use crate::cron::Cron;
use crate::rule::prelude::*;

pub static RULE: Rule = rule!("cron-day-union", Schedule, Warning, [OnCron(check)]);

fn check(entry: &ScheduleEntry, cron: &Cron, _: &Context, out: &mut Findings) {
    if !cron.is_day_union() || cron.day.is_all() || cron.weekday.is_all() {
        return;
    }
    let days_a_month = cron.runs_a_month() / cron.runs_a_day() as f64 * 12.0 / cron.month.count() as f64;
    let about = days_a_month.floor();
    let message = format!(
        "a date needs only the day or the weekday, so this fires {}: on {about} or {} days a month",
        cron.describe_days(),
        about + 1.0
    );
    out.report(entry.text.span_of(cron.day.range.to(cron.weekday.range)), message)
        .help("for dates that are both, make the weekday `*` and test it in the first step, with `date +%u`; for either, use two entries");
}

use crate::cron::Cron;
use crate::rule::prelude::*;

pub static RULE: Rule = rule!("cron-never-fires", Schedule, Warning, [OnCron(check)]);

fn check(entry: &ScheduleEntry, cron: &Cron, _: &Context, out: &mut Findings) {
    if !cron.ever_fires() {
        let message = format!("this would fire {}, a date that never comes", cron.describe_days());
        out.report(entry.text.span_of(cron.day.range.to(cron.month.range)), message).help(
            "name a real date; to switch the schedule off, remove it, since GitHub has been seen to start such entries every few minutes",
        );
    }
}

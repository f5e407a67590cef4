use jiff::tz::Offset;

use crate::data::runners::Retirement;
use crate::rule::prelude::*;

pub static RULE: Rule = rule!("runner-retired", Reliability, Error, [OnJob(check)]);

/// GitHub fails jobs on purpose, for hours at a time, in an image's last weeks.
const LAST_DAYS: i64 = 30;

fn check(job: &Job, cx: &Context, out: &mut Findings) {
    let today = Offset::UTC.to_datetime(cx.now).date();
    for (label, image) in
        cx.runner(job).choices.iter().filter_map(|labels| Some((labels.list.first()?, labels.hosted()?)))
    {
        let name = Code(&label.0);
        let (severity, message) = match image.retirement {
            Retirement::NotAnnounced => continue,
            _ if cx.settings.is_own_runner(&label.0) => continue,
            Retirement::Gone => (
                Error,
                format!("GitHub has retired {name}, so this job waits a day for a runner and is then cancelled"),
            ),
            Retirement::On(date) => match date.duration_since(today).as_hours() / 24 {
                ..=0 => (
                    Error,
                    format!(
                        "GitHub retired {name} on {date}, so this job waits a day for a runner and is then cancelled"
                    ),
                ),
                1..=LAST_DAYS => (
                    Warning,
                    format!("GitHub retires {name} on {date}, and fails jobs on it now and then until that day"),
                ),
                _ => (Note, format!("GitHub retires {name} on {date}")),
            },
        };
        out.report(cx.span_of_label(job, label), message)
            .severity(severity)
            .help(format!("move to `{}`", image.successor));
    }
}

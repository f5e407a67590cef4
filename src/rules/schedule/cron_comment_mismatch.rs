use crate::cron::Cron;
use crate::cron::prose::{Frequency, Place, Statement, Time};
use crate::rule::prelude::*;

pub static RULE: Rule = rule!("cron-comment-mismatch", Schedule, Warning, [OnCron(check)]);

/// Whether a statement fits the cron; `None` if it says nothing that can be checked.
type Verdict<'a> = &'a dyn Fn(&Statement) -> Option<bool>;

fn check(entry: &ScheduleEntry, cron: &Cron, cx: &Context, out: &mut Findings) {
    let own_line = cx.file.source.line_around(entry.text.span().start());
    let comments = entry.comments.iter().filter(|(comment, _)| !entry.heads_a_group || own_line.contains(comment.span));
    let Some(zone) = entry.zone.as_ref().filter(|_| comments.clone().all(|(_, statement)| !statement.is_hedged)) else {
        return;
    };
    let statements = comments.clone().map(|(_, statement)| statement);
    let verdicts: [Verdict; 3] = [
        &|statement| {
            statement
                .times
                .iter()
                .map(|time| time_fits(time, entry, cron, cx))
                .try_fold(false, |any, fits| Some(any | fits?))
                .filter(|_| !statement.times.is_empty())
        },
        &|statement| weekdays_fit(statement, entry, cron),
        &|statement| statement.frequency.map(|frequency| frequency_fits(frequency, cron)),
    ];
    for (verdict, what) in verdicts.into_iter().zip(["time", "day", "frequency"]) {
        let wrong = comments.clone().find(|(_, statement)| verdict(statement) == Some(false));
        if let Some((comment, _)) =
            wrong.filter(|_| !statements.clone().any(|statement| verdict(statement) == Some(true)))
        {
            out.report(
                entry.text.span(),
                format!(
                    "this fires {}{} ({}), and its comment gives another {what}",
                    at(cron),
                    cron.describe(),
                    zone.name()
                ),
            )
            .related(comment.span, "the comment")
            .help("correct whichever of the two is wrong");
            return;
        }
    }
}

fn at(cron: &Cron) -> &'static str {
    if cron.describe().starts_with(|c: char| c.is_ascii_digit()) { "at " } else { "" }
}

/// `None` where the time may be a local one, of which `missing-timezone` speaks.
fn time_fits(time: &Time, entry: &ScheduleEntry, cron: &Cron, cx: &Context) -> Option<bool> {
    if cron.agrees_with(time, entry.zone.as_ref(), cx.now) {
        return Some(true);
    }
    let fits_some_zone = !time.has_minutes() || cron.minute.values().any(|minute| minute % 15 == time.minute % 15);
    match (&time.place, entry.timezone) {
        (Some(Place::Ambiguous), _) => None,
        (Some(Place::Utc), _) | (Some(_), Some(_)) => Some(false),
        (None, Some(_)) => Some(cron.agrees_with(&time.in_utc(), entry.zone.as_ref(), cx.now)),
        (_, None) => Some(false).filter(|_| !fits_some_zone && time.place.is_none()),
    }
}

fn weekdays_fit(statement: &Statement, entry: &ScheduleEntry, cron: &Cron) -> Option<bool> {
    let stated = Some(statement.weekdays).filter(|&days| days != 0 && cron.day.is_all())?;
    let fired = cron.weekday.values().fold(0u8, |days, day| days | 1 << day);
    let fits = |stated: u8| stated & !fired == 0 && (stated == fired || !cron.weekday.is_all());
    // Near midnight UTC, the author's own day may be the one before or after.
    let is_elsewhere = statement.places.iter().any(|(place, _)| *place != Place::Utc) != entry.timezone.is_some();
    let may_be_local = entry.timezone.is_none() && !statement.says_utc();
    let is_late = is_elsewhere || may_be_local && cron.hour.last() >= 15;
    let is_early = is_elsewhere
        || may_be_local
            && cron.hour.first() <= 7
            && !statement.times.iter().any(|time| cron.has_time_on_its_face(time));
    let (day_before, day_after) = ((stated >> 1 | stated << 6) & 0x7f, (stated << 1 | stated >> 6) & 0x7f);
    Some(fits(stated) || is_late && fits(day_before) || is_early && fits(day_after))
}

fn frequency_fits(frequency: Frequency, cron: &Cron) -> bool {
    let days_a_month = cron.runs_a_month() / cron.runs_a_day() as f64 * 12.0 / cron.month.count() as f64;
    match frequency {
        Frequency::Minutes(minutes) => {
            let times: Vec<u32> = cron.times().map(|(hour, minute)| u32::from(hour) * 60 + u32::from(minute)).collect();
            // An uneven step has a rule of its own.
            let is_its_step = cron.minute.step == Some(minutes)
                || cron.hour.step.is_some_and(|hours| hours.saturating_mul(60) == minutes);
            is_its_step
                || times.windows(2).any(|pair| pair[1] - pair[0] == minutes)
                || times.len() == 1 && minutes >= 1440
        }
        Frequency::TimesADay(times) => cron.runs_a_day() == times,
        Frequency::Daily => days_a_month > 16.0 && cron.runs_a_day() <= 4,
        Frequency::Weekly => (3.0..14.0).contains(&days_a_month),
        Frequency::Monthly => days_a_month < 8.0 && !cron.day.is_all(),
    }
}

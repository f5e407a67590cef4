use crate::cron::Cron;
use crate::cron::prose::{self, Place, Time};
use crate::diagnostic::{Edit, Finding};
use crate::rule::fixes::{MAX_DELAY, move_cron, workflow_seed};
use crate::rule::prelude::*;

pub static RULE: Rule = rule!("cron-top-of-hour", Core, Warning, [OnCron(check)]);

fn check(entry: &ScheduleEntry, cron: &Cron, cx: &Context, out: &mut Findings) {
    let Some(zone) = &entry.zone else { return };
    let offsets = zone.offsets(cx.now);
    let utc_minutes = || {
        cron.minute
            .values()
            .flat_map(|minute| offsets.iter().map(move |offset| (i32::from(minute) - offset).rem_euclid(60)))
    };
    let span = entry.text.span_of(cron.minute.range);
    let finding = if utc_minutes().any(|minute| minute == 0) {
        let is_midnight = |(hour, minute): (u8, u8)| {
            offsets.iter().any(|offset| (i32::from(hour) * 60 + i32::from(minute) - offset).rem_euclid(1440) == 0)
        };
        out.report(span, match () {
            _ if cron.times().any(is_midnight) && !cron.hour.is_all() => "this starts at midnight UTC, GitHub's busiest minute of the day, when runs are most often delayed or dropped",
            _ if cron.minute.has(0) => "this starts on the hour, when GitHub is busiest and most often delays or drops runs",
            _ => "in UTC this starts on the hour, when GitHub is busiest and most often delays or drops runs",
        })
    } else if utc_minutes().all(|minute| minute % 15 == 0) {
        out.report(span, "this starts on a quarter hour, when many other schedules do and delays are likelier")
            .severity(Note)
    } else {
        return;
    };
    suggest(entry, cron, &offsets, cx, finding);
}

fn suggest(entry: &ScheduleEntry, cron: &Cron, offsets: &[i32], cx: &Context, finding: &mut Finding) {
    let field = &entry.text.value[cron.minute.range.range()];
    let rest = &entry.text.value[cron.minute.range.end()..];
    let limit = cron
        .minute
        .gaps()
        .map(|gap| gap - 1)
        .filter(|_| field.contains('/'))
        .fold(MAX_DELAY.min(59 - cron.minute.last()), u8::min);
    let collides = |delay: u8| {
        let others = cx.sound_entries().filter(|(other, _)| other.index != entry.index).take(64);
        others.into_iter().any(|(_, other)| {
            other.hour.overlaps(&cron.hour)
                && !other.minute.overlaps(&cron.minute)
                && cron.minute.values().any(|minute| other.minute.has(minute + delay))
        })
    };
    let is_quiet = |delay: &u8| {
        let mut minutes = cron.minute.values().map(|minute| minute + delay);
        !(cron.minute.first() + delay).is_multiple_of(5)
            && minutes.all(|minute| offsets.iter().all(|offset| (i32::from(minute) - offset) % 60 != 0))
            && !collides(*delay)
    };
    let mut delays: Vec<u8> = (1..=limit).filter(is_quiet).collect();
    if delays.iter().any(|delay| cron.minute.values().all(|minute| !(minute + delay).is_multiple_of(5))) {
        delays.retain(|delay| cron.minute.values().all(|minute| !(minute + delay).is_multiple_of(5)));
    }
    let Some(&delay) = delays.get(workflow_seed(cx) % delays.len().max(1)) else {
        finding
            .help("an odd minute, such as 17, lowers the risk")
            .decline("no later minute keeps the firings in their hours");
        return;
    };
    let moved = field.split(',').map(|term| delayed(term, delay)).collect::<Vec<_>>().join(",");
    let (applicability, edits) = move_cron(cx, entry, cron.minute.range, &moved);
    finding.help(format!("an odd minute lowers the risk: {}", Code(&format!("{moved}{rest}")))).fix(
        applicability,
        edits.map(|edits| edits.into_iter().chain(comment_edits(entry, cron, delay, cx)).collect()),
    );
}

/// One term of a valid minute field, `delay` minutes later.
fn delayed(term: &str, delay: u8) -> String {
    let later = |minute: &str| (minute.parse::<u8>().unwrap_or(0) + delay).min(59);
    let (values, step) = term.split_at(term.find('/').unwrap_or(term.len()));
    match values.split_once('-') {
        _ if values == "*" => format!("{delay}-59{step}"),
        Some((first, last)) => format!("{}-{}{step}", later(first), later(last)),
        None if values.len() == 2 => format!("{:02}{step}", later(values)),
        None => format!("{}{step}", later(values)),
    }
}

/// Moves the times that a comment gives for this entry, and their equivalents in other zones.
fn comment_edits(entry: &ScheduleEntry, cron: &Cron, delay: u8, cx: &Context) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (comment, statement) in &entry.comments {
        let is_own = |time| cron.agrees_with(time, entry.zone.as_ref(), cx.now) || cron.has_time_on_its_face(time);
        let is_equivalent = |time: &Time| match time.place {
            _ if statement.is_hedged => false,
            // A time in a zone that we cannot name is taken at its word.
            Some(Place::Ambiguous) => true,
            Some(_) => statement.times.iter().any(is_own),
            None => statement.times.len() == 1 && (time.has_meridiem || statement.local_phrase.is_some()),
        };
        let times = statement.times.iter().filter(|time| {
            (is_own(time) || is_equivalent(time))
                && cron.minute.values().any(|minute| minute % 15 == time.minute % 15)
                && !(statement.is_hedged && is_about_something_else(&comment.text[..time.range.start()]))
        });
        let moved = times.filter_map(|time| time.delayed(delay)).chain(
            bare_minute(comment.text, cron, delay).filter(|_| !statement.is_hedged && statement.times.is_empty()),
        );
        edits.extend(moved.map(|(range, text)| Edit::replace(comment.span_of(range), text)));
    }
    edits
}

/// Whether the words that lead up to a time, such as "updated at" or "before", make it another's than the run's.
fn is_about_something_else(lead: &str) -> bool {
    let clause = lead.rsplit([',', ';', '(']).next().unwrap_or(lead);
    clause.split_whitespace().rev().take(2).any(|word| prose::read(word).is_hedged)
}

/// Moves a minute that is named without an hour: "at minute 0", "at :00", "on the hour".
fn bare_minute(comment: &str, cron: &Cron, delay: u8) -> Option<(Span, String)> {
    let minute = cron.minute.single()?;
    let later = minute + delay;
    let spellings = [
        (format!("minute {minute}"), format!("minute {later}")),
        (format!(" :{minute:02}"), format!(" :{later:02}")),
        ("hour on the hour".to_owned(), format!("hour at minute {later}")),
    ];
    spellings.into_iter().find_map(|(old, new)| {
        let at = comment.find(&old).filter(|at| !comment[at + old.len()..].starts_with(char::is_alphanumeric))?;
        Some((Span::new(at, at + old.len()), new))
    })
}

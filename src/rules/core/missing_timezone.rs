use crate::cron::prose::{self, Place, Statement, Time};
use crate::cron::{Cron, Field, Zone, clock, format_offset};
use crate::diagnostic::Edits;
use crate::rule::fixes::{MAX_DELAY, move_cron};
use crate::rule::prelude::*;
use crate::yaml::edit::{At, New};

pub static RULE: Rule = rule!("missing-timezone", Core, Warning, [OnWorkflow(check)]);

/// What shows that local time was meant.
#[derive(Clone)]
struct Evidence {
    span: Span,
    place: Option<Place>,
    time: Option<Time>,
}

/// An entry's twin for the other season is sought among this many.
const MAX_COMPARED: usize = 64;

/// What the workflow as a whole says, for entries that say nothing themselves.
#[derive(Default)]
struct Hints {
    says_utc: bool,
    evidence: Option<Evidence>,
}

fn check(workflow: &Workflow, cx: &Context, out: &mut Findings) {
    let mut general = None;
    for (entry, cron) in
        cx.sound_entries().filter(|(entry, cron)| entry.timezone.is_none() && !cron.is_round_the_clock())
    {
        let general = general.get_or_insert_with(|| general_hints(workflow, cx));
        let own = entry
            .comments
            .iter()
            .find_map(|(comment, statement)| evidence(statement, false, |range| comment.span_of(range)));
        let own = own.or_else(|| seasonal_twin(cron, cx));
        let says_utc =
            entry.comments.iter().any(|(_, statement)| statement.says_utc()) || general.says_utc && own.is_none();
        if says_utc {
            continue;
        }
        let span = entry.text.span();
        let Some(evidence) = own.or(general.evidence.clone()) else {
            out.report(
                span,
                "with no `timezone`, this is read in UTC, so its local time shifts when the clocks change",
            )
            .severity(Note)
            .help("add `timezone:` with an IANA name beside `cron:`; `timezone: UTC` states the intent");
            continue;
        };
        let zone = match &evidence.place {
            Some(Place::Named(name)) => Zone::named(name),
            None if evidence.time.is_some() => job_zone(workflow).or(cx.settings.timezone.clone()),
            _ => None,
        };
        let finding = out.report(span, message(cron, zone.as_ref(), &evidence, cx));
        finding.related(evidence.span, "this speaks of local time");
        let Some(zone) = zone else {
            finding.help("add `timezone:` with an IANA name beside `cron:` and write the local hour, or say \"UTC\" in the comment");
            continue;
        };
        let local = shift_to(&zone, cron, evidence.time.as_ref(), cx).and_then(|shift| shifted(entry, cron, shift));
        let advice = local.as_ref().map_or("the local hour in the cron".into(), |text| format!("`cron: '{text}'`"));
        finding
            .help(format!("write {advice}, with `timezone: {}` beside it", zone.name()))
            .fix(Unsafe, fix(entry, cron, local, &zone, cx));
    }
}

fn message(cron: &Cron, zone: Option<&Zone>, evidence: &Evidence, cx: &Context) -> String {
    let first = i32::from(cron.hour.first()) * 60 + i32::from(cron.minute.first());
    let start = format!("with no `timezone`, this fires at {} UTC", clock(first));
    let place = zone.map_or("local time", Zone::name);
    let offsets = zone.map(|zone| zone.offsets(cx.now)).or(evidence.place.as_ref().map(|place| place.offsets(cx.now)));
    match offsets.unwrap_or_default()[..] {
        [offset] => format!("{start}, which is {} in {place} ({})", clock(first + offset), format_offset(offset)),
        [winter, .., summer] => format!(
            "{start}, which in {place} is {} in winter ({}) and {} in summer ({})",
            clock(first + winter),
            format_offset(winter),
            clock(first + summer),
            format_offset(summer)
        ),
        [] => format!("{start}, not in local time, and does not follow the clocks when they change"),
    }
}

fn evidence(statement: &Statement, is_name: bool, span_of: impl Fn(Span) -> Span) -> Option<Evidence> {
    let place = statement.zone().filter(|place| *place != Place::Utc);
    let named = statement.places.iter().find(|(other, _)| Some(other) == place.as_ref()).map(|(_, range)| *range);
    let time = statement.times.iter().find(|time| time.place == place).or(statement.times.first());
    // In a name, a city alone is as likely a region or a data set.
    let named = named.filter(|range| !is_name || time.is_some() || range.len() <= 4 || statement.mentions_time_of_day);
    let meridiem = time.filter(|time| time.has_meridiem).map(|time| time.range);
    let range = named.or(statement.local_phrase).or(meridiem).or(statement.season.filter(|_| !is_name))?;
    Some(Evidence { span: span_of(range), place, time: time.cloned() })
}

fn general_hints(workflow: &Workflow, cx: &Context) -> Hints {
    let mut hints = Hints::default();
    let mut take = |statement: &Statement, is_name: bool, span_of: &dyn Fn(Span) -> Span| {
        hints.says_utc |= statement.says_utc() && !statement.is_hedged;
        hints.evidence = hints.evidence.take().or_else(|| evidence(statement, is_name, span_of));
    };
    if let Some(name) = workflow.name {
        take(&prose::read(name.value), true, &|range| name.span_of(range));
    }
    // With several entries, a job's name may speak of any of them.
    let jobs = workflow.jobs.iter().filter(|_| workflow.schedule.len() == 1);
    for name in jobs.filter_map(|job| job.section.text("name")) {
        let statement = prose::read(name.value);
        if !statement.times.is_empty() && !statement.is_hedged {
            take(&statement, true, &|range| name.span_of(range));
        }
    }
    // The file's heading, and what stands over the whole list.
    let first_entry = workflow.schedule.first().filter(|entry| entry.heads_a_group);
    let end =
        workflow.trigger("schedule").map_or(0, |trigger| cx.file.source.line_around(trigger.name.span.start()).end());
    for comment in cx
        .file
        .document
        .comments_in(Span::new(0, end))
        .iter()
        .filter(|comment| comment.text.bytes().any(|byte| byte.is_ascii_digit()) || comment.text.contains("UTC"))
    {
        let statement = prose::read(comment.text);
        if !statement.times.is_empty() && !statement.is_hedged || statement.says_utc() {
            take(&statement, false, &|range| comment.span_of(range));
        }
    }
    for (comment, statement) in first_entry
        .iter()
        .flat_map(|entry| &entry.comments)
        .filter(|(_, statement)| statement.times.is_empty() && statement.says_utc())
    {
        take(statement, false, &|range| comment.span_of(range));
    }
    hints
}

/// Another entry an hour off, in the other months.
fn seasonal_twin(cron: &Cron, cx: &Context) -> Option<Evidence> {
    if cron.month.is_all() {
        return None;
    }
    let (twin, _) = cx.sound_entries().take(MAX_COMPARED).find(|(other, twin)| {
        let covers_the_rest =
            !twin.month.is_all() && (1..=12).all(|month| cron.month.has(month) || twin.month.has(month));
        other.timezone.is_none() && is_an_hour_off(cron, twin) && covers_the_rest
    })?;
    Some(Evidence { span: twin.text.span(), place: None, time: None })
}

fn is_an_hour_off(cron: &Cron, other: &Cron) -> bool {
    let hours = cron.hour.single().zip(other.hour.single());
    hours.is_some_and(|(hour, other)| matches!(hour.abs_diff(other), 1 | 23)) && cron.minute.overlaps(&other.minute)
}

/// The zone in which the jobs run their commands.
fn job_zone(workflow: &Workflow) -> Option<Zone> {
    let envs = std::iter::once(&workflow.env).chain(workflow.jobs.iter().map(|job| &job.env));
    envs.into_iter().find_map(|env| Zone::named(env.get("TZ")?.literal()?))
}

/// The minutes by which the cron must move to give the stated time in `zone`.
/// With no time stated, it keeps the moment that it has in winter.
fn shift_to(zone: &Zone, cron: &Cron, time: Option<&Time>, cx: &Context) -> Option<i32> {
    let offsets = zone.offsets(cx.now);
    match time {
        // A name still says 09:00 after the cron has been moved off the hour.
        Some(time) => std::iter::once(0)
            .chain(offsets)
            .find(|shift| (0..=MAX_DELAY).any(|delay| cron.has_time(time, shift - i32::from(delay)))),
        None => offsets.first().copied().filter(|_| cron.month.is_all()),
    }
}

/// The cron that fires `shift` minutes later, if one entry can say that.
fn shifted(entry: &ScheduleEntry, cron: &Cron, shift: i32) -> Option<String> {
    let (minutes, hours_carried) = turned(&cron.minute, shift);
    let (hours, days_carried) = turned(&cron.hour, hours_carried?);
    let weekdays = match days_carried {
        _ if cron.is_daily() && cron.month.is_all() => None,
        Some(0) => None,
        Some(days) if cron.day.is_all() && cron.month.is_all() => turned(&cron.weekday, days).0,
        _ => return None,
    };
    let mut text = entry.text.value.to_owned();
    for (field, new) in [(cron.weekday, weekdays), (cron.hour, hours), (cron.minute, minutes)] {
        new.iter().for_each(|new| text.replace_range(field.range.range(), new));
    }
    Some(text)
}

/// A field's text with `by` added to its values, if that changes them, and the carry, if all values have the same.
fn turned(field: &Field, by: i32) -> (Option<String>, Option<i32>) {
    let count = field.unit.count() as i32;
    let carry = |value: u8| (i32::from(value) + by).div_euclid(count);
    let mut values: Vec<u8> = field.values().map(|value| (i32::from(value) + by).rem_euclid(count) as u8).collect();
    values.sort_unstable();
    let text = values.iter().any(|&value| !field.has(value)).then(|| match values[..] {
        [first, _, .., last] if usize::from(last - first) + 1 == values.len() => format!("{first}-{last}"),
        _ => values.iter().map(u8::to_string).collect::<Vec<_>>().join(","),
    });
    (text, Some(carry(field.first())).filter(|&first| first == carry(field.last())))
}

fn fix(entry: &ScheduleEntry, cron: &Cron, local: Option<String>, zone: &Zone, cx: &Context) -> Edits {
    let local = local.ok_or("the file does not show at which local time and day it should fire")?;
    // Two entries for the same days, of which a gate lets one through, would become one entry twice.
    let is_its_twin = |(other, twin): (&ScheduleEntry, &Cron)| {
        other.timezone.is_none() && is_an_hour_off(cron, twin) && cron.shares_a_date_with(twin)
    };
    if cx.sound_entries().any(is_its_twin) {
        return Err("another entry fires an hour from this one, perhaps for the other season");
    }
    let old = entry.text.value;
    let mut edits =
        if local == old { Vec::new() } else { move_cron(cx, entry, Span::of_slice(old, old.trim()), local.trim()).1? };
    edits.push(cx.file.editor().insert(entry.section.node, At::End, &[("timezone", New::Text(zone.name()))])?);
    Ok(edits)
}

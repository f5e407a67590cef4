use crate::cron::prose::{self, Place, Statement, Time};
use crate::cron::{Cron, Zone, clock, format_offset};
use crate::diagnostic::Edits;
use crate::rule::fixes::move_cron;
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
        let own = own.or_else(|| seasonal_twin(entry, cron, cx));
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
        let local = evidence.time.as_ref().and_then(|time| local_hours(cron, time, &zone, cx));
        let cron_text = local.as_ref().map(|hours| {
            [&entry.text.value[..cron.hour.range.start()], hours, &entry.text.value[cron.hour.range.end()..]].concat()
        });
        let advice = cron_text.map_or("the local hour in the cron".into(), |text| format!("`cron: '{text}'`"));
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
fn seasonal_twin(entry: &ScheduleEntry, cron: &Cron, cx: &Context) -> Option<Evidence> {
    let hour = cron.hour.single().filter(|_| !cron.month.is_all())?;
    let (twin, _) = cx.sound_entries().find(|(other, twin)| {
        let is_an_hour_off = twin.hour.single().is_some_and(|other| matches!(other.abs_diff(hour), 1 | 23));
        let covers_the_rest =
            !twin.month.is_all() && (1..=12).all(|month| cron.month.has(month) || twin.month.has(month));
        other.index != entry.index
            && other.timezone.is_none()
            && twin.minute.overlaps(&cron.minute)
            && is_an_hour_off
            && covers_the_rest
    })?;
    Some(Evidence { span: twin.text.span(), place: None, time: None })
}

/// The zone in which the jobs run their commands.
fn job_zone(workflow: &Workflow) -> Option<Zone> {
    let envs = std::iter::once(&workflow.env).chain(workflow.jobs.iter().map(|job| &job.env));
    envs.into_iter().find_map(|env| Zone::named(env.get("TZ")?.literal()?))
}

/// The hour field that gives the stated time in `zone`, if only that field needs to change.
fn local_hours(cron: &Cron, time: &Time, zone: &Zone, cx: &Context) -> Option<String> {
    let mut shifts = std::iter::once(0).chain(zone.offsets(cx.now)).filter(|offset| offset % 60 == 0);
    let shift = shifts.find(|&shift| cron.has_time(time, shift))? / 60;
    let hours: Vec<i32> = cron.hour.values().map(|hour| i32::from(hour) + shift).collect();
    let keeps_its_day = hours.iter().all(|hour| (0..24).contains(hour)) || cron.is_daily() && cron.month.is_all();
    let mut hours: Vec<i32> = hours.into_iter().map(|hour| hour.rem_euclid(24)).collect();
    hours.sort_unstable();
    keeps_its_day.then(|| match hours[..] {
        [first, _, .., last] if (last - first) as usize + 1 == hours.len() => format!("{first}-{last}"),
        _ => hours.iter().map(i32::to_string).collect::<Vec<_>>().join(","),
    })
}

fn fix(entry: &ScheduleEntry, cron: &Cron, local_hours: Option<String>, zone: &Zone, cx: &Context) -> Edits {
    let hours = local_hours.ok_or("the file does not show at which local time and day it should fire")?;
    let is_moved =
        !Cron::parse(&format!("0 {hours} * * *")).is_ok_and(|local| local.hour.values().eq(cron.hour.values()));
    let mut edits = if is_moved { move_cron(cx, entry, cron.hour.range, &hours).1? } else { Vec::new() };
    edits.push(cx.file.editor().insert(entry.section.node, At::End, &[("timezone", New::Text(zone.name()))])?);
    Ok(edits)
}

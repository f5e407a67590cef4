//! The words of `wflint schedule`.

use std::collections::BTreeMap;

use super::document::{Block, Cell, Lane};
use super::words::{amount, dollars, place};
use super::{Document, pictures};
use crate::data::runners::{HOSTED_LIMIT, SLIM_LIMIT};
use crate::report::{Checkout, ClockEffect, Entry, Gap, Hazard, Meeting, QUIET_DAYS, Resource, Row, Schedule};
use crate::text::phrase::{Code, count, duration, list};

/// The JSON lists them all.
const MAX_MEETINGS: usize = 10;
const MAX_NAMED_IN_A_MEETING: usize = 4;

pub fn document(schedule: &Schedule) -> Document {
    let mut document = Document::new("What runs when", &schedule.viewer, schedule.now);
    if schedule.rows.is_empty() {
        document.text("No workflow here has a schedule.");
        return document;
    }
    document.text(headline(schedule));
    document.add(Block::ZoneNote);
    week(schedule, &mut document);
    entries(schedule, &mut document);
    meetings(schedule, &mut document);
    clock_changes(schedule, &mut document);
    cost(schedule, &mut document);
    checkouts(schedule, &mut document);
    document
}

/// For a schedule of one expression with no file.
pub fn explanation(schedule: &Schedule) -> Document {
    let mut document = Document::new("When it runs", &schedule.viewer, schedule.now);
    for Row { entry, next, clock_effect } in &schedule.rows {
        document.text(format!(
            "{}: {}. Runs a month: {}.",
            Code(&entry.cron),
            entry.description(),
            amount(entry.runs_a_month)
        ));
        document.blocks.extend(entry.problem().map(|problem| Block::Warning(format!("{problem}."))));
        document.add(Block::ZoneNote);
        document.table(&["next runs"], next.iter().map(|&at| vec![Cell::Times(vec![at])]));
        if let Some(effect) = clock_effect {
            document.text(format!("{}: it {}.", change_of(effect), effect_on(entry, effect, schedule)));
        }
    }
    week(schedule, &mut document);
    document
}

fn headline(schedule: &Schedule) -> String {
    let repositories = match schedule.repositories.len() {
        0 | 1 => String::new(),
        several => format!(" of {several} repositories"),
    };
    format!(
        "{} in {}{repositories}. Runs a month: {}.",
        count(schedule.rows.len(), "schedule"),
        count(schedule.workflows().count(), "workflow"),
        amount(schedule.runs_a_month())
    )
}

/// The path of an entry's repository, if there are several.
fn repository_of<'a>(entry: &Entry, schedule: &'a Schedule) -> Option<&'a str> {
    let (path, _) = schedule.repositories.get(&entry.home()?).filter(|_| schedule.repositories.len() > 1)?;
    Some(path)
}

fn place_of(entry: &Entry, schedule: &Schedule) -> String {
    place(entry, repository_of(entry, schedule))
}

fn week(schedule: &Schedule, document: &mut Document) {
    let week = &schedule.week;
    if week.firings.iter().all(Vec::is_empty) {
        return document.text("Nothing runs in the next seven days.");
    }
    let lane = |(entry, firings): (&Entry, &Vec<_>)| Lane {
        name: entry.workflow().into(),
        description: list(repository_of(entry, schedule).into_iter().chain([&*entry.description()]), "·"),
        minutes: firings.iter().map(|&at| week.minute_of(at)).collect(),
    };
    document.heading("The next seven days");
    document.add(Block::Timeline {
        start: week.start,
        minutes: week.minute_of(week.end),
        lanes: schedule.entries().zip(&week.firings).map(lane).collect(),
        picture: pictures::heat_map(&week.by_hour(&schedule.viewer)),
    });
}

fn entries(schedule: &Schedule, document: &mut Document) {
    let cells = |Row { entry, next, .. }: &Row| {
        vec![
            Cell::Text(entry.workflow().into()),
            Cell::Code(place(entry, None)),
            Cell::Code(entry.cron.clone()),
            Cell::Text(entry.description()),
            Cell::Times(next.clone()),
            Cell::Text(if entry.jobs.is_empty() { "(none)".into() } else { list(&entry.jobs, "and") }),
            Cell::Number(amount(entry.runs_a_month)),
        ]
    };
    document.heading("Schedules");
    for rows in schedule.rows.chunk_by(|a, b| a.entry.home() == b.entry.home()) {
        document.blocks.extend(repository_of(&rows[0].entry, schedule).map(|path| Block::Subheading(path.into())));
        document
            .table(&["workflow", "file", "cron", "when", "next runs", "jobs", "runs/month"], rows.iter().map(cells));
        for Row { entry, .. } in rows {
            let warning = |problem| Block::Warning(format!("{}: {problem}.", Code(&place(entry, None))));
            document.blocks.extend(entry.problem().map(warning));
        }
    }
}

fn meetings(schedule: &Schedule, document: &mut Document) {
    let cells = |meeting: &Meeting| {
        let shared = meeting.resource.as_ref().map(|resource| match resource {
            Resource::ConcurrencyGroup(name) => Cell::Text(format!("concurrency group {name}")),
            Resource::SelfHostedRunner(name) => Cell::Text(format!("runner {name}")),
        });
        let (named, others) = meeting.entries.split_at(meeting.entries.len().min(MAX_NAMED_IN_A_MEETING));
        let places = named.iter().map(|&index| place_of(&schedule.rows[index].entry, schedule));
        let places = places.chain((!others.is_empty()).then(|| format!("{} more", others.len())));
        let common = [
            Cell::Times(vec![meeting.first]),
            Cell::Number(meeting.times.to_string()),
            Cell::Number(meeting.entries.len().to_string()),
            Cell::Text(list(places, "and")),
        ];
        common.into_iter().chain(shared).collect()
    };
    const HEADERS: [&str; 5] = ["first on", "times/week", "runs", "from", "sharing"];
    let sections = [
        ("Runs that start on the same minute", &HEADERS[..4], &schedule.pile_ups),
        ("Runs that start together and may wait for, or cancel, each other", &HEADERS[..], &schedule.clashes),
    ];
    for (heading, headers, meetings) in sections.into_iter().filter(|(.., meetings)| !meetings.is_empty()) {
        document.heading(heading);
        document.table(headers, meetings.iter().take(MAX_MEETINGS).map(cells));
        if meetings.len() > MAX_MEETINGS {
            document.text(format!("`--format json` lists all {}.", meetings.len()));
        }
    }
}

fn clock_changes(schedule: &Schedule, document: &mut Document) {
    let mut by_change: BTreeMap<_, Vec<Vec<Cell>>> = BTreeMap::new();
    for Row { entry, clock_effect, .. } in &schedule.rows {
        let Some(effect) = clock_effect else { continue };
        let cells = vec![Cell::Code(place_of(entry, schedule)), Cell::Text(effect_on(entry, effect, schedule))];
        by_change.entry((effect.change.at, change_of(effect))).or_default().push(cells);
    }
    document.heading("The next clock change");
    if by_change.is_empty() {
        document.text(format!("None moves these runs in {}; `--timezone` shows another zone.", schedule.viewer.name()));
    }
    for ((_, change), rows) in by_change {
        document.text(format!("{change}."));
        document.table(&["file", "effect"], rows);
    }
}

fn change_of(ClockEffect { zone, change, .. }: &ClockEffect) -> String {
    format!(
        "On {} the clocks in {} go {} {}",
        change.before.to_datetime(change.at).date(),
        zone.name(),
        if change.repeats() { "back" } else { "forward" },
        duration(change.after.duration_since(change.before).as_mins().unsigned_abs())
    )
}

pub(super) fn effect_on(entry: &Entry, effect: &ClockEffect, schedule: &Schedule) -> String {
    let (viewer, own) = (schedule.viewer.name(), &entry.timezone);
    let lasting = effect.moved.map_or_else(
        || format!("keeps its times in {viewer}"),
        |(before, after)| format!("moves from {} to {} in {viewer}", before.strftime("%R"), after.strftime("%R")),
    );
    match &effect.hazard {
        None => lasting,
        Some(Hazard::Skipped { due, runs_at }) => {
            format!("{lasting}; that day {own} skips {}, so it runs at {}", due.strftime("%R"), runs_at.strftime("%R"))
        }
        Some(Hazard::Repeated { due }) => {
            format!("{lasting}; that day {own} has {} twice, so it may run twice", due.strftime("%R"))
        }
    }
}

fn cost(schedule: &Schedule, document: &mut Document) {
    let cells = |entry: &Entry| {
        let work = &entry.workload;
        let counted = [(work.legs_without_timeout, "without a timeout"), (work.self_hosted_legs, "self-hosted")];
        let counted = counted.into_iter().filter(|(legs, _)| *legs > 0);
        let gaps = work.gaps.iter().map(|gap| match gap {
            Gap::ComputedMatrix => "more if a computed matrix has more legs".into(),
            Gap::UnpricedRunner => "plus a runner of unknown price".into(),
            Gap::UnreadCall => "plus a called workflow that was not read".into(),
        });
        let notes: Vec<String> =
            counted.map(|(legs, what)| format!("{} {what}", count(legs, "job"))).chain(gaps).collect();
        vec![
            Cell::Code(place_of(entry, schedule)),
            Cell::Number(amount(entry.runs_a_month)),
            Cell::Number(work.legs.to_string()),
            Cell::Number(amount(work.most_minutes)),
            Cell::Number(dollars(entry.most_cost_a_month())),
            Cell::Text(notes.join("; ")),
        ]
    };
    let mut dearest_first: Vec<&Entry> = schedule.entries().filter(|entry| entry.runs_a_month > 0.0).collect();
    dearest_first.sort_by(|a, b| b.most_cost_a_month().total_cmp(&a.most_cost_a_month()));
    let has_gaps = dearest_first.iter().any(|entry| !entry.workload.gaps.is_empty());
    document.heading(format!(
        "The most it can cost: {} a month{}",
        dollars(schedule.most_cost_a_month()),
        if has_gaps { ", plus what could not be priced" } else { "" }
    ));
    document.table(
        &["file", "runs/month", "paid jobs", "minutes/run", "at most", "notes"],
        dearest_first.into_iter().map(cells),
    );
    document.list([
        "Every job that can run on an entry does, in every leg of its matrix, until its timeout, rounded up to a whole minute.".into(),
        format!("A job without a timeout, or with a computed one, takes {HOSTED_LIMIT} minutes ({SLIM_LIMIT} on `ubuntu-slim`)."),
        "Prices are GitHub's, in US dollars, for an average month in a private repository, before included minutes.".into(),
        "Self-hosted runners count as free, and standard runners are free in a public repository.".into(),
    ]);
}

fn checkouts(schedule: &Schedule, document: &mut Document) {
    let known = schedule.repositories.values().filter_map(|(path, checkout)| Some((path, checkout.as_ref()?)));
    let cells = |(path, checkout): (&String, &Checkout)| {
        let is_past = checkout.disabled_at() <= schedule.now;
        let disabled = document.date(checkout.disabled_at()) + if is_past { ", which has passed" } else { "" };
        vec![Cell::Code(path.clone()), Cell::Text(document.date(checkout.last_commit)), Cell::Text(disabled)]
    };
    let rows: Vec<_> = known.clone().map(cells).collect();
    if rows.is_empty() {
        return;
    }
    document.heading("Will it keep running?");
    document.text(format!(
        "GitHub disables a public repository's scheduled workflows after {QUIET_DAYS} days without activity. \
         These dates count from the last commit in the clone."
    ));
    document.table(&["repository", "last commit", "disabled on"], rows);
    for (path, checkout) in known.filter(|(_, checkout)| checkout.is_off_default_branch) {
        document.add(Block::Warning(format!(
            "the checkout{} is on {}, but schedules fire only from the default branch, {}.",
            if path == "." { String::new() } else { format!(" in {}", Code(path)) },
            checkout.branch.as_deref().map_or("a detached commit".into(), |branch| Code(branch).to_string()),
            Code(checkout.default_branch.as_deref().unwrap_or_default())
        )));
    }
}

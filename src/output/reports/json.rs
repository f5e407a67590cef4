//! The reports as JSON. The fields are public interface.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{history, schedule};
use crate::output::safe;
use crate::report::{Change, Changes, Checkout, Entry, Gap, History, Meeting, Record, Resource, Row, Schedule, Spread};

pub fn schedule(schedule: &Schedule) -> String {
    let row = |row: &Row| {
        let mut value = entry(&row.entry, row.next.iter().copied());
        value["clock_change"] = json!(row.clock_effect.as_ref().map(|effect| {
            json!({
                "at": time(effect.change.at),
                "timezone": effect.zone.name(),
                "effect": schedule::effect_on(&row.entry, effect, schedule),
            })
        }));
        value
    };
    safe::pretty_json(&json!({
        "entries": Value::from_iter(schedule.rows.iter().map(row)),
        "timezone": schedule.viewer.name(),
        "runs_per_month": round(schedule.runs_a_month(), 2),
        "max_cost_per_month": round(schedule.most_cost_a_month(), 2),
        "pile_ups": Value::from_iter(schedule.pile_ups.iter().map(meeting)),
        "clashes": Value::from_iter(schedule.clashes.iter().map(meeting)),
        "repositories": Value::from_iter(schedule.repositories.values().map(|(path, git)| repository(path, git.as_ref()))),
    }))
}

/// Each entry gets its next `count` firings after `now`.
pub fn changes(changes: &Changes, now: Timestamp, count: usize) -> String {
    let current = |after: &Entry| entry(after, after.firings(now).take(count));
    let change = |change: &Change| {
        json!({
            "change": change.name(),
            "before": change.before().map(|before| entry(before, std::iter::empty())),
            "after": change.after().map(current),
        })
    };
    safe::pretty_json(&json!({
        "entries": Value::from_iter(changes.list.iter().filter_map(Change::after).map(current)),
        "changes": Value::from_iter(changes.list.iter().map(change)),
    }))
}

pub fn history(history: &History) -> String {
    safe::pretty_json(&json!({
        "workflows": Value::from_iter(history.records.iter().map(record)),
        "without_runs": history.without_runs,
    }))
}

fn entry(entry: &Entry, next: impl Iterator<Item = Timestamp>) -> Value {
    let (origin, work) = (entry.origin.as_ref(), &entry.workload);
    let gaps = work.gaps.iter().map(|gap| match gap {
        Gap::ComputedMatrix => "computed-matrix",
        Gap::UnpricedRunner => "unpriced-runner",
        Gap::UnreadCall => "unread-call",
    });
    json!({
        "path": origin.map(|origin| &origin.path),
        "line": origin.map(|origin| origin.line),
        "workflow": origin.map(|origin| &origin.workflow),
        "cron": entry.cron,
        "timezone": entry.timezone,
        "description": entry.description(),
        "next": Value::from_iter(next.map(time)),
        "runs_per_month": round(entry.runs_a_month, 2),
        "jobs": entry.jobs,
        "problem": entry.problem(),
        "max_minutes_per_run": work.most_minutes,
        "max_cost_per_month": round(entry.most_cost_a_month(), 2),
        "cost_leaves_out": Value::from_iter(gaps),
    })
}

fn meeting(meeting: &Meeting) -> Value {
    let mut value = json!({"first": time(meeting.first), "times_per_week": meeting.times, "entries": meeting.entries});
    match &meeting.resource {
        Some(Resource::ConcurrencyGroup(name)) => value["concurrency_group"] = json!(name),
        Some(Resource::SelfHostedRunner(name)) => value["runner"] = json!(name),
        None => {}
    }
    value
}

fn repository(path: &str, checkout: Option<&Checkout>) -> Value {
    json!({
        "path": path,
        "branch": checkout.map(|checkout| &checkout.branch),
        "default_branch": checkout.map(|checkout| &checkout.default_branch),
        "last_commit": checkout.map(|checkout| time(checkout.last_commit)),
        "disabled_if_public": checkout.map(|checkout| time(checkout.disabled_at())),
    })
}

fn record(record: &Record) -> Value {
    let durations = record.durations.as_ref();
    let (delays, lengths) = (record.delays.as_ref(), durations.map(|durations| &durations.minutes));
    let minutes = |spread: Option<&Spread>, figure: fn(&Spread) -> f64| spread.map(|spread| round(figure(spread), 1));
    json!({
        "path": record.path(),
        "workflow": record.workflow(),
        "expected": record.expected(),
        "runs": record.runs.len(),
        "missed": record.missed(),
        "missed_slots": Value::from_iter(record.missed_slots().map(time)),
        "median_delay_minutes": minutes(delays, Spread::median),
        "p95_delay_minutes": minutes(delays, Spread::p95),
        "max_delay_minutes": minutes(delays, Spread::max),
        "missed_is_floor": record.is_missed_a_floor(),
        "misfits": record.misfits(),
        "failed": record.failed(),
        "stopped": record.stop.is_some(),
        "last_run": record.runs.last().map(|run| time(run.created)),
        "longest_silence_minutes": record.longest_silence().map(|(_, minutes)| round(minutes, 1)),
        "overlaps": durations.map(|durations| durations.overlaps),
        "median_duration_minutes": minutes(lengths, Spread::median),
        "p95_duration_minutes": minutes(lengths, Spread::p95),
        "max_duration_minutes": minutes(lengths, Spread::max),
        "suggested_timeout_minutes": durations.map(|durations| durations.suggested_timeout),
        "cost_per_month": durations.and_then(|durations| durations.cost_a_month).map(|cost| round(cost, 2)),
        "notes": history::doubts(record),
    })
}

fn time(at: Timestamp) -> String {
    format!("{at:.0}")
}

fn round(number: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    // The sum of no figures is -0.
    ((number * scale).round() / scale).abs()
}

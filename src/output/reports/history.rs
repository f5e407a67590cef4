//! The words of `wflint history`.

use jiff::Timestamp;

use super::document::Block;
use super::words::{amount, dollars, length};
use super::{Document, pictures};
use crate::cron::Zone;
use crate::report::{Durations, Entry, History, MAX_LATE_MINUTES, QUIET_DAYS, Record};
use crate::text::phrase::{Code, code_list, count, list};

const MAX_MISSED_LISTED: usize = 5;
/// GitHub's delays are often longer than this many minutes.
const SHORT_INTERVAL: f64 = 30.0;

pub fn document(history: &History, viewer: &Zone, now: Timestamp) -> Document {
    let mut document = Document::new("How the scheduled runs went", viewer, now);
    for record in &history.records {
        workflow(record, &mut document);
    }
    document.heading("About these figures");
    let without_runs = (!history.without_runs.is_empty())
        .then(|| format!("The list has no run of {}.", code_list(history.without_runs.iter().copied(), "or")));
    let method = "GitHub does not record when a run was due, so a run counts for the latest slot before it, or for an \
                  earlier empty one if two share a slot. A run that is later than the interval can pass for a later slot's.";
    document.list(without_runs.into_iter().chain([method.into(), document.zone_note()]));
    document
}

fn workflow(record: &Record, document: &mut Document) {
    document.heading(record.workflow());
    document.text(format!(
        "In {}: {}.",
        Code(record.path()),
        record.entries.iter().map(Entry::description).collect::<Vec<_>>().join("; ")
    ));
    if let Some(stop) = &record.stop {
        document.add(Block::Warning(format!(
            "runs have stopped. The last was on {}, and every slot since {} is empty. Unless the list is old, see \
             whether the workflow is disabled, as happens after {QUIET_DAYS} quiet days: `gh workflow list --all`.",
            document.times(&[stop.last_run]),
            document.times(&[stop.first_unanswered])
        )));
    }
    let figures = figures(record, document);
    document.list(figures.into_iter().chain(record.durations.iter().flat_map(durations)));
    if let Some(delays) = &record.delays {
        document.add(Block::Picture(pictures::histogram(delays)));
        document.add(Block::Picture(pictures::strip(record, document)));
    }
    document.blocks.extend(doubts(record).into_iter().map(Block::Text));
}

fn figures(record: &Record, document: &Document) -> Vec<String> {
    let (expected, missed) = (record.expected(), record.missed());
    let mut lines = vec![format!(
        "Slots: {expected} expected, {}, {}{missed} missed ({}%){}",
        count(record.runs.len(), "run"),
        if record.is_missed_a_floor() { "at least " } else { "" },
        amount(100.0 * missed as f64 / expected.max(1) as f64),
        record.failed().map(|failed| format!(", {failed} failed or cancelled")).unwrap_or_default()
    )];
    if missed > 0 {
        let earlier = missed.saturating_sub(MAX_MISSED_LISTED);
        let latest = document.times(&Vec::from_iter(record.missed_slots().skip(earlier)));
        lines.push(format!("{}: {latest}", if earlier > 0 { "Last missed" } else { "Missed" }));
    }
    lines.extend(record.delays.as_ref().map(|delays| {
        let [median, p95, worst] = [delays.median(), delays.p95(), delays.max()].map(length);
        format!("Delay: median {median}, 95th percentile {p95}, worst {worst}")
    }));
    lines.extend(
        record
            .longest_silence()
            .map(|(start, minutes)| format!("Longest silence: {}, from {}", length(minutes), document.times(&[start]))),
    );
    lines
}

fn durations(durations: &Durations) -> Vec<String> {
    let minutes = &durations.minutes;
    let [median, p95, longest] = [minutes.median(), minutes.p95(), minutes.max()].map(length);
    let timeout = durations.suggested_timeout.map(|minutes| {
        format!("Timeout: `timeout-minutes: {minutes}` covers every good run, and twice their 95th percentile")
    });
    let cost = durations.cost_a_month.map(|cost| {
        format!(
            "Cost: about {} a month in a private repository, for the jobs on GitHub's standard runners",
            dollars(cost)
        )
    });
    let measured = [
        format!("Duration: median {median}, 95th percentile {p95}, longest {longest}"),
        format!("Overlaps: {} began before an earlier one had ended", count(durations.overlaps, "run")),
    ];
    measured.into_iter().chain(timeout).chain(cost).collect()
}

/// What the figures cannot show.
pub(super) fn doubts(record: &Record) -> Vec<String> {
    let mut doubts = Vec::new();
    match record.shortest_interval().map(|minutes| (minutes, length(minutes))) {
        Some((_, interval)) if record.is_missed_a_floor() => doubts.push(format!(
            "Some runs were later than the interval of {interval}, so others may be too: the missed count and the delays are a floor."
        )),
        Some((..=SHORT_INTERVAL, interval)) => doubts.push(format!(
            "Slots are only {interval} apart, and a longer delay cannot be seen: the missed count and the delays are a floor."
        )),
        _ => {}
    }
    if record.misfits() > 0 {
        let late = format!("more than {} after a slot", length(MAX_LATE_MINUTES));
        let kinds = [(record.extra(), "with no free slot"), (record.misfits() - record.extra(), late.as_str())];
        let kinds = kinds.into_iter().filter(|(runs, _)| *runs > 0);
        doubts.push(format!(
            "Today's cron does not fit {}. The cron may have changed; if so, list only the runs since then, with `--created '>=DATE'`.",
            list(kinds.map(|(runs, kind)| format!("{} {kind}", count(runs, "run"))), "and")
        ));
    }
    if record.entries.iter().any(Entry::is_too_frequent) {
        doubts.push("The cron fires more often than GitHub allows, so some slots can never have a run.".into());
    } else if record.missed() > record.runs.len() {
        doubts
            .push("Most slots have no run. The cron may have changed, or the workflow was disabled for a time.".into());
    }
    let lacks_ends = record.runs.iter().all(|run| run.updated.is_none());
    for (is_absent, field, figures) in
        [(record.failed().is_none(), "conclusion", "failures"), (lacks_ends, "updatedAt", "durations and the cost")]
    {
        doubts.extend(is_absent.then(|| format!("For {figures}, add `{field}` to `gh run list --json`.")));
    }
    doubts
}

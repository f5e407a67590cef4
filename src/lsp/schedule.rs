//! A cron in plain English, for hovers and inlay hints.

use std::fmt::Write;

use jiff::Timestamp;
use lsp_types::{InlayHint, InlayHintLabel, Range};

use super::positions::touches;
use super::view::View;
use crate::cron::{Cron, Zone};
use crate::model::ScheduleEntry;
use crate::source::Span;

const RUNS_IN_HOVER: usize = 5;

pub(super) fn hints(view: &View, range: Range) -> Vec<InlayHint> {
    let hint = |(entry, cron, zone): (&ScheduleEntry, &Cron, &Zone)| {
        let next = cron.firings(zone.rules(), view.options.now).next();
        let next = next.map_or("never runs".into(), |run| format!("next {}", local(run, zone)));
        InlayHint {
            position: view.range(entry.text.node.written).end,
            label: InlayHintLabel::String(format!("{}; {next}", headline(cron, zone))),
            padding_left: Some(true),
            padding_right: None,
            kind: None,
            text_edits: None,
            tooltip: None,
            data: None,
        }
    };
    entries_at(view.span(range), view).map(hint).collect()
}

/// The cron under the cursor with its next runs, in Markdown, and its span.
pub(super) fn explain(view: &View, cursor: Span) -> Option<(String, Span)> {
    let (entry, cron, zone) = entries_at(cursor, view).next()?;
    let teams = view.setup.as_ref().ok().and_then(|setup| setup.settings.timezone.clone());
    let readers = teams.unwrap_or_else(Zone::system);
    let mut runs = String::new();
    for run in cron.firings(zone.rules(), view.options.now).take(RUNS_IN_HOVER) {
        let (there, here) = (local(run, zone), local(run, &readers));
        let aside = if here == there { String::new() } else { format!(" ({here} {})", readers.name()) };
        let _ = write!(runs, "\n- {there}{aside}");
    }
    let outlook = if runs.is_empty() { "It never runs." } else { "Next runs:\n" };
    Some((format!("**{}**\n\n{outlook}{runs}", headline(cron, zone)), entry.text.node.written))
}

fn entries_at<'a>(span: Span, view: &View<'a>) -> impl Iterator<Item = (&'a ScheduleEntry<'a>, &'a Cron, &'a Zone)> {
    let entries = view.file.workflow().into_iter().flat_map(|workflow| &workflow.schedule);
    entries
        .filter(move |entry| touches(entry.section.node.written, span))
        .filter_map(|entry| entry.timing().map(|(cron, zone)| (entry, cron, zone)))
}

fn headline(cron: &Cron, zone: &Zone) -> String {
    format!("{} ({})", cron.describe(), zone.name())
}

fn local(run: Timestamp, zone: &Zone) -> String {
    zone.rules().to_datetime(run).strftime("%a %Y-%m-%d %H:%M").to_string()
}

//! The words of `wflint schedule --changed-since`.

use jiff::Timestamp;

use super::Document;
use super::document::{Block, Cell};
use super::words::amount;
use crate::cron::Zone;
use crate::report::{Change, Changes, Entry};
use crate::text::phrase::Code;

pub fn document(changes: &Changes, viewer: &Zone, now: Timestamp) -> Document {
    let mut document = Document::new("Schedule changes", viewer, now);
    if changes.list.is_empty() {
        document.text(format!("No schedule has changed since {}.", Code(&changes.revision)));
        return document;
    }
    let cells = |change: &Change| {
        let entry = change.latest();
        let next = change.after().and_then(|after| after.firings(now).next());
        let runs = |entry: Option<&Entry>| amount(entry.map_or(0.0, |entry| entry.runs_a_month));
        let when = match change {
            Change::Moved { before, after } => format!("from {} to {}", before.description(), after.description()),
            _ => entry.description(),
        };
        vec![
            Cell::Text(change.name().into()),
            Cell::Text(entry.workflow().into()),
            Cell::Code(entry.path().into()),
            Cell::Text(when),
            Cell::Times(Vec::from_iter(next)),
            Cell::Number(format!("{} → {}", runs(change.before()), runs(change.after()))),
        ]
    };
    document.text(format!("Compared with {}.", Code(&changes.revision)));
    document.table(&["change", "workflow", "file", "when", "next run", "runs/month"], changes.list.iter().map(cells));
    for entry in changes.list.iter().filter_map(Change::after) {
        let warning = |problem| Block::Warning(format!("{} in {}: {problem}.", Code(&entry.cron), Code(entry.path())));
        document.blocks.extend(entry.problem().map(warning));
    }
    document.add(Block::ZoneNote);
    document
}

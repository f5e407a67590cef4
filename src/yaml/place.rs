//! Names a position by the structure around it, so that the name outlives edits elsewhere.

use std::fmt::Write;

use super::node::{Data, Node};
use crate::source::Span;
use crate::text::stable_hash;

/// The keys by which a list item is known, best first.
const IDENTIFYING_KEYS: [&str; 5] = ["id", "name", "cron", "uses", "run"];

/// Looks up places such as `jobs.test.steps[Upload logs].with`.
pub struct Places<'a>(pub Option<&'a Node<'a>>);

impl<'a> Places<'a> {
    /// Empty for a position in a comment, which has no part in the structure.
    pub fn name_at(&self, offset: usize) -> String {
        let mut place = String::new();
        let mut node = self.0;
        while let Some(current) = node.take().filter(|node| !node.is_alias()) {
            if !current.is_invalid() && !current.written.contains(Span::empty(offset)) {
                return String::new();
            }
            match current.data {
                Data::Mapping { entries, .. } => {
                    let Some(entry) = last_from(entries, offset, |entry| entry.key.written.start()) else { break };
                    let _ = write!(place, "{}{}", if place.is_empty() { "" } else { "." }, entry.name());
                    node = Some(&entry.value).filter(|_| offset > entry.key.written.end());
                }
                Data::Sequence { items, .. } => {
                    let Some(item) = last_from(items, offset, |item| item.written.start()) else { break };
                    let _ = write!(place, "[{}]", identity(item));
                    node = Some(item);
                }
                _ => {}
            }
        }
        place
    }

    /// The end of the outermost node, be it a list item or a key with its value, that starts at or after `offset`.
    pub fn end_of_next(&self, offset: usize) -> Option<usize> {
        end_of_next(self.0?, offset)
    }
}

fn end_of_next(node: &Node, offset: usize) -> Option<usize> {
    let (span, inner) = match node.data {
        _ if node.is_alias() => return None,
        Data::Mapping { entries, .. } => {
            let entry = entries.get(entries.partition_point(|entry| entry.span().end() <= offset))?;
            (entry.span(), &entry.value)
        }
        Data::Sequence { items, .. } => {
            let item = items.get(items.partition_point(|item| item.written.end() <= offset))?;
            (item.written, item)
        }
        _ => return None,
    };
    if span.start() >= offset { Some(span.end()) } else { end_of_next(inner, offset).or(Some(span.end())) }
}

fn last_from<T>(items: &[T], offset: usize, start: impl Fn(&T) -> usize) -> Option<&T> {
    items.get(items.partition_point(|item| start(item) <= offset).checked_sub(1)?)
}

fn identity(item: &Node) -> String {
    let known_by = IDENTIFYING_KEYS.iter().find_map(|&key| Some((key, item.get(key)?.text()?)));
    let (key, text) = known_by.unwrap_or(("", item.text().unwrap_or_default()));
    match key {
        // Bumping an action's version, or editing further down a script, leaves it the same step.
        "uses" => text.split('@').next().unwrap_or_default().to_owned(),
        "run" => {
            format!("run {:08x}", stable_hash(text.trim_start().lines().next().unwrap_or_default().trim_end()) as u32)
        }
        _ => text.trim().to_owned(),
    }
}

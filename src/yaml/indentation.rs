//! Finds the line behind an indentation error. The parser stops at the first line that disagrees with a
//! misplaced one, which may be far below it, so likely lines are moved in a copy to see which move mends the file.

use bumpalo::Bump;

use super::load::parse;
use super::node::Document;
use crate::diagnostic::{Finding, Severity};
use crate::source::{Source, Span};
use crate::text::phrase::count;

/// Each move reads the file again, so the moves share a budget of bytes.
const REREAD_BUDGET: usize = 2 << 20;
const MAX_SUSPECTS: usize = 12;

/// How many things are wrong with a document that parses.
pub type Judge<'j> = &'j dyn for<'a> Fn(&Document<'a>, &'a Bump) -> usize;

/// The spaces before a line's content; `None` for a blank line or a comment.
pub(super) fn indent_of(line: &str) -> Option<usize> {
    let content = line.trim_start();
    (!content.is_empty() && !content.starts_with('#')).then(|| line.len() - line.trim_start_matches(' ').len())
}

/// The one line whose indentation, if corrected, lets the file parse.
pub(super) fn misplaced_line(source: &Source, error_line: usize, judge: Judge) -> Option<Finding> {
    let suspects = suspects(source, error_line);
    let moves = suspects.iter().flat_map(|&(line, indent)| {
        let mut targets: Vec<usize> =
            suspects.iter().map(|(_, other)| *other).chain(indent.saturating_sub(2)..=indent + 2).collect();
        targets.retain(|&target| target != indent && target.abs_diff(indent) <= 4);
        targets.sort_by_key(|&target| (target % 2, target.abs_diff(indent), target));
        targets.dedup();
        targets.into_iter().map(move |target| (line, indent, target))
    });
    let mended = moves.take(REREAD_BUDGET / source.text().len().max(1)).filter_map(|(line, indent, target)| {
        let (text, start) = (source.text(), source.line_span(line).start());
        let moved = [&text[..start], &" ".repeat(target), &text[start + indent..]].concat();
        let arena = Bump::new();
        let document = parse(&moved, &moved, &[], &arena).ok()?;
        // People indent by an even number of spaces, so an odd line is the likelier slip.
        Some(((document.problems.len() + judge(&document, &arena), target % 2, 1 - indent % 2), line, indent, target))
    });
    let (_, line, indent, target) = mended.min_by_key(|(badness, ..)| *badness)?;
    let first_word = source.line(line).split_whitespace().next()?;
    let message =
        format!("this line is indented by {}, which does not fit the lines around it", count(indent, "space"));
    let mut finding = Finding::new(super::RULE, Severity::Error, Span::of_slice(source.text(), first_word), message);
    finding.help(format!("indent it by {target}"));
    Some(finding)
}

/// The failing line, the one above it, and the first line of each block that is open there; each with its indentation.
fn suspects(source: &Source, error_line: usize) -> Vec<(usize, usize)> {
    let mut lines = (1..=error_line).rev().filter_map(|line| Some((line, indent_of(source.line(line))?)));
    let mut suspects: Vec<(usize, usize)> = lines.by_ref().take(2).collect();
    let Some(mut first_of_block) = suspects.last().copied() else { return suspects };
    for (line, indent) in lines {
        if indent < first_of_block.1 {
            suspects.extend([first_of_block, (line, indent)]);
        }
        if indent <= first_of_block.1 {
            first_of_block = (line, indent);
        }
    }
    suspects.push(first_of_block);
    suspects.dedup();
    suspects.truncate(MAX_SUSPECTS);
    suspects
}

//! Loads a file, getting past what GitHub forgives and around what it does not.
//!
//! Both work on a copy whose offsets match the file's: harmless spellings that the parser refuses are
//! respelt, and the section or job that holds a syntax error is blanked so that the rest is still linted.

use std::borrow::Cow;

use bumpalo::Bump;

use super::indentation::{self, Judge, misplaced_line};
use super::load::{Failure, parse};
use super::node::Document;
use super::syntax_error::{self, Forgivable};
use crate::diagnostic::{Finding, Severity};
use crate::source::{Source, Span};

/// Each attempt reads the file again, so the attempts share a budget of bytes.
const REREAD_BUDGET: usize = 16 << 20;
const MAX_BLANKED: usize = 4;

/// `judge` helps to tell which of several lines is the one that is indented wrongly.
pub fn load<'a>(source: &'a Source, arena: &'a Bump, judge: Judge) -> Document<'a> {
    let original = source.text();
    let mut text = Cow::Borrowed(original);
    let mut blanked = Vec::new();
    let mut first_error = None;
    let mut attempts = REREAD_BUDGET / original.len().max(1);
    let mut document = loop {
        let (error, open_flow) = match parse(original, &text, &blanked, arena) {
            Ok(document) => break document,
            Err(Failure::Syntax { error, open_flow }) => (error, open_flow),
            Err(Failure::Limit(span, excess)) => {
                let message = format!("the file {excess}, far more than GitHub loads; it was not read further");
                first_error.get_or_insert(Finding::new(super::RULE, Severity::Error, span, message));
                break Document::default();
            }
        };
        attempts = attempts.saturating_sub(1);
        match syntax_error::forgivable(&error, open_flow).filter(|_| attempts > 0) {
            Some(Forgivable::TouchingComment(at)) if separate_comment(text.to_mut(), at) => continue,
            Some(Forgivable::TabsInFlow(at)) if untab_lines(text.to_mut(), source, at) => continue,
            _ => {}
        }
        let finding = syntax_error::describe(source, &error, open_flow);
        let line = source.line_of(finding.span.start());
        let may_be_indentation = first_error.is_none() && syntax_error::may_be_indentation(source, &error);
        let misplaced = may_be_indentation.then(|| misplaced_line(source, line, judge)).flatten();
        let untrusted_line = misplaced.as_ref().map(|finding| source.line_of(finding.span.start()));
        first_error.get_or_insert(misplaced.unwrap_or(finding));
        match block_around(source, line, untrusted_line).filter(|_| attempts > 0 && blanked.len() < MAX_BLANKED) {
            Some((key, value)) if !blanked.contains(&key) => {
                blanked.push(key);
                overwrite(text.to_mut(), value, |c| !matches!(c, '\n' | '\r'));
            }
            _ => break Document::default(),
        }
    };
    if let Some(error) = first_error {
        // Aliases of anchors in the blanked part would be reported as unknown.
        document.problems = vec![error];
        document.is_damaged = true;
    }
    document
}

/// `"a"# c` becomes `"a" #c`.
fn separate_comment(text: &mut String, at: usize) -> bool {
    let Some(comment) = text.get(at..).and_then(|rest| rest.strip_prefix('#')) else { return false };
    match comment.chars().next().filter(|c| !matches!(c, '\n' | '\r')) {
        Some(next) => text.replace_range(at..=at + next.len_utf8(), &format!(" #{}", " ".repeat(next.len_utf8() - 1))),
        None => text.replace_range(at..=at, " "),
    }
    true
}

/// Turns the leading tabs of this line, and of those that follow it with tabs too, into spaces.
fn untab_lines(text: &mut String, source: &Source, at: usize) -> bool {
    let indents = (source.line_of(at)..=source.line_count()).map(|line| {
        let span = source.line_span(line);
        Span::new(span.start(), span.end() - source.slice(span).trim_start_matches([' ', '\t']).len())
    });
    let tabbed: Vec<Span> = indents.take_while(|indent| text[indent.range()].contains('\t')).collect();
    tabbed.iter().for_each(|&indent| overwrite(text, indent, |c| c == '\t'));
    !tabbed.is_empty()
}

fn overwrite(text: &mut String, span: Span, should_blank: impl Fn(char) -> bool) {
    let mut blank = String::with_capacity(span.len());
    for character in text[span.range()].chars() {
        if should_blank(character) {
            blank.extend(std::iter::repeat_n(' ', character.len_utf8()));
        } else {
            blank.push(character);
        }
    }
    text.replace_range(span.range(), &blank);
}

/// The top-level section around `line` or, within `jobs`, the job: where its key starts, and its value.
fn block_around(source: &Source, line: usize, untrusted_line: Option<usize>) -> Option<(usize, Span)> {
    let indent_of = |line: usize| {
        let text = source.line(line);
        let indent =
            indentation::indent_of(text).filter(|_| !text.starts_with("---") && Some(line) != untrusted_line)?;
        // A list may sit at its key's depth, and a tab is no depth at all: both belong to the block above.
        Some(if text[indent..].starts_with(['-', '\t']) { usize::MAX } else { indent })
    };
    let key_line_at =
        |depth| (1..=line).rev().find(|&line| indent_of(line) == Some(depth) && source.line(line).contains(':'));
    let mut depth = (1..=line).find_map(indent_of)?;
    let mut key_line = key_line_at(depth)?;
    if source.line(key_line).trim_start().starts_with("jobs:") && key_line < line {
        depth = (key_line + 1..=line).find_map(indent_of)?;
        key_line = key_line_at(depth)?;
    }
    let key = source.line_span(key_line).start().checked_add(depth)?;
    let colon = source.line_span(key_line).start() + source.line(key_line).find(':')?;
    let next = (line + 1..=source.line_count()).find(|&line| indent_of(line).is_some_and(|indent| indent <= depth));
    let end = next.map_or(source.text().len(), |line| source.line_span(line).start());
    Some((key, Span::new(colon + 1, end)))
}

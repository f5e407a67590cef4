//! Turns the parser's errors into a maintainer's words, at the slip rather than where parsing gave up.

use granit_parser::{ErrorKind, ScanError};

use crate::diagnostic::{Finding, Severity};
use crate::source::{Source, Span};

/// A spelling that GitHub reads although the parser does not.
pub(super) enum Forgivable {
    TouchingComment(usize),
    TabsInFlow(usize),
}

pub(super) fn forgivable(error: &ScanError, open_flow: Option<usize>) -> Option<Forgivable> {
    let at = error.marker().byte_offset()?;
    match error.kind() {
        ErrorKind::CommentNotSeparated => Some(Forgivable::TouchingComment(at)),
        kind if is_tab(kind) && open_flow.is_some() => Some(Forgivable::TabsInFlow(at)),
        _ => None,
    }
}

/// Whether a line that starts in the wrong column can cause this error.
pub(super) fn may_be_indentation(source: &Source, error: &ScanError) -> bool {
    use ErrorKind::*;
    let before =
        source.before_on_line(source.text().floor_char_boundary(error.marker().byte_offset().unwrap_or_default()));
    match error.kind() {
        RecursionLimitExceeded | UnknownQuotedScalarEscape => false,
        MappingValueNotAllowed => !before.contains(": "),
        kind => !is_tab(kind) && before.trim_start_matches([' ', '-']).is_empty(),
    }
}

fn is_tab(kind: &ErrorKind) -> bool {
    use ErrorKind::*;
    matches!(kind, TabNotAllowed | TabInBlockIndentation | TabInIndentation | TabAtBlockScalarStart | TabInPlainScalar)
}

const QUOTE_IT: &str = "put the whole value in quotes, or make it a `|` block";
const LINE_IT_UP: &str = "keys of one mapping, and items of one list, start in the same column";

pub(super) fn describe(source: &Source, error: &ScanError, open_flow: Option<usize>) -> Finding {
    use ErrorKind::*;
    let text = source.text();
    let mut at = text.floor_char_boundary(error.marker().byte_offset().unwrap_or_default());
    let before = source.before_on_line(at);
    let starts_line = before.trim_start_matches([' ', '-']).is_empty();
    let (message, help): (String, _) = match error.kind() {
        RecursionLimitExceeded => (
            format!(
                "the file is nested more than {} levels deep, far more than GitHub loads; it was not read further",
                super::load::MAX_DEPTH
            ),
            None,
        ),
        kind if is_tab(kind) => {
            at = source.line_around(at).start();
            ("this line is indented with a tab, which YAML forbids".into(), Some("indent with spaces"))
        }
        UnclosedQuotedScalar => ("this quote is never closed".into(), Some("add the closing quote")),
        UnknownQuotedScalarEscape => (
            "this backslash starts no YAML escape".into(),
            Some("write `\\\\`, or use single quotes, which keep backslashes"),
        ),
        InvalidTrailingSingleQuotedScalar | InvalidTrailingDoubleQuotedScalar => {
            ("text follows the closing quote of this value".into(), Some(QUOTE_IT))
        }
        UnexpectedCharacter { character } if character.is_control() => {
            (format!("YAML forbids the control character U+{:04X}", u32::from(*character)), Some("remove it"))
        }
        UnexpectedCharacter { character } => {
            (format!("a value cannot start with `{character}` in YAML"), Some(QUOTE_IT))
        }
        SimpleKeyExpected => (
            "this line is neither `key: value` nor a list item".into(),
            Some("add the missing `: `, or indent the line under the value that it continues"),
        ),
        _ if open_flow.is_some_and(|open| source.line_of(open) < source.line_of(at))
            && !before.contains(['[', '{']) =>
        {
            at = open_flow.unwrap_or(at);
            ("this bracket is not closed, or a comma is missing after one of its items".into(), None)
        }
        MappingValueNotAllowed if before.contains(": ") => {
            ("YAML reads the `: ` in this value as the start of another mapping".into(), Some(QUOTE_IT))
        }
        MappingValueNotAllowed => {
            at = first_content(source, source.line_of(at));
            ("this key is indented under a value, or the line above lacks its `:`".into(), Some(LINE_IT_UP))
        }
        ExpectedBlockMappingKey
        | ExpectedBlockSequenceEntry
        | InvalidIndentation
        | BlockSequenceEntryNotAllowed
        | ExpectedDocumentStart
        | InvalidBlockScalarIndent
            if starts_line =>
        {
            ("this line's indentation matches no block above it".into(), Some(LINE_IT_UP))
        }
        _ => (format!("this is not valid YAML: {}", error.info()), None),
    };
    if at >= text.trim_end().len() {
        at = text.trim_end().char_indices().next_back().map_or(0, |(last, _)| last);
    }
    let token = text[at..].split(char::is_whitespace).next().unwrap_or_default();
    let span = Span::new(at, text.ceil_char_boundary(at + token.len().max(1)));
    let mut finding = Finding::new(super::RULE, Severity::Error, span, message);
    finding.help = help.map(Into::into);
    finding
}

fn first_content(source: &Source, line: usize) -> usize {
    source.line_span(line).end() - source.line(line).trim_start().len()
}

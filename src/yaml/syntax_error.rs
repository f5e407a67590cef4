//! Turns the parser's errors into a maintainer's words, at the slip rather than where parsing gave up.

use granit_parser::{ErrorKind, ScanError};

use super::indentation::indent_of;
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
    let at = source.text().floor_char_boundary(error.marker().byte_offset().unwrap_or_default());
    let before = source.before_on_line(at);
    match error.kind() {
        _ if false_space(source, source.line_of(at)).is_some() => false,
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
    if let Some(finding) = false_space(source, source.line_of(at)) {
        return finding;
    }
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

/// A blank that YAML takes for text, where it needs a space: on the failing line, or on the last one before it.
fn false_space(source: &Source, error_line: usize) -> Option<Finding> {
    let lines = (1..=error_line).rev().map(|line| source.line(line));
    lines.filter(|line| indent_of(line).is_some()).take(2).find_map(|line| {
        let content = line.trim_start_matches([' ', '-']);
        let after_key = content.split_once(':').map_or("", |(_, rest)| rest);
        let place = [content, after_key].into_iter().find(|text| text.starts_with(is_false_space))?;
        Some(false_space_at(Span::of_slice(source.text(), place).start(), place))
    })
}

pub fn is_false_space(character: char) -> bool {
    character.is_whitespace() && !character.is_ascii()
}

/// `text` stands at `offset`, and starts with such a blank.
pub fn false_space_at(offset: usize, text: &str) -> Finding {
    let blank = text.chars().next().unwrap_or_default();
    let message = format!("this blank is U+{:04X}, which YAML reads as text and not as a space", u32::from(blank));
    let mut finding = Finding::new(super::RULE, Severity::Error, Span::new(offset, offset + blank.len_utf8()), message);
    finding.help("type plain spaces; text that is copied from a web page or a chat often has these");
    finding
}

fn first_content(source: &Source, line: usize) -> usize {
    source.line_span(line).end() - source.line(line).trim_start().len()
}

//! Byte offsets as the protocol's lines and columns, and back.

use lsp_types::{Position, PositionEncodingKind, Range, TextEdit};
use serde_json::Value;

use crate::diagnostic::Edit;
use crate::source::{Source, Span};

/// What a column counts.
#[derive(Clone, Copy, Default)]
pub(super) enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    /// The first of those that the client lists, which is the one it likes best.
    pub fn choose(offered: &Value) -> Self {
        let named = |name: &Value| {
            [Self::Utf8, Self::Utf16, Self::Utf32].into_iter().find(|encoding| name == encoding.kind().as_str())
        };
        offered.as_array().into_iter().flatten().find_map(named).unwrap_or_default()
    }

    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
            Self::Utf32 => PositionEncodingKind::UTF32,
        }
    }

    fn width(self, character: char) -> usize {
        match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
            Self::Utf32 => 1,
        }
    }

    pub fn position(self, source: &Source, offset: usize) -> Position {
        let line = source.line_of(offset) - 1;
        let before =
            source.slice(Span::new(line_span(source, line).start(), source.text().floor_char_boundary(offset)));
        let column = if before.is_ascii() { before.len() } else { before.chars().map(|c| self.width(c)).sum() };
        Position::new(line as u32, column as u32)
    }

    /// Clamped to the line, and to the file.
    pub fn offset(self, source: &Source, position: Position) -> usize {
        let line = line_span(source, position.line as usize);
        let mut column = 0;
        let within = source.slice(line).char_indices().find(|&(_, character)| {
            column += self.width(character);
            column > position.character as usize
        });
        within.map_or(line.end(), |(at, _)| line.start() + at)
    }

    pub fn range(self, source: &Source, span: Span) -> Range {
        Range::new(self.position(source, span.start()), self.position(source, span.end()))
    }

    pub fn span(self, source: &Source, range: Range) -> Span {
        Span::new(self.offset(source, range.start), self.offset(source, range.end))
    }

    pub fn edit(self, source: &Source, edit: &Edit) -> TextEdit {
        TextEdit::new(self.range(source, edit.span), edit.text.clone())
    }
}

/// A line counted from 0. A client that sends a byte order mark also counts it.
fn line_span(source: &Source, line: usize) -> Span {
    let span = source.line_span(line + 1);
    if line == 0 { Span::new(0, span.end()) } else { span }
}

/// Whether two spans overlap or meet: a cursor at either end of a word is on it.
pub(super) fn touches(a: Span, b: Span) -> bool {
    a.start() <= b.end() && b.start() <= a.end()
}

//! The lines that a finding labels, as a source that miette can read.
//!
//! miette rescans a whole file for each label, counts columns in bytes, fails on very long lines and
//! passes control characters through. An excerpt holds only the labelled lines, clipped and made safe.

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::safe;
use crate::source::{Position, Source, Span};

/// Bytes kept before a label's start, and after it.
const BEFORE: usize = 100;
const AFTER: usize = 140;

pub(super) struct Excerpt {
    name: String,
    text: String,
    lines: Vec<Line>,
    /// Each label's offset in `text`, and its column in the file.
    columns: Vec<(usize, usize)>,
    pub labels: Vec<LabeledSpan>,
}

struct Line {
    number: usize,
    /// In the excerpt, with its line break.
    shown: Span,
    /// In the file.
    kept: Span,
}

impl Excerpt {
    /// The first of `labels` is the primary one.
    pub(super) fn new(source: &Source, name: &str, labels: &[(Span, Option<&str>)]) -> Self {
        let mut excerpt = Self {
            name: safe::line(name).into_owned(),
            text: String::new(),
            lines: Vec::new(),
            columns: Vec::new(),
            labels: Vec::new(),
        };
        let mut order: Vec<usize> = (0..labels.len()).collect();
        order.sort_by_key(|&index| (source.line_of(labels[index].0.start()), index));
        order.into_iter().for_each(|index| excerpt.add(source, labels[index].0, labels[index].1, index == 0));
        excerpt
    }

    fn add(&mut self, source: &Source, span: Span, label: Option<&str>, is_primary: bool) {
        let Position { line: number, column } = source.position(span.start());
        let line = source.line_span(number);
        let start = span.start().clamp(line.start(), line.end());
        if self.lines.last().is_none_or(|last| last.number != number) {
            let text = source.text();
            let kept = Span::new(
                text.ceil_char_boundary(start.saturating_sub(BEFORE).max(line.start())),
                text.floor_char_boundary((start + AFTER).min(line.end())),
            );
            let first = self.text.len();
            let ellipsis = |is_cut: bool| if is_cut { "…" } else { "" };
            // The space gives a label at the end of the line something to stand on.
            self.text.extend([
                ellipsis(kept.start() > line.start()),
                &safe::line(source.slice(kept)),
                ellipsis(kept.end() < line.end()),
                if start == kept.end() { " \n" } else { "\n" },
            ]);
            self.lines.push(Line { number, shown: Span::new(first, self.text.len()), kept });
        }
        let Some(Line { shown, kept, .. }) = self.lines.last().filter(|last| last.kept.contains(Span::empty(start)))
        else {
            return;
        };
        // Making text safe keeps the number of characters, though not of bytes.
        let offset_of = |at: usize| {
            let characters = source.slice(Span::new(kept.start(), at.min(kept.end()))).chars().count()
                + usize::from(kept.start() > line.start());
            self.text[shown.range()]
                .char_indices()
                .nth(characters)
                .map_or(shown.end() - 1, |(offset, _)| shown.start() + offset)
        };
        let range = offset_of(start)..offset_of(span.end().max(start));
        let label = label.map(|label| safe::line(label).into_owned());
        self.columns.push((range.start, column));
        self.labels.push(if is_primary {
            LabeledSpan::new_primary_with_span(label, range)
        } else {
            LabeledSpan::new_with_span(label, range)
        });
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let line_at =
            |offset: usize| self.lines.iter().find(|line| offset < line.shown.end()).ok_or(MietteError::OutOfBounds);
        let (first, last) = (line_at(span.offset())?, line_at(span.offset() + span.len())?);
        let shown = first.shown.to(last.shown);
        let column = self.columns.iter().find(|(offset, _)| *offset == span.offset()).map_or(1, |(_, column)| *column);
        let data = self.text[shown.range()].as_bytes();
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            data,
            shown.range().into(),
            first.number - 1,
            column - 1,
            last.number - first.number + 1,
        )))
    }
}

//! A file's text, byte spans into it, and the line index that turns spans into positions.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub const BOM: char = '\u{feff}';

/// A half-open range of bytes, in a file or in a scalar's value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end.max(start) as u32 }
    }

    pub fn empty(at: usize) -> Self {
        Self::new(at, at)
    }

    /// Where `part`, which must be a slice of `whole`, lies in it.
    pub fn of_slice(whole: &str, part: &str) -> Self {
        let start = part.as_ptr() as usize - whole.as_ptr() as usize;
        Self::new(start, start + part.len())
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    pub fn len(self) -> usize {
        self.end() - self.start()
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Self {
        Self::new(self.start(), last.end())
    }

    pub fn shifted(self, by: usize) -> Self {
        Self::new(self.start() + by, self.end() + by)
    }

    pub fn contains(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

/// A line and a column, both from 1. The column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// The text of one file, exactly as it was saved.
#[derive(Debug)]
pub struct Source {
    path: PathBuf,
    text: String,
    line_starts: OnceLock<Vec<u32>>,
    /// Characters before each multiple of `STRIDE` bytes, so that columns on a huge line stay cheap.
    chars_before: OnceLock<Vec<u32>>,
}

const STRIDE: usize = 512;

impl Source {
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self { path: path.into(), text: text.into(), line_starts: OnceLock::new(), chars_before: OnceLock::new() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// The line ending that the file uses first.
    pub fn newline(&self) -> &'static str {
        let bytes = self.text.as_bytes();
        match memchr::memchr2(b'\n', b'\r', bytes).map(|at| &bytes[at..]) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let mut starts = Vec::with_capacity(bytes.len() / 24 + 1);
            starts.push(if self.text.starts_with(BOM) { BOM.len_utf8() as u32 } else { 0 });
            let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes);
            starts.extend(breaks.filter(|&at| !bytes[at..].starts_with(b"\r\n")).map(|at| at as u32 + 1));
            starts
        })
    }

    pub fn line_count(&self) -> usize {
        self.line_starts().len()
    }

    /// The line, from 1, that holds `offset`.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start as usize <= offset).max(1)
    }

    /// A line without its ending. Past the last line, the end of the file.
    pub fn line_span(&self, line: usize) -> Span {
        let start_of = |index: usize| self.line_starts().get(index).map_or(self.text.len(), |&start| start as usize);
        let start = start_of(line.saturating_sub(1));
        let content = self.text[start..start_of(line).max(start)].trim_end_matches(['\n', '\r']);
        Span::new(start, start + content.len())
    }

    pub fn line(&self, line: usize) -> &str {
        self.slice(self.line_span(line))
    }

    /// The line that holds `offset`, without its ending.
    pub fn line_around(&self, offset: usize) -> Span {
        self.line_span(self.line_of(offset))
    }

    /// What stands between the start of the line and `offset`.
    pub fn before_on_line(&self, offset: usize) -> &str {
        self.slice(Span::new(self.line_around(offset).start(), offset))
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_of(offset);
        let start = self.line_span(line).start();
        let offset = offset.clamp(start, self.text.len());
        let before = match offset - start {
            ..STRIDE => count_chars(&self.text.as_bytes()[start..offset]),
            _ => self.chars_before(offset) - self.chars_before(start),
        };
        Position { line, column: before + 1 }
    }

    /// The inverse of [`Source::position`], clamped to the line.
    pub fn offset(&self, position: Position) -> usize {
        let line = self.line_span(position.line);
        let within = self.slice(line).char_indices().nth(position.column.saturating_sub(1));
        within.map_or(line.end(), |(at, _)| line.start() + at)
    }

    fn chars_before(&self, offset: usize) -> usize {
        let bytes = self.text.as_bytes();
        let table = self.chars_before.get_or_init(|| {
            let totals = bytes.chunks(STRIDE).scan(0, |total, chunk| {
                *total += count_chars(chunk) as u32;
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        table[offset / STRIDE] as usize + count_chars(&bytes[offset / STRIDE * STRIDE..offset])
    }
}

fn count_chars(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_characters_and_skip_the_bom() {
        let source = Source::new("a.yml", "\u{feff}é: 1\r\nb: 😀x\rc");
        let at = |needle| source.position(source.text().find(needle).unwrap());
        assert_eq!(at("1"), Position { line: 1, column: 4 });
        assert_eq!(at("x"), Position { line: 2, column: 5 });
        assert_eq!(at("c"), Position { line: 3, column: 1 });
        assert_eq!(source.line(1), "é: 1");
        assert_eq!(source.offset(at("x")), source.text().find('x').unwrap());
    }

    #[test]
    fn columns_hold_on_very_long_lines() {
        let source = Source::new("a.yml", format!("a\n{}x", "é".repeat(5000)));
        assert_eq!(source.position(source.text().len() - 1), Position { line: 2, column: 5001 });
    }
}

//! Scalars: their type under YAML 1.2's core schema, and the way from a value back to the file.

use bumpalo::Bump;

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Null,
    Bool,
    Number,
    String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Literal,
    Folded,
}

#[derive(Clone, Copy, Debug)]
pub struct Scalar<'a> {
    pub text: &'a str,
    pub kind: Kind,
    pub style: Style,
    /// Whether it has a `${{`.
    pub has_expression: bool,
    /// `None` where the value stands in the file byte for byte.
    pub(super) map: Option<&'a ScalarMap<'a>>,
}

impl<'a> Scalar<'a> {
    pub fn is_quoted(&self) -> bool {
        matches!(self.style, Style::SingleQuoted | Style::DoubleQuoted)
    }

    pub fn is_block(&self) -> bool {
        matches!(self.style, Style::Literal | Style::Folded)
    }

    /// The scalar as written, without its quotes.
    pub fn raw(&self) -> &'a str {
        self.map.map_or(self.text, |map| map.raw)
    }

    pub(super) fn span_of(&self, node: Span, range: Span) -> Span {
        let base = node.start() + usize::from(self.is_quoted());
        let Some(map) = self.map else { return range.shifted(base) };
        let mut cursor = map.cursor_before(range.start());
        let start = cursor.seek(self, map.raw, range.start()).start();
        if range.is_empty() {
            return Span::empty(base + start);
        }
        let last = self.text.floor_char_boundary(range.end() - 1);
        let end = cursor.seek(self, map.raw, last).end();
        Span::new(base + start, base + end)
    }
}

/// A long scalar records where the walk stands this often, so that a look-up never starts far back.
const CHECKPOINT_BYTES: usize = 4096;

#[derive(Debug)]
pub(super) struct ScalarMap<'a> {
    raw: &'a str,
    checkpoints: &'a [Cursor],
}

impl<'a> ScalarMap<'a> {
    pub(super) fn new(scalar: &Scalar, raw: &'a str, arena: &'a Bump) -> Self {
        let mut cursor = Cursor::default();
        let checkpoints = arena.alloc_slice_fill_with(scalar.text.len() / CHECKPOINT_BYTES, |index| {
            cursor.seek(scalar, raw, (index + 1) * CHECKPOINT_BYTES);
            cursor
        });
        Self { raw, checkpoints }
    }

    fn cursor_before(&self, offset: usize) -> Cursor {
        let after = self.checkpoints.partition_point(|cursor| cursor.value <= offset);
        after.checked_sub(1).map(|index| self.checkpoints[index]).unwrap_or_default()
    }
}

/// Walks a value and its written form side by side. Folding and indentation touch only white space,
/// so every other character of the value is the next written one, or the next escape.
#[derive(Clone, Copy, Debug, Default)]
struct Cursor {
    value: usize,
    raw: usize,
}

impl Cursor {
    /// Moves to the value's character at `offset` and gives the range of `raw` that spells it.
    fn seek(&mut self, scalar: &Scalar, raw: &str, offset: usize) -> Span {
        while let Some(character) = scalar.text[self.value..].chars().next() {
            let spelt = spelling(character, raw, self.raw, scalar.style);
            if self.value >= offset {
                return spelt;
            }
            self.value += character.len_utf8();
            self.raw = spelt.end();
            if !scalar.is_quoted() {
                self.pass_equal_text(&scalar.text[..scalar.text.floor_char_boundary(offset)], raw);
            }
        }
        Span::empty(self.raw)
    }

    /// Where there are no escapes, text that reads the same on both sides spells itself.
    fn pass_equal_text(&mut self, value: &str, raw: &str) {
        let rest = value.get(self.value..).unwrap_or_default();
        let equal = rest.bytes().zip(raw[self.raw..].bytes()).take_while(|(a, b)| a == b).count();
        let length = rest.floor_char_boundary(equal);
        (self.value, self.raw) = (self.value + length, self.raw + length);
    }
}

fn spelling(character: char, raw: &str, mut at: usize, style: Style) -> Span {
    let is_blank = |c: char| matches!(c, ' ' | '\t' | '\n' | '\r');
    loop {
        let mut rest = raw[at..].chars();
        let Some(written) = rest.next() else { return Span::empty(at) };
        let length = match (written, style) {
            ('\\', Style::DoubleQuoted) => match rest.next() {
                // An escaped line break stands for nothing, and nor does the indentation after it.
                Some(first @ ('\n' | '\r')) => {
                    let next_line = rest.as_str().strip_prefix('\n').filter(|_| first == '\r').unwrap_or(rest.as_str());
                    at = raw.len() - next_line.trim_start_matches([' ', '\t']).len();
                    continue;
                }
                Some(' ' | '\t' | 't' | 'n' | 'r') => 2,
                Some('x') => 4,
                // Outside the basic plane, `\u` comes as a surrogate pair.
                Some('u') => 6 * character.len_utf16(),
                Some('U') => 10,
                _ => 2,
            },
            ('\'', Style::SingleQuoted) if !is_blank(character) => 2,
            _ if is_blank(written) && !is_blank(character) => {
                at += 1;
                continue;
            }
            // A line break that the value keeps, or that chomping adds, with nothing left to spell it.
            _ if is_blank(character) && !is_blank(written) => 0,
            _ if is_blank(written) && style == Style::DoubleQuoted && is_escaped(character, raw, at) => {
                at += 1;
                continue;
            }
            _ => written.len_utf8(),
        };
        return Span::new(at, raw.floor_char_boundary(at + length));
    }
}

/// Whether the blank at `at` is only layout before the escape that spells a tab or a line break.
fn is_escaped(character: char, raw: &str, at: usize) -> bool {
    let next = raw[at..].trim_start_matches([' ', '\t', '\r', '\n']);
    let layout = &raw[at..raw.len() - next.len()];
    match character {
        '\t' => !layout.contains('\t') && next.starts_with("\\t"),
        '\n' => layout.matches('\n').count() < 2 && next.starts_with("\\n"),
        _ => false,
    }
}

pub const OPENER: &str = "${{";

/// Where the next `${{` is.
pub fn find_opener(text: &str) -> Option<usize> {
    memchr::memchr_iter(b'$', text.as_bytes()).find(|&at| text.as_bytes()[at..].starts_with(OPENER.as_bytes()))
}

/// The type of a plain scalar.
#[inline]
pub fn resolve(text: &str) -> Kind {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Kind::Null,
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => Kind::Bool,
        _ if !text.as_bytes()[0].is_ascii_alphabetic() && parse_number(text).is_some() => Kind::Number,
        _ => Kind::String,
    }
}

pub fn parse_number(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    let radix = |prefix, radix| {
        let digits = text.strip_prefix(prefix).filter(|digits: &&str| !digits.starts_with('+'))?;
        u64::from_str_radix(digits, radix).ok().map(|number| number as f64)
    };
    match unsigned {
        ".inf" | ".Inf" | ".INF" => Some(if text.starts_with('-') { f64::NEG_INFINITY } else { f64::INFINITY }),
        ".nan" | ".NaN" | ".NAN" if unsigned == text => Some(f64::NAN),
        _ => radix("0x", 16).or_else(|| radix("0o", 8)).or_else(|| text.parse().ok()),
    }
}

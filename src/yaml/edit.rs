//! Builds edits that read as if the author had typed them, or declines.

use std::borrow::Cow;

use super::node::{Data, Document, Entry, Node};
use super::scalar::{Kind, Style, resolve};
use crate::diagnostic::{Declined, Edit};
use crate::source::{Source, Span};

const UNUSUAL_LAYOUT: Declined = "the YAML here is laid out in a way that an edit could break";
pub const SHARED: Declined = "an alias repeats this text, so an edit would change its other uses";

/// A value to write.
pub enum New<'a> {
    Empty,
    /// A number or a boolean.
    Literal(&'a str),
    /// Text, quoted only where YAML needs it.
    Text(&'a str),
    Mapping(Vec<(&'a str, New<'a>)>),
}

/// Where a new entry goes in its mapping.
#[derive(Clone, Copy)]
pub enum At<'a> {
    After(&'a Entry<'a>),
    End,
}

#[derive(Clone, Copy)]
pub struct Editor<'a> {
    source: &'a Source,
    document: &'a Document<'a>,
}

impl<'a> Editor<'a> {
    pub fn new(source: &'a Source, document: &'a Document<'a>) -> Self {
        Self { source, document }
    }

    /// Replaces a range of a scalar's value, in the scalar's own quoting.
    pub fn replace_in(&self, node: &Node, range: Span, text: &str) -> Result<Edit, Declined> {
        let scalar = node.scalar().ok_or(UNUSUAL_LAYOUT)?;
        let span = node.span_of(range);
        // Where escapes hide which bytes spell the range, an edit could land beside it.
        if !significant(self.source.slice(span)).eq(significant(&scalar.text[range.range()])) {
            return Err(UNUSUAL_LAYOUT);
        }
        if scalar.style != Style::Plain {
            return Ok(Edit::replace(span, escape(text, scalar.style)));
        }
        let whole = [&scalar.text[..range.start()], text, &scalar.text[range.end()..]].concat();
        if can_be_plain(&whole, self.is_inside_flow(node)) {
            Ok(Edit::replace(span, text))
        } else if scalar.raw() == scalar.text {
            Ok(Edit::replace(node.span, quote(&whole)))
        } else {
            Err(UNUSUAL_LAYOUT)
        }
    }

    /// Replaces a scalar's value, but for the white space around it.
    pub fn replace(&self, node: &Node, text: &str) -> Result<Edit, Declined> {
        let old = node.scalar().ok_or(UNUSUAL_LAYOUT)?.text;
        let replaced = Span::of_slice(old, old.trim());
        if node.span.is_empty() || self.has_comment(node.span) {
            return Err(UNUSUAL_LAYOUT);
        }
        self.replace_in(node, replaced, text)
    }

    /// Adds a line to a `|` block, above the line that holds `offset` of its value.
    pub fn insert_script_line(&self, node: &Node, offset: usize, line: &str) -> Result<Edit, Declined> {
        if node.style() != Some(Style::Literal) {
            return Err(UNUSUAL_LAYOUT);
        }
        let at = node.span_of(Span::empty(offset)).start();
        let indent =
            Some(self.source.before_on_line(at)).filter(|before| before.trim().is_empty()).ok_or(UNUSUAL_LAYOUT)?;
        Ok(Edit::insert(at, format!("{line}{}{indent}", self.source.newline())))
    }

    /// Adds entries to a mapping, in flow or block style as the mapping has it.
    pub fn insert(&self, mapping: &Node, at: At, entries: &[(&str, New)]) -> Result<Edit, Declined> {
        let Data::Mapping { entries: existing, is_flow } = mapping.data else { return Err(UNUSUAL_LAYOUT) };
        if self.document.is_shared(mapping.span) {
            return Err(SHARED);
        }
        let previous = match at {
            At::After(entry) => Some(entry),
            At::End => existing.last(),
        };
        if is_flow {
            return self.insert_in_flow(mapping, previous, &self.flow_entries(entries));
        }
        let previous = previous.ok_or(UNUSUAL_LAYOUT)?;
        let column = self.column(previous).ok_or(UNUSUAL_LAYOUT)?;
        let last_line = self.last_line_of(previous, column)?;
        let mut text = String::with_capacity(64);
        if column == self.root_column() && self.stands_apart(previous, last_line) {
            text.push_str(self.source.newline());
        }
        self.write_block(&mut text, column, entries);
        Ok(Edit::insert(self.source.line_span(last_line).end(), text))
    }

    /// Adds entries to the mapping under `key` of `parent`, which gets that key at `at` if it lacks it.
    pub fn insert_under(&self, parent: &Node, key: &str, at: At, entries: Vec<(&str, New)>) -> Result<Edit, Declined> {
        match parent.get(key) {
            Some(existing) => self.insert(existing, At::End, &entries),
            None => self.insert(parent, at, &[(key, New::Mapping(entries))]),
        }
    }

    fn insert_in_flow(&self, mapping: &Node, previous: Option<&Entry>, text: &str) -> Result<Edit, Declined> {
        if !self.source.slice(mapping.span).starts_with('{') {
            return Err(UNUSUAL_LAYOUT);
        }
        let Some(previous) = previous else { return Ok(Edit::insert(mapping.span.start() + 1, format!(" {text} "))) };
        let mut end = previous.span().end();
        let mut comma = ",";
        if previous.value.written.is_empty() && self.source.text()[end..].starts_with(':') {
            (end, comma) = (end + 1, " ,");
        }
        let indent = self.source.before_on_line(previous.key.written.start());
        if !indent.trim().is_empty() {
            return Ok(Edit::insert(end, format!("{comma} {text}")));
        }
        // A comment stays on the line of the entry that it is about.
        let line = [self.source.newline(), indent, text].concat();
        let rest = Span::new(end, self.source.line_around(end).end());
        let after = self.source.slice(rest);
        Ok(match after.trim_start().strip_prefix(',') {
            Some(comment) if comment.trim_start().starts_with('#') => Edit::insert(rest.end(), line + ","),
            None if after.trim_start().starts_with('#') => Edit::replace(rest, [comma, after, &line].concat()),
            _ => Edit::insert(end, [comma, &line].concat()),
        })
    }

    /// The last line of an entry, taking in the comments that are indented under it.
    fn last_line_of(&self, entry: &Entry, column: usize) -> Result<usize, Declined> {
        if self.keeps_trailing_lines(&entry.value) {
            return Err(UNUSUAL_LAYOUT);
        }
        let mut last = self.source.line_of(entry.span().end());
        for line in last + 1..=self.source.line_count() {
            match self.source.line(line) {
                text if text.trim().is_empty() => {}
                text if comment_depth(text).is_some_and(|depth| depth > column) => last = line,
                _ => break,
            }
        }
        Ok(last)
    }

    /// A `|+` block owns the blank lines below it, so nothing can go between.
    fn keeps_trailing_lines(&self, node: &Node) -> bool {
        match node.data {
            _ if node.is_alias() => false,
            Data::Scalar(scalar) => scalar.is_block() && scalar.text.ends_with("\n\n"),
            Data::Mapping { entries: [.., last], .. } => self.keeps_trailing_lines(&last.value),
            Data::Sequence { items: [.., last], .. } => self.keeps_trailing_lines(last),
            _ => false,
        }
    }

    /// Whether a blank line parts an entry from the next or, at the file's end, from the one before.
    fn stands_apart(&self, entry: &Entry, last_line: usize) -> bool {
        let is_last = last_line + 1 >= self.source.line_count();
        let neighbour = if is_last { self.source.line_of(entry.span().start()) - 1 } else { last_line + 1 };
        neighbour > 0 && self.source.line(neighbour).trim().is_empty()
    }

    /// The column of a block entry's key, unless an anchor, a tag or `?` stands before it.
    fn column(&self, entry: &Entry) -> Option<usize> {
        let before = self.source.before_on_line(entry.key.written.start());
        before.bytes().all(|byte| matches!(byte, b' ' | b'-')).then_some(before.len())
    }

    fn root_column(&self) -> usize {
        self.document.root.and_then(|root| self.column(root.entries().first()?)).unwrap_or(0)
    }

    /// How far the file indents a nested mapping.
    fn indent_width(&self) -> usize {
        let sections = self.document.root.map(Node::entries).unwrap_or_default();
        let nested = sections.iter().filter(|section| !section.value.is_flow() && !section.value.is_alias());
        let mut widths =
            nested.filter_map(|section| self.column(section.value.entries().first()?)?.checked_sub(self.root_column()));
        widths.find(|&width| width > 0).unwrap_or(2)
    }

    fn write_block(&self, text: &mut String, column: usize, entries: &[(&str, New)]) {
        for (key, value) in entries {
            text.push_str(self.source.newline());
            text.extend(std::iter::repeat_n(' ', column));
            text.extend([&self.spell(key, false), ":"]);
            match value {
                New::Empty => {}
                New::Literal(literal) => text.extend([" ", literal]),
                New::Text(value) => text.extend([" ", &self.spell(value, false)]),
                New::Mapping(entries) => self.write_block(text, column + self.indent_width(), entries),
            }
        }
    }

    fn flow_entries(&self, entries: &[(&str, New)]) -> String {
        let written = entries.iter().map(|(key, value)| {
            let value = match value {
                New::Empty => "{}".to_owned(),
                New::Literal(literal) => (*literal).to_owned(),
                New::Text(text) => self.spell(text, true).into_owned(),
                New::Mapping(entries) => format!("{{ {} }}", self.flow_entries(entries)),
            };
            format!("{}: {value}", self.spell(key, true))
        });
        written.collect::<Vec<_>>().join(", ")
    }

    /// `text` as a scalar: quoted where YAML needs it, and in a file that is written like JSON.
    fn spell<'t>(&self, text: &'t str, in_flow: bool) -> Cow<'t, str> {
        let sections = self.document.root.map(Node::entries).unwrap_or_default();
        if sections.iter().all(|section| section.key.style() == Some(Style::DoubleQuoted)) {
            double_quote(text).into()
        } else if can_be_plain(text, in_flow) && resolve(text) == Kind::String {
            text.into()
        } else {
            quote(text).into()
        }
    }

    fn has_comment(&self, span: Span) -> bool {
        !self.document.comments_in(span).is_empty()
    }

    fn is_inside_flow(&self, target: &Node) -> bool {
        let offset = target.span.start();
        let mut node = self.document.root;
        while let Some(current) = node.filter(|node| node.span != target.span && !node.is_alias()) {
            if current.is_flow() {
                return true;
            }
            let (entries, items) = (current.entries(), current.items());
            let entry = entries.get(entries.partition_point(|entry| entry.span().end() <= offset));
            node = entry
                .map(|entry| &entry.value)
                .or(items.get(items.partition_point(|item| item.written.end() <= offset)));
        }
        false
    }
}

/// How far a comment line is indented. YAML that was commented out counts from where it would stand again.
fn comment_depth(line: &str) -> Option<usize> {
    let comment = line.trim_start().strip_prefix('#')?;
    let (before, after) = (line.len() - line.trim_start().len(), comment.len() - comment.trim_start().len());
    Some(match comment.split_whitespace().next() {
        // A list need not be indented under its key.
        Some("-") => before + after.max(1),
        Some(word) if word.ends_with(':') => before + after.saturating_sub(1),
        _ => before,
    })
}

/// The characters that quoting and folding leave alone.
fn significant(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| !c.is_whitespace() && !matches!(c, '\'' | '\\'))
}

fn can_be_plain(text: &str, in_flow: bool) -> bool {
    let bytes = text.as_bytes();
    let starts_badly = bytes.first().is_some_and(|first| b"-?:,[]{}#&*!|>'\"%@` ".contains(first));
    let ends_early = (0..bytes.len())
        .any(|at| matches!(bytes[at..], [b':', b' ', ..] | [b' ', b'#', ..] | [b':' | b' '] | [b'\n' | b'\t', ..]));
    !(text.is_empty() || starts_badly || ends_early || in_flow && text.contains([',', '[', ']', '{', '}']))
}

fn quote(text: &str) -> String {
    if text.contains(['\'', '\n']) { double_quote(text) } else { format!("'{text}'") }
}

fn double_quote(text: &str) -> String {
    format!("\"{}\"", escape(text, Style::DoubleQuoted))
}

/// `text` as it is spelt inside a scalar of this style.
pub fn escape(text: &str, style: Style) -> String {
    match style {
        Style::SingleQuoted => text.replace('\'', "''"),
        Style::DoubleQuoted => text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"),
        _ => text.to_owned(),
    }
}

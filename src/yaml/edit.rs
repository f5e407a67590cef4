//! Builds edits that read as if the author had typed them, or declines.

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
            return self.insert_in_flow(mapping, previous, &flow_entries(entries));
        }
        let previous = previous.ok_or(UNUSUAL_LAYOUT)?;
        let column = self.column(previous).ok_or(UNUSUAL_LAYOUT)?;
        let newline = self.source.newline();
        let mut text = String::new();
        if column == self.root_column() && self.has_blank_line_after(previous) {
            text.push_str(newline);
        }
        self.write_block(&mut text, column, entries);
        Ok(Edit::insert(self.end_of_entry(previous, column)?, text))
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
        let mut separator = String::from(",");
        if previous.value.written.is_empty() && self.source.text()[end..].starts_with(':') {
            end += 1;
            separator.insert(0, ' ');
        }
        match self.source.before_on_line(previous.key.written.start()) {
            indent if indent.trim().is_empty() => separator.extend([self.source.newline(), indent]),
            _ => separator.push(' '),
        }
        Ok(Edit::insert(end, separator + text))
    }

    /// The end of the last line of an entry, taking in the comments that are indented under it.
    fn end_of_entry(&self, entry: &Entry, column: usize) -> Result<usize, Declined> {
        if self.keeps_trailing_lines(&entry.value) {
            return Err(UNUSUAL_LAYOUT);
        }
        let mut line = self.source.line_of(entry.span().end());
        while line < self.source.line_count() {
            let next = self.source.line(line + 1);
            if !next.trim_start().starts_with('#') || next.len() - next.trim_start().len() <= column {
                break;
            }
            line += 1;
        }
        Ok(self.source.line_span(line).end())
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

    fn has_blank_line_after(&self, entry: &Entry) -> bool {
        let next = self.source.line_of(entry.span().end()) + 1;
        next < self.source.line_count() && self.source.line(next).trim().is_empty()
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
            text.extend([self.source.newline(), &" ".repeat(column), key, ":"]);
            match value {
                New::Empty => {}
                New::Literal(literal) => text.extend([" ", literal]),
                New::Text(value) => text.extend([" ", &plain_or_quoted(value, false)]),
                New::Mapping(entries) => self.write_block(text, column + self.indent_width(), entries),
            }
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

fn flow_entries(entries: &[(&str, New)]) -> String {
    let written = entries.iter().map(|(key, value)| match value {
        New::Empty => format!("{key}: {{}}"),
        New::Literal(literal) => format!("{key}: {literal}"),
        New::Text(text) => format!("{key}: {}", plain_or_quoted(text, true)),
        New::Mapping(entries) => format!("{key}: {{ {} }}", flow_entries(entries)),
    });
    written.collect::<Vec<_>>().join(", ")
}

fn plain_or_quoted(text: &str, in_flow: bool) -> String {
    if can_be_plain(text, in_flow) && resolve(text) == Kind::String { text.to_owned() } else { quote(text) }
}

fn can_be_plain(text: &str, in_flow: bool) -> bool {
    let starts_badly = text.starts_with(|c| "-?:,[]{}#&*!|>'\"%@` ".contains(c));
    let ends_early =
        text.contains(": ") || text.contains(" #") || text.ends_with([':', ' ']) || text.contains(['\n', '\t']);
    !(text.is_empty() || starts_badly || ends_early || in_flow && text.contains([',', '[', ']', '{', '}']))
}

fn quote(text: &str) -> String {
    if text.contains(['\'', '\n']) { format!("\"{}\"", escape(text, Style::DoubleQuoted)) } else { format!("'{text}'") }
}

/// `text` as it is spelt inside a scalar of this style.
pub fn escape(text: &str, style: Style) -> String {
    match style {
        Style::SingleQuoted => text.replace('\'', "''"),
        Style::DoubleQuoted => text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"),
        _ => text.to_owned(),
    }
}

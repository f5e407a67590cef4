//! The tree.

use super::scalar::{Kind, Scalar, Style};
use crate::diagnostic::Finding;
use crate::source::Span;

#[derive(Debug, Default)]
pub struct Document<'a> {
    /// `None` for an empty file, or one of which nothing could be read.
    pub root: Option<&'a Node<'a>>,
    pub comments: Vec<Comment<'a>>,
    pub problems: Vec<Finding>,
    /// A syntax error cost part of the file; that part is a [`Data::Invalid`] node.
    pub is_damaged: bool,
    /// Sorted spans of the outermost nodes that an alias repeats.
    pub(super) shared: Vec<Span>,
    /// Parser events with aliases expanded, which GitHub limits.
    pub event_count: usize,
}

impl<'a> Document<'a> {
    /// Whether an edit of `span` would also change what an alias stands for.
    pub fn is_shared(&self, span: Span) -> bool {
        let after = self.shared.partition_point(|shared| shared.start() <= span.start());
        after.checked_sub(1).is_some_and(|index| self.shared[index].contains(span))
    }

    /// The comments that start within `span`.
    pub fn comments_in(&self, span: Span) -> &[Comment<'a>] {
        let index_at = |offset| self.comments.partition_point(|comment| comment.span.start() < offset);
        &self.comments[index_at(span.start())..index_at(span.end())]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Comment<'a> {
    /// From the `#` to the end of the line.
    pub span: Span,
    /// What follows the `#`.
    pub text: &'a str,
}

impl Comment<'_> {
    /// The place in the file of a range of [`Comment::text`].
    pub fn span_of(&self, range: Span) -> Span {
        range.shifted(self.span.start() + 1)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    pub data: Data<'a>,
    /// The node's text, with its quotes or brackets. For an alias, the anchored text.
    pub span: Span,
    /// Where the node stands: `span`, or the `*name` of an alias.
    pub written: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum Data<'a> {
    Scalar(Scalar<'a>),
    Sequence {
        items: &'a [Node<'a>],
        is_flow: bool,
    },
    Mapping {
        entries: &'a [Entry<'a>],
        is_flow: bool,
    },
    /// Already reported as a problem; nothing is known of it.
    Invalid,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    name: &'a str,
    pub key: Node<'a>,
    pub value: Node<'a>,
}

impl<'a> Entry<'a> {
    pub(super) fn new(key: Node<'a>, value: Node<'a>) -> Self {
        Self { name: key.text().unwrap_or_default(), key, value }
    }

    /// The key's text; empty if the key is no scalar.
    pub fn name(&self) -> &'a str {
        self.name
    }

    #[inline]
    pub fn is_named(&self, name: &str) -> bool {
        // The first byte settles most pairs of one length, without a call.
        self.name.len() == name.len() && self.name.bytes().next() == name.bytes().next() && self.name == name
    }

    pub fn span(&self) -> Span {
        Span::new(self.key.written.start(), self.value.written.end().max(self.key.written.end()))
    }
}

impl<'a> Node<'a> {
    pub fn scalar(&self) -> Option<&Scalar<'a>> {
        match &self.data {
            Data::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    /// A scalar's text; empty for null.
    pub fn text(&self) -> Option<&'a str> {
        self.scalar().map(|scalar| if scalar.kind == Kind::Null { "" } else { scalar.text })
    }

    pub fn kind(&self) -> Option<Kind> {
        self.scalar().map(|scalar| scalar.kind)
    }

    pub fn as_bool(&self) -> Option<bool> {
        self.scalar().filter(|scalar| scalar.kind == Kind::Bool).map(|scalar| scalar.text.eq_ignore_ascii_case("true"))
    }

    pub fn as_number(&self) -> Option<f64> {
        self.scalar().filter(|scalar| scalar.kind == Kind::Number).and_then(|scalar| super::parse_number(scalar.text))
    }

    pub fn has_expression(&self) -> bool {
        self.scalar().is_some_and(|scalar| scalar.has_expression)
    }

    pub fn is_null(&self) -> bool {
        self.kind() == Some(Kind::Null)
    }

    pub fn is_mapping(&self) -> bool {
        matches!(self.data, Data::Mapping { .. })
    }

    pub fn is_sequence(&self) -> bool {
        matches!(self.data, Data::Sequence { .. })
    }

    pub fn is_invalid(&self) -> bool {
        matches!(self.data, Data::Invalid)
    }

    pub fn is_flow(&self) -> bool {
        matches!(self.data, Data::Sequence { is_flow: true, .. } | Data::Mapping { is_flow: true, .. })
    }

    pub fn is_alias(&self) -> bool {
        self.written != self.span
    }

    /// A sequence's items; none for other nodes.
    pub fn items(&self) -> &'a [Node<'a>] {
        match self.data {
            Data::Sequence { items, .. } => items,
            _ => &[],
        }
    }

    /// A sequence's items, or the node itself where GitHub takes one value for a list of one.
    pub fn one_or_many(&'a self) -> &'a [Node<'a>] {
        match self.data {
            Data::Scalar(_) if !self.is_null() => std::slice::from_ref(self),
            _ => self.items(),
        }
    }

    /// A mapping's entries; none for other nodes.
    pub fn entries(&self) -> &'a [Entry<'a>] {
        match self.data {
            Data::Mapping { entries, .. } => entries,
            _ => &[],
        }
    }

    #[inline]
    pub fn entry(&self, key: &str) -> Option<&'a Entry<'a>> {
        self.entries().iter().find(|entry| entry.is_named(key))
    }

    pub fn get(&self, key: &str) -> Option<&'a Node<'a>> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// The place in the file of a range of a scalar's value.
    pub fn span_of(&self, range: Span) -> Span {
        self.scalar().map_or(self.span, |scalar| scalar.span_of(self.span, range))
    }

    /// Where to point at the node: a scalar's text without its quotes, or a block collection's first key.
    pub fn focus(&self) -> Span {
        match self.data {
            Data::Scalar(scalar) if scalar.is_quoted() && self.span.len() > 2 => {
                Span::new(self.span.start() + 1, self.span.end() - 1)
            }
            Data::Mapping { entries: [first, ..], is_flow: false } => first.key.written,
            Data::Sequence { items: [first, ..], is_flow: false } if !first.is_alias() => first.focus(),
            _ => self.span,
        }
    }

    pub fn style(&self) -> Option<Style> {
        self.scalar().map(|scalar| scalar.style)
    }

    /// What the node is, to follow "this is".
    pub fn describe(&self) -> &'static str {
        match (self.data, self.kind()) {
            (Data::Sequence { .. }, _) => "a list",
            (Data::Mapping { .. }, _) => "a mapping",
            (_, Some(Kind::Null)) => "empty",
            (_, Some(Kind::Bool)) => "a boolean",
            (_, Some(Kind::Number)) => "a number",
            _ => "text",
        }
    }
}

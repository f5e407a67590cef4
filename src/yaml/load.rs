//! Builds the tree from granit-parser's events. Only `input` and `syntax_error` also name that crate.

use bumpalo::Bump;
use granit_parser::{Event, Parser, ScalarStyle, ScanError, StructureStyle, Tag};

use super::comments::Comments;
use super::input::Text;
use super::node::{Data, Document, Entry, Node};
use super::scalar::{self, Kind, Scalar, ScalarMap, Style};
use crate::diagnostic::{Finding, Message, Severity};
use crate::source::Span;
use crate::text::phrase::Code;

/// Our limits lie above GitHub's, which the schema reports; past ours, the file is not read.
pub(super) const MAX_DEPTH: usize = 100;
const MAX_NODES: usize = 200_000;
const MAX_EXPANDED_BYTES: usize = 6 << 20;

pub(super) enum Failure {
    Syntax { error: ScanError, open_flow: Option<usize> },
    Limit(Span, String),
}

/// What a node weighs with its aliases expanded.
#[derive(Clone, Copy, Default)]
struct Weight {
    events: usize,
    bytes: usize,
    depth: usize,
}

struct Open {
    first_child: usize,
    start: usize,
    is_mapping: bool,
    is_flow: bool,
    anchor: usize,
    before: Weight,
    depth_below: usize,
}

struct Loader<'a, 't> {
    /// The file as saved; the parser may be reading a repaired copy with the same offsets.
    original: &'a str,
    /// Starts of the keys whose values were blanked out after a syntax error.
    blanked: &'t [usize],
    arena: &'a Bump,
    document: Document<'a>,
    comments: Comments<'a, 't>,
    /// The first `$` that is not before the last scalar.
    next_dollar: usize,
    children: Vec<Node<'a>>,
    open: Vec<Open>,
    anchors: Vec<Option<(Node<'a>, Weight)>>,
    total: Weight,
}

pub(super) fn parse<'a>(
    original: &'a str,
    text: &str,
    blanked: &[usize],
    arena: &'a Bump,
) -> Result<Document<'a>, Failure> {
    let options = granit_parser::options! {
        emit_unresolved_aliases: true,
        block_scalar_eof_without_line_feed: true,

        flow_nesting_limit: MAX_DEPTH + 1,
        block_nesting_limit: MAX_DEPTH + 1,
    };
    let mut loader = Loader {
        original,
        blanked,
        arena,
        document: Document::default(),
        comments: Comments::new(original, text),
        next_dollar: 0,
        children: Vec::with_capacity(64),
        open: Vec::with_capacity(12),
        anchors: Vec::new(),
        total: Weight::default(),
    };
    let mut parser = Parser::with_options(Text::new(text), options);
    // An event is large, so it is read where it lies.
    while let Some(event) = &parser.next() {
        let (event, span) = event.as_ref().map_err(|error| {
            let open_flow = loader.open.last().filter(|open| open.is_flow).map(|open| open.start);
            Failure::Syntax { error: error.clone(), open_flow }
        })?;
        let range = span.byte_range().unwrap_or_default();
        loader.take(event, Span::new(range.start, range.end))?;
    }
    Ok(loader.finish())
}

impl<'a> Loader<'a, '_> {
    fn take(&mut self, event: &Event, span: Span) -> Result<(), Failure> {
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let weight = Weight { events: 1, bytes: value.len(), depth: 0 };
                self.weigh(weight, span)?;
                self.scalar(value, style, span);
                if tag.is_some() || span.is_empty() {
                    self.revise(tag.as_deref());
                }
                self.close(*anchor_id, weight);
            }
            Event::SequenceStart { style, anchor_id, tag, .. } => {
                self.start(false, *style, *anchor_id, tag.as_deref(), span)?
            }
            Event::MappingStart { style, anchor_id, tag, .. } => {
                self.start(true, *style, *anchor_id, tag.as_deref(), span)?
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(span),
            Event::Alias { anchor_id, .. } => self.alias(*anchor_id, span)?,
            Event::UnresolvedAlias { name, .. } => {
                let message = format!("the alias {} names no anchor above it", Code(&format!("*{name}")));
                self.problem(span, message)
                    .help("define it first with `&name`, or put a value that starts with `*` in quotes");
                self.push_invalid(span)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn scalar(&mut self, value: &str, style: &ScalarStyle, mut span: Span) {
        let style = match style {
            ScalarStyle::SingleQuoted { .. } => Style::SingleQuoted,
            ScalarStyle::DoubleQuoted { .. } => Style::DoubleQuoted,
            ScalarStyle::Literal { .. } => Style::Literal,
            ScalarStyle::Folded { .. } => Style::Folded,
            _ => Style::Plain,
        };
        let kind = if style == Style::Plain { scalar::resolve(value) } else { Kind::String };
        let mut raw = self.original.get(span.range()).unwrap_or_default();
        let scalar = Scalar { text: "", kind, style, has_expression: false, map: None };
        if scalar.is_block() {
            raw = raw.trim_end_matches([' ', '\t', '\r', '\n']);
            span = Span::new(span.start(), span.start() + raw.len());
        } else if scalar.is_quoted() {
            raw = raw.get(1..raw.len().saturating_sub(1)).unwrap_or_default();
        }
        let (text, map) = if std::ptr::eq(raw, value) || raw == value || span.is_empty() {
            (raw, None)
        } else {
            let text = &*self.arena.alloc_str(value);
            (text, Some(&*self.arena.alloc(ScalarMap::new(&Scalar { text, ..scalar }, raw, self.arena))))
        };
        let has_expression = (map.is_some() || self.has_dollar(span)) && scalar::find_opener(text).is_some();
        self.comments.pass(span);
        self.push(Data::Scalar(Scalar { text, map, has_expression, ..scalar }), span);
    }

    /// Applies its tag to the last scalar, or voids it if it stands for a value that was blanked.
    #[cold]
    fn revise(&mut self, tag: Option<&Tag>) {
        let Some(mut node) = self.children.pop() else { return };
        node.data = match (node.data, tag) {
            (Data::Scalar(scalar), Some(tag)) => self.tagged(scalar, tag, node.span),
            _ if self.children.last().is_some_and(|key| self.blanked.contains(&key.span.start())) => Data::Invalid,
            (data, _) => data,
        };
        self.children.push(node);
    }

    /// Few scalars have a `$`, so one search of the file serves many.
    fn has_dollar(&mut self, span: Span) -> bool {
        if self.next_dollar < span.start() {
            let rest = self.original.as_bytes().get(span.start()..).unwrap_or_default();
            self.next_dollar = span.start() + memchr::memchr(b'$', rest).unwrap_or(rest.len());
        }
        self.next_dollar < span.end()
    }

    fn tagged(&mut self, scalar: Scalar<'a>, tag: &Tag, span: Span) -> Data<'a> {
        let is_plain = scalar.style == Style::Plain;
        let fits = match tag.core_suffix() {
            Some("str") => return Data::Scalar(Scalar { kind: Kind::String, ..scalar }),
            Some("null") => scalar.kind == Kind::Null,
            Some("bool") => scalar.kind == Kind::Bool,
            Some("float") => scalar.kind == Kind::Number,
            Some("int") => scalar.kind == Kind::Number && !scalar.text.contains('.'),
            _ => {
                self.problem(span, format!("GitHub does not support the YAML tag {}", Code(&tag.original())))
                    .help("YAML reads a leading `!` as a tag: put the value in quotes, or an expression in `${{ }}`");
                return Data::Invalid;
            }
        };
        if fits && is_plain {
            return Data::Scalar(scalar);
        }
        self.problem(span, format!("this value does not fit its tag {}", Code(&tag.original()))).help("remove the tag");
        Data::Invalid
    }

    fn start(
        &mut self,
        is_mapping: bool,
        style: StructureStyle,
        anchor: usize,
        tag: Option<&Tag>,
        span: Span,
    ) -> Result<(), Failure> {
        if let Some(tag) = tag.filter(|tag| !matches!(tag.core_suffix(), Some("map" | "seq"))) {
            self.problem(span, format!("GitHub does not support the YAML tag {}", Code(&tag.original())))
                .help("remove the tag");
        }
        let before = self.total;
        self.weigh(Weight { events: 2, bytes: 0, depth: 1 }, span)?;
        let is_flow = style == StructureStyle::Flow;
        self.open.push(Open {
            first_child: self.children.len(),
            start: span.start(),
            is_mapping,
            is_flow,
            anchor,
            before,
            depth_below: 0,
        });
        Ok(())
    }

    fn end(&mut self, closer: Span) {
        let Some(open) = self.open.pop() else { return };
        let children = &self.children[open.first_child..];
        // A block collection's end event stands at the next token, past comments and blank lines.
        let end = match children.iter().rev().take(2).map(|child| child.written.end()).max() {
            Some(last) if !open.is_flow || closer.is_empty() => last,
            _ => closer.end(),
        };
        let is_flow = open.is_flow;
        let data = if open.is_mapping {
            let entries = children.chunks_exact(2).map(|pair| Entry::new(pair[0], pair[1]));
            Data::Mapping { entries: self.arena.alloc_slice_fill_iter(entries), is_flow }
        } else {
            Data::Sequence { items: self.arena.alloc_slice_copy(children), is_flow }
        };
        self.children.truncate(open.first_child);
        self.push(data, Span::new(open.start, end));
        let (events, bytes) = (self.total.events - open.before.events, self.total.bytes - open.before.bytes);
        self.close(open.anchor, Weight { events, bytes, depth: open.depth_below + 1 });
    }

    #[cold]
    fn alias(&mut self, anchor: usize, span: Span) -> Result<(), Failure> {
        let Some(&Some((node, weight))) = self.anchors.get(anchor) else {
            self.problem(span, "this alias stands inside the node that it repeats, so it never ends")
                .help("write the value out");
            return self.push_invalid(span);
        };
        self.weigh(weight, span)?;
        self.document.shared.push(node.span);
        self.children.push(Node { written: span, ..node });
        self.close(0, weight);
        Ok(())
    }

    fn weigh(&mut self, weight: Weight, span: Span) -> Result<(), Failure> {
        self.total.events += weight.events;
        self.total.bytes += weight.bytes;
        let excess = if self.open.len() + weight.depth > MAX_DEPTH {
            format!("is nested more than {MAX_DEPTH} levels deep")
        } else if self.total.events > MAX_NODES {
            format!("holds more than {MAX_NODES} nodes once its aliases are expanded")
        } else if self.total.bytes > MAX_EXPANDED_BYTES {
            format!("holds more than {} MiB of text once its aliases are expanded", MAX_EXPANDED_BYTES >> 20)
        } else {
            return Ok(());
        };
        Err(Failure::Limit(span, excess))
    }

    #[inline(always)]
    fn push(&mut self, data: Data<'a>, span: Span) {
        self.children.push(Node { data, span, written: span });
    }

    /// Tells the last node's anchor and its parent what it weighs.
    #[inline]
    fn close(&mut self, anchor: usize, weight: Weight) {
        if anchor != 0 {
            self.anchors.resize(self.anchors.len().max(anchor + 1), None);
            self.anchors[anchor] = self.children.last().map(|&node| (node, weight));
        }
        if let Some(parent) = self.open.last_mut() {
            parent.depth_below = parent.depth_below.max(weight.depth);
        }
    }

    fn push_invalid(&mut self, span: Span) -> Result<(), Failure> {
        self.push(Data::Invalid, span);
        self.weigh(Weight { events: 1, ..Weight::default() }, span)
    }

    #[cold]
    fn problem(&mut self, span: Span, message: impl Into<Message>) -> &mut Finding {
        self.document.problems.push_mut(Finding::new(super::RULE, Severity::Error, span, message))
    }

    fn finish(mut self) -> Document<'a> {
        let mut roots = std::mem::take(&mut self.children).into_iter().filter(|root| !root.span.is_empty());
        self.document.root = roots.next().map(|root| &*self.arena.alloc(root));
        if let Some(second) = roots.next() {
            self.problem(second.focus(), "a second YAML document starts here, and GitHub reads only files with one")
                .help("remove the `---` above it, or move it to a file of its own");
        }
        self.document.event_count = self.total.events;
        self.document.comments = self.comments.finish();
        self.document.shared.sort_by_key(|span| (span.start(), std::cmp::Reverse(span.end())));
        self.document.shared.dedup_by(|inner, outer| outer.contains(*inner));
        self.document
    }
}

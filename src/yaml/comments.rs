//! Finds the comments between the scalars, which costs far less than having the parser report them.

use super::node::Comment;
use crate::source::{BOM, Span};

pub(super) struct Comments<'a, 't> {
    original: &'a str,
    /// What the parser reads: the original, or a repaired copy with the same offsets.
    text: &'t str,
    /// The first `#` that has not been looked at; the end of the text if there is none.
    next: usize,
    found: Vec<Comment<'a>>,
}

impl<'a, 't> Comments<'a, 't> {
    pub fn new(original: &'a str, text: &'t str) -> Self {
        let mut comments = Self { original, text, next: 0, found: Vec::new() };
        comments.seek(0);
        comments
    }

    /// Takes the comments before a scalar, and passes over it. Scalars come in written order.
    #[inline]
    pub fn pass(&mut self, scalar: Span) {
        if self.next < scalar.end() {
            self.catch_up(scalar);
        }
    }

    fn catch_up(&mut self, scalar: Span) {
        while self.next < scalar.start() {
            self.take();
        }
        if self.next < scalar.end() {
            self.seek(scalar.end());
        }
    }

    pub fn finish(mut self) -> Vec<Comment<'a>> {
        self.pass(Span::empty(self.text.len()));
        self.found
    }

    fn seek(&mut self, from: usize) {
        self.next = memchr::memchr(b'#', &self.text.as_bytes()[from..]).map_or(self.text.len(), |at| from + at);
    }

    fn take(&mut self) {
        let (before, rest) = self.text.split_at(self.next);
        // An anchor or a tag may have a `#` in its name.
        if !before.chars().next_back().is_none_or(|last| last.is_ascii_whitespace() || last == BOM) {
            return self.seek(self.next + 1);
        }
        let end = self.next + memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        // A `#` that touched a quote was moved one byte on in the repaired copy.
        let start = self.next - usize::from(self.original.as_bytes()[self.next] != b'#');
        let text = self.original.get(start + 1..end).unwrap_or_default();
        self.found.push(Comment { span: Span::new(start, end), text });
        self.seek(end);
    }
}

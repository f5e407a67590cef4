//! The lexical side: words, quotes, expansions, comments and here-documents.

use bumpalo::collections::String as ArenaString;

use super::parser::{Document, Parser};
use super::script::{Expansion, Quoting, Word, name_length};
use crate::expr::Template;
use crate::source::Span;
use crate::text::all_bytes_but;

/// The bytes that go on with a word and mean nothing else.
const IS_ORDINARY: [bool; 256] = all_bytes_but(b" \t\r\n;&|()<>'\"\\$`");
/// Likewise in text that expands, where none of these can be its end.
const IS_LITERAL: [bool; 256] = all_bytes_but(b"\n}\"\\$`");

impl<'a> Parser<'a> {
    /// Skips spaces, continued lines and a comment.
    #[inline]
    pub(super) fn skip_blanks(&mut self) {
        loop {
            match self.rest() {
                [b' ' | b'\t' | b'\r', ..] => self.at += 1,
                [b'\\', b'\n', ..] => self.at += 2,
                [b'#', ..] => self.verbatim(b'\n', Quoting::Inert),
                _ => return,
            }
        }
    }

    #[inline]
    pub(super) fn word(&mut self) -> Option<Word<'a>> {
        self.skip_blanks();
        let start = self.at;
        self.skip_ordinary();
        let text = if matches!(self.rest(), [] | [b' ' | b'\n', ..]) {
            &self.text[start..self.at]
        } else {
            self.rest_of_word(start)
        };
        (self.at > start).then(|| Word { range: Span::new(start, self.at), text })
    }

    fn skip_ordinary(&mut self) {
        self.at += self.rest().iter().take_while(|&&byte| IS_ORDINARY[usize::from(byte)]).count();
    }

    /// Reads on through quotes and expansions, and gives the word's text.
    #[inline(never)]
    fn rest_of_word(&mut self, start: usize) -> &'a str {
        let first_quote = self.quotes.len();
        loop {
            self.skip_ordinary();
            match self.rest() {
                [b'\'', ..] => {
                    self.quotes.push(self.at);
                    self.at += 1;
                    self.verbatim(b'\'', Quoting::Single);
                    let closer = self.close_quote();
                    self.quotes.push(closer);
                }
                [b'"', ..] => {
                    self.quotes.push(self.at);
                    self.at += 1;
                    self.expanding(b'"', self.text.len(), Quoting::Double);
                    let closer = self.close_quote();
                    self.quotes.push(closer);
                }
                [b'\\', ..] => self.skip_escape(),
                [b'$', b'\'', ..] => self.skip_escaped_string(),
                [b'`', ..] if self.in_backticks => break,
                [b'$' | b'`', ..] => self.expansion(Quoting::Bare),
                [b'<' | b'>', b'(', ..] => {
                    self.at += 2;
                    self.substitution(")");
                }
                // An array, or an extended glob.
                [b'(', ..] if self.text[start..self.at].ends_with(['=', '?', '*', '+', '@', '!']) => {
                    self.skip_parentheses()
                }
                _ => break,
            }
        }
        let text = self.without(start, &self.quotes[first_quote..]);
        self.quotes.truncate(first_quote);
        text
    }

    fn close_quote(&mut self) -> usize {
        let at = self.at;
        if self.rest().is_empty() {
            self.give_up()
        } else {
            self.at += 1
        }
        at
    }

    /// The text from `start` to here, less the bytes at `quotes`.
    fn without(&self, start: usize, quotes: &[usize]) -> &'a str {
        match *quotes {
            [] => &self.text[start..self.at],
            [open, close] if open == start && close + 1 == self.at => &self.text[open + 1..close],
            _ => {
                let mut text = ArenaString::with_capacity_in(self.at - start, self.arena);
                let mut copied = start;
                for &quote in quotes.iter().chain(&[self.at]) {
                    text.push_str(self.text.get(copied..quote).unwrap_or_default());
                    copied = quote + 1;
                }
                text.into_bump_str()
            }
        }
    }

    fn skip_escape(&mut self) {
        // GitHub fills in `${{ }}` before the shell sees the backslash.
        let is_template = self.rest()[1..].starts_with(Template::OPENER.as_bytes());
        self.at += 1;
        if !(is_template && self.template(Quoting::Inert)) {
            self.at = self.text.ceil_char_boundary(self.at + 1);
        }
    }

    fn skip_escaped_string(&mut self) {
        self.at += 2;
        while !matches!(self.rest(), [] | [b'\'', ..]) {
            if self.rest()[0] == b'\\' {
                self.skip_escape();
            } else if !self.template(Quoting::Inert) {
                self.at += 1;
            }
        }
        self.close_quote();
    }

    /// Moves on to `closer` through text in which only `${{ }}` means anything.
    #[inline(never)]
    fn verbatim(&mut self, closer: u8, quoting: Quoting) {
        loop {
            self.at += memchr::memchr2(closer, b'$', self.rest()).unwrap_or(self.rest().len());
            if !self.rest().starts_with(b"$") {
                return;
            }
            if !self.template(quoting) {
                self.at += 1;
            }
        }
    }

    /// Moves on to `closer`, or to `end`, through text in which `$`, backticks and backslashes work.
    fn expanding(&mut self, closer: u8, end: usize, quoting: Quoting) {
        while self.at < end {
            match self.rest()[0] {
                byte if byte == closer => return,
                b'\\' => self.skip_escape(),
                b'`' if self.in_backticks => self.at += 1,
                b'$' | b'`' => self.expansion(quoting),
                _ => {
                    let rest = &self.text.as_bytes()[self.at + 1..end];
                    self.at += 1 + rest.iter().take_while(|&&byte| IS_LITERAL[usize::from(byte)]).count();
                }
            }
        }
    }

    fn template(&mut self, quoting: Quoting) -> bool {
        if !self.rest().starts_with(Template::OPENER.as_bytes()) {
            return false;
        }
        let start = self.at;
        match Template::closed_length(&self.text[start..]) {
            Some(length) => self.at += length,
            None => self.give_up(),
        }
        self.expansions.push(Expansion { range: Span::new(start, self.at), variable: None, quoting });
        true
    }

    fn expansion(&mut self, quoting: Quoting) {
        let start = self.at;
        if self.template(quoting) {
            return;
        }
        if self.eat("`") {
            return self.substitution("`");
        }
        self.at += 1;
        if self.rest().starts_with(b"((") {
            return self.skip_parentheses();
        }
        if self.eat("(") {
            return self.substitution(")");
        }
        let is_braced = self.eat("{");
        let name = &self.text[self.at..self.at + name_length(&self.text[self.at..])];
        self.at += name.len();
        if !name.is_empty() || is_braced {
            self.expansions.push(Expansion { range: Span::new(start, self.at), variable: Some(name), quoting });
        }
        if is_braced {
            self.nested(|parser| parser.expanding(b'}', parser.text.len(), Quoting::Inert));
            self.close_quote();
        }
    }

    /// Skips `( )` that hold no commands of their own: arithmetic, an array, a pattern.
    pub(super) fn skip_parentheses(&mut self) {
        self.nested(|parser| {
            let mut open = 0;
            loop {
                match parser.rest() {
                    [] => return parser.give_up(),
                    [b'(', ..] => open += 1,
                    [b')', ..] => open -= 1,
                    [b'\n' | b'|' | b'&' | b';' | b'<' | b'>', ..] => {}
                    _ => {
                        let start = parser.at;
                        if parser.word().is_none() && parser.at == start {
                            return parser.give_up();
                        }
                        continue;
                    }
                }
                parser.at += 1;
                if open == 0 {
                    return;
                }
            }
        });
    }

    /// Reads a here-document's body and the line that ends it.
    pub(super) fn document_body(&mut self, document: &Document) -> Span {
        let start = self.at;
        let closing = self.text[start..].split_inclusive('\n').find(|line| line.trim() == document.delimiter);
        let closing = closing.map_or(Span::empty(self.text.len()), |line| Span::of_slice(self.text, line));
        while self.at < closing.start() {
            if document.expands {
                self.expanding(b'\n', closing.start(), Quoting::Document);
            } else {
                self.verbatim(b'\n', Quoting::Inert);
            }
            self.eat("\n");
        }
        self.at = self.at.max(closing.end());
        Span::new(start, closing.start())
    }
}

//! Hands the text to the parser by bytes and in long runs, where its own input goes by characters and words.

use granit_parser::input::is_flow;
use granit_parser::{BorrowedInput, Input, StrInput};

use crate::text::all_bytes_but;

pub(super) struct Text<'a> {
    text: &'a str,
    at: usize,
    is_ascii: bool,
}

impl<'a> Text<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, is_ascii: text.is_ascii() }
    }

    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        self.at += bytes;
        &self.text[self.at - bytes..self.at]
    }

    #[cold]
    fn decode(&self, n: usize) -> char {
        self.text[self.at..].chars().nth(n).unwrap_or('\0')
    }

    fn line(&self) -> &'a str {
        let length = memchr::memchr3(b'\n', b'\r', 0, self.rest()).unwrap_or(self.rest().len());
        &self.text[self.at..self.at + length]
    }

    /// Moves on by `bytes`, and counts the characters on the way.
    #[inline]
    fn skip_bytes(&mut self, bytes: usize) -> usize {
        let skipped = self.take(bytes);
        if self.is_ascii || skipped.is_ascii() { bytes } else { skipped.chars().count() }
    }
}

/// The bytes that go on with a plain scalar wherever they stand in it: in a block, and in a flow collection.
const IS_ORDINARY: [[bool; 256]; 2] = [all_bytes_but(b"\0\t\n\r:#"), all_bytes_but(b"\0\t\n\r:#,[]{}")];

impl Input for Text<'_> {
    fn lookahead(&mut self, _: usize) {}

    fn buflen(&self) -> usize {
        self.bufmaxlen()
    }

    /// There is no buffer; the parser only sizes its own by this.
    fn bufmaxlen(&self) -> usize {
        128
    }

    fn raw_read_ch(&mut self) -> char {
        let character = self.peek();
        self.skip();
        character
    }

    fn raw_read_non_breakz_ch(&mut self) -> Option<char> {
        (!self.next_is_breakz()).then(|| self.raw_read_ch())
    }

    #[inline]
    fn skip(&mut self) {
        match self.text.as_bytes().get(self.at) {
            Some(byte) if byte.is_ascii() => self.at += 1,
            Some(byte) => self.at += byte.leading_ones() as usize,
            None => {}
        }
    }

    fn skip_n(&mut self, count: usize) {
        (0..count).for_each(|_| self.skip());
    }

    #[inline]
    fn peek(&self) -> char {
        match self.text.as_bytes().get(self.at) {
            Some(&byte) if byte.is_ascii() => byte.into(),
            _ => self.decode(0),
        }
    }

    #[inline]
    fn peek_nth(&self, n: usize) -> char {
        match self.rest().get(..=n) {
            Some(bytes) if bytes.iter().all(u8::is_ascii) => bytes[n].into(),
            _ => self.decode(n),
        }
    }

    fn byte_offset(&self) -> Option<usize> {
        Some(self.at)
    }

    fn slice_bytes(&self, start: usize, end: usize) -> Option<&str> {
        self.slice_borrowed(start, end)
    }

    fn next_is_blank(&self) -> bool {
        matches!(self.byte(0), b' ' | b'\t')
    }

    fn next_is_break(&self) -> bool {
        matches!(self.byte(0), b'\n' | b'\r')
    }

    fn next_is_blank_or_break(&self) -> bool {
        matches!(self.byte(0), b' ' | b'\t' | b'\n' | b'\r')
    }

    fn next_is_blank_or_breakz(&self) -> bool {
        ends_word(self.byte(0), false)
    }

    fn next_can_be_plain_scalar(&self, in_flow: bool) -> bool {
        match self.byte(0) {
            b':' => !ends_word(self.byte(1), in_flow),
            byte => !(in_flow && is_flow(byte.into())),
        }
    }

    fn next_is_z(&self) -> bool {
        self.at >= self.text.len()
    }

    fn skip_while_non_breakz(&mut self) -> usize {
        let line = self.line();
        // With no early exit, this compiles to vector instructions.
        if line.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~')) {
            return self.take(line.len()).len();
        }
        let mut rest = StrInput::new(line);
        let characters = rest.skip_while_non_breakz();
        self.at += rest.byte_offset().unwrap_or_default();
        characters
    }

    fn fetch_block_scalar_line(&mut self, out: &mut String) -> usize {
        let line = self.line();
        // The parser starts each block with no room.
        out.reserve(if out.is_empty() { 512 } else { 0 });
        out.push_str(line);
        self.skip_bytes(line.len())
    }

    fn take_quoted_scalar_ascii_chunk(&mut self, is_single: bool) -> &str {
        let ends = if is_single { [b'\'', b'\''] } else { [b'"', b'\\'] };
        self.take(
            self.rest()
                .iter()
                .take_while(|&&byte| byte.is_ascii_graphic() && byte != ends[0] && byte != ends[1])
                .count(),
        )
    }

    /// Takes all the words on the line that belong to the scalar, with the spaces between them.
    #[inline]
    fn skip_plain_scalar_chunk(&mut self, _: usize, in_flow: bool) -> (bool, usize) {
        let (rest, is_ordinary) = (self.rest(), &IS_ORDINARY[usize::from(in_flow)]);
        let mut at = 0;
        loop {
            at += rest[at..].iter().take_while(|&&byte| is_ordinary[usize::from(byte)]).count();
            match rest[at..] {
                [b':', next, ..] if !ends_word(next, in_flow) => at += 1,
                [b'#', ..] if !rest[..at].ends_with(b" ") => at += 1,
                _ => break,
            }
        }
        let spaces = rest[..at].iter().rev().take_while(|&&byte| byte == b' ').count();
        (true, self.skip_bytes(at - spaces))
    }
}

impl<'a> BorrowedInput<'a> for Text<'a> {
    fn slice_borrowed(&self, start: usize, end: usize) -> Option<&'a str> {
        self.text.get(start..end)
    }
}

fn ends_word(byte: u8, in_flow: bool) -> bool {
    matches!(byte, 0 | b'\t' | b'\n' | b'\r' | b' ') || in_flow && is_flow(byte.into())
}

#[cfg(test)]
mod tests {
    use granit_parser::Parser;

    use super::*;

    #[test]
    fn the_parser_reads_what_it_reads_from_its_own_input() {
        let pieces = [
            "a", "key", "b c", " ", "  ", "\t", "\n", "\n  ", "\r\n", "\r", ": ", ":", "- ", "-", "#", " # note", ",",
            "[", "]", "{", "}", "'", "\"", "\\", "|\n ", ">-\n  ", "&x ", "*x", "!t ", "? ", "---", "...", "%", "é",
            "日本", "😀", "\0", "\u{1}", "\u{7f}", "\u{85}", "\u{feff}", "\u{fffe}",
        ];
        let mut rng = fastrand::Rng::with_seed(1);
        let mut valid = 0;
        for _ in 0..20_000 {
            let text = String::from_iter((0..rng.usize(1..14)).map(|_| pieces[rng.usize(..pieces.len())]));
            let expected: Vec<_> = Parser::new_from_str(&text).collect();
            let found: Vec<_> = Parser::new(Text::new(&text)).collect();
            assert_eq!(format!("{found:?}"), format!("{expected:?}"), "{text:?}");
            valid += usize::from(expected.iter().all(Result::is_ok));
        }
        assert!(valid > 2_000, "only {valid} texts were YAML");
    }
}

//! Splits an expression into tokens.

use super::ast::Comparison;
use super::parser::ParseError;
use crate::source::Span;
use crate::text::all_bytes_but;
use crate::text::phrase::Code;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token {
    Name,
    /// With its quotes.
    String,
    Number(f64),
    Compare(Comparison),
    And,
    Or,
    /// One of `( ) [ ] , . * !`
    Mark(u8),
    End,
}

pub(super) struct Lexer<'a> {
    /// The scalar up to the end of the expression.
    text: &'a str,
    at: usize,
    follows_value: bool,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str, range: Span) -> Self {
        Self { text: &text[..range.end()], at: range.start(), follows_value: false }
    }

    /// Takes a `.name` that follows at once, as it does in nearly every path, and gives the name's place.
    pub(super) fn property(&mut self) -> Option<Span> {
        let [b'.', b'a'..=b'z' | b'A'..=b'Z' | b'_', rest @ ..] = &self.text.as_bytes()[self.at..] else { return None };
        let start = self.at + 1;
        self.at = start + 1 + name_length(rest);
        Some(Span::new(start, self.at))
    }

    pub(super) fn next(&mut self) -> Result<(Token, Span), Box<ParseError>> {
        let mut rest = self.text[self.at..].trim_ascii_start();
        if !rest.bytes().next().is_none_or(|first| first.is_ascii_graphic()) {
            rest = rest.trim_start();
        }
        let start = self.text.len() - rest.len();
        let (token, length) = match rest.as_bytes() {
            [] => (Token::End, 0),
            [b'=', b'=', b'=', ..] | [b'!', b'=', b'=', ..] => return Err(unknown(rest, start).into()),
            [b'=', b'=', ..] => (Token::Compare(Comparison::Equal), 2),
            [b'!', b'=', ..] => (Token::Compare(Comparison::NotEqual), 2),
            [b'<', b'=', ..] => (Token::Compare(Comparison::LessOrEqual), 2),
            [b'>', b'=', ..] => (Token::Compare(Comparison::GreaterOrEqual), 2),
            [b'<', ..] => (Token::Compare(Comparison::Less), 1),
            [b'>', ..] => (Token::Compare(Comparison::Greater), 1),
            [b'&', b'&', ..] => (Token::And, 2),
            [b'|', b'|', ..] => (Token::Or, 2),
            [b'.', ..] if self.follows_value => (Token::Mark(b'.'), 1),
            [mark @ (b'(' | b')' | b'[' | b']' | b',' | b'*' | b'!'), ..] => (Token::Mark(*mark), 1),
            [b'\'', ..] => (Token::String, string_length(rest).ok_or_else(|| unclosed_string(rest, start))?),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (Token::Name, name_length(rest.as_bytes())),
            _ => {
                let word = word(rest);
                (Token::Number(super::value::parse_number(word).ok_or_else(|| unknown(rest, start))?), word.len())
            }
        };
        self.at = start + length;
        self.follows_value = matches!(token, Token::Name | Token::String | Token::Mark(b')' | b']' | b'*'));
        Ok((token, Span::new(start, self.at)))
    }
}

const IS_NO_NAME: [bool; 256] = all_bytes_but(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");

fn name_length(rest: &[u8]) -> usize {
    rest.iter().position(|&byte| IS_NO_NAME[usize::from(byte)]).unwrap_or(rest.len())
}

fn word(rest: &str) -> &str {
    rest.split(|c: char| c.is_whitespace() || "()[],!<>=&|".contains(c)).next().unwrap_or_default()
}

fn string_length(rest: &str) -> Option<usize> {
    let mut at = 1;
    loop {
        at += rest[at..].bytes().position(|byte| byte == b'\'')? + 1;
        if !rest[at..].starts_with('\'') {
            return Some(at);
        }
        at += 1;
    }
}

#[cold]
fn unclosed_string(rest: &str, start: usize) -> ParseError {
    ParseError::new(Span::new(start, start + rest.trim_end().len()), "this string has no closing `'`")
}

#[cold]
fn unknown(rest: &str, start: usize) -> ParseError {
    let at = |length: usize| Span::new(start, start + length);
    let operators = [("===", "=="), ("!==", "!="), ("=>", ">="), ("=<", "<="), ("=", "=="), ("&", "&&"), ("|", "||")];
    if let Some((written, meant)) = operators.into_iter().find(|(written, _)| rest.starts_with(written)) {
        return ParseError::new(at(written.len()), format!("`{written}` is no operator in an expression"))
            .instead(meant);
    }
    if let Some(length) = rest.strip_prefix('"').and_then(|inner| inner.find('"')) {
        let meant = format!("'{}'", rest[1..=length].replace('\'', "''"));
        return ParseError::new(at(length + 2), "strings in an expression take single quotes, not double")
            .instead(&meant);
    }
    if rest.starts_with("${{") {
        return ParseError::new(at(3), "`${{` cannot open inside an expression")
            .help("close the one before it with `}}`, or drop the inner braces");
    }
    let word = Some(word(rest)).filter(|word| !word.is_empty()).unwrap_or(&rest[..rest.ceil_char_boundary(1)]);
    let error = ParseError::new(at(word.len()), format!("{} has no meaning in an expression", Code(word)));
    match word.as_bytes() {
        [b'+' | b'-' | b'/' | b'%'] => {
            error.help("expressions have no arithmetic; join text with `format()`, or compute in a script")
        }
        [b'?' | b':'] => error.help("write a choice as `condition && 'yes' || 'no'`, or with `case()`"),
        [b'}', ..] => error.help("an expression ends with `}}`"),
        [b'$', ..] => error.help("read an environment variable as `env.NAME`"),
        _ => error,
    }
}

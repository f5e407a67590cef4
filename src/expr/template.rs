//! Finds the `${{ }}` in a scalar, as GitHub does.

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;

use super::ast::{Expr, Kind, Path};
use super::parser::{ParseError, parse};
use crate::source::Span;
use crate::yaml::{self, find_opener};

/// GitHub's limit on an expression, which a scalar with `${{ }}` in it becomes as a whole.
pub const MAX_LENGTH: usize = 21_000;

/// One expression in a scalar.
#[derive(Clone, Copy, Debug)]
pub struct Embedded<'a> {
    /// With its braces, if it has any.
    pub range: Span,
    /// `None` if it does not parse.
    pub expr: Option<&'a Expr<'a>>,
}

#[derive(Debug)]
pub struct Template<'a> {
    pub text: &'a str,
    pub embedded: &'a [Embedded<'a>],
    /// Every expression and subexpression, outer ones first.
    pub nodes: &'a [&'a Expr<'a>],
    whole: Option<&'a Expr<'a>>,
}

impl<'a> Template<'a> {
    pub const OPENER: &'static str = yaml::OPENER;

    /// The length of the `${{ }}` with which `text` starts; `}}` inside a string does not close it.
    pub fn closed_length(text: &str) -> Option<usize> {
        let mut in_string = false;
        let bytes = text.as_bytes();
        let closer = memchr::memchr2_iter(b'\'', b'}', bytes).find(|&at| {
            in_string ^= bytes[at] == b'\'';
            !in_string && bytes[at..].starts_with(b"}}")
        });
        closer.map(|at| at + 2)
    }

    /// Parses text with expressions in it. A condition without braces is one expression.
    pub fn parse(text: &'a str, is_condition: bool, arena: &'a Bump, errors: &mut Vec<ParseError>) -> Self {
        let mut embedded = ArenaVec::new_in(arena);
        let mut add = |range, parsed: Result<Expr<'a>, Box<ParseError>>| {
            let expr = parsed.map(|expr| &*arena.alloc(expr)).map_err(|error| errors.push(*error)).ok();
            embedded.push(Embedded { range, expr });
        };
        let mut at = 0;
        while let Some(start) = find_opener(&text[at..]).map(|found| at + found) {
            let length = Self::closed_length(&text[start..]);
            at = length.map_or(text.len(), |length| start + length);
            let range = Span::new(start, at);
            let inner = Span::new(start + Self::OPENER.len(), at - 2);
            add(
                range,
                match length {
                    None => Err(unclosed(text, start).into()),
                    Some(_) if text[inner.range()].chars().all(char::is_whitespace) => {
                        Err(ParseError::new(range, "this `${{ }}` is empty").into())
                    }
                    Some(_) => parse(text, inner, arena).map_err(|error| blame_opener(text, range, *error).into()),
                },
            );
        }
        if at == 0 && is_condition && !text.trim().is_empty() {
            let range = Span::of_slice(text, text.trim());
            add(range, parse(text, range, arena));
        }
        let mut nodes = ArenaVec::with_capacity_in(embedded.len(), arena);
        embedded.iter().filter_map(|embedded| embedded.expr).for_each(|expr| flatten(expr, &mut nodes));
        Self {
            text,
            whole: whole(text, &embedded),
            embedded: embedded.into_bump_slice(),
            nodes: nodes.into_bump_slice(),
        }
    }

    /// The expression that makes up the whole scalar, and so keeps its type. A last line break is harmless.
    pub fn whole(&self) -> Option<&'a Expr<'a>> {
        self.whole
    }

    /// The text of `${{ 'text' }}`, which GitHub takes as a literal wherever it stands.
    pub fn literal(&self) -> Option<&'a str> {
        self.whole().and_then(Expr::string)
    }

    pub fn is_broken(&self) -> bool {
        self.embedded.iter().any(|embedded| embedded.expr.is_none())
    }

    pub fn paths(&self) -> impl Iterator<Item = Path<'a>> + use<'a> {
        self.nodes.iter().filter_map(|expr| expr.path())
    }

    pub fn calls_status_function(&self) -> bool {
        self.nodes.iter().any(|expr| matches!(expr.kind, Kind::Call(function, _) if function.is_status()))
    }

    /// The text of a subexpression.
    pub fn source_of(&self, expr: &Expr) -> &'a str {
        &self.text[expr.range.range()]
    }

    /// The length of the one expression that GitHub makes of the scalar: `format('text', arguments)`.
    pub fn rewritten_length(&self) -> usize {
        let length = |text: &str| text.encode_utf16().count();
        let inner = |embedded: &Embedded| embedded.expr.map_or(0, |expr| length(self.source_of(expr)));
        if self.whole().is_some() {
            return inner(&self.embedded[0]);
        }
        let escaped = |text: &str| length(text) + text.matches(['\'', '{', '}']).count();
        let (mut total, mut copied) = ("format('')".len(), 0);
        for (index, embedded) in self.embedded.iter().enumerate() {
            total +=
                escaped(&self.text[copied..embedded.range.start()]) + format!("{{{index}}}, ").len() + inner(embedded);
            copied = embedded.range.end();
        }
        total + escaped(&self.text[copied..])
    }
}

fn whole<'a>(text: &str, embedded: &[Embedded<'a>]) -> Option<&'a Expr<'a>> {
    let [only] = embedded else { return None };
    let (before, after) = (&text[..only.range.start()], &text[only.range.end()..]);
    let is_bare = !text[only.range.range()].starts_with(Template::OPENER);
    only.expr.filter(|_| is_bare || before.is_empty() && after.bytes().all(|byte| byte == b'\n'))
}

fn flatten<'a>(expr: &'a Expr<'a>, nodes: &mut ArenaVec<'a, &'a Expr<'a>>) {
    nodes.push(expr);
    expr.children().for_each(|child| flatten(child, nodes));
}

fn unclosed(text: &str, start: usize) -> ParseError {
    let line = text[start..].lines().next().unwrap_or_default();
    let error = ParseError::new(Span::new(start, start + Template::OPENER.len()), "this `${{` is never closed");
    error.help(if line.contains("}}") {
        "a `'` inside it has no partner, so its `}}` is read as part of a string"
    } else {
        "end it with `}}`"
    })
}

/// A `${{` without its `}}` runs on to that of the next expression; the slip is then at the opener.
fn blame_opener(text: &str, range: Span, error: ParseError) -> ParseError {
    let ran_on = text[range.start() + Template::OPENER.len()..range.end()].contains(Template::OPENER);
    let is_nested = text[error.range.start()..].starts_with(Template::OPENER)
        && !text[range.start()..error.range.start()].contains('\n');
    if ran_on && !is_nested { unclosed(&text[..error.range.start().max(range.start())], range.start()) } else { error }
}

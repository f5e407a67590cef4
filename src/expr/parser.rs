//! Parses one expression.

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;

use super::ast::{Expr, Function, Kind, Name, Path};
use super::lexer::{Lexer, Token};
use crate::diagnostic::Message;
use crate::source::Span;
use crate::text::nearest;
use crate::text::phrase::{Code, count};

/// GitHub's limit on the depth of the tree.
pub const MAX_DEPTH: usize = 50;
/// Parentheses add no depth to the tree, so they have a limit of their own.
const MAX_NESTING: usize = 100;

#[derive(Debug)]
pub struct ParseError {
    pub range: Span,
    pub message: Message,
    pub help: Option<&'static str>,
    /// What to write in place of `range`.
    pub replacement: Option<String>,
}

impl ParseError {
    pub(super) fn new(range: Span, message: impl Into<Message>) -> Self {
        Self { range, message: message.into(), help: None, replacement: None }
    }

    pub(super) fn help(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }

    pub(super) fn instead(self, replacement: &str) -> Self {
        Self { replacement: Some(replacement.into()), ..self }
    }
}

type Parsed<'a> = Result<Expr<'a>, Box<ParseError>>;

/// Parses the expression at `range` of `text`.
pub fn parse<'a>(text: &'a str, range: Span, arena: &'a Bump) -> Parsed<'a> {
    let mut lexer = Lexer::new(text, range);
    let (token, span) = lexer.next()?;
    let mut parser = Parser { text, lexer, token, span, previous: Span::empty(range.start()), nesting: 0, arena };
    let expr = parser.or()?;
    if parser.token != Token::End {
        return Err(parser.unexpected("an operator"));
    }
    if range.len() > MAX_DEPTH && depth(&expr) > MAX_DEPTH {
        return Err(too_deep(expr.range));
    }
    Ok(expr)
}

fn keyword(text: &str) -> Option<Kind<'static>> {
    Some(match text {
        "null" => Kind::Null,
        "true" | "false" => Kind::Bool(text == "true"),
        "NaN" => Kind::Number(f64::NAN),
        "Infinity" => Kind::Number(f64::INFINITY),
        _ => return None,
    })
}

fn depth(expr: &Expr) -> usize {
    expr.path().map_or_else(|| 1 + expr.children().map(depth).max().unwrap_or(0), |path| path.0.len())
}

#[cold]
fn too_deep(range: Span) -> Box<ParseError> {
    ParseError::new(range, format!("this expression is nested deeper than GitHub's limit of {MAX_DEPTH}")).into()
}

struct Parser<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
    token: Token,
    span: Span,
    previous: Span,
    nesting: usize,
    arena: &'a Bump,
}

impl<'a> Parser<'a> {
    fn advance(&mut self) -> Result<Span, Box<ParseError>> {
        self.previous = self.span;
        (self.token, self.span) = self.lexer.next()?;
        Ok(self.previous)
    }

    fn eat(&mut self, token: Token) -> Result<bool, Box<ParseError>> {
        let is_next = self.token == token;
        if is_next {
            self.advance()?;
        }
        Ok(is_next)
    }

    fn close(&mut self, opener: Span, mark: u8) -> Result<(), Box<ParseError>> {
        match self.token {
            Token::Mark(found) if found == mark => self.advance().map(drop),
            Token::End => Err(ParseError::new(opener, format!("this `{}` is never closed", self.slice(opener))).into()),
            _ => Err(self.unexpected(if mark == b')' { "`)`" } else { "`]`" })),
        }
    }

    fn slice(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    fn since(&self, start: Span, kind: Kind<'a>) -> Expr<'a> {
        Expr { kind, range: start.to(self.previous) }
    }

    /// Counts one level of nesting, which the caller gives back.
    fn descend(&mut self) -> Result<(), Box<ParseError>> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING { Err(too_deep(self.span)) } else { Ok(()) }
    }

    #[cold]
    fn unexpected(&self, wanted: &str) -> Box<ParseError> {
        let found = self.slice(self.span);
        let operator = [("and", "&&"), ("or", "||")].into_iter().find(|(word, _)| word.eq_ignore_ascii_case(found));
        Box::new(match (self.token, operator) {
            (Token::End, _) => {
                ParseError::new(self.previous, format!("the expression ends here, but {wanted} must follow"))
            }
            (_, Some((_, meant))) => {
                ParseError::new(self.span, format!("`{found}` is no operator in an expression")).instead(meant)
            }
            _ => ParseError::new(self.span, format!("{} stands where {wanted} should", Code(found))),
        })
    }

    fn or(&mut self) -> Parsed<'a> {
        self.chain(Token::Or, Kind::Or, |parser| parser.chain(Token::And, Kind::And, Self::equality))
    }

    fn chain(
        &mut self,
        operator: Token,
        kind: fn(&'a [Expr<'a>]) -> Kind<'a>,
        operand: impl Fn(&mut Self) -> Parsed<'a>,
    ) -> Parsed<'a> {
        let start = self.span;
        let first = operand(self)?;
        if self.token != operator {
            return Ok(first);
        }
        let mut operands = bumpalo::vec![in self.arena; first];
        while self.eat(operator)? {
            operands.push(operand(self)?);
        }
        Ok(self.since(start, kind(operands.into_bump_slice())))
    }

    fn equality(&mut self) -> Parsed<'a> {
        self.comparisons(true, |parser| parser.comparisons(false, Self::unary))
    }

    fn comparisons(&mut self, is_equality: bool, operand: impl Fn(&mut Self) -> Parsed<'a>) -> Parsed<'a> {
        let (start, nesting) = (self.span, self.nesting);
        let mut left = operand(self)?;
        while let Token::Compare(comparison) = self.token
            && comparison.is_equality() == is_equality
        {
            self.descend()?;
            self.advance()?;
            let right = operand(self)?;
            left = self.since(start, Kind::Compare(comparison, self.arena.alloc(left), self.arena.alloc(right)));
        }
        self.nesting = nesting;
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<'a> {
        let (start, nesting) = (self.span, self.nesting);
        self.descend()?;
        let expr = if self.eat(Token::Mark(b'!'))? {
            let inner = self.unary()?;
            self.since(start, Kind::Not(self.arena.alloc(inner)))
        } else {
            self.lookups()?
        };
        self.nesting = nesting;
        Ok(expr)
    }

    fn lookups(&mut self) -> Parsed<'a> {
        let start = self.span;
        let is_grouped = self.token == Token::Mark(b'(');
        let mut expr = self.primary()?;
        if expr.is_literal() && !is_grouped {
            return Ok(expr);
        }
        while let Token::Mark(mark @ (b'.' | b'[')) = self.token {
            self.descend()?;
            let opener = self.advance()?;
            let index = match (mark, self.token) {
                (_, Token::Mark(b'*')) => self.advance().map(|_| None)?,
                (b'[', _) => Some(self.or()?),
                (_, Token::Name) => {
                    Some(self.advance().map(|range| Expr { kind: Kind::String(self.slice(range)), range })?)
                }
                _ => return Err(self.unexpected("a property's name")),
            };
            if mark == b'[' {
                self.close(opener, b']')?;
            }
            expr = self.since(start, self.lookup(expr, index, mark == b'['));
        }
        Ok(expr)
    }

    fn lookup(&self, base: Expr<'a>, index: Option<Expr<'a>>, is_quoted: bool) -> Kind<'a> {
        let Some(index) = index else { return Kind::Star(self.arena.alloc(base)) };
        let Some((Path(names), text)) = base.path().zip(index.string()) else {
            return Kind::Index(self.arena.alloc(base), self.arena.alloc(index));
        };
        let quote = usize::from(is_quoted);
        let last = Name { text, range: Span::new(index.range.start() + quote, index.range.end() - quote) };
        Kind::Path(Path(self.arena.alloc_slice_fill_with(names.len() + 1, |at| names.get(at).copied().unwrap_or(last))))
    }

    fn primary(&mut self) -> Parsed<'a> {
        let (token, range) = (self.token, self.span);
        let text = self.slice(range);
        if !matches!(token, Token::Number(_) | Token::String | Token::Name | Token::Mark(b'(')) {
            return Err(self.unexpected("a value"));
        }
        let keyword = keyword(text);
        if token == Token::Name
            && keyword.is_none()
            && let Some(property) = self.lexer.property()
        {
            return self.path(range, property);
        }
        self.advance()?;
        let kind = match (token, keyword) {
            (Token::Number(number), _) => Kind::Number(number),
            (Token::String, _) => match &text[1..text.len() - 1] {
                inner if inner.contains('\'') => Kind::String(self.arena.alloc_str(&inner.replace("''", "'"))),
                inner => Kind::String(inner),
            },
            (Token::Mark(_), _) => {
                let inner = self.or()?;
                self.close(range, b')')?;
                return Ok(inner);
            }
            (_, Some(literal)) => literal,
            _ if self.token == Token::Mark(b'(') => self.call(range)?,
            _ => Kind::Path(Path(self.arena.alloc([Name { text, range }]))),
        };
        Ok(self.since(range, kind))
    }

    fn path(&mut self, context: Span, property: Span) -> Parsed<'a> {
        let mut names = ArenaVec::with_capacity_in(2, self.arena);
        names.push(Name { text: self.slice(context), range: context });
        let mut next = Some(property);
        while let Some(range) = next {
            self.span = range;
            self.descend()?;
            names.push(Name { text: self.slice(range), range });
            next = self.lexer.property();
        }
        self.advance()?;
        Ok(self.since(context, Kind::Path(Path(names.into_bump_slice()))))
    }

    fn call(&mut self, name: Span) -> Result<Kind<'a>, Box<ParseError>> {
        let written = self.slice(name);
        let Some(function) = Function::named(written) else {
            let error = ParseError::new(name, format!("there is no function {}", Code(written)));
            return Err(ParseError { replacement: nearest(written, Function::names()).map(Into::into), ..error }.into());
        };
        let opener = self.advance()?;
        let mut arguments = ArenaVec::new_in(self.arena);
        if self.token != Token::Mark(b')') {
            arguments.push(self.or()?);
            while self.eat(Token::Mark(b','))? {
                arguments.push(self.or()?);
            }
        }
        self.close(opener, b')')?;
        let (given, (least, most)) = (arguments.len(), function.arity());
        let wanted = match given {
            _ if least == most && given != least => count(least, "argument"),
            _ if given < least => format!("at least {}", count(least, "argument")),
            _ if given > most => format!("at most {}", count(most, "argument")),
            _ if function == Function::Case && given % 2 == 0 => {
                "pairs of condition and value, then a default: an odd number of arguments".into()
            }
            _ => return Ok(Kind::Call(function, arguments.into_bump_slice())),
        };
        Err(ParseError::new(
            name.to(self.previous),
            format!("`{}()` takes {wanted}, and this call has {given}", function.name()),
        )
        .into())
    }
}

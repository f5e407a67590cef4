//! The syntax tree. Every range is a range of the scalar's value.

use crate::source::Span;
use crate::text::is_one_of;

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: Kind<'a>,
    pub range: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind<'a> {
    Null,
    Bool(bool),
    Number(f64),
    String(&'a str),
    /// A context and the properties that follow it by name.
    Path(Path<'a>),
    /// Any other look-up; `.name` is an index by a string.
    Index(&'a Expr<'a>, &'a Expr<'a>),
    /// `.*`
    Star(&'a Expr<'a>),
    Not(&'a Expr<'a>),
    Compare(Comparison, &'a Expr<'a>, &'a Expr<'a>),
    And(&'a [Expr<'a>]),
    Or(&'a [Expr<'a>]),
    Call(Function, &'a [Expr<'a>]),
}

#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub range: Span,
}

/// Never empty.
#[derive(Clone, Copy, Debug)]
pub struct Path<'a>(pub &'a [Name<'a>]);

impl<'a> Path<'a> {
    pub fn context(self) -> &'a str {
        self.0[0].text
    }

    pub fn get(self, index: usize) -> Option<&'a str> {
        self.0.get(index).map(|name| name.text)
    }

    /// What follows the dotted `prefix`, in which `*` stands for any one name.
    #[inline]
    pub fn after(self, prefix: &str) -> Option<&'a [Name<'a>]> {
        // Inlined, the first letter settles most calls.
        let (own, wanted) = (self.context().bytes().next()?, prefix.bytes().next()?);
        if wanted == b'*' || own.eq_ignore_ascii_case(&wanted) { self.strip(prefix) } else { None }
    }

    fn strip(self, prefix: &str) -> Option<&'a [Name<'a>]> {
        let (mut rest, mut pattern) = (self.0, prefix.as_bytes());
        loop {
            let (name, tail) = rest.split_first()?;
            let is_any = pattern.first() == Some(&b'*');
            let (head, after) = pattern.split_at_checked(if is_any { 1 } else { name.text.len() })?;
            if !matches!(after, [] | [b'.', ..]) || !is_any && !head.eq_ignore_ascii_case(name.text.as_bytes()) {
                return None;
            }
            let Some((_, more)) = after.split_first() else { return Some(tail) };
            (rest, pattern) = (tail, more);
        }
    }

    pub fn starts_with(self, prefix: &str) -> bool {
        self.after(prefix).is_some()
    }

    #[inline]
    pub fn is(self, dotted: &str) -> bool {
        self.after(dotted).is_some_and(<[Name]>::is_empty)
    }

    #[inline]
    pub fn is_any(self, dotted: &[&str]) -> bool {
        dotted.iter().any(|dotted| self.is(dotted))
    }

    pub fn same_as(self, other: Path) -> bool {
        self.0.len() == other.0.len() && self.0.iter().zip(other.0).all(|(a, b)| a.text.eq_ignore_ascii_case(b.text))
    }

    pub fn range(self) -> Span {
        self.0[0].range.to(self.0[self.0.len() - 1].range)
    }
}

impl std::fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.context())?;
        self.0[1..].iter().try_for_each(|name| write!(f, ".{}", name.text))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    pub fn is_equality(self) -> bool {
        matches!(self, Comparison::Equal | Comparison::NotEqual)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Contains,
    StartsWith,
    EndsWith,
    Format,
    Join,
    ToJson,
    FromJson,
    Case,
    HashFiles,
    Success,
    Failure,
    Cancelled,
    Always,
}

/// Name, and the least and most arguments.
const SIGNATURES: [(Function, &str, usize, usize); 13] = [
    (Function::Contains, "contains", 2, 2),
    (Function::StartsWith, "startsWith", 2, 2),
    (Function::EndsWith, "endsWith", 2, 2),
    (Function::Format, "format", 1, 255),
    (Function::Join, "join", 1, 2),
    (Function::ToJson, "toJSON", 1, 1),
    (Function::FromJson, "fromJSON", 1, 1),
    (Function::Case, "case", 3, 255),
    (Function::HashFiles, "hashFiles", 1, 255),
    // In a job's `if`, these two may name jobs.
    (Function::Success, "success", 0, 255),
    (Function::Failure, "failure", 0, 255),
    (Function::Cancelled, "cancelled", 0, 0),
    (Function::Always, "always", 0, 0),
];

impl Function {
    pub fn named(name: &str) -> Option<Self> {
        SIGNATURES.iter().find(|signature| signature.1.eq_ignore_ascii_case(name)).map(|signature| signature.0)
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        SIGNATURES.iter().map(|signature| signature.1)
    }

    pub fn name(self) -> &'static str {
        SIGNATURES[self as usize].1
    }

    pub fn arity(self) -> (usize, usize) {
        (SIGNATURES[self as usize].2, SIGNATURES[self as usize].3)
    }

    pub fn is_status(self) -> bool {
        matches!(self, Function::Success | Function::Failure | Function::Cancelled | Function::Always)
    }
}

impl<'a> Expr<'a> {
    pub fn path(&self) -> Option<Path<'a>> {
        match self.kind {
            Kind::Path(path) => Some(path),
            _ => None,
        }
    }

    pub fn is_path(&self, dotted: &str) -> bool {
        self.path().is_some_and(|path| path.is(dotted))
    }

    pub fn is_in_context(&self, contexts: &[&str]) -> bool {
        self.path().is_some_and(|path| is_one_of(path.context(), contexts))
    }

    pub fn string(&self) -> Option<&'a str> {
        match self.kind {
            Kind::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.kind, Kind::Null | Kind::Bool(_) | Kind::Number(_) | Kind::String(_))
    }

    /// `path == literal` or `path != literal`, written either way round.
    pub fn as_equality(&self) -> Option<(Comparison, Path<'a>, &'a Expr<'a>)> {
        let Kind::Compare(comparison, left, right) = self.kind else { return None };
        let (path, literal) = left.path().map(|path| (path, right)).or(right.path().map(|path| (path, left)))?;
        (comparison.is_equality() && literal.is_literal()).then_some((comparison, path, literal))
    }

    pub fn children(&self) -> impl Iterator<Item = &'a Expr<'a>> + use<'a> {
        let (first, rest): (Option<&Expr>, &[Expr]) = match self.kind {
            Kind::Index(left, right) | Kind::Compare(_, left, right) => (Some(left), std::slice::from_ref(right)),
            Kind::Star(inner) | Kind::Not(inner) => (Some(inner), &[]),
            Kind::And(operands) | Kind::Or(operands) | Kind::Call(_, operands) => (None, operands),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest)
    }

    /// Whether this expression, or one inside it, satisfies `test`.
    pub fn any(&self, test: &impl Fn(&Expr<'a>) -> bool) -> bool {
        test(self) || self.children().any(|child| child.any(test))
    }
}

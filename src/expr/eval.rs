//! Partial evaluation: what is known goes through GitHub's rules, and the rest stays unknown.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::ast::{Comparison, Expr, Function, Kind, Path};
use super::format::{Piece, format_pieces};
use super::value::{Value, fold_case};

/// Nested `format()` calls can multiply text; past this size the result is unknown.
const MAX_TEXT: usize = 64 << 10;

/// Ordered so that "and" is the minimum and "or" the maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    No,
    Unknown,
    Yes,
}

impl From<bool> for Truth {
    fn from(value: bool) -> Self {
        if value { Truth::Yes } else { Truth::No }
    }
}

impl std::ops::Not for Truth {
    type Output = Truth;

    fn not(self) -> Truth {
        self.known().map_or(Truth::Unknown, |value| (!value).into())
    }
}

impl Truth {
    pub fn known(self) -> Option<bool> {
        (self != Truth::Unknown).then_some(self == Truth::Yes)
    }

    pub fn is_yes(self) -> bool {
        self == Truth::Yes
    }

    pub fn is_no(self) -> bool {
        self == Truth::No
    }

    pub fn is_possible(self) -> bool {
        self != Truth::No
    }

    pub fn any(truths: impl IntoIterator<Item = Truth>) -> Truth {
        truths.into_iter().max().unwrap_or(Truth::No)
    }

    pub fn all(truths: impl IntoIterator<Item = Truth>) -> Truth {
        truths.into_iter().min().unwrap_or(Truth::Yes)
    }
}

/// What is known of the run in which an expression is evaluated.
pub trait Scope<'a> {
    fn lookup(&self, path: Path<'a>) -> Value<'a>;

    /// The result of `success()`, `failure()` or `cancelled()`.
    fn status(&self, _function: Function) -> Truth {
        Truth::Unknown
    }

    /// Whether a path whose value is unknown could equal `text`.
    fn may_equal(&self, _path: Path, _text: &str) -> bool {
        true
    }

    /// Whether it could start with `prefix`.
    fn may_start_with(&self, _path: Path, _prefix: &str) -> bool {
        true
    }
}

/// An expression that would fail at run time is unknown.
pub fn evaluate<'a>(expr: &Expr<'a>, scope: &dyn Scope<'a>) -> Value<'a> {
    match expr.kind {
        Kind::Null => Value::Null,
        Kind::Bool(value) => Value::Bool(value),
        Kind::Number(number) => Value::Number(number),
        Kind::String(text) => text.into(),
        Kind::Path(path) => scope.lookup(path),
        Kind::Index(base, index) => evaluate(base, scope).index(&evaluate(index, scope)),
        Kind::Star(base) => evaluate(base, scope).star(),
        Kind::Not(inner) => (!evaluate(inner, scope).truth()).into(),
        Kind::Compare(comparison, left, right) => compare(comparison, left, right, scope).into(),
        Kind::And(operands) => short_circuit(operands, Truth::No, scope),
        Kind::Or(operands) => short_circuit(operands, Truth::Yes, scope),
        Kind::Call(Function::Always, _) => Value::Bool(true),
        Kind::Call(function, []) if function.is_status() => scope.status(function).into(),
        Kind::Call(Function::StartsWith, [subject, prefix])
            if subject
                .path()
                .zip(prefix.string())
                .is_some_and(|(path, prefix)| !scope.may_start_with(path, prefix)) =>
        {
            Value::Bool(false)
        }
        Kind::Call(function, arguments) => {
            let arguments: Vec<Value> = arguments.iter().map(|argument| evaluate(argument, scope)).collect();
            call(function, &arguments).unwrap_or(Value::UNKNOWN)
        }
    }
}

/// Gives the first operand whose truth is `decisive`, or the last.
fn short_circuit<'a>(operands: &[Expr<'a>], decisive: Truth, scope: &dyn Scope<'a>) -> Value<'a> {
    let mut is_certain = true;
    for (index, operand) in operands.iter().enumerate() {
        let value = evaluate(operand, scope);
        let truth = value.truth();
        if truth == decisive || index + 1 == operands.len() {
            return match is_certain {
                true => value,
                false if truth == decisive => Value::Unknown(decisive),
                false => Value::UNKNOWN,
            };
        }
        is_certain &= truth != Truth::Unknown;
    }
    Value::UNKNOWN
}

fn compare<'a>(comparison: Comparison, left: &Expr<'a>, right: &Expr<'a>, scope: &dyn Scope<'a>) -> Truth {
    let (a, b) = (evaluate(left, scope), evaluate(right, scope));
    let is_impossible = |expr: &Expr, value: &Value, other: &Value| match (expr.path(), other) {
        (Some(path), Value::String(text)) => !value.is_known() && !scope.may_equal(path, text),
        _ => false,
    };
    let equal = if is_impossible(left, &a, &b) || is_impossible(right, &b, &a) { Truth::No } else { a.equals(&b) };
    let orders =
        |ordering| if a.is_known() && b.is_known() { (a.compare(&b) == Some(ordering)).into() } else { Truth::Unknown };
    match comparison {
        Comparison::Equal => equal,
        Comparison::NotEqual => !equal,
        Comparison::Less => orders(Ordering::Less),
        Comparison::Greater => orders(Ordering::Greater),
        Comparison::LessOrEqual => equal.max(orders(Ordering::Less)),
        Comparison::GreaterOrEqual => equal.max(orders(Ordering::Greater)),
    }
}

fn call<'a>(function: Function, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    Some(match (function, arguments) {
        (Function::Contains, [Value::Array(items) | Value::Filtered(items), sought]) => {
            Truth::any(items.iter().map(|item| item.equals(sought))).into()
        }
        (Function::Contains, [text, part]) => search(text, part, |text, part| text.contains(part))?,
        (Function::StartsWith, [text, part]) => search(text, part, |text, part| text.starts_with(part))?,
        (Function::EndsWith, [text, part]) => search(text, part, |text, part| text.ends_with(part))?,
        (Function::Format, [pattern, arguments @ ..]) => format(&pattern.text()?, arguments)?,
        (Function::Join, [list, separator @ ..]) => join(list, separator.first())?,
        (Function::ToJson, [value]) => bounded(serde_json::to_string_pretty(&value.to_json()?).ok()?)?,
        (Function::FromJson, [text]) => Value::from_json(&text.text()?).ok()?,
        (Function::Case, [pairs @ .., default]) => {
            let chosen = pairs.chunks_exact(2).find(|pair| !matches!(pair[0], Value::Bool(false)));
            match chosen {
                Some([Value::Bool(true), value]) => value.clone(),
                Some(_) => return None,
                None => default.clone(),
            }
        }
        _ => return None,
    })
}

fn bounded<'a>(text: String) -> Option<Value<'a>> {
    (text.len() <= MAX_TEXT).then(|| Value::String(text.into()))
}

fn search<'a>(text: &Value, part: &Value, test: fn(&str, &str) -> bool) -> Option<Value<'a>> {
    let folded = |value: &Value| Some(value.text()?.chars().map(fold_case).collect::<String>());
    let found = test(&folded(text)?, &folded(part)?);
    Some(Value::Bool(found && text.is_primitive() && part.is_primitive()))
}

fn format<'a>(pattern: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let (mut text, mut is_symbolic) = (String::new(), false);
    for piece in format_pieces(pattern)? {
        match piece {
            Piece::Text(part) => text.push_str(part),
            Piece::Argument(index) => match arguments.get(index)? {
                Value::Symbol(symbol) => {
                    is_symbolic = true;
                    text.push_str(symbol);
                }
                argument => text.push_str(&argument.text()?),
            },
        }
        if text.len() > MAX_TEXT {
            return None;
        }
    }
    Some(if is_symbolic { Value::Symbol(text.into()) } else { Value::String(text.into()) })
}

fn join<'a>(list: &Value<'a>, separator: Option<&Value<'a>>) -> Option<Value<'a>> {
    let Some(items) = list.items() else {
        return list.text().map(|text| if list.is_primitive() { Value::String(text) } else { "".into() });
    };
    let separator = match separator {
        Some(separator) if separator.is_primitive() || !separator.is_known() => separator.text()?,
        _ => Cow::Borrowed(","),
    };
    if separator.len() * items.len() > MAX_TEXT {
        return None;
    }
    bounded(items.iter().map(Value::text).collect::<Option<Vec<_>>>()?.join(&separator))
}

//! Values and GitHub's coercions between them.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::Arc;

use super::eval::Truth;

#[derive(Clone, Debug)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    Number(f64),
    String(Cow<'a, str>),
    Array(Arc<[Value<'a>]>),
    /// The result of `.*`: a look-up on it applies to each item.
    Filtered(Arc<[Value<'a>]>),
    Object(Arc<[(Cow<'a, str>, Value<'a>)]>),
    /// Text that is not empty and is known only by a stand-in: equal stand-ins mean equal text.
    Symbol(Cow<'a, str>),
    /// Known at most by whether it is truthy.
    Unknown(Truth),
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Value::String(text.into())
    }
}

impl From<Truth> for Value<'_> {
    fn from(truth: Truth) -> Self {
        truth.known().map_or(Value::UNKNOWN, Value::Bool)
    }
}

impl From<serde_json::Value> for Value<'_> {
    fn from(json: serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Value::Null,
            Json::Bool(value) => Value::Bool(value),
            Json::Number(number) => Value::Number(number.as_f64().unwrap_or(f64::NAN)),
            Json::String(text) => Value::String(text.into()),
            Json::Array(items) => Value::Array(items.into_iter().map(Value::from).collect()),
            Json::Object(entries) => {
                Value::Object(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
            }
        }
    }
}

impl<'a> Value<'a> {
    pub const UNKNOWN: Self = Value::Unknown(Truth::Unknown);

    pub fn from_json(text: &str) -> Result<Self, serde_json::Error> {
        serde_json::from_str::<serde_json::Value>(text).map(Value::from)
    }

    pub fn truth(&self) -> Truth {
        match self {
            Value::Null => Truth::No,
            Value::Bool(value) => (*value).into(),
            Value::Number(number) => (*number != 0.0 && !number.is_nan()).into(),
            Value::String(text) => (!text.is_empty()).into(),
            Value::Unknown(truth) => *truth,
            _ => Truth::Yes,
        }
    }

    pub fn is_known(&self) -> bool {
        !matches!(self, Value::Unknown(_) | Value::Symbol(_))
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_))
    }

    pub fn items(&self) -> Option<&[Value<'a>]> {
        match self {
            Value::Array(items) | Value::Filtered(items) => Some(items),
            _ => None,
        }
    }

    /// The value as text, unless it is unknown.
    pub fn text(&self) -> Option<Cow<'a, str>> {
        Some(match self {
            Value::Null => "".into(),
            Value::Bool(value) => if *value { "true" } else { "false" }.into(),
            Value::Number(number) => format_number(*number).into(),
            Value::String(text) => text.clone(),
            Value::Array(_) | Value::Filtered(_) => "Array".into(),
            Value::Object(_) => "Object".into(),
            Value::Symbol(_) | Value::Unknown(_) => return None,
        })
    }

    pub fn number(&self) -> f64 {
        match self {
            Value::Null => 0.0,
            Value::Bool(value) => f64::from(u8::from(*value)),
            Value::Number(number) => *number,
            Value::String(text) if text.trim().is_empty() => 0.0,
            Value::String(text) => parse_number(text.trim()).unwrap_or(f64::NAN),
            _ => f64::NAN,
        }
    }

    /// How two known values order; `None` where they are neither equal, less nor greater.
    pub fn compare(&self, other: &Value) -> Option<Ordering> {
        match (self, other) {
            (Value::String(a), Value::String(b)) => Some(a.chars().map(fold_case).cmp(b.chars().map(fold_case))),
            _ => self.number().partial_cmp(&other.number()),
        }
    }

    pub fn equals(&self, other: &Value) -> Truth {
        if !self.is_known() || !other.is_known() {
            return Truth::Unknown;
        }
        if let (Value::String(a), Value::String(b)) = (self, other)
            && a.is_ascii()
            && b.is_ascii()
        {
            return a.eq_ignore_ascii_case(b).into();
        }
        // Collections are equal only to themselves.
        let address = |value: &Value| match value {
            Value::Array(items) | Value::Filtered(items) => Some(items.as_ptr().addr()),
            Value::Object(entries) => Some(entries.as_ptr().addr()),
            _ => None,
        };
        (self.compare(other) == Some(Ordering::Equal) || address(self).is_some() && address(self) == address(other))
            .into()
    }

    /// The property or item, if there is one.
    fn find(&self, index: &Value) -> Option<Value<'a>> {
        match self {
            Value::Object(entries) if index.is_primitive() => {
                let name = index.text()?;
                entries.iter().find(|(key, _)| key.eq_ignore_ascii_case(&name)).map(|(_, value)| value.clone())
            }
            Value::Array(items) => {
                Some(index.number()).filter(|&at| at >= 0.0).and_then(|at| items.get(at as usize).cloned())
            }
            Value::Unknown(_) => Some(Value::UNKNOWN),
            _ => None,
        }
    }

    pub fn index(&self, index: &Value) -> Value<'a> {
        match self {
            _ if !index.is_known() => Value::UNKNOWN,
            Value::Filtered(items) => Value::Filtered(items.iter().filter_map(|item| item.find(index)).collect()),
            _ => self.find(index).unwrap_or(Value::Null),
        }
    }

    /// Follows property names.
    pub fn at<'n>(self, names: impl IntoIterator<Item = &'n str>) -> Value<'a> {
        names.into_iter().fold(self, |value, name| value.index(&name.into()))
    }

    pub fn star(&self) -> Value<'a> {
        let children = |value: &Value<'a>| match value {
            Value::Object(entries) => entries.iter().map(|(_, value)| value.clone()).collect(),
            Value::Unknown(_) => vec![Value::UNKNOWN],
            _ => value.items().unwrap_or_default().to_vec(),
        };
        match self {
            Value::Unknown(_) => Value::UNKNOWN,
            Value::Filtered(items) => Value::Filtered(items.iter().flat_map(children).collect()),
            _ => Value::Filtered(children(self).into()),
        }
    }

    /// The value as JSON, unless part of it is unknown.
    pub fn to_json(&self) -> Option<serde_json::Value> {
        Some(match self {
            Value::Null => serde_json::Value::Null,
            Value::Bool(value) => (*value).into(),
            Value::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => (*number as i64).into(),
            Value::Number(number) => (*number).into(),
            Value::String(text) => text.as_ref().into(),
            Value::Array(items) | Value::Filtered(items) => items.iter().map(Value::to_json).collect::<Option<_>>()?,
            Value::Object(entries) => {
                entries.iter().map(|(key, value)| Some((key.to_string(), value.to_json()?))).collect::<Option<_>>()?
            }
            Value::Symbol(_) | Value::Unknown(_) => return None,
        })
    }
}

/// GitHub compares text in upper case, one character for one, and keeps the dotless i apart.
pub(super) fn fold_case(character: char) -> char {
    if character.is_ascii() {
        return character.to_ascii_uppercase();
    }
    let mut upper = character.to_uppercase();
    if upper.len() == 1 && character != 'ı' { upper.next().unwrap_or(character) } else { character }
}

pub(super) fn parse_number(text: &str) -> Option<f64> {
    let radix = |prefix, radix| {
        let digits = text.strip_prefix(prefix).filter(|digits: &&str| !digits.starts_with('+'))?;
        u32::from_str_radix(digits, radix).ok().map(f64::from)
    };
    match text.strip_prefix(['+', '-']).unwrap_or(text) {
        "Infinity" => text.parse().ok(),
        unsigned if unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
            radix("0x", 16).or_else(|| radix("0o", 8)).or_else(|| text.parse().ok())
        }
        _ => None,
    }
}

/// Fifteen significant digits, as GitHub prints numbers.
fn format_number(number: f64) -> String {
    match number {
        0.0 => "0".into(),
        f64::INFINITY => "Infinity".into(),
        f64::NEG_INFINITY => "-Infinity".into(),
        _ if number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).to_string(),
        _ => format!("{number:.14e}").parse::<f64>().unwrap_or(number).to_string(),
    }
}

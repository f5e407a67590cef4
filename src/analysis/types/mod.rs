//! The types of expressions. Whatever is computed at run time is [`Type::Any`], about which nothing is said.

mod properties;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use properties::{Missing, TypeScope};

use crate::data::contexts::Record;
use crate::expr::Value;
use crate::model::{Job, Matrix, Step};

#[derive(Clone, Debug)]
pub enum Type<'a> {
    Any,
    Null,
    Bool,
    Number,
    Text,
    /// One of the four above.
    Primitive,
    List(Rc<Type<'a>>),
    /// The result of `.*`: a look-up applies to each item.
    Filtered(Rc<Type<'a>>),
    /// An object that may have any property.
    Map(Rc<Type<'a>>),
    /// An object written out in a matrix or in JSON, by lower-case name.
    Fields(Rc<BTreeMap<String, Type<'a>>>),
    Record(&'static Record),
    /// `github.event`
    Event,
    /// `inputs`, or `github.event.inputs`, where every value is text.
    Inputs {
        are_text: bool,
    },
    Secrets,
    Steps,
    Step(&'a Step<'a>),
    StepOutputs(&'a Step<'a>),
    Needs,
    Jobs,
    Job(&'a Job<'a>),
    JobOutputs(&'a Job<'a>),
}

impl<'a> Type<'a> {
    pub fn map_of(values: Type<'a>) -> Self {
        Type::Map(Rc::new(values))
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, Type::Null | Type::Bool | Type::Number | Type::Text | Type::Primitive)
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Type::List(_) | Type::Filtered(_))
    }

    pub fn is_collection(&self) -> bool {
        !self.is_primitive() && !matches!(self, Type::Any)
    }

    pub fn is_object(&self) -> bool {
        self.is_collection() && !self.is_list()
    }

    /// To follow "is".
    pub fn describe(&self) -> &'static str {
        match self {
            Type::Null => "null",
            Type::Bool => "a boolean",
            Type::Number => "a number",
            Type::Text => "text",
            Type::Primitive => "a plain value",
            _ if self.is_list() => "a list",
            _ => "an object",
        }
    }

    /// The type that covers all of `values`.
    pub fn of(values: &[&Value]) -> Self {
        let present: Vec<&Value> = values.iter().copied().filter(|value| !matches!(value, Value::Null)).collect();
        let all = |test: fn(&Value) -> bool| present.iter().all(|value| test(value));
        match () {
            _ if values.is_empty() => Type::Any,
            _ if present.is_empty() => Type::Null,
            _ if all(|value| matches!(value, Value::Bool(_))) => Type::Bool,
            _ if all(|value| matches!(value, Value::Number(_))) => Type::Number,
            _ if all(|value| matches!(value, Value::String(_))) => Type::Text,
            _ if all(|value| value.is_primitive()) => Type::Primitive,
            _ if all(|value| value.items().is_some()) => Type::List(Rc::new(Type::of(
                &present.iter().flat_map(|list| list.items().unwrap_or_default()).collect::<Vec<_>>(),
            ))),
            _ if all(|value| matches!(value, Value::Object(_))) => {
                Self::of_fields(present.into_iter().flat_map(fields))
            }
            _ => Type::Any,
        }
    }

    fn of_fields<'v>(fields: impl Iterator<Item = (&'v str, &'v Value<'v>)>) -> Self {
        let mut by_name: BTreeMap<String, Vec<&Value>> = BTreeMap::new();
        fields.for_each(|(name, value)| by_name.entry(name.to_lowercase()).or_default().push(value));
        Type::Fields(Rc::new(by_name.into_iter().map(|(name, values)| (name, Type::of(&values))).collect()))
    }

    pub fn of_matrix(matrix: Option<&Matrix>) -> Self {
        let Some(matrix) = matrix else { return Type::Fields(Rc::default()) };
        if !matrix.has_known_names {
            return Type::map_of(Type::Any);
        }
        let unknown = [Value::UNKNOWN];
        let axes = matrix.axes.iter().flat_map(|axis| {
            let values = axis.values.as_deref().filter(|values| !values.is_empty()).unwrap_or(&unknown);
            values.iter().map(|value| (axis.entry.name(), value))
        });
        Self::of_fields(axes.chain(matrix.include.iter().flat_map(fields)))
    }
}

fn fields<'v>(object: &'v Value<'v>) -> impl Iterator<Item = (&'v str, &'v Value<'v>)> {
    let entries = if let Value::Object(entries) = object { &entries[..] } else { &[] };
    entries.iter().map(|(name, value)| (name.as_ref(), value))
}

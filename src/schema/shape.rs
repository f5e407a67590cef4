//! The words in which a grammar is written.

use super::validate::Validator;
use crate::data::Words;
use crate::data::contexts::Contexts;
use crate::yaml::{Data, Kind, Node};

pub type Check = for<'a> fn(&mut Validator<'a>, &'a Node<'a>);

pub enum Shape {
    Any,
    Null,
    Bool,
    Number,
    /// Any scalar: GitHub turns the others into text.
    Text,
    NonEmpty,
    Choice(Words),
    /// An expression, with or without its braces.
    Condition,
    List(&'static Shape),
    /// Keys of the user's choosing.
    Map(&'static Shape),
    Record(&'static [Key]),
    /// A record that takes other keys too.
    Open(&'static [Key], &'static Shape),
    /// One of several records, told apart by their keys.
    Variants(&'static [Variant]),
    /// The first of these that takes a node of this kind.
    Either(&'static [Shape]),
    /// Expressions from here down may also use these contexts.
    In(Contexts, &'static Shape),
    /// The mapping of jobs; what lies in each is counted to it.
    Jobs(&'static Shape),
    /// One step; what lies in it is counted to it.
    Step(&'static Shape),
    /// A shape, and then a check of what no shape can say.
    Checked(Check, &'static Shape),
    /// Validated by code alone.
    Custom(Check),
}

pub struct Key {
    pub name: &'static str,
    pub shape: &'static Shape,
    pub is_required: bool,
}

pub const fn key(name: &'static str, shape: &'static Shape) -> Key {
    Key { name, shape, is_required: false }
}

pub const fn required(name: &'static str, shape: &'static Shape) -> Key {
    Key { name, shape, is_required: true }
}

pub struct Variant {
    /// "a `run` step"
    pub name: &'static str,
    pub keys: &'static [Key],
}

/// The types that a key takes, for the value of an expression that stands for it whole.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wanted {
    pub text: bool,
    pub boolean: bool,
    pub number: bool,
    pub list: bool,
    pub mapping: bool,
}

impl Wanted {
    pub const TEXT: Self = Self { text: true, boolean: false, number: false, list: false, mapping: false };

    /// "a list or a mapping"
    pub fn describe(self) -> String {
        let kinds = [
            (self.text, "text"),
            (self.boolean && !self.text, "`true` or `false`"),
            (self.number && !self.text, "a number"),
            (self.list, "a list"),
            (self.mapping, "a mapping"),
        ];
        let wanted: Vec<_> = kinds.into_iter().filter(|(is_wanted, _)| *is_wanted).map(|(_, name)| name).collect();
        if wanted.is_empty() { "no value".into() } else { crate::text::phrase::list(wanted, "or") }
    }
}

impl Shape {
    pub(super) fn wanted(&self) -> Wanted {
        let mut wanted = Wanted::default();
        self.add_wanted(&mut wanted);
        wanted
    }

    fn add_wanted(&self, wanted: &mut Wanted) {
        match self {
            Shape::Any | Shape::Condition | Shape::Custom(_) => {
                *wanted = Wanted { text: true, boolean: true, number: true, list: true, mapping: true };
            }
            Shape::Null => {}
            Shape::Bool => wanted.boolean = true,
            Shape::Number => wanted.number = true,
            Shape::Text | Shape::NonEmpty | Shape::Choice(_) => wanted.text = true,
            Shape::List(_) => wanted.list = true,
            Shape::Map(_) | Shape::Record(_) | Shape::Open(..) | Shape::Variants(_) | Shape::Jobs(_) => {
                wanted.mapping = true
            }
            Shape::Either(options) => options.iter().for_each(|option| option.add_wanted(wanted)),
            Shape::In(_, inner) | Shape::Step(inner) | Shape::Checked(_, inner) => inner.add_wanted(wanted),
        }
    }

    /// Whether the node is a scalar of which there is nothing to check or to record, as most are.
    pub(super) fn is_met_by_any_text(&self, node: &Node) -> bool {
        node.scalar().is_some_and(|scalar| !scalar.has_expression)
            && (matches!(self, Shape::Any | Shape::Text) || matches!(self, Shape::NonEmpty) && node.text() != Some(""))
    }

    /// Whether the node is of a kind that the shape is about, however wrong its content.
    pub(super) fn takes(&self, node: &Node) -> bool {
        match (self, node.data) {
            (Shape::Any | Shape::Custom(_), _) => true,
            (Shape::Either(options), _) => options.iter().any(|option| option.takes(node)),
            (Shape::In(_, inner) | Shape::Step(inner) | Shape::Checked(_, inner), _) => inner.takes(node),
            (Shape::Null, _) => node.is_null(),
            (Shape::Bool, _) => node.kind() == Some(Kind::Bool),
            (Shape::Number, _) => node.kind() == Some(Kind::Number),
            (Shape::Text | Shape::NonEmpty | Shape::Choice(_) | Shape::Condition, Data::Scalar(_)) => true,
            (Shape::List(_), Data::Sequence { .. }) => true,
            (
                Shape::Map(_) | Shape::Record(_) | Shape::Open(..) | Shape::Variants(_) | Shape::Jobs(_),
                Data::Mapping { .. },
            ) => true,
            _ => false,
        }
    }
}

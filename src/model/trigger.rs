//! Triggers, and the inputs that a workflow or an action declares.

use bumpalo::Bump;

use super::{Section, Text};
use crate::data::events::{self, Event};
use crate::text::Named;
use crate::yaml::Node;

#[derive(Debug)]
pub struct Trigger<'a> {
    pub event: &'static Event,
    /// The event's name in the file.
    pub name: &'a Node<'a>,
    /// What stands under the name, if `on` is a mapping.
    pub configuration: Option<Section<'a>>,
}

impl<'a> Trigger<'a> {
    /// The triggers, and whether they are all that `on` holds.
    pub(super) fn read_all(on: Option<Section<'a>>) -> (Vec<Self>, bool) {
        let Some(on) = on else { return (Vec::new(), false) };
        let bare = on.node.one_or_many().iter().map(|name| (name, None));
        let written = bare.chain(on.node.entries().iter().map(|entry| (&entry.key, Some(on.at(&entry.value)))));
        let mut are_all_known = true;
        let mut triggers: Vec<Self> = Vec::new();
        for (name, configuration) in written {
            match events::named(on.name_of(name)) {
                Some(event) if triggers.iter().any(|trigger| trigger.event.name == event.name) => {}
                Some(event) => triggers.push(Self { event, name, configuration }),
                None => are_all_known = false,
            }
        }
        are_all_known &= !triggers.is_empty();
        (triggers, are_all_known)
    }

    /// The patterns or names under a filter key, if the key is there.
    pub fn filter(&self, key: &str) -> Option<&'a [Node<'a>]> {
        self.configuration?.get(key).map(|filter| filter.node.one_or_many())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputType {
    Text,
    Boolean,
    Number,
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    pub key: &'a Node<'a>,
    pub kind: InputType,
    pub is_required: bool,
    pub default: Option<Text<'a>>,
    pub deprecation: Option<&'a str>,
}

/// Declared inputs or secrets.
#[derive(Debug)]
pub struct Inputs<'a> {
    pub named: Named<'a, Input<'a>>,
    /// Whether a name that is not listed is surely not declared.
    pub is_complete: bool,
}

impl<'a> Inputs<'a> {
    pub(super) fn read(section: Option<Section<'a>>, arena: &'a Bump) -> Self {
        let Some(section) = section else { return Self { named: Named::default(), is_complete: true } };
        let entries = section.node.entries();
        let inputs = entries.iter().map(|entry| {
            let input = section.at(&entry.value);
            let kind = match input.text("type").map(|kind| kind.value) {
                None | Some("string" | "choice" | "environment") => InputType::Text,
                Some("boolean") => InputType::Boolean,
                Some("number") => InputType::Number,
                Some(_) => InputType::Unknown,
            };
            let is_required = input.text("required").is_some_and(|required| required.is("true"));
            let deprecation = input.text("deprecationMessage").map(|message| message.value);
            (entry.name(), Input { key: &entry.key, kind, is_required, default: input.text("default"), deprecation })
        });
        let is_complete =
            (section.node.is_mapping() || section.node.is_null()) && entries.iter().all(|entry| entry.name() != "<<");
        Self { named: Named::new(arena, inputs), is_complete }
    }
}

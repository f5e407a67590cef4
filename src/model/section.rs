//! The pieces from which the views are built: a mapping, a scalar, and names with values.

use bumpalo::Bump;

use crate::expr::{Embedded, Expr, Path, Template, Value};
use crate::schema::Validated;
use crate::source::Span;
use crate::text::Named;
use crate::yaml::{Data, Entry, Kind, Node};

/// What the validator learnt of scalars, sorted by their spans.
#[derive(Debug)]
pub(super) struct Tags<'a> {
    /// With whether the scalar was read as a condition.
    templates: &'a [((Span, bool), &'a Template<'a>)],
    corrections: &'a [(Span, &'static str)],
}

impl<'a> Tags<'a> {
    pub fn new(validated: &Validated<'a>, arena: &'a Bump) -> Self {
        let templates = validated.sites.iter().map(|site| ((site.node.span, site.is_condition), site.template));
        let templates = arena.alloc_slice_fill_iter(templates);
        templates.sort_unstable_by_key(|(key, _)| *key);
        Self { templates, corrections: arena.alloc_slice_copy(&validated.corrections) }
    }

    fn template(&self, node: &Node, is_condition: bool) -> Option<&'a Template<'a>> {
        node.scalar().filter(|scalar| scalar.has_expression || is_condition)?;
        let at = self.templates.binary_search_by_key(&(node.span, is_condition), |(key, _)| *key).ok()?;
        Some(self.templates[at].1)
    }
}

/// A node, read as a mapping. A misspelt key counts as the key that was meant.
#[derive(Clone, Copy, Debug)]
pub struct Section<'a> {
    pub node: &'a Node<'a>,
    pub(super) tags: &'a Tags<'a>,
}

impl<'a> Section<'a> {
    /// Another node of the same file.
    pub fn at(self, node: &'a Node<'a>) -> Self {
        Self { node, ..self }
    }

    /// The name that a key or an event stands for.
    pub fn name_of(self, node: &Node<'a>) -> &'a str {
        let corrections = self.tags.corrections;
        corrections
            .binary_search_by_key(&node.span, |(span, _)| *span)
            .map_or(node.text().unwrap_or_default(), |at| corrections[at].1)
    }

    #[inline]
    pub fn entry(self, key: &str) -> Option<&'a Entry<'a>> {
        if self.tags.corrections.is_empty() { self.node.entry(key) } else { self.corrected_entry(key) }
    }

    #[cold]
    fn corrected_entry(self, key: &str) -> Option<&'a Entry<'a>> {
        self.node.entries().iter().find(|entry| self.name_of(&entry.key) == key)
    }

    #[inline]
    pub fn has(self, key: &str) -> bool {
        self.entry(key).is_some()
    }

    #[inline]
    pub fn get(self, key: &str) -> Option<Section<'a>> {
        self.entry(key).map(|entry| self.at(&entry.value))
    }

    /// The node at `keys`, or the first on the way that is no mapping and so might stand for anything.
    pub fn reach(self, keys: &[&str]) -> Option<Section<'a>> {
        keys.iter()
            .try_fold(self, |section, key| if section.node.is_mapping() { section.get(key) } else { Some(section) })
    }

    pub fn as_text(self) -> Text<'a> {
        self.read(false)
    }

    fn read(self, is_condition: bool) -> Text<'a> {
        let template = self.tags.template(self.node, is_condition);
        Text { node: self.node, value: self.node.text().unwrap_or_default(), template }
    }

    #[inline]
    pub fn text(self, key: &str) -> Option<Text<'a>> {
        self.get(key).map(Section::as_text)
    }

    /// The `if:`, unless it is absent or empty.
    pub fn condition(self) -> Option<Text<'a>> {
        self.get("if")
            .map(|section| section.read(true))
            .filter(|text| text.node.scalar().is_none() || !text.value.trim().is_empty())
    }

    pub(super) fn pairs(self, key: &str, arena: &'a Bump) -> Pairs<'a> {
        let Some(section) = self.get(key) else {
            return Pairs { named: Named::default(), is_complete: self.node.is_mapping() };
        };
        let entries = section.node.entries();
        let pairs = entries.iter().map(|entry| (entry.name(), Pair { entry, value: self.at(&entry.value).as_text() }));
        let has_fixed_keys =
            entries.iter().all(|entry| entry.name() != "<<" && self.at(&entry.key).as_text().template.is_none());
        Pairs { named: Named::new(arena, pairs), is_complete: section.node.is_mapping() && has_fixed_keys }
    }

    /// The node as an expression would see it; computed parts are unknown.
    pub fn to_value(self) -> Value<'a> {
        match self.node.data {
            Data::Sequence { items, .. } => Value::Array(items.iter().map(|item| self.at(item).to_value()).collect()),
            Data::Mapping { entries, .. }
                if entries.iter().all(|entry| self.at(&entry.key).as_text().template.is_none()) =>
            {
                Value::Object(
                    entries.iter().map(|entry| (entry.name().into(), self.at(&entry.value).to_value())).collect(),
                )
            }
            _ => self.as_text().constant().unwrap_or(Value::UNKNOWN),
        }
    }
}

/// A value that should be a scalar.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a> {
    pub node: &'a Node<'a>,
    /// Empty if the node is no scalar.
    pub value: &'a str,
    /// Present if it holds expressions, or is a condition.
    pub template: Option<&'a Template<'a>>,
}

impl<'a> Text<'a> {
    /// The text, unless it is computed or no scalar.
    pub fn literal(&self) -> Option<&'a str> {
        self.template.map_or(self.node.text(), Template::literal)
    }

    /// The value with its YAML type, unless it is computed or no scalar.
    pub fn constant(&self) -> Option<Value<'a>> {
        Some(match self.node.kind()? {
            Kind::Null => Value::Null,
            Kind::Bool => Value::Bool(self.node.as_bool()?),
            Kind::Number => Value::Number(self.node.as_number()?),
            Kind::String => self.literal()?.into(),
        })
    }

    pub fn is(&self, literal: &str) -> bool {
        self.literal().is_some_and(|text| text.eq_ignore_ascii_case(literal))
    }

    /// The expression that is the whole value.
    pub fn expr(&self) -> Option<&'a Expr<'a>> {
        self.template?.whole()
    }

    pub fn embedded(&self) -> &'a [Embedded<'a>] {
        self.template.map(|template| template.embedded).unwrap_or_default()
    }

    pub fn paths(&self) -> impl Iterator<Item = Path<'a>> + use<'a> {
        self.template.into_iter().flat_map(Template::paths)
    }

    /// The place in the file of a range of the value.
    pub fn span_of(&self, range: Span) -> Span {
        self.node.span_of(range)
    }

    /// The place in the file of a slice of the value.
    pub fn span_of_part(&self, part: &str) -> Span {
        self.span_of(Span::of_slice(self.value, part))
    }

    pub fn span(&self) -> Span {
        self.node.focus()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Pair<'a> {
    pub entry: &'a Entry<'a>,
    pub value: Text<'a>,
}

/// `env`, `with`, `secrets` or `outputs`.
#[derive(Clone, Copy, Debug)]
pub struct Pairs<'a> {
    pub named: Named<'a, Pair<'a>>,
    /// Whether a name that is not listed is surely not set.
    pub is_complete: bool,
}

impl<'a> Pairs<'a> {
    pub fn get(&self, name: &str) -> Option<Text<'a>> {
        self.named.get(name).map(|pair| pair.value)
    }

    pub fn may_have(&self, name: &str) -> bool {
        !self.is_complete || self.named.has(name)
    }

    pub fn values(&self) -> impl Iterator<Item = Text<'a>> {
        self.named.values().map(|pair| pair.value)
    }
}

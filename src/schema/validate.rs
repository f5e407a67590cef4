//! Walks a tree along a grammar.

use bumpalo::Bump;
use foldhash::{HashMap, HashMapExt};

use super::rule;
use super::shape::{Shape, Wanted};
use crate::data::Words;
use crate::data::contexts::Contexts;
use crate::diagnostic::{Applicability, Edit, Finding, Message, Severity};
use crate::expr::{MAX_LENGTH, ParseError, Template};
use crate::source::{Source, Span};
use crate::text::nearest;
use crate::text::phrase::{Code, code_list};
use crate::yaml::{self, Data, Document, Entry, Node};

/// GitHub's limit on nested lists and mappings.
const MAX_DEPTH: usize = 50;

/// A scalar that holds expressions.
#[derive(Clone, Copy, Debug)]
pub struct Site<'a> {
    pub node: &'a Node<'a>,
    pub template: &'a Template<'a>,
    pub is_condition: bool,
    pub wanted: Wanted,
    pub allowed: Contexts,
    /// The nearest key above the scalar.
    pub key: &'a str,
    /// The key above that one.
    pub section: &'a str,
    /// Jobs count in written order, and steps likewise within their job or action.
    pub job: Option<usize>,
    pub step: Option<usize>,
}

#[derive(Default)]
pub struct Validated<'a> {
    pub problems: Vec<Finding>,
    pub sites: Vec<Site<'a>>,
    /// Misspelt keys by their spans, with the key that was meant. Reading them as meant keeps one slip one finding.
    pub corrections: Vec<(Span, &'static str)>,
}

/// Where the walk stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor<'a> {
    pub allowed: Contexts,
    pub key: &'a str,
    pub section: &'a str,
    /// The key that the node stands under; none for a list's item.
    pub owner: Option<Span>,
    pub job: Option<usize>,
    pub step: Option<usize>,
    depth: usize,
}

pub struct Validator<'a> {
    pub(super) arena: &'a Bump,
    rule: &'static str,
    pub(super) at: Cursor<'a>,
    pub(super) found: Validated<'a>,
    /// A scalar is parsed once, however often it is visited: by its span, and whether it is a condition.
    templates: HashMap<(Span, bool), &'a Template<'a>>,
    next_step: usize,
}

/// Reads a file along a grammar. Problems with no rule of their own are reported under `rule`.
pub fn load<'a>(
    source: &'a Source,
    grammar: &Shape,
    rule: &'static str,
    arena: &'a Bump,
) -> (Document<'a>, Validated<'a>) {
    let document =
        yaml::load(source, arena, &|document, arena| validate(document, grammar, rule, arena).problems.len());
    let validated = validate(&document, grammar, rule, arena);
    (document, validated)
}

fn validate<'a>(document: &Document<'a>, grammar: &Shape, rule: &'static str, arena: &'a Bump) -> Validated<'a> {
    let likely_sites = document.event_count.min(4096) / 12;
    let found = Validated { sites: Vec::with_capacity(likely_sites), ..Validated::default() };
    let templates = HashMap::with_capacity(likely_sites);
    let mut validator = Validator { arena, rule, at: Cursor::default(), found, templates, next_step: 0 };
    if let Some(root) = document.root {
        validator.visit(root, grammar);
    }
    validator.found.corrections.sort_unstable();
    validator.found
}

impl<'a> Validator<'a> {
    pub fn error(&mut self, span: Span, message: impl Into<Message>) -> &mut Finding {
        self.error_of(self.rule, span, message)
    }

    pub fn warning(&mut self, span: Span, message: impl Into<Message>) -> &mut Finding {
        self.error(span, message).severity(Severity::Warning)
    }

    pub fn error_of(&mut self, rule: &'static str, span: Span, message: impl Into<Message>) -> &mut Finding {
        self.found.problems.push_mut(Finding::new(rule, Severity::Error, span, message))
    }

    /// Where to point at a node as a whole: at its key if it is a collection or empty.
    pub fn place_of(&self, node: &Node) -> Span {
        self.at.owner.filter(|_| node.scalar().is_none() || node.span.is_empty()).unwrap_or_else(|| node.focus())
    }

    /// "`runs-on`", or "an item of `steps`".
    pub fn subject(&self) -> String {
        match (self.at.key, self.at.owner) {
            ("", _) => "the file".into(),
            (key, Some(_)) => Code(key).to_string(),
            (key, None) => format!("an item of {}", Code(key)),
        }
    }

    #[inline]
    pub fn visit(&mut self, node: &'a Node<'a>, shape: &Shape) {
        if !shape.is_met_by_any_text(node) {
            self.inspect(node, shape);
        }
    }

    fn inspect(&mut self, node: &'a Node<'a>, shape: &Shape) {
        match shape {
            _ if node.is_invalid() => self.next_step += usize::from(matches!(shape, Shape::Step(_))),
            Shape::In(contexts, inner) => {
                let outer = self.at.allowed;
                self.at.allowed = Contexts::of(&[outer, *contexts]);
                self.visit(node, inner);
                self.at.allowed = outer;
            }
            Shape::Step(inner) => {
                let outer = self.at.step.replace(self.next_step);
                self.next_step += 1;
                self.visit(node, inner);
                self.at.step = outer;
            }
            Shape::Checked(check, inner) => {
                self.visit(node, inner);
                if inner.takes(node) && !node.has_expression() {
                    check(self, node);
                }
            }
            Shape::Condition if node.scalar().is_some() => self.expressions(node, shape.wanted(), true),
            _ if node.has_expression() => self.expressions(node, shape.wanted(), false),
            _ if !shape.takes(node) => self.mismatch(node, shape),
            Shape::Either(options) => {
                if let Some(option) = options.iter().find(|option| option.takes(node)) {
                    self.visit(node, option);
                }
            }
            Shape::Custom(check) => check(self, node),
            Shape::NonEmpty if node.text() == Some("") => {
                self.error(self.place_of(node), format!("{} is empty", self.subject()));
            }
            Shape::Choice(words) => self.choice(node, *words),
            _ if node.scalar().is_none() => {
                let outer = self.at;
                self.collection(node, shape);
                self.at = outer;
            }
            _ => {}
        }
    }

    fn collection(&mut self, node: &'a Node<'a>, shape: &Shape) {
        self.at.depth += 1;
        if self.at.depth > MAX_DEPTH {
            self.error(
                self.place_of(node),
                format!("this is nested more than {MAX_DEPTH} levels deep, which GitHub refuses"),
            );
            return;
        }
        self.check_keys(node, matches!(shape, Shape::Jobs(_)));
        match (shape, node.data) {
            (Shape::Record(keys), _) => self.record(node, keys, None, &[]),
            (Shape::Open(keys, others), _) => self.record(node, keys, Some(others), &[]),
            (Shape::Variants(variants), _) => self.variant(node, variants),
            (Shape::Jobs(job), _) => {
                for (index, entry) in node.entries().iter().enumerate() {
                    (self.at.job, self.next_step) = (Some(index), 0);
                    self.visit_entry(entry, job);
                }
            }
            (Shape::List(item) | Shape::Map(item), _) => self.children(node, item),
            (_, Data::Sequence { .. } | Data::Mapping { .. }) => self.children(node, &Shape::Any),
            _ => {}
        }
    }

    fn children(&mut self, node: &'a Node<'a>, shape: &Shape) {
        node.entries().iter().for_each(|entry| self.visit_entry(entry, shape));
        self.at.owner = None;
        node.items().iter().for_each(|item| self.visit(item, shape));
    }

    #[inline]
    pub(super) fn visit_entry(&mut self, entry: &'a Entry<'a>, shape: &Shape) {
        if entry.key.has_expression() || !shape.is_met_by_any_text(&entry.value) {
            self.visit_entry_as(entry, entry.name(), shape);
        }
    }

    pub(super) fn visit_entry_as(&mut self, entry: &'a Entry<'a>, name: &'a str, shape: &Shape) {
        // `${{ insert }}: mapping` splices one mapping into another.
        let is_dynamic = entry.key.has_expression();
        let is_insert = is_dynamic && name.trim_matches(['$', '{', '}', ' ']) == "insert";
        if is_dynamic && !is_insert {
            self.expressions(&entry.key, Wanted::TEXT, false);
        }
        if name != "<<" {
            let outer = (self.at.key, self.at.section, self.at.owner);
            (self.at.key, self.at.section, self.at.owner) = (name, outer.0, Some(entry.key.written));
            self.visit(&entry.value, if is_insert { &Shape::Any } else { shape });
            (self.at.key, self.at.section, self.at.owner) = outer;
        }
    }

    fn mismatch(&mut self, node: &Node, shape: &Shape) {
        let wanted = shape.wanted();
        let message = format!("{} must be {}, and is {}", self.subject(), wanted.describe(), node.describe());
        let finding = self.error(self.place_of(node), message);
        let text = node.text().unwrap_or_default();
        let lower = text.to_ascii_lowercase();
        let meant = match lower.as_str() {
            "true" | "yes" | "on" if wanted.boolean => Some("true"),
            "false" | "no" | "off" if wanted.boolean => Some("false"),
            _ => Some(text).filter(|_| wanted.number && yaml::parse_number(text).is_some()),
        };
        match meant.filter(|_| node.scalar().is_some_and(|scalar| !scalar.is_block())) {
            Some(meant) => finding
                .help(format!("write `{meant}`, without quotes"))
                .fix(Applicability::Safe, Ok(vec![Edit::replace(node.span, meant)])),
            None if node.is_null() => finding.help("fill it in, indenting what belongs to it, or remove it"),
            None if node.is_flow() && node.entries().iter().any(|entry| entry.key.is_flow()) => {
                finding.help("an expression starts with `${{`; without the `$`, YAML reads the braces as a mapping")
            }
            None if wanted.list && node.is_mapping() => finding.help("start each item with `- `"),
            None => finding,
        };
    }

    pub(super) fn choice(&mut self, node: &Node, words: Words) {
        let written = node.text().unwrap_or_default();
        if !words.has(written) {
            let message = format!(
                "{} cannot be {}",
                self.subject(),
                if written.is_empty() { "empty".into() } else { Code(written).to_string() }
            );
            let finding = self.error(self.place_of(node), message).admits(written);
            suggest(finding, written, words.iter());
            // Which access was meant is for a person to say.
            if words.has("write") || words.has("write-all") {
                finding.needs_review();
            }
        }
    }

    fn expressions(&mut self, node: &'a Node<'a>, wanted: Wanted, is_condition: bool) {
        let text = node.text().unwrap_or_default();
        let known = self.templates.get(&(node.span, is_condition)).copied();
        let template = known.unwrap_or_else(|| self.parse(node, text, is_condition));
        self.templates.insert((node.span, is_condition), template);
        let Cursor { allowed, key, section, job, step, .. } = self.at;
        self.found.sites.push(Site { node, template, is_condition, wanted, allowed, key, section, job, step });
    }

    fn parse(&mut self, node: &Node, text: &'a str, is_condition: bool) -> &'a Template<'a> {
        let mut errors = Vec::new();
        // YAML's other spellings of true and false mean nothing to the expression parser.
        let text = node.as_bool().map_or(text, |value| if value { "true" } else { "false" });
        let template = &*self.arena.alloc(Template::parse(text, is_condition, self.arena, &mut errors));
        errors.into_iter().for_each(|error| self.parse_error(node, template, error));
        if text.len() > MAX_LENGTH / 4 && template.rewritten_length() > MAX_LENGTH {
            let message = format!(
                "GitHub makes one expression of a value with `${{{{ }}}}` in it; this one has {} characters, and the limit is {MAX_LENGTH}",
                template.rewritten_length()
            );
            self.error(self.at.owner.unwrap_or(node.span), message)
                .help("pass the expressions in through `env:`, or move the script to a file");
        }
        template
    }

    fn parse_error(&mut self, node: &Node, template: &Template, error: ParseError) {
        let finding = self.error_of(rule::EXPRESSION_SYNTAX, node.span_of(error.range), error.message);
        finding.help = error.help.map(Into::into);
        if let Some(meant) = error.replacement {
            let edit =
                Edit::replace(finding.span, yaml::edit::escape(&meant, node.style().unwrap_or(yaml::Style::Plain)));
            // A plain scalar that starts with a quote is another scalar.
            let starts_value =
                error.range.start() == 0 && !template.text.starts_with(Template::OPENER) && meant.starts_with('\'');
            finding.help(format!("write {}", Code(&meant)));
            if !starts_value {
                finding.fix(Applicability::Safe, Ok(vec![edit]));
            }
        }
    }
}

/// Helps with the nearest of `candidates` or, if they are few, with all of them.
pub(super) fn suggest<'c>(finding: &mut Finding, written: &str, candidates: impl Iterator<Item = &'c str> + Clone) {
    if let Some(meant) = nearest(written, candidates.clone()) {
        finding.did_you_mean(written, meant);
    } else if (1..=8).contains(&candidates.clone().count()) {
        finding.help(format!("write {}", code_list(candidates, "or")));
    }
}

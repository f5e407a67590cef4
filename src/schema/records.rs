//! The keys of mappings: unknown, missing, repeated, or belonging to another variant.

use super::rule;
use super::shape::{Key, Shape, Variant};
use super::validate::{Validator, suggest};
use crate::text::phrase::{Code, code_list};
use crate::text::{Named, is_near, nearest};
use crate::yaml::{self, Entry, Node};

impl<'a> Validator<'a> {
    /// What holds for the keys of any mapping.
    pub(super) fn check_keys(&mut self, mapping: &'a Node<'a>, holds_jobs: bool) {
        let entries = mapping.entries();
        for entry in entries.iter().filter(|entry| !entry.key.is_invalid()) {
            if entry.name() == "<<" {
                self.error_of(yaml::RULE, entry.key.span, "GitHub does not support YAML's merge key `<<`")
                    .help("write the keys out, or let an alias stand for the whole value");
            } else if entry.name().starts_with(yaml::is_false_space) && entry.key.style() == Some(yaml::Style::Plain) {
                self.found.problems.push(yaml::false_space_at(entry.key.span.start(), entry.name()));
            } else if entry.name().is_empty() {
                self.error(entry.key.focus(), format!("a key must be text, and this one is {}", entry.key.describe()));
            }
        }
        let may_repeat = entries.len() > 16
            || (1..entries.len())
                .any(|at| entries[..at].iter().any(|earlier| earlier.name().eq_ignore_ascii_case(entries[at].name())));
        if may_repeat {
            let plain = entries.iter().filter(|entry| is_plain_key(entry));
            let named = Named::new(self.arena, plain.map(|entry| (entry.name(), entry)));
            named.repeats().for_each(|(first, again)| self.repeated(first, again, holds_jobs));
        }
    }

    fn repeated(&mut self, first: &Entry, again: &Entry, is_job: bool) {
        let (rule, what) = if is_job { (rule::JOB_GRAPH, "job") } else { (yaml::RULE, "key") };
        let help = match again.name() {
            name if name != first.name() => "GitHub ignores case in names; rename or remove one",
            "name" | "run" | "uses" if !is_job => "if a new step starts here or just above, it needs its own `- `",
            _ => "merge the two, or remove one",
        };
        self.error_of(rule, again.key.written, format!("the {what} {} is already defined", Code(again.name())))
            .related(first.key.written, "first defined here")
            .help(help);
    }

    /// `siblings` are the other variants that the record could have been.
    pub(super) fn record(
        &mut self,
        mapping: &'a Node<'a>,
        keys: &'static [Key],
        others: Option<&Shape>,
        siblings: &[Variant],
    ) {
        let mut misspelt: Vec<&str> = Vec::new();
        for entry in mapping.entries() {
            if let Some(key) = keys.iter().find(|key| entry.is_named(key.name)) {
                self.visit_entry(entry, key.shape);
            } else if !is_plain_key(entry) || others.is_some_and(|shape| !matches!(shape, Shape::Any)) {
                self.visit_entry(entry, others.unwrap_or(&Shape::Any));
            } else if others.is_some() {
                self.ignored_key(entry, keys);
            } else {
                misspelt.extend(self.unknown_key(mapping, entry, keys, siblings));
            }
        }
        let is_given = |key: &&Key| mapping.entry(key.name).is_some() || misspelt.contains(&key.name);
        for key in keys.iter().filter(|key| key.is_required).filter(|key| !is_given(key)) {
            if mapping.entries().iter().all(is_plain_key) {
                self.error(self.place_of(mapping), format!("{} lacks `{}`", self.subject(), key.name));
            }
        }
    }

    fn ignored_key(&mut self, entry: &'a Entry<'a>, keys: &'static [Key]) {
        if let Some(meant) = nearest(entry.name(), keys.iter().map(|key| key.name)) {
            self.warning(entry.key.focus(), format!("GitHub ignores the key {}", Code(entry.name())))
                .did_you_mean(entry.name(), meant);
        }
        self.visit_entry(entry, &Shape::Any);
    }

    /// Reports the key, and gives the one that it stands for, if that is evident.
    fn unknown_key(
        &mut self,
        mapping: &Node,
        entry: &'a Entry<'a>,
        keys: &'static [Key],
        siblings: &[Variant],
    ) -> Option<&'static str> {
        let (name, span) = (entry.name(), entry.key.focus());
        if let Some(sibling) = siblings.iter().find(|variant| variant.keys.iter().any(|key| key.name == name)) {
            let this =
                siblings.iter().find(|variant| std::ptr::eq(variant.keys, keys)).map_or("this", |variant| variant.name);
            self.error(span, format!("`{name}` belongs to {}, and this is {this}", sibling.name));
            return None;
        }
        let names = keys.iter().map(|key| key.name);
        let meant = nearest(name, names.clone())
            .or_else(|| keys.iter().map(|key| key.name).find(|known| is_short_for(name, known)));
        let meant = meant.and_then(|meant| keys.iter().find(|key| key.name == meant));
        let message = format!("{} takes no key {}", self.subject(), Code(name));
        let finding = self.error(span, message).admits(name);
        let Some(meant) = meant else {
            suggest(finding, name, names);
            return None;
        };
        finding.did_you_mean(name, meant.name);
        if mapping.entry(meant.name).is_some() {
            finding.decline("the mapping has that key already");
            return None;
        }
        self.found.corrections.push((entry.key.span, meant.name));
        self.visit_entry_as(entry, meant.name, meant.shape);
        Some(meant.name)
    }

    pub(super) fn variant(&mut self, mapping: &'a Node<'a>, variants: &'static [Variant]) {
        let fits = |variant: &&Variant| {
            variant.keys.iter().all(|key| !key.is_required || mapping.entry(key.name).is_some())
                && mapping.entries().iter().all(|entry| variant.keys.iter().any(|key| entry.is_named(key.name)))
        };
        let scores = variants.iter().map(|variant| (score(mapping, variant), variant));
        let best = variants.iter().find(fits).or_else(|| {
            let (top, best) = scores.clone().rev().max_by_key(|(score, _)| *score)?;
            Some(best).filter(|_| variants.len() == 2 || scores.clone().take(2).any(|(score, _)| score != top))
        });
        if let Some(best) = best {
            return self.record(mapping, best.keys, None, variants);
        }
        let wanted = variants
            .iter()
            .take(2)
            .filter_map(|variant| variant.keys.iter().rfind(|key| key.is_required))
            .map(|key| key.name);
        match mapping.entry("uses").zip(mapping.entry("run")) {
            Some((uses, run)) => self
                .error(uses.key.span.max(run.key.span), "a step has `run` or `uses`, and this one has both")
                .help("if a new step starts here or just above, it needs its own `- `"),
            None => self.error(self.place_of(mapping), format!("{} needs {}", self.subject(), code_list(wanted, "or"))),
        };
    }
}

fn is_plain_key(entry: &Entry) -> bool {
    !matches!(entry.name(), "" | "<<") && !entry.key.has_expression()
}

/// `timeout` for `timeout-minutes`, `working-dir` for `working-directory`.
fn is_short_for(written: &str, known: &str) -> bool {
    written.len() >= 7 && known.starts_with(written)
}

/// How well a mapping's keys speak for a variant.
fn score(mapping: &Node, variant: &Variant) -> usize {
    let points = mapping.entries().iter().take(64).filter_map(|entry| {
        let exact = variant.keys.iter().find(|key| entry.is_named(key.name));
        let key = exact.or_else(|| variant.keys.iter().find(|key| key.is_required && is_near(entry.name(), key.name)))?;
        let is_chosen = matches!(key.shape, Shape::Choice(words) if entry.value.text().is_some_and(|text| words.has_ignoring_case(text)));
        Some(1 + usize::from(key.is_required) * (1 + usize::from(exact.is_some())) + 8 * usize::from(is_chosen))
    });
    points.sum()
}

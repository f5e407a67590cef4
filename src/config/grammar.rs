//! The grammar of the config. `docs/wflint.schema.json` says the same to editors; a test keeps them in step.

use crate::cron::Zone;
use crate::data::Words;
use crate::glob::{self, Subject};
use crate::rules;
use crate::schema::Shape::{self, *};
use crate::schema::{Key, Validator, key, required};
use crate::text::phrase::Code;
use crate::yaml::Node;

pub(super) static CONFIG: Shape = Record(&KEYS);

static KEYS: [Key; 9] = [
    key("extends", &NonEmpty),
    key("rules", &Checked(rule_keys, &Map(&Choice(Words::new("error warning note off"))))),
    key("ignore", &List(&Record(&[required("paths", &PATHS), required("rules", &Checked(rule_names, &NAMES))]))),
    key("exclude", &PATHS),
    key("runner-labels", &NAMES),
    key("admit", &NAMES),
    key("timezone", &Checked(timezone, &NonEmpty)),
    key("timeout-minutes", &Checked(minutes, &Number)),
    key("shellcheck", &Bool),
];

static NAMES: Shape = Either(&[NonEmpty, List(&NonEmpty)]);
static PATHS: Shape = Checked(patterns, &NAMES);

pub fn keys() -> impl Iterator<Item = &'static str> {
    KEYS.iter().map(|key| key.name)
}

fn rule_name(v: &mut Validator, node: &Node) {
    if let Some(Err(message)) = node.text().map(rules::select) {
        v.error(node.focus(), message);
    }
}

fn rule_keys(v: &mut Validator, mapping: &Node) {
    mapping.entries().iter().for_each(|entry| rule_name(v, &entry.key));
}

fn rule_names<'a>(v: &mut Validator, names: &'a Node<'a>) {
    names.one_or_many().iter().for_each(|name| rule_name(v, name));
}

fn patterns<'a>(v: &mut Validator, patterns: &'a Node<'a>) {
    for node in patterns.one_or_many() {
        match node.text().filter(|pattern| !pattern.is_empty()) {
            Some(pattern) if pattern.starts_with('!') => {
                v.error(node.focus(), "a pattern here cannot be negated");
            }
            // They would stand for themselves, and the pattern would silently match nothing.
            Some(pattern) if pattern.contains('{') => {
                v.error(node.focus(), "a pattern here cannot have braces").help("list each form by itself");
            }
            Some(pattern) => {
                if let Err(error) = glob::check(pattern.trim_start_matches("./"), Subject::Path) {
                    v.error(node.focus(), error.message);
                }
            }
            None => {}
        }
    }
}

fn timezone(v: &mut Validator, node: &Node) {
    if let Some(name) = node.text().filter(|name| Zone::named(name).is_none()) {
        let finding = v.error(node.focus(), format!("{} is no IANA time zone", Code(name)));
        finding.help = Zone::suggest(name).map(|meant| format!("did you mean `{meant}`?").into());
    }
}

fn minutes(v: &mut Validator, node: &Node) {
    if node.as_number().is_none_or(|minutes| !(1.0..=7200.0).contains(&minutes) || minutes.fract() != 0.0) {
        v.error(node.span, "`timeout-minutes` must be a whole number from 1 to 7200");
    }
}

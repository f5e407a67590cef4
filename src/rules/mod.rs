//! The rules, one file each, and their registry. What each reports, and why, is on its page in `rules/`.

mod core;
mod reliability;
mod schedule;
mod security;
mod validity;

use crate::rule::{Group, Rule};
use crate::text::nearest;

/// Every rule, in the order in which the docs list them.
pub fn all() -> impl Iterator<Item = &'static Rule> + Clone {
    [core::RULES, schedule::RULES, reliability::RULES, validity::RULES, security::RULES].into_iter().flatten().copied()
}

pub fn named(id: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.id == id)
}

/// The ids that a rule id or a group's name stands for, or what to tell whoever wrote neither.
pub fn select(name: &str) -> Result<Vec<&'static str>, String> {
    let ids: Vec<_> = all().filter(|rule| rule.id == name || rule.group.name() == name).map(|rule| rule.id).collect();
    if ids.is_empty() { Err(unknown(name)) } else { Ok(ids) }
}

pub fn unknown(name: &str) -> String {
    let names = all().map(|rule| rule.id).chain(Group::ALL.map(Group::name));
    let hint =
        nearest(name, names).map_or("`wflint rules` lists them".into(), |meant| format!("did you mean `{meant}`?"));
    format!("there is no rule {}; {hint}", crate::text::phrase::Code(name))
}

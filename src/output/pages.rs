//! The rules' pages, and their table.

use std::fmt::Write;

use crate::rule::Rule;
use crate::rules;

pub fn url(rule: &str) -> String {
    format!("{}/blob/main/rules/{rule}.md", env!("CARGO_PKG_REPOSITORY"))
}

pub fn page(rule: &Rule) -> String {
    let (title, rest) = rule.page.split_once('\n').unwrap_or((rule.page, ""));
    format!("{} ({}, {})\n{rest}", title.trim_end(), rule.group.name(), rule.severity.name())
}

pub fn table() -> String {
    let width = rules::all().map(|rule| rule.id.len()).max().unwrap_or(0);
    let mut out = String::new();
    for rule in rules::all() {
        let fix = if rule.has_fix() { "fix" } else { "" };
        let _ = writeln!(
            out,
            "{:width$}  {:11}  {:7}  {fix:3}  {}",
            rule.id,
            rule.group.name(),
            rule.severity.name(),
            rule.summary()
        );
    }
    out
}

pub fn table_as_json() -> String {
    let row = |rule: &Rule| serde_json::json!({"id": rule.id, "group": rule.group.name(), "severity": rule.severity.name(), "fix": rule.has_fix(), "summary": rule.summary()});
    super::safe::pretty_json(&rules::all().map(row).collect::<Vec<_>>())
}

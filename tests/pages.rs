//! The pages in `rules/` are complete, their examples are true, and `docs/rules.md` lists them.

#[path = "cases/example.rs"]
mod example;
mod support;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use example::Example;
use wflint::diagnostic::{Finding, Severity};
use wflint::rule::Rule;
use wflint::rules;

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The findings of each example under a heading.
fn lint_examples(rule: &Rule, heading: &str) -> Vec<Vec<Finding>> {
    let blocks = rule.section(heading).unwrap_or_default().split("```yaml").skip(1);
    let examples: Vec<_> = blocks.map(|block| Example::read(block.split("```").next().unwrap().trim(), "")).collect();
    assert!(!examples.is_empty(), "{} has no {heading} example", rule.id);
    examples.iter().filter(|example| example.can_run()).map(|example| support::lint(&example.files())).collect()
}

#[test]
fn every_page_belongs_to_a_rule() {
    let pages = fs::read_dir(in_project("rules")).unwrap().map(|page| page.unwrap().file_name().into_string().unwrap());
    let expected: BTreeSet<_> = rules::all().map(|rule| format!("{}.md", rule.id)).collect();
    assert_eq!(pages.collect::<BTreeSet<_>>(), expected);
}

#[test]
fn every_page_has_the_same_parts() {
    for rule in rules::all() {
        let lines: Vec<_> = rule.page.lines().collect();
        assert_eq!(lines[..5], [&format!("# {}", rule.id), "", rule.summary(), "", "## Why"]);
        assert!(rule.summary().ends_with('.') && rule.summary().len() <= 90, "the summary of {}", rule.id);
        let headings: Vec<_> = lines.iter().filter_map(|line| line.strip_prefix("## ")).collect();
        assert_eq!(
            headings,
            ["Why", "Reports", "Bad", "Good", "Fix"][..4 + usize::from(rule.has_fix())],
            "{}",
            rule.id
        );
        assert_eq!(rule.has_fix(), !kinds_of_fix(rule).is_empty(), "{} must say whether its fix is safe", rule.id);
    }
}

#[test]
fn each_bad_example_gives_its_rule_and_no_other_error() {
    for rule in rules::all() {
        for findings in lint_examples(rule, "Bad") {
            let (own, others): (Vec<_>, Vec<_>) = findings.iter().partition(|finding| finding.rule == rule.id);
            assert!(!own.is_empty(), "{} is quiet on its bad example", rule.id);
            assert!(others.iter().all(|other| other.severity != Severity::Error), "{}: {others:#?}", rule.id);
        }
    }
}

#[test]
fn each_good_example_is_free_of_its_rule_and_of_errors() {
    for rule in rules::all() {
        for finding in lint_examples(rule, "Good").concat() {
            assert!(finding.rule != rule.id && finding.severity != Severity::Error, "{}: {finding:#?}", rule.id);
        }
    }
}

fn kinds_of_fix(rule: &Rule) -> Vec<&'static str> {
    let fix = rule.section("Fix").unwrap_or_default().to_lowercase();
    ["safe", "unsafe"].into_iter().filter(|kind| wflint::text::words(&fix).any(|word| word == *kind)).collect()
}

#[test]
fn the_index_lists_every_rule() {
    let row = |rule: &Rule| {
        let (id, group, severity) = (rule.id, rule.group.name(), rule.severity.name());
        let (fix, summary) = (kinds_of_fix(rule).join(" or "), rule.summary().replace('|', "\\|"));
        format!("| [`{id}`](../rules/{id}.md) | {group} | {severity} | {fix} | {summary} |\n")
    };
    let table: String = rules::all().map(row).collect();
    let index = fs::read_to_string(in_project("docs/rules.md")).unwrap();
    let listed: String =
        index.lines().filter(|line| line.starts_with("| [`")).map(|line| format!("{line}\n")).collect();
    assert!(listed == table, "the rows of docs/rules.md should be:\n{table}");
}

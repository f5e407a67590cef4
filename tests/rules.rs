//! Runs `cases/<rule>.txt`, whose format is:
//!
//! ```text
//! on: issues                  top-level keys for the cases that lack their own
//! === warning: a title        or error, note, quiet: what the rule gives
//! - run: echo «text»          an example, as `cases/example.rs` reads it; «» is where each finding points
//! --- says some words         the first finding's message or help holds these
//! --- safe fix                or unsafe fix, followed by the example once it is fixed; or: no fix
//! --- also another-rule       a validity error that the example is meant to have
//! ```

#[path = "cases/example.rs"]
mod example;
mod support;

use std::fs;
use std::path::Path;

use example::Example;
use wflint::diagnostic::{Applicability, Finding, Severity};
use wflint::rule::{Group, Rule};
use wflint::rules;
use wflint::source::Span;

struct Case<'a> {
    title: &'a str,
    defaults: &'a str,
    example: &'a str,
    /// Each `--- ` line, with the text under it.
    checks: Vec<(&'a str, &'a str)>,
}

fn cases_of(rule: &Rule) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/cases/{}.txt", rule.id));
    let text = fs::read_to_string(path).unwrap_or_else(|_| panic!("{} has no cases", rule.id));
    format!("\n{}", text.replace('\r', ""))
}

fn parse(text: &str) -> Vec<Case<'_>> {
    fn headed(part: &str) -> (&str, &str) {
        part.split_once('\n').unwrap_or((part, ""))
    }
    let mut parts = text.split("\n=== ");
    let defaults = parts.next().unwrap_or_default().trim();
    let case = |part| {
        let mut pieces = str::split(part, "\n--- ").map(headed);
        let (title, example) = pieces.next().unwrap();
        Case { title, defaults, example, checks: pieces.collect() }
    };
    parts.map(case).collect()
}

/// Takes the `«»` out of `text`, and gives the spans that they marked.
fn take_marks(text: &mut String) -> Vec<Span> {
    let mut spans = Vec::new();
    while let Some(start) = text.find('«') {
        text.remove(start);
        let end = text.find('»').unwrap();
        text.remove(end);
        spans.push(Span::new(start, end));
    }
    spans
}

fn expect(holds: bool, complaint: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(complaint()) }
}

impl Case<'_> {
    fn run(&self, rule: &Rule) -> Result<(), String> {
        let mut example = Example::read(self.example, self.defaults);
        if !example.can_run() {
            return Ok(());
        }
        let marks = take_marks(&mut example.files[0].1);
        let files = example.files();
        let (own, others): (Vec<_>, Vec<_>) =
            support::lint(&files).into_iter().partition(|found| found.rule == rule.id);
        self.check_validity(&others)?;

        let severity = Severity::from_name(self.title.split(':').next().unwrap());
        expect(severity.is_some() != marks.is_empty(), || "a case has marks unless it is quiet".into())?;
        let found = own.iter().map(|found| (found.span, Some(found.severity)));
        expect(found.eq(marks.iter().map(|&span| (span, severity))), || {
            let show = |found: &Finding| {
                format!("{} «{}» {}", found.severity.name(), &files[0].1[found.span.range()], found.message)
            };
            format!("found {:#?}", own.iter().map(show).collect::<Vec<_>>())
        })?;
        expect(rule.has_fix() || own.iter().all(|found| found.fix.is_none()), || "the page lacks its Fix".into())?;

        self.checks.iter().try_for_each(|&(check, text)| match (check, check.split_once(' ')) {
            ("safe fix", _) => self.check_fix(&own[0], Applicability::Safe, &files, text),
            ("unsafe fix", _) => self.check_fix(&own[0], Applicability::Unsafe, &files, text),
            ("no fix", _) => expect(own[0].fix.is_none(), || "it has a fix".into()),
            (_, Some(("says", words))) => {
                let said = format!("{}\n{}", own[0].message, own[0].help.as_deref().unwrap_or_default());
                expect(said.contains(words), || format!("it says: {said}"))
            }
            (_, Some(("also", other))) => {
                expect(others.iter().any(|found| found.rule == other), || format!("{other} is quiet"))
            }
            _ => Err(format!("`{check}` is no check")),
        })
    }

    /// A slip in an example would keep a rule quiet for the wrong reason.
    fn check_validity(&self, others: &[Finding]) -> Result<(), String> {
        let is_slip = |found: &&Finding| {
            found.severity == Severity::Error
                && rules::named(found.rule).is_some_and(|rule| rule.group == Group::Validity)
                && !self.checks.iter().any(|(check, _)| check.strip_prefix("also ") == Some(found.rule))
        };
        others.iter().find(is_slip).map_or(Ok(()), |slip| Err(format!("{}: {}", slip.rule, slip.message)))
    }

    fn check_fix(
        &self,
        first: &Finding,
        kind: Applicability,
        files: &[(&str, &str)],
        wanted: &str,
    ) -> Result<(), String> {
        let offered = first.fix.as_ref().map(|fix| fix.applicability);
        expect(offered == Some(kind), || format!("the fix is {offered:?} ({:?})", first.declined))?;
        let fixed = support::fix(files, kind, |found| found.rule == first.rule)?;
        expect(fixed == Example::read(wanted, self.defaults).files[0].1, || format!("the fix gives:\n{fixed}"))
    }
}

fn run(group: Group) {
    let mut failures = Vec::new();
    for rule in rules::all().filter(|rule| rule.group == group) {
        for case in parse(&cases_of(rule)) {
            failures.extend(case.run(rule).err().map(|why| format!("{}, {}\n    {why}", rule.id, case.title)));
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn core() {
    run(Group::Core);
}

#[test]
fn schedule() {
    run(Group::Schedule);
}

#[test]
fn reliability() {
    run(Group::Reliability);
}

#[test]
fn validity() {
    run(Group::Validity);
}

#[test]
fn security() {
    run(Group::Security);
}

#[test]
fn every_rule_is_tried_firing_quiet_and_fixing() {
    for rule in rules::all() {
        let text = cases_of(rule);
        assert!(text.contains('«') && text.contains("\n=== quiet: "), "{} needs a firing and a quiet case", rule.id);
        assert_eq!(text.contains("safe fix\n"), rule.has_fix(), "{} has a fix, or a case of one, alone", rule.id);
    }
}

//! The same workflow in any style of YAML gets the same findings, and fixes that work.

mod support;

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_yaml::Value;
use support::WORKFLOW;
use wflint::diagnostic::Applicability::Unsafe;
use wflint::diagnostic::{Finding, Severity};
use wflint::yaml::Places;

const SEEDS: u64 = 40;

const CORE_MISTAKES: &str = r#"
name: Report (09:00 Berlin)
on:
  push:
  schedule:
    - cron: 0 8 * * 1-5
    - cron: '*/2 * * * *'
jobs:
  report:
    if: github.event.schedule != '0 8 * * 1-5' || github.repository == 'o/r'
    runs-on: [self-hosted, linux]
    steps:
      - run: |
          make report
          make check
      - name: Keep the logs
        uses: actions/upload-artifact@v7
        with: {name: logs, path: out.log}
      - uses: actions/upload-artifact@v7
        if: env.A == 'it''s' || env.B
        with: {name: coverage, path: coverage.xml}
  tidy:
    steps: [run: make tidy]
    runs-on: ubuntu-latest
"#;

const OTHER_MISTAKES: &str = r#"
on:
  issues: {types: [opened]}
  pull_request:
  schedule:
    - cron: 17 3 * * 7
    - cron: 17 5 * * *
      timezone: Europe/Berln
permissions: {contents: read}
jobs:
  build:
    runs_on: ubuntu-latest
    if: ${{ github.repository == 'o/r' }} && ${{ github.run_attempt == '1' }}
    steps:
      - uses: actions/checkout@v6
      - run: make | tee build.log
      - id: version
        run: |
          echo "::set-output name=version::1"
          echo "${{ github.event.issue.title }}"
      - run: gh issue create --title Built --body Done
        env: {A: b}
      - if: steps.version.outcome == 'failure'
        run: ./alert.sh
"#;

/// Writes YAML in a style of its own choosing.
struct Writer {
    rng: Rng,
    out: String,
    indent: usize,
    comments: usize,
}

impl Writer {
    fn restyle(workflow: &Value, seed: u64) -> String {
        let mut rng = Rng::with_seed(seed);
        let mut writer = Self { indent: rng.usize(1..=4), rng, out: String::new(), comments: 0 };
        if writer.one_in(4) {
            writer.out.push_str("---");
        }
        if writer.one_in(8) {
            writer.new_line(0);
            writer.flow(workflow, 1);
        } else {
            writer.block(workflow, 0, false);
        }
        let mut text = writer.out.trim_start().to_owned() + if writer.one_in(4) { "" } else { "\n" };
        if writer.one_in(4) {
            text.insert(0, '\u{feff}');
        }
        if writer.one_in(3) { text.replace('\n', "\r\n") } else { text }
    }

    fn one_in(&mut self, chances: u8) -> bool {
        self.rng.u8(..chances) == 0
    }

    fn comment(&mut self, before: &str) {
        self.comments += 1;
        self.out += &format!("{before}# remark{}.", self.comments);
    }

    fn new_line(&mut self, column: usize) {
        let indent = format!("\n{}", " ".repeat(column));
        if self.one_in(8) {
            self.out.push('\n');
        }
        if self.one_in(8) {
            self.comment(&indent);
        }
        self.out += &indent;
    }

    fn end_line(&mut self) {
        if self.one_in(5) {
            self.comment(" ");
        }
    }

    /// With `is_after_dash`, the first entry goes on the line that has begun.
    fn block(&mut self, value: &Value, column: usize, is_after_dash: bool) {
        for (index, (key, value)) in value.as_mapping().into_iter().flatten().enumerate() {
            if index > 0 || !is_after_dash {
                self.new_line(column);
            }
            self.key(key);
            self.value(value, column, true);
        }
        for item in value.as_sequence().into_iter().flatten() {
            self.new_line(column);
            self.out.push('-');
            if item.is_mapping() && !self.one_in(3) {
                self.out.push(' ');
                self.block(item, column + 2, true);
            } else {
                self.value(item, column, false);
            }
        }
    }

    fn key(&mut self, key: &Value) {
        let quote = if self.one_in(8) { "\"" } else { "" };
        self.out += &format!("{quote}{}{quote}:", key.as_str().unwrap());
    }

    fn value(&mut self, value: &Value, column: usize, is_after_key: bool) {
        let deeper = column + self.indent;
        match value {
            Value::Null => self.end_line(),
            Value::String(text) if self.one_in(if text.contains('\n') { 2 } else { 8 }) => {
                let header = if text.contains('\n') { " |" } else { self.rng.choice([" |-", " >-"]).unwrap() };
                self.out += header;
                self.end_line();
                text.lines().for_each(|line| self.out += &format!("\n{}{line}", " ".repeat(deeper)));
            }
            Value::Mapping(_) | Value::Sequence(_) if !self.one_in(5) => {
                self.end_line();
                let is_unindented = value.is_sequence() && is_after_key && self.one_in(2);
                self.block(value, if is_unindented { column } else { deeper }, false);
            }
            _ => {
                self.out.push(' ');
                match value {
                    Value::String(text) => self.text(text, false),
                    _ => self.flow(value, deeper),
                }
                self.end_line();
            }
        }
    }

    fn flow(&mut self, value: &Value, column: usize) {
        let (children, brackets): (Vec<_>, _) = match value {
            Value::Mapping(entries) => (entries.iter().map(|(key, value)| (Some(key), value)).collect(), ['{', '}']),
            Value::Sequence(items) => (items.iter().map(|item| (None, item)).collect(), ['[', ']']),
            Value::String(text) => return self.text(text, true),
            Value::Null => return self.out += self.rng.choice(["", "null", "~"]).unwrap(),
            _ => return self.out += &serde_json::to_string(value).unwrap(),
        };
        let is_spread = self.one_in(2);
        self.out.push(brackets[0]);
        for (index, (key, child)) in children.iter().enumerate() {
            if is_spread {
                self.new_line(column + self.indent)
            } else {
                self.out.push(' ')
            }
            if let Some(key) = key {
                self.key(key);
                self.out.push(' ');
            }
            self.flow(child, column + self.indent);
            if index + 1 < children.len() || self.one_in(3) {
                self.out.push(',');
            }
            if is_spread {
                self.end_line();
            }
        }
        if is_spread {
            self.new_line(column);
        }
        self.out.push(brackets[1]);
    }

    fn text(&mut self, text: &str, is_in_flow: bool) {
        let can_be_plain = serde_yaml::from_str::<Value>(text).is_ok_and(|value| value == text)
            && !(is_in_flow && text.contains([',', '[', ']', '{', '}']));
        let written = match self.rng.u8(..4) {
            0 | 1 if can_be_plain => text.to_owned(),
            2 if !text.contains('\n') => format!("'{}'", text.replace('\'', "''")),
            _ => serde_json::to_string(text).unwrap(),
        };
        self.out += &written;
    }
}

/// As an independent parser reads it.
fn data(text: &str) -> Value {
    let text = text.trim_start_matches('\u{feff}');
    serde_yaml::from_str(&format!("{text}\n")).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

fn restyled(workflow: &str) -> impl Iterator<Item = String> {
    let workflow = data(workflow);
    (0..SEEDS).map(move |seed| {
        let text = Writer::restyle(&workflow, seed);
        assert_eq!(data(&text), workflow, "the writer is at fault:\n{text}");
        text
    })
}

/// With their places, by which a baseline knows them.
fn findings(text: &str) -> BTreeSet<(&'static str, Severity, String)> {
    support::in_memory(&[(WORKFLOW, text)], |linter, file| {
        let place = |finding: &Finding| Places(file.document.root).name_at(finding.span.start());
        linter.lint(file).findings.iter().map(|finding| (finding.rule, finding.severity, place(finding))).collect()
    })
}

fn fix_all(text: &str) -> String {
    support::fix(&[(WORKFLOW, text)], Unsafe, |_| true).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

fn remarks(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| Some(line.split_once("# remark")?.1)).collect()
}

#[test]
fn style_changes_no_finding() {
    for workflow in [CORE_MISTAKES, OTHER_MISTAKES] {
        let expected = findings(workflow);
        assert!(expected.len() >= 10);
        restyled(workflow).for_each(|text| assert_eq!(findings(&text), expected, "in\n{text}"));
    }
}

#[test]
fn fixes_parse_converge_and_remove_their_findings() {
    for text in [CORE_MISTAKES, OTHER_MISTAKES].into_iter().flat_map(restyled) {
        let fixed = fix_all(&text);
        assert_ne!(data(&fixed), data(&text));
        assert_eq!(fix_all(&fixed), fixed);
        assert_eq!(remarks(&fixed), remarks(&text), "in\n{fixed}");
        assert_eq!(fixed.starts_with('\u{feff}'), text.starts_with('\u{feff}'));
        assert_eq!(fixed.ends_with('\n'), text.ends_with('\n'), "in\n{fixed}");
        assert_eq!(fixed.matches("\r\n").count(), if text.contains('\r') { fixed.matches('\n').count() } else { 0 });

        let (before, after) = (support::lint(&[(WORKFLOW, &text)]), support::lint(&[(WORKFLOW, &fixed)]));
        for rule in before.iter().filter(|finding| finding.fix.is_some()).map(|finding| finding.rule) {
            let count = |findings: &[Finding]| findings.iter().filter(|finding| finding.rule == rule).count();
            assert!(count(&after) < count(&before), "{rule} remains in\n{fixed}");
        }
    }
}

#[test]
fn the_core_fixes_mean_the_same_in_every_style() {
    // In flow style, a trigger with nothing to say is written `{}`.
    let meaning = |text: &str| {
        let mut workflow = data(&fix_all(text));
        assert!(workflow["on"].as_mapping_mut().unwrap().remove("workflow_dispatch").is_some(), "in\n{text}");
        workflow
    };
    let expected = meaning(CORE_MISTAKES);
    restyled(CORE_MISTAKES).for_each(|text| assert_eq!(meaning(&text), expected, "in\n{text}"));
}

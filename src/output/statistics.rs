//! Counts by rule, in place of the findings.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Serialize;

use super::{Reporter, Totals, safe};
use crate::diagnostic::Severity;
use crate::engine::FileReport;

#[derive(Default)]
pub struct Statistics {
    is_json: bool,
    rows: BTreeMap<(&'static str, Severity), Row>,
}

#[derive(Serialize)]
struct Row {
    rule: &'static str,
    severity: &'static str,
    count: usize,
    fixable: usize,
}

impl Statistics {
    pub fn new(is_json: bool) -> Self {
        Self { is_json, ..Self::default() }
    }
}

impl Reporter for Statistics {
    fn file(&mut self, report: &FileReport, _: &mut String) {
        for finding in &report.findings {
            let row = self.rows.entry((finding.rule, finding.severity)).or_insert(Row {
                rule: finding.rule,
                severity: finding.severity.name(),
                count: 0,
                fixable: 0,
            });
            row.count += 1;
            row.fixable += usize::from(finding.fix.is_some());
        }
    }

    fn finish(&mut self, totals: &Totals, out: &mut String) {
        let mut rows: Vec<&Row> = self.rows.values().collect();
        rows.sort_by_key(|row| std::cmp::Reverse(row.count));
        if self.is_json {
            return out.push_str(&safe::pretty_json(&rows));
        }
        for Row { rule, severity, count, fixable } in rows {
            let fixable = if *fixable > 0 { format!(" ({fixable} with a fix)") } else { String::new() };
            let _ = writeln!(out, "{count:>6}  {severity:<7}  {rule}{fixable}");
        }
        let _ = writeln!(out, "{}", totals.headline());
    }
}

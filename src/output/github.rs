//! Annotations for a pull request. GitHub shows only the first few of a step, so the worst come first.

use std::fmt::Write;

use super::{Reporter, Totals, message_with_help, safe};
use crate::diagnostic::Severity;
use crate::engine::FileReport;

#[derive(Default)]
pub(super) struct Annotations {
    by_severity: [String; 3],
}

impl Reporter for Annotations {
    fn file(&mut self, report: &FileReport, _: &mut String) {
        let path = escape(&safe::line(&report.path)).replace(':', "%3A").replace(',', "%2C");
        for finding in &report.findings {
            let out = &mut self.by_severity[finding.severity as usize];
            let (start, end) =
                (report.source.position(finding.span.start()), report.source.position(finding.span.end()));
            let command = if finding.severity == Severity::Note { "notice" } else { finding.severity.name() };
            let _ = write!(out, "::{command} file={path},line={},endLine={}", start.line, end.line);
            // The runner drops columns that span lines.
            if start.line == end.line {
                let _ = write!(out, ",col={},endColumn={}", start.column, end.column);
            }
            let _ = writeln!(out, ",title={}::{}", finding.rule, escape(&safe::lines(&message_with_help(finding))));
        }
    }

    fn finish(&mut self, _: &Totals, out: &mut String) {
        out.extend(self.by_severity.iter().rev().map(String::as_str));
    }
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

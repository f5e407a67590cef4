//! Tables for a job summary or a comment, worst first.

use std::fmt::Write;

use super::{Reporter, Totals, safe};
use crate::diagnostic::Severity;
use crate::engine::FileReport;

#[derive(Default)]
pub(super) struct Markdown {
    rows: [String; 3],
}

impl Reporter for Markdown {
    fn file(&mut self, report: &FileReport, _: &mut String) {
        for finding in &report.findings {
            let place =
                safe::markdown_code(&format!("{}:{}", report.path, report.source.line_of(finding.span.start())));
            let help = safe::markdown_message(finding.help.as_deref().unwrap_or_default());
            let _ = writeln!(
                self.rows[finding.severity as usize],
                "| {place} | `{}` | {} | {help} |",
                finding.rule,
                safe::markdown_message(&finding.message)
            );
        }
    }

    fn finish(&mut self, totals: &Totals, out: &mut String) {
        let _ = writeln!(out, "## wflint\n\n{}", totals.headline());
        for (severity, heading) in Severity::WORST_FIRST.into_iter().zip(["Errors", "Warnings", "Notes"]) {
            let rows = &self.rows[severity as usize];
            if !rows.is_empty() {
                let _ = write!(
                    out,
                    "\n### {heading}\n\n| place | rule | what goes wrong | what to do |\n| --- | --- | --- | --- |\n{rows}"
                );
            }
        }
    }
}

//! One line for each finding, as compilers write them.

use std::fmt::Write;

use super::{Reporter, safe};
use crate::engine::FileReport;

pub(super) struct Concise;

impl Reporter for Concise {
    fn file(&mut self, report: &FileReport, out: &mut String) {
        let path = safe::line(&report.path);
        for finding in &report.findings {
            let at = report.source.position(finding.span.start());
            let _ = writeln!(
                out,
                "{path}:{}:{}: {}[{}]: {}",
                at.line,
                at.column,
                finding.severity.name(),
                finding.rule,
                safe::line(&finding.message)
            );
        }
    }
}

//! Findings as the protocol's diagnostics.

use lsp_types::{CodeDescription, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString};

use super::view::View;
use crate::diagnostic::{Finding, Related, Severity};
use crate::output::{message_with_help, pages, safe};

const SOURCE: &str = "wflint";

pub(super) fn all(view: &View) -> Vec<Diagnostic> {
    match view.findings() {
        Ok(findings) => findings.iter().map(|finding| of(finding, view)).collect(),
        Err(cause) => vec![failure(&cause)],
    }
}

pub(super) fn of(finding: &Finding, view: &View) -> Diagnostic {
    let related = finding.related.iter().filter_map(|Related { source, span, message }| {
        let location = view.location(source.as_ref().unwrap_or(view.file.source), *span)?;
        Some(DiagnosticRelatedInformation { location, message: safe::line(message).into() })
    });
    Diagnostic {
        range: view.range(finding.span),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Note => DiagnosticSeverity::INFORMATION,
        }),
        code: Some(NumberOrString::String(finding.rule.into())),
        code_description: pages::url(finding.rule).parse().ok().map(|href| CodeDescription { href }),
        source: Some(SOURCE.into()),
        message: safe::lines(&message_with_help(finding)).into(),
        related_information: Some(related.collect::<Vec<_>>()).filter(|related| !related.is_empty()),
        ..Diagnostic::default()
    }
}

/// Stands at the top of a file that could not be linted, where silence would pass for a clean file.
pub(super) fn failure(cause: &str) -> Diagnostic {
    Diagnostic {
        severity: Some(DiagnosticSeverity::ERROR),
        source: Some(SOURCE.into()),
        message: format!("this file was not linted: {}", safe::line(cause)),
        ..Diagnostic::default()
    }
}

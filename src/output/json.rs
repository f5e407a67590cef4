//! One array, with each finding on a line of its own. The fields are public interface.

use serde::Serialize;

use super::{Reporter, Style, Totals, safe};
use crate::engine::FileReport;
use crate::source::{Source, Span};

pub(super) struct Json {
    style: Style,
    has_begun: bool,
}

#[derive(Serialize)]
struct Finding<'a> {
    rule: &'a str,
    severity: &'a str,
    message: &'a str,
    help: Option<&'a str>,
    path: &'a str,
    #[serde(flatten)]
    range: Range,
    fix: Option<Fix<'a>>,
    no_fix_because: Option<&'a str>,
    related: Vec<Related<'a>>,
}

#[derive(Serialize)]
struct Range {
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

#[derive(Serialize)]
struct Fix<'a> {
    applicability: &'a str,
    edits: Vec<Edit<'a>>,
}

#[derive(Serialize)]
struct Edit<'a> {
    #[serde(flatten)]
    range: Range,
    text: &'a str,
}

#[derive(Serialize)]
struct Related<'a> {
    message: &'a str,
    path: String,
    #[serde(flatten)]
    range: Range,
}

fn range(source: &Source, span: Span) -> Range {
    let (start, end) = (source.position(span.start()), source.position(span.end()));
    Range { line: start.line, column: start.column, end_line: end.line, end_column: end.column }
}

impl Json {
    pub(super) fn new(style: Style) -> Self {
        Self { style, has_begun: false }
    }
}

impl Reporter for Json {
    fn file(&mut self, report: &FileReport, out: &mut String) {
        for finding in &report.findings {
            let related = finding.related.iter().map(|related| {
                let (source, path) = self.style.file_of(related, report);
                Related { message: &related.message, path, range: range(source, related.span) }
            });
            let fix = finding.fix.as_ref().map(|fix| Fix {
                applicability: fix.applicability.name(),
                edits: fix
                    .edits
                    .iter()
                    .map(|edit| Edit { range: range(&report.source, edit.span), text: &edit.text })
                    .collect(),
            });
            let json = Finding {
                rule: finding.rule,
                severity: finding.severity.name(),
                message: &finding.message,
                help: finding.help.as_deref(),
                path: &report.path,
                range: range(&report.source, finding.span),
                fix,
                no_fix_because: finding.declined,
                related: related.collect(),
            };
            out.push_str(if std::mem::replace(&mut self.has_begun, true) { ",\n" } else { "[\n" });
            safe::push_json(out, &json);
        }
    }

    fn finish(&mut self, _: &Totals, out: &mut String) {
        out.push_str(if self.has_begun { "\n]\n" } else { "[]\n" });
    }
}

//! The default output: miette's labelled source, then what the run adds up to.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Write};

use miette::{Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};

use super::excerpt::Excerpt;
use super::{Reporter, Style, Totals, safe};
use crate::diagnostic::{Applicability, Finding, Severity};
use crate::engine::FileReport;
use crate::text::phrase::count;

/// With this many errors and warnings, nobody fixes them all today.
const LONG_RUN: usize = 20;

pub(super) struct Pretty {
    style: Style,
    handler: GraphicalReportHandler,
    /// For each rule with a note printed, how many more were only counted.
    more_notes: BTreeMap<&'static str, usize>,
}

impl Pretty {
    pub(super) fn new(style: Style) -> Self {
        let mut theme = if style.has_colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        if style.has_colour {
            theme.styles = miette::ThemeStyles::ansi();
        }
        // Wrapping could put a user's `::command` at the start of a line, and a terminal wraps by itself.
        let handler = GraphicalReportHandler::new_themed(theme)
            .with_wrap_lines(false)
            .with_links(false)
            .with_show_related_as_nested(false)
            .without_syntax_highlighting();
        Self { style, handler, more_notes: BTreeMap::new() }
    }

    fn render(&self, finding: &Finding, report: &FileReport, out: &mut String) {
        let mut labels = vec![(finding.span, None)];
        let mut elsewhere = Vec::new();
        for related in &finding.related {
            match self.style.file_of(related, report) {
                (source, path) if path != report.path => elsewhere.push(Shown {
                    finding: None,
                    message: safe::line(&related.message).into_owned(),
                    excerpt: Excerpt::new(source, &path, &[(related.span, None)]),
                    elsewhere: Vec::new(),
                }),
                _ => labels.push((related.span, Some(related.message.as_ref()))),
            }
        }
        let excerpt = Excerpt::new(&report.source, &report.path, &labels);
        let _ = self.handler.render_report(
            out,
            &Shown { finding: Some(finding), message: safe::line(&finding.message).into_owned(), excerpt, elsewhere },
        );
        out.push('\n');
    }
}

impl Reporter for Pretty {
    fn file(&mut self, report: &FileReport, out: &mut String) {
        for finding in &report.findings {
            let is_counted = finding.severity == Severity::Note && !self.style.spelt_out.contains(&finding.rule);
            if !is_counted || *self.more_notes.entry(finding.rule).and_modify(|more| *more += 1).or_insert(0) == 0 {
                self.render(finding, report, out);
            }
        }
    }

    fn finish(&mut self, totals: &Totals, out: &mut String) {
        for (rule, &more) in self.more_notes.iter().filter(|(_, more)| **more > 0) {
            let _ = writeln!(out, "{} of {rule}; `--select {rule}` prints them all.", count(more, "more note"));
        }
        if totals.fixed > 0 {
            let _ = writeln!(out, "{}", totals.fixed_line("Fixed"));
        }
        // With no file read, "no findings" would be a false comfort.
        if totals.files > 0 || totals.at_least(Severity::Note) > 0 {
            let _ = writeln!(out, "{}", totals.headline());
        }
        let _ = match (totals.fixable(Applicability::Safe), totals.fixable(Applicability::Unsafe)) {
            (0, 0) => Ok(()),
            (safe, 0) => writeln!(out, "`--fix` mends {safe}."),
            (0, risky) => {
                writeln!(out, "`--fix --unsafe-fixes` mends {risky}; read those changes before you commit them.")
            }
            (safe, risky) => writeln!(out, "`--fix` mends {safe}, and with `--unsafe-fixes` {risky} more."),
        };
        if totals.at_least(Severity::Warning) >= LONG_RUN && totals.baselined == 0 {
            out.push_str(
                "To hear only of new mistakes from now on, record these in a baseline: `--update-baseline`.\n",
            );
        }
    }
}

/// A finding or, without one, a related place in another file.
struct Shown<'a> {
    finding: Option<&'a Finding>,
    message: String,
    excerpt: Excerpt,
    elsewhere: Vec<Shown<'a>>,
}

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl fmt::Debug for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for Shown<'_> {}

impl Diagnostic for Shown<'_> {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        self.finding.map(|finding| Box::new(format!("{}[{}]", finding.severity.name(), finding.rule)) as _)
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.finding.map(|finding| finding.severity) {
            Some(Severity::Error) => miette::Severity::Error,
            Some(Severity::Warning) => miette::Severity::Warning,
            _ => miette::Severity::Advice,
        })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        let finding = self.finding?;
        let help = safe::lines(finding.help.as_deref()?);
        Some(match finding.declined {
            Some(reason) => Box::new(format!("{help}\nno fix: {reason}")),
            None => Box::new(help),
        })
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpt)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpt.labels.iter().cloned()))
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn Diagnostic> + '_>> {
        Some(&self.elsewhere)
            .filter(|elsewhere| !elsewhere.is_empty())
            .map(|elsewhere| Box::new(elsewhere.iter().map(|shown| shown as &dyn Diagnostic)) as _)
    }
}

//! What a rule is given, and where it puts what it finds.

use jiff::Timestamp;

use super::Rule;
use crate::analysis::Analysis;
use crate::diagnostic::{Finding, Message};
use crate::project::shellcheck::ShellCheck;
use crate::settings::Settings;
use crate::source::Span;

/// The file, its project and the analysis of both, with the settings and the clock.
pub struct Context<'a> {
    pub analysis: Analysis<'a>,
    pub settings: &'a Settings,
    pub now: Timestamp,
    /// Present if it was asked for.
    pub shellcheck: Option<&'a ShellCheck>,
}

impl<'a> std::ops::Deref for Context<'a> {
    type Target = Analysis<'a>;

    fn deref(&self) -> &Analysis<'a> {
        &self.analysis
    }
}

pub struct Findings<'a> {
    rule: &'a Rule,
    list: &'a mut Vec<Finding>,
}

impl<'a> Findings<'a> {
    pub fn new(rule: &'a Rule, list: &'a mut Vec<Finding>) -> Self {
        Self { rule, list }
    }

    pub fn report(&mut self, span: Span, message: impl Into<Message>) -> &mut Finding {
        self.list.push_mut(Finding::new(self.rule.id, self.rule.severity, span, message))
    }

    /// Reports what the loader and the validator recorded under this rule.
    pub fn report_recorded(cx: &Context, out: &mut Findings) {
        let recorded = cx.file.document.problems.iter().chain(&cx.file.problems);
        out.list.extend(recorded.filter(|problem| problem.rule == out.rule.id).cloned());
    }
}

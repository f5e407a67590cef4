//! Quick fixes, "ignore here" and fix-all.

use lsp_types::{CodeAction, CodeActionKind, CodeActionParams, CodeActionTriggerKind, WorkspaceEdit};
use similar::{DiffTag, TextDiff};

use super::positions::touches;
use super::view::View;
use super::{diagnostics, ignore};
use crate::diagnostic::{Applicability, Edit, Finding};
use crate::output::safe;
use crate::source::{Source, Span};

pub(super) const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.wflint");

pub(super) fn offered(view: &View, params: &CodeActionParams) -> Vec<CodeAction> {
    let only = params.context.only.as_deref();
    let is_asked_for = |kind: &CodeActionKind| only.is_none_or(|only| only.iter().any(|wide| includes(wide, kind)));
    let mut actions = Vec::new();
    if is_asked_for(&CodeActionKind::QUICKFIX) {
        // Terminal editors show a diagnostic for its whole line, so the cursor need not be on it.
        let (source, range) = (view.file.source, view.span(params.range));
        let lines = source.line_around(range.start()).to(source.line_around(range.end()));
        let mut findings = view.findings().unwrap_or_default();
        findings.retain(|finding| touches(finding.span, lines));
        findings.sort_by_key(|finding| !touches(finding.span, range));
        actions.extend(findings.iter().filter_map(|finding| fix(finding, view)));
        actions.extend(findings.iter().filter_map(|finding| ignore_here(finding, view)));
        actions.dedup_by(|a, b| a.edit == b.edit);
    }
    // The light bulb asks at each move of the cursor, and shows no source actions.
    let is_light_bulb = only.is_none() && params.context.trigger_kind == Some(CodeActionTriggerKind::AUTOMATIC);
    if is_asked_for(&FIX_ALL) && !is_light_bulb {
        actions.extend(fix_all(view));
    }
    actions
}

/// `source` includes `source.fixAll`, which includes `source.fixAll.wflint`.
fn includes(wide: &CodeActionKind, kind: &CodeActionKind) -> bool {
    wide.as_str().is_empty() || format!("{}.", kind.as_str()).starts_with(&format!("{}.", wide.as_str()))
}

fn fix(finding: &Finding, view: &View) -> Option<CodeAction> {
    let fix = finding.fix.as_ref()?;
    let is_safe = fix.applicability == Applicability::Safe;
    let advice = finding.help.as_ref().unwrap_or(&finding.message).lines().next().unwrap_or_default();
    let title = format!("Fix {}{}: {}", finding.rule, if is_safe { "" } else { " (unsafe)" }, safe::line(advice));
    Some(CodeAction { is_preferred: Some(is_safe), ..quick_fix(title, &fix.edits, finding, view) })
}

fn ignore_here(finding: &Finding, view: &View) -> Option<CodeAction> {
    let edit = ignore::comment_for(finding, view.file)?;
    Some(quick_fix(format!("Ignore {} here", finding.rule), &[edit], finding, view))
}

fn fix_all(view: &View) -> Option<CodeAction> {
    let parsed = view.linter().ok()??.fix(view.file, Applicability::Safe, |_| true).ok()?.parsed?;
    let edits = changed_lines(view.file.source, parsed.file().source);
    Some(action("Apply all of wflint's safe fixes".into(), FIX_ALL, &edits, view))
}

/// Replacing the whole text would cost the user their cursor, marks and folds.
fn changed_lines(old: &Source, new: &Source) -> Vec<Edit> {
    let span = |source: &Source, lines: std::ops::Range<usize>| {
        Span::new(source.line_span(lines.start + 1).start(), source.line_span(lines.end + 1).start())
    };
    let diff = TextDiff::from_lines(old.text(), new.text());
    let changes = diff.ops().iter().filter(|change| change.tag() != DiffTag::Equal);
    changes
        .map(|change| Edit::replace(span(old, change.old_range()), new.slice(span(new, change.new_range()))))
        .collect()
}

fn quick_fix(title: String, edits: &[Edit], finding: &Finding, view: &View) -> CodeAction {
    let diagnostics = Some(vec![diagnostics::of(finding, view)]);
    CodeAction { diagnostics, ..action(title, CodeActionKind::QUICKFIX, edits, view) }
}

fn action(title: String, kind: CodeActionKind, edits: &[Edit], view: &View) -> CodeAction {
    let edits = edits.iter().map(|edit| view.encoding.edit(view.file.source, edit)).collect();
    let edit = WorkspaceEdit::new([(view.document.uri.clone(), edits)].into());
    CodeAction { title, kind: Some(kind), edit: Some(edit), ..CodeAction::default() }
}

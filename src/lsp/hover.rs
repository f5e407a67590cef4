//! What the cursor rests on, explained.

use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};

use super::positions::touches;
use super::schedule;
use super::view::View;
use crate::diagnostic::Finding;
use crate::output::{pages, safe};
use crate::rules;

pub(super) fn at(view: &View, position: Position) -> Option<Hover> {
    let cursor = view.cursor(position);
    let findings = view.findings().unwrap_or_default();
    let findings = findings.iter().filter(|finding| touches(finding.span, cursor));
    let (texts, spans): (Vec<_>, Vec<_>) = schedule::explain(view, cursor)
        .into_iter()
        .chain(findings.map(|finding| (explain(finding), finding.span)))
        .unzip();
    let narrowest = spans.into_iter().min_by_key(|span| span.len())?;
    let markdown = MarkupContent { kind: MarkupKind::Markdown, value: texts.join("\n\n---\n\n") };
    Some(Hover { contents: HoverContents::Markup(markdown), range: Some(view.range(narrowest)) })
}

fn explain(finding: &Finding) -> String {
    let (rule, severity) = (finding.rule, finding.severity.name());
    let mut paragraphs =
        vec![format!("**[{rule}]({})** ({severity}): {}", pages::url(rule), safe::markdown_message(&finding.message))];
    paragraphs.extend(finding.help.iter().flat_map(|help| help.lines()).map(safe::markdown_message));
    paragraphs.extend(finding.declined.map(|reason| format!("No fix: {reason}.")));
    paragraphs.extend(rules::named(rule).map(|rule| rule.section("Why").unwrap_or(rule.summary()).to_owned()));
    paragraphs.join("\n\n")
}

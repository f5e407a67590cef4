//! `# wflint: ignore[…]` comments, and zizmor's.

use std::collections::HashMap;

use crate::diagnostic::{Applicability, Edit, Finding, Severity};
use crate::model::{File, Job};
use crate::rules;
use crate::source::Span;
use crate::text::nearest;
use crate::yaml::{Comment, Places};

pub(super) const RULE: &str = "unused-ignore";

/// zizmor's audits, and our rules of the same meaning.
const ZIZMOR: [(&str, &str); 15] = [
    ("template-injection", "template-injection"),
    ("excessive-permissions", "excessive-permissions"),
    ("unpinned-uses", "unpinned-action"),
    ("dangerous-triggers", "untrusted-checkout"),
    ("github-env", "env-file-injection"),
    ("bot-conditions", "spoofable-guard"),
    ("unsound-contains", "spoofable-guard"),
    ("overprovisioned-secrets", "secret-exposure"),
    ("unredacted-secrets", "secret-exposure"),
    ("artipacked", "secret-exposure"),
    ("hardcoded-container-credentials", "hardcoded-credentials"),
    ("insecure-commands", "deprecated-command"),
    ("unsound-condition", "condition-always-true"),
    ("unsound-ternary", "falsy-ternary"),
    ("concurrency-limits", "missing-concurrency"),
];

/// One rule or group named in one comment.
struct Ignore<'a> {
    name: &'a str,
    name_span: Span,
    /// What to delete if it is unused; none for zizmor's, which are never ours to judge.
    removal: Option<Span>,
    covers: Span,
    is_used: bool,
}

pub(super) struct Ignores<'a> {
    file: &'a File<'a>,
    list: Vec<Ignore<'a>>,
    malformed: Vec<Span>,
    /// For each rule: its ignores that have not begun, last first, and those that have.
    by_rule: HashMap<&'static str, (Vec<usize>, Vec<usize>)>,
}

impl<'a> Ignores<'a> {
    pub(super) fn read(file: &'a File<'a>) -> Self {
        let mut ignores = Self { file, list: Vec::new(), malformed: Vec::new(), by_rule: HashMap::new() };
        for comment in file.document.comments.iter().filter(|comment| comment.text.contains("ignore")) {
            parts(comment.text).for_each(|part| ignores.read_directive(comment, part));
        }
        for (index, ignore) in ignores.list.iter().enumerate() {
            rules::select(ignore.name)
                .into_iter()
                .flatten()
                .for_each(|id| ignores.by_rule.entry(id).or_default().0.push(index));
        }
        let list = &ignores.list;
        ignores
            .by_rule
            .values_mut()
            .for_each(|(waiting, _)| waiting.sort_by_key(|&index| std::cmp::Reverse(list[index].covers.start())));
        ignores
    }

    fn read_directive(&mut self, comment: &Comment<'a>, part: &'a str) {
        let span_of = |slice: &str| comment.span_of(Span::of_slice(comment.text, slice));
        let Some((tool, directive)) = part
            .trim()
            .split_once(':')
            .filter(|(tool, rest)| matches!(*tool, "wflint" | "zizmor") && rest.trim_start().starts_with("ignore"))
        else {
            return;
        };
        let parsed = directive.split_once('[').and_then(|(kind, rest)| Some((kind.trim(), rest.split_once(']')?.0)));
        let Some((kind, names)) =
            parsed.filter(|(kind, names)| matches!(*kind, "ignore" | "ignore-file") && !names.trim().is_empty())
        else {
            return self.malformed.extend((tool == "wflint").then(|| span_of(part.trim())));
        };
        let whole_file = Span::new(0, self.file.source.text().len() + 1);
        let names: Vec<&str> = names.split(',').map(str::trim).filter(|name| !name.is_empty()).collect();
        for (index, &name) in names.iter().enumerate() {
            if tool == "wflint" {
                let removal = match names[..] {
                    [_] => self.removal_of(span_of(part)),
                    _ if index == 0 => Span::new(span_of(name).start(), span_of(names[1]).start()),
                    _ => Span::new(span_of(names[index - 1]).end(), span_of(name).end()),
                };
                let covers = if kind == "ignore-file" { whole_file } else { self.reach(comment) };
                self.list.push(Ignore {
                    name,
                    name_span: span_of(name),
                    removal: Some(removal),
                    covers,
                    is_used: false,
                });
            } else if let Some(&(audit, rule)) = ZIZMOR.iter().find(|(audit, _)| *audit == name) {
                // zizmor points at the trigger or the checkout for some, and anywhere in the step for the rest.
                let covers = match audit {
                    "dangerous-triggers" | "concurrency-limits" => whole_file,
                    "artipacked" => self.job_at(comment).map_or(whole_file, |job| job.section.node.written),
                    _ => self.reach_in_step(comment),
                };
                self.list.push(Ignore { name: rule, name_span: span_of(name), removal: None, covers, is_used: false });
            }
        }
    }

    /// Its own line, with the block that starts on it; or, alone on a line, the node that follows.
    fn reach(&self, comment: &Comment) -> Span {
        let source = self.file.source;
        let (line, before) =
            (source.line_around(comment.span.start()), source.before_on_line(comment.span.start()).trim_end());
        let opens_block = before.trim_end_matches(|c: char| matches!(c, '+' | '-' | '1'..='9')).ends_with(['|', '>']);
        let end = Some(comment.span.end()).filter(|_| opens_block || before.trim_start_matches([' ', '-']).is_empty());
        let end = end.and_then(|end| Places(self.file.document.root).end_of_next(end)).unwrap_or(line.end());
        Span::new(line.start(), end.max(line.end()) + 1)
    }

    /// The job in which a comment's reach ends.
    fn job_at(&self, comment: &Comment) -> Option<&'a Job<'a>> {
        let (jobs, end) = (self.file.jobs(), self.reach(comment).end());
        jobs.get(jobs.partition_point(|job| job.key.span.start() < end).checked_sub(1)?)
    }

    fn reach_in_step(&self, comment: &Comment) -> Span {
        let own = self.reach(comment);
        let steps = self.file.steps_of(self.job_at(comment).map(|job| job.index));
        let steps = steps.map(|steps| steps.list).unwrap_or_default();
        let step = steps
            .partition_point(|step| step.section.node.written.start() < own.end())
            .checked_sub(1)
            .map(|index| steps[index].section.node.written);
        step.filter(|step| step.end() > own.start())
            .map_or(own, |step| Span::new(step.start().min(own.start()), step.end().max(own.end())))
    }

    /// A directive with its `#` and the space before it, or with its whole line if that holds nothing else.
    fn removal_of(&self, directive: Span) -> Span {
        let source = self.file.source;
        let line = source.line_of(directive.start());
        let before = source.before_on_line(directive.start() - 1);
        match (before.trim().is_empty(), directive.end() == source.line_span(line).end()) {
            (true, true) => Span::new(source.line_span(line).start(), source.line_span(line + 1).start()),
            (false, true) => Span::new(source.line_span(line).start() + before.trim_end().len(), directive.end()),
            (_, false) => Span::new(directive.start() - 1, directive.end()),
        }
    }

    /// Findings must come in order of position.
    pub(super) fn silences(&mut self, finding: &Finding) -> bool {
        let Some((waiting, open)) = self.by_rule.get_mut(finding.rule) else { return false };
        let at = finding.span.start();
        while let Some(index) = waiting.pop_if(|index| self.list[*index].covers.start() <= at) {
            open.push(index);
        }
        open.retain(|&index| at < self.list[index].covers.end());
        open.iter().for_each(|&index| self.list[index].is_used = true);
        !open.is_empty()
    }

    /// A finding for each ignore that names no rule, or silences nothing although its rule ran.
    pub(super) fn unused(mut self, has_run: impl Fn(&str) -> bool) -> Vec<Finding> {
        let mut findings: Vec<Finding> = Vec::new();
        for &span in &self.malformed {
            findings
                .push_mut(Finding::new(
                    RULE,
                    Severity::Warning,
                    span,
                    "this ignore names no rule, so it silences nothing",
                ))
                .help("write `# wflint: ignore[rule-id] reason`");
        }
        for (ignore, removal) in self
            .list
            .iter()
            .filter(|ignore| !ignore.is_used && ignore.name != RULE)
            .filter_map(|ignore| Some((ignore, ignore.removal?)))
        {
            let finding = |message: String| Finding::new(RULE, Severity::Warning, ignore.name_span, message);
            match rules::select(ignore.name) {
                Ok(ids) if ids.iter().all(|id| has_run(id) || *id == "shellcheck" && ids.len() > 1) => {
                    findings
                        .push_mut(finding(format!(
                            "`{}` reports nothing here, so this ignore would only hide a future mistake",
                            ignore.name
                        )))
                        .help("remove it, or move it to the line that the finding points at")
                        .fix(Applicability::Unsafe, Ok(vec![Edit::replace(removal, "")]));
                }
                Ok(_) => {}
                Err(_) => {
                    let finding = findings
                        .push_mut(finding(format!("there is no rule {}", crate::text::phrase::Code(ignore.name))));
                    match nearest(ignore.name, rules::all().map(|rule| rule.id)) {
                        Some(meant) => finding.did_you_mean(ignore.name, meant),
                        None => finding.help("`wflint rules` lists them"),
                    };
                }
            }
        }
        findings.sort_by_key(|finding| finding.span);
        findings.retain(|finding| !self.silences(finding));
        findings
    }
}

/// The comments that share a line, each without its `#`. In `#123` or a link, a `#` starts none.
fn parts(comment: &str) -> impl Iterator<Item = &str> {
    let starts_one = |rest: &str| [" ", "\t", "wflint:", "zizmor:"].iter().any(|start| rest.starts_with(start));
    let ends = comment.match_indices('#').map(|(at, _)| at).filter(move |at| starts_one(&comment[at + 1..]));
    ends.chain([comment.len()]).scan(0, |start, end| Some(&comment[std::mem::replace(start, end + 1)..end]))
}

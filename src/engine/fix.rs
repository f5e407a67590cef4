//! Applies fixes in memory until none is left, and makes sure that the result is no worse.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::{Linted, Linter};
use crate::diagnostic::{Applicability, Edit, Finding, Severity, apply_edits};
use crate::model::{File, Parsed};
use crate::rules;
use crate::source::Source;
use crate::text::phrase::code_list;

const MAX_ROUNDS: usize = 10;

pub struct Fixed {
    /// The new text; `None` if there was nothing to fix.
    pub parsed: Option<Parsed>,
    /// How many findings were fixed.
    pub count: usize,
    /// What is left.
    pub linted: Linted,
}

impl Linter<'_> {
    /// Fixes what is reported and is at most as risky as `limit`. An error says why the file must stay as it is.
    pub fn fix(
        &self,
        original: &File,
        limit: Applicability,
        is_wanted: impl Fn(&Finding) -> bool,
    ) -> Result<Fixed, String> {
        let enabled = self.enabled_rules(original);
        // Whatever is selected, a fix must not bring in an error of any rule.
        let lint = |file: &File| {
            let guards = rules::all()
                .filter(|rule| rule.severity == Severity::Error || enabled.iter().any(|enabled| enabled.id == rule.id));
            let findings = self.run_rules(file, guards);
            (errors_by_rule(&findings), self.sift(file, &enabled, findings))
        };
        let (mut errors, linted) = lint(original);
        let mut fixed = Fixed { parsed: None, count: 0, linted };
        for round in 0..=MAX_ROUNDS {
            let (edits, applied) = choose(fixed.linted.findings.iter().filter(|finding| is_wanted(finding)), limit);
            let culprits = || code_list(BTreeSet::from_iter(applied.iter().copied()), "and");
            if edits.is_empty() {
                break;
            }
            if round == MAX_ROUNDS {
                return Err(format!("the fixes of {} do not settle", culprits()));
            }
            let text = fixed.parsed.as_ref().map_or(original, Parsed::file).source.text();
            let parsed = Parsed::of(Arc::new(Source::new(original.path(), apply_edits(text, edits))));
            let (new_errors, linted) = lint(parsed.file());
            if let Some(rule) =
                new_errors.iter().filter(|(rule, count)| errors.get(*rule) < Some(count)).map(|(rule, _)| rule).min()
            {
                return Err(format!("the fixes of {} would bring in an error of `{rule}`", culprits()));
            }
            (errors, fixed) = (new_errors, Fixed { parsed: Some(parsed), count: fixed.count + applied.len(), linted });
        }
        Ok(fixed)
    }
}

fn errors_by_rule(findings: &[Finding]) -> HashMap<&'static str, usize> {
    let mut counts = HashMap::new();
    findings
        .iter()
        .filter(|finding| finding.severity == Severity::Error)
        .for_each(|finding| *counts.entry(finding.rule).or_default() += 1);
    counts
}

/// The edits of the fixes that touch no other, in order, and the rule of each finding that they mend. The rest wait a round.
fn choose<'f>(
    findings: impl Iterator<Item = &'f Finding>,
    limit: Applicability,
) -> (BTreeSet<&'f Edit>, Vec<&'static str>) {
    let mut chosen: BTreeSet<&Edit> = BTreeSet::new();
    let mut applied = Vec::new();
    for (rule, fix) in findings
        .filter_map(|finding| Some((finding.rule, finding.fix.as_ref().filter(|fix| fix.applicability <= limit)?)))
    {
        let touches = |edit: &Edit| {
            let (before, after) =
                (chosen.range::<&Edit, _>(..edit).next_back(), chosen.range::<&Edit, _>(edit..).next());
            before.is_some_and(|before| before.span.end() >= edit.span.start())
                || after.is_some_and(|after| edit.span.end() >= after.span.start())
        };
        // Several findings may share one fix.
        if fix.edits.iter().all(|edit| chosen.contains(edit)) || !fix.edits.iter().any(touches) {
            chosen.extend(&fix.edits);
            applied.push(rule);
        }
    }
    (chosen, applied)
}

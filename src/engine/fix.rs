//! Applies fixes in memory until none is left, and makes sure that the result is no worse.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Linted, Linter, ignores};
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

/// Why a file must stay as it is.
struct Refusal {
    /// The rules whose fixes were applied.
    rules: BTreeSet<&'static str>,
    outcome: String,
}

impl Linter<'_> {
    /// Fixes what is reported and is at most as risky as `limit`. An error says why the file must stay as it is.
    pub fn fix(
        &self,
        original: &File,
        limit: Applicability,
        is_wanted: impl Fn(&Finding) -> bool,
    ) -> Result<Fixed, String> {
        self.settle(original, limit, &is_wanted).map_err(|refusal| {
            let alone = refusal.rules.iter().find_map(|&rule| {
                self.settle(original, limit, &|finding| finding.rule == rule && is_wanted(finding)).err()
            });
            let Refusal { rules, outcome } = alone.unwrap_or(refusal);
            let list = code_list(rules, "and");
            format!("the fixes of {list} {outcome}; mend that by hand, or leave it out with --ignore")
        })
    }

    fn settle(
        &self,
        original: &File,
        limit: Applicability,
        is_wanted: &dyn Fn(&Finding) -> bool,
    ) -> Result<Fixed, Refusal> {
        let enabled = self.enabled_rules(original);
        // Whatever is selected, a fix must not bring in an error of any rule.
        let lint = |file: &File| {
            let guards = rules::all()
                .filter(|rule| rule.severity == Severity::Error || enabled.iter().any(|enabled| enabled.id == rule.id));
            let findings = self.run_rules(file, guards);
            (errors_by_rule(&findings), self.sift(file, &enabled, findings))
        };
        let (old_errors, linted) = lint(original);
        let (mut errors, mut rules) = (BTreeMap::new(), BTreeSet::new());
        let mut fixed = Fixed { parsed: None, count: 0, linted };
        for round in 0..=MAX_ROUNDS {
            let wanted = || fixed.linted.findings.iter().filter(|finding| is_wanted(finding));
            // An ignore is respelt first, or what it is meant to protect would be fixed along with it.
            let (mut edits, mut applied) = choose(wanted().filter(|finding| finding.rule == ignores::RULE), limit);
            if edits.is_empty() {
                (edits, applied) = choose(wanted(), limit);
            }
            if edits.is_empty() {
                break;
            }
            if round == MAX_ROUNDS {
                return Err(Refusal { rules: BTreeSet::from_iter(applied), outcome: "do not settle".into() });
            }
            let text = fixed.parsed.as_ref().map_or(original, Parsed::file).source.text();
            let parsed = Parsed::of(Arc::new(Source::new(original.path(), apply_edits(text, edits))));
            (errors, fixed.linted) = lint(parsed.file());
            fixed.parsed = Some(parsed);
            fixed.count += applied.len();
            rules.extend(applied);
        }
        // Only the end counts: a token that is added may uncover a missing permission, which the next round grants.
        match errors.iter().find(|(rule, count)| old_errors.get(*rule) < Some(count)) {
            Some((rule, _)) => Err(Refusal { rules, outcome: format!("would bring in an error of `{rule}`") }),
            None => Ok(fixed),
        }
    }
}

fn errors_by_rule(findings: &[Finding]) -> BTreeMap<&'static str, usize> {
    let mut counts = BTreeMap::new();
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

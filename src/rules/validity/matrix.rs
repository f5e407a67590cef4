use std::collections::HashMap;

use crate::expr::{Truth, Value};
use crate::model::{MAX_LEGS, Matrix};
use crate::rule::prelude::*;
use crate::text::nearest;
use crate::yaml::Entry;

pub static RULE: Rule = rule!("matrix", Validity, Error, [OnJob(check)]);

fn check(job: &Job, _: &Context, out: &mut Findings) {
    let Some(matrix) = job.matrix.as_ref().filter(|matrix| matrix.section.node.is_mapping()) else { return };
    let key = job
        .section
        .get("strategy")
        .and_then(|strategy| strategy.entry("matrix"))
        .map_or(job.key.span, |entry| entry.key.span);
    for (axis, values) in matrix.axes.iter().filter_map(|axis| Some((axis, axis.values.as_ref()?))) {
        if values.is_empty() {
            out.report(
                axis.entry.key.focus(),
                format!("the matrix variable {} has no values, which GitHub refuses", Code(axis.entry.name())),
            );
        }
        let are_entries = !values.is_empty() && values.iter().all(|value| matches!(value, Value::Object(_)));
        if let Some(meant) =
            Some(axis.entry.name()).filter(|_| are_entries).and_then(|name| nearest(name, ["include", "exclude"]))
        {
            out.report(
                axis.entry.key.focus(),
                format!("{} is read as one more matrix variable", Code(axis.entry.name())),
            )
            .severity(Warning)
            .did_you_mean(axis.entry.name(), meant)
            .needs_review();
        }
        check_repeats(axis.entry, values, out);
    }
    if matrix.axes.is_empty() && matrix.include.is_empty() {
        out.report(key, "this matrix has no variables, which GitHub refuses").help("give it one, or remove `matrix`");
    }
    check_excludes(matrix, out);
    let jobs = if matrix.is_exact {
        matrix.legs.len()
    } else if matrix.exclude.is_empty() {
        matrix.combinations()
    } else {
        0
    };
    if jobs > MAX_LEGS {
        out.report(key, format!("this matrix makes {jobs} jobs, and GitHub allows {MAX_LEGS}"))
            .help("exclude some combinations, or split the job");
    }
}

fn check_repeats(axis: &Entry, values: &[Value], out: &mut Findings) {
    let mut seen = HashMap::new();
    for (node, value) in axis.value.items().iter().zip(values).filter(|_| values.len() > 1) {
        let Some(json) = value.to_json() else { continue };
        let first = *seen.entry(json).or_insert(node);
        if first.written != node.written {
            let help = if first.text() == node.text() {
                "remove one"
            } else {
                "YAML reads these as the same number; put versions in quotes"
            };
            out.report(node.written, "this value is in the list twice, so its jobs run twice")
                .severity(Warning)
                .related(first.written, "first here")
                .help(help);
        }
    }
}

fn check_excludes(matrix: &Matrix, out: &mut Findings) {
    let filters = matrix
        .section
        .get("exclude")
        .filter(|_| matrix.axes.iter().all(|axis| !axis.entry.key.has_expression()))
        .map(|list| list.node.items())
        .unwrap_or_default();
    for entry in
        filters.iter().take(MAX_LEGS).flat_map(|filter| filter.entries()).filter(|entry| !entry.key.has_expression())
    {
        let name = entry.name();
        let Some(axis) = matrix.axes.iter().find(|axis| axis.entry.name().eq_ignore_ascii_case(name)) else {
            let finding = out.report(
                entry.key.focus(),
                format!("`exclude` names {}, which is no variable of the matrix, and GitHub refuses that", Code(name)),
            );
            match nearest(name, matrix.axes.iter().map(|axis| axis.entry.name())) {
                Some(meant) => finding.did_you_mean(name, meant),
                None => finding.help("`exclude` applies before `include`, so it cannot name what only that adds"),
            };
            continue;
        };
        let wanted = matrix.section.at(&entry.value).to_value();
        if axis
            .values
            .as_ref()
            .is_some_and(|values| Truth::any(values.iter().map(|value| Matrix::filter_matches(&wanted, value))).is_no())
        {
            out.report(
                entry.value.focus(),
                format!("{} never has this value, so this `exclude` excludes nothing", Code(name)),
            )
            .related(axis.entry.key.focus(), "its values")
            .help("correct the value, or remove the entry");
        }
    }
}

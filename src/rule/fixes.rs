//! Edits that several rules make.

use super::Context;
use crate::analysis::{MAX_ENTRIES_TOLD_APART, schedule_comparisons};
use crate::diagnostic::{Applicability, Declined, Edit, Edits};
use crate::expr::{Expr, Function, Kind, Template};
use crate::model::{ScheduleEntry, Section, Step, Text};
use crate::source::Span;
use crate::yaml::edit::{At, New};
use crate::yaml::{Entry, Node};

/// The minutes by which a safe fix may move a cron: less than the usual delay on the hour.
pub const MAX_DELAY: u8 = 14;
const FIRED_ENTRY: &str = "github.event.schedule";

/// Makes a job or step run whatever came before, by putting `always() &&` before its `if:`.
pub fn prefix_always(cx: &Context, condition: Text) -> Edits {
    let (template, expr) = condition.template.zip(condition.expr()).ok_or("the `if:` is not one expression")?;
    let outer = template.embedded[0].range;
    let inner = template.text[outer.range()].trim_start_matches("${{").trim_end_matches("}}").trim();
    let range = Span::of_slice(template.text, inner);
    let editor = cx.file.editor();
    if !matches!(expr.kind, Kind::Or(_)) || expr.range != range {
        return Ok(vec![editor.replace_in(condition.node, Span::empty(range.start()), "always() && ")?]);
    }
    if inner.contains('\n') || condition.node.span_of(range).len() != inner.len() {
        let span = condition.node.span_of(range);
        return Ok(vec![Edit::insert(span.start(), "always() && ("), Edit::insert(span.end(), ")")]);
    }
    Ok(vec![editor.replace_in(condition.node, range, &format!("always() && ({inner})"))?])
}

/// The last of `keys` that the mapping has, to put a new entry after.
pub fn after_last_of<'a>(section: Section<'a>, keys: &[&str]) -> At<'a> {
    section.node.entries().iter().rfind(|entry| keys.contains(&entry.name())).map_or(At::End, At::After)
}

/// Adds variables to a step's `env`.
pub fn add_variables(cx: &Context, step: &Step, variables: &[(&str, &str)]) -> Result<Edit, Declined> {
    let entries = variables.iter().map(|&(name, value)| (name, New::Text(value))).collect();
    let first_code = step.section.node.entries().iter().position(|entry| matches!(entry.name(), "run" | "with"));
    let before_code: Option<&Entry> =
        first_code.and_then(|index| step.section.node.entries().get(index.checked_sub(1)?));
    cx.file.editor().insert_under(step.section.node, "env", before_code.map_or(At::End, At::After), entries)
}

/// Replaces a range of an entry's cron, and moves with it whatever names the entry by its text.
///
/// Also says whether that is safe: it is not where the text goes on to something that we cannot see.
pub fn move_cron(cx: &Context, entry: &ScheduleEntry, range: Span, replacement: &str) -> (Applicability, Edits) {
    let old = entry.text.value;
    let new = [&old[..range.start()], replacement, &old[range.end()..]].concat();
    let mut applicability = Applicability::Safe;
    let mut edits = || {
        let mut edits = vec![cx.file.editor().replace_in(entry.text.node, range, replacement)?];
        if cx.others_read_schedule() {
            return Err(
                "a workflow or action that this one uses reads `github.event.schedule`, and would need to change too",
            );
        }
        if !cx.reads_schedule() {
            return Ok(edits);
        }
        let workflow = cx.file.workflow().ok_or("this is no workflow")?;
        if workflow.schedule.len() > MAX_ENTRIES_TOLD_APART {
            return Err("the workflow reads `github.event.schedule`, and has too many entries to follow each");
        }
        if workflow
            .schedule
            .iter()
            .any(|other| other.index != entry.index && (other.is_named_by(old) || other.is_named_by(&new)))
        {
            return Err("`github.event.schedule` could not tell this entry from another");
        }
        let mut scalars = Vec::new();
        workflow
            .root
            .node
            .entries()
            .iter()
            .filter(|section| section.name() != "on")
            .for_each(|section| collect_scalars(&section.value, &mut scalars));
        for node in scalars {
            for found in occurrences(node.text().unwrap_or_default(), old) {
                edits.push(cx.file.editor().replace_in(node, range.shifted(found), replacement)?);
            }
        }
        let partial_tests =
            || cx.file.sites.iter().flat_map(|site| site.template.nodes).copied().filter_map(partial_test);
        let changes_its_answer = |(function, part): (Function, Option<&str>)| {
            part.is_some_and(|part| part != old && passes(function, old, part) != passes(function, &new, part))
        };
        if partial_tests().any(changes_its_answer) {
            return Err("a test on a part of `github.event.schedule` would change its answer");
        }
        let is_handed_on = cx.file.jobs().iter().flat_map(|job| job.with.values()).any(|input| {
            input.template.is_some_and(|template| reads_entry(template) && schedule_comparisons(template).count() == 0)
        });
        if edits.len() == 1 && !is_only_compared(cx) || is_handed_on || partial_tests().any(|(_, part)| part.is_none())
        {
            applicability = Applicability::Unsafe;
        }
        Ok(edits)
    };
    let edits = edits();
    (applicability, edits)
}

fn collect_scalars<'a>(node: &'a Node<'a>, scalars: &mut Vec<&'a Node<'a>>) {
    scalars.extend(Some(node).filter(|node| node.scalar().is_some()));
    node.entries()
        .iter()
        .map(|entry| &entry.value)
        .chain(node.items())
        .for_each(|child| collect_scalars(child, scalars));
}

/// Where `cron` stands in `text` as a whole, not as the tail or head of another cron.
fn occurrences(text: &str, cron: &str) -> Vec<usize> {
    let is_cron_part = |c: char| c.is_ascii_alphanumeric() || "*/,-".contains(c);
    let (text, cron) = (text.to_ascii_lowercase(), cron.to_ascii_lowercase());
    let found = text.match_indices(&cron).map(|(at, _)| at);
    found
        .filter(|&at| !text[..at].ends_with(is_cron_part) && !text[at + cron.len()..].starts_with(is_cron_part))
        .collect()
}

/// Whether the entry that fired is only compared, or names a run or a group, and goes to no script.
fn is_only_compared(cx: &Context) -> bool {
    let mut reading = cx.file.sites.iter().filter(|site| reads_entry(site.template)).peekable();
    reading.peek().is_some()
        && reading.all(|site| {
            site.is_condition
                || matches!(site.key, "group" | "concurrency" | "name" | "run-name")
                || schedule_comparisons(site.template).next().is_some()
        })
}

fn reads_entry(template: &Template) -> bool {
    template.paths().any(|path| path.is(FIRED_ENTRY))
}

/// `startsWith(github.event.schedule, '0 3')` and its like: the function, and the part unless that is computed.
fn partial_test<'a>(expr: &'a Expr<'a>) -> Option<(Function, Option<&'a str>)> {
    match expr.kind {
        Kind::Call(function, [subject, part]) if subject.is_path(FIRED_ENTRY) => Some((function, part.string())),
        _ => None,
    }
}

fn passes(function: Function, cron: &str, part: &str) -> bool {
    let (cron, part) = (cron.to_ascii_lowercase(), part.to_ascii_lowercase());
    match function {
        Function::StartsWith => cron.starts_with(&part),
        Function::EndsWith => cron.ends_with(&part),
        _ => cron.contains(&part),
    }
}

/// A small number that differs between workflows and is the same on every machine.
pub fn workflow_seed(cx: &Context) -> usize {
    let name = cx.file.workflow().and_then(|workflow| workflow.name).map(|name| name.value).unwrap_or_default();
    let first_job = cx.file.jobs().first().map(|job| job.id).unwrap_or_default();
    (crate::text::stable_hash(&format!("{name}/{first_job}/{}", cx.file.file_name())) >> 32) as usize % 5040
}

use std::collections::HashSet;
use std::ffi::OsStr;

use crate::analysis::Scenario;
use crate::model::{Concurrency, File, Text};
use crate::project::MAX_CALL_DEPTH;
use crate::rule::prelude::*;

pub static RULE: Rule = rule!("concurrency-deadlock", Reliability, Error, [OnJob(check)]);

const HELP: &str = "give one of the two another group, or remove it";

/// A group that the run holds while it goes on.
type Held = (String, Span);

fn group<'a>(concurrency: Option<Concurrency<'a>>) -> Option<Text<'a>> {
    concurrency?.group.filter(|group| !group.value.is_empty())
}

fn check(job: &Job, cx: &Context, out: &mut Findings) {
    let (outer, own) = (group(cx.file.workflow().and_then(|workflow| workflow.concurrency)), group(job.concurrency));
    let callee = cx.project.callee(job).filter(|_| outer.or(own).is_some());
    if callee.is_none() && outer.zip(own).is_none() {
        return;
    }
    for scenario in cx.scenarios_reaching(Some(job.index), None).flat_map(|scenario| scenario.legs(job).take(16)) {
        let held: Vec<Held> = [outer, own]
            .into_iter()
            .flatten()
            .filter_map(|group| Some((scenario.spelling_of(group)?, group.span())))
            .collect();
        if let [(outer, outer_span), (own, own_span)] = &held[..]
            && outer == own
        {
            out.report(
                *own_span,
                "this job waits for the group that its own run holds, so GitHub cancels the run as deadlocked",
            )
            .related(*outer_span, "held for the whole run")
            .help(HELP);
            return;
        }
        let clash = callee.and_then(|callee| clash_in(job, callee, scenario, &held, cx, &mut HashSet::new(), 1));
        if let Some(((file, wanted, holder), uses)) = clash.zip(job.uses) {
            out.report(
                uses.text.span(),
                "the called workflow waits for the group that this run holds, so GitHub cancels the run as deadlocked",
            )
            .severity(Warning)
            .related(holder, "held here")
            .related_in(file.source, wanted, "and asked for here")
            .help(
                "in a called workflow, `github.workflow` is the caller's name; put a fixed name in its group instead",
            );
            return;
        }
    }
}

/// A group of `callee`, or of a workflow that it calls, that is held already: its file and place, and the holder's place.
fn clash_in<'a>(
    job: &'a Job<'a>,
    callee: &'a File<'a>,
    scenario: Scenario,
    held: &[Held],
    cx: &'a Context,
    seen: &mut HashSet<&'a OsStr>,
    depth: usize,
) -> Option<(&'a File<'a>, Span, Span)> {
    let workflow = callee.workflow().filter(|_| depth <= MAX_CALL_DEPTH && seen.insert(callee.key()))?;
    let inputs = scenario.inputs_for(job, callee);
    let inside = scenario.in_callee(&inputs);
    let running = || workflow.jobs.iter().filter(|job| inside.allows(job.condition).is_possible());
    let mut wanted = group(workflow.concurrency).into_iter().chain(running().filter_map(|job| group(job.concurrency)));
    let here = wanted.find_map(|group| {
        let spelling = inside.spelling_of(group)?;
        held.iter().find(|(name, _)| *name == spelling).map(|(_, holder)| (callee, group.span(), *holder))
    });
    here.or_else(|| running().find_map(|job| clash_in(job, cx.project.callee(job)?, inside, held, cx, seen, depth + 1)))
}

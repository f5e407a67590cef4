use bumpalo::Bump;

use crate::model::{Need, Steps};
use crate::rule::prelude::*;
use crate::text::phrase::code_list;
use crate::text::{Named, nearest};

pub static RULE: Rule = rule!(
    "job-graph",
    Validity,
    Error,
    [OnFile(Findings::report_recorded), OnWorkflow(check_needs), OnFile(check_steps)]
);

fn check_needs(workflow: &Workflow, cx: &Context, out: &mut Findings) {
    for job in &workflow.jobs {
        for need in
            job.needs.iter().filter(|need| need.job.is_none() && !need.id.is_empty() && !cx.file.document.is_damaged)
        {
            let finding = out.report(need.node.focus(), format!("the workflow has no job {}", Code(need.id)));
            let by_name = || {
                workflow
                    .jobs
                    .iter()
                    .take(256)
                    .find(|other| other.section.text("name").is_some_and(|name| name.is(need.id)))
                    .map(|other| other.id)
            };
            match nearest(need.id, workflow.job_ids.names()).or_else(by_name).filter(|meant| *meant != job.id) {
                Some(meant) => finding.did_you_mean(need.id, meant),
                None if need.id.contains([',', ' ']) => finding.help("list several jobs in brackets: `needs: [a, b]`"),
                None => finding.help(format!("its jobs are {}", code_list(workflow.job_ids.names(), "and"))),
            };
        }
        let arena = Bump::new();
        let named = Named::new(&arena, job.needs.iter().filter(|_| job.needs.len() > 1).map(|need| (need.id, need)));
        for (first, again) in named.repeats() {
            out.report(again.node.focus(), format!("{} is in `needs` twice", Code(again.id)))
                .related(first.node.focus(), "first here")
                .help("remove one");
        }
    }
    check_cycles(workflow, cx, out);
}

fn check_cycles(workflow: &Workflow, cx: &Context, out: &mut Findings) {
    let mut is_stuck = vec![true; workflow.jobs.len()];
    cx.job_order().iter().for_each(|&job| is_stuck[job] = false);
    let mut is_visited = vec![false; workflow.jobs.len()];
    for start in (0..workflow.jobs.len()).filter(|&job| is_stuck[job]) {
        // Every stuck job needs another, so following them ends in a cycle: a new one, or one already reported.
        let mut walk: Vec<(usize, &Need)> = Vec::new();
        let mut at = start;
        while !std::mem::replace(&mut is_visited[at], true) {
            let Some(need) = workflow.jobs[at].needs.iter().find(|need| need.job.is_some_and(|job| is_stuck[job]))
            else {
                break;
            };
            walk.push((at, need));
            at = need.job.unwrap_or(at);
        }
        let Some(cycle) = walk.iter().position(|(job, _)| *job == at).map(|first| &walk[first..]) else { continue };
        let message = match cycle {
            [_] => "this job needs itself, so it can never start".into(),
            _ => format!(
                "{} wait for each other, so none can start",
                code_list(cycle.iter().map(|(job, _)| workflow.jobs[*job].id), "and")
            ),
        };
        let finding = out.report(cycle[0].1.node.focus(), message).help("remove one of these `needs`");
        for (_, need) in cycle.iter().skip(1).take(8) {
            finding.related(need.node.focus(), "part of the cycle");
        }
    }
}

fn check_steps(cx: &Context, out: &mut Findings) {
    for steps in cx.file.step_lists() {
        for (&first, &again) in steps.ids.repeats() {
            let place = |index: usize| {
                Some(&steps.list[index]).and_then(|step| {
                    if step.section.node.is_alias() {
                        Some(step.section.node.written)
                    } else {
                        step.id.map(|id| id.span())
                    }
                })
            };
            if let Some((first, again)) = place(first).zip(place(again)) {
                out.report(again, "another step here has this id, whatever the case")
                    .related(first, "first used here")
                    .help("give each step its own id");
            }
        }
        steps.list.iter().filter(|_| steps.is_complete).for_each(|step| check_waits(step, steps, out));
    }
}

fn check_waits(step: &Step, steps: &Steps, out: &mut Findings) {
    let targets = ["wait", "cancel"]
        .into_iter()
        .filter_map(|key| step.section.get(key))
        .flat_map(|targets| targets.node.one_or_many());
    for (node, id) in targets.filter_map(|node| Some((node, step.section.at(node).as_text().literal()?))) {
        if steps.named(id).is_none_or(|target| target.index >= step.index) {
            let finding = out.report(node.focus(), format!("no earlier step has the id {}", Code(id)));
            if let Some(meant) = nearest(id, steps.ids.names()).filter(|meant| *meant != id) {
                finding.did_you_mean(id, meant);
            }
        }
    }
}

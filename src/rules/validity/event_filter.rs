use crate::glob::{self, Subject};
use crate::model::Trigger;
use crate::rule::prelude::*;

pub static RULE: Rule = rule!("event-filter", Validity, Error, [OnFile(Findings::report_recorded), OnWorkflow(check)]);

const FILTERS: [(&str, &str, Subject); 4] = [
    ("branches", "branches-ignore", Subject::Ref),
    ("tags", "tags-ignore", Subject::Ref),
    ("paths", "paths-ignore", Subject::Path),
    ("versions", "", Subject::Path),
];

fn check(workflow: &Workflow, _: &Context, out: &mut Findings) {
    for trigger in &workflow.triggers {
        for (filter, twin, subject) in FILTERS.into_iter().filter(|(filter, ..)| {
            trigger.configuration.is_some_and(|section| section.node.is_mapping()) && trigger.event.takes(filter)
        }) {
            check_pair(trigger, filter, twin, out);
            for node in [filter, twin].into_iter().filter_map(|key| trigger.filter(key)).flatten() {
                let pattern = node.text().filter(|text| !text.is_empty() && !node.has_expression());
                if let Some(Err(error)) = pattern.map(|pattern| glob::check(pattern, subject)) {
                    out.report(node.span_of(error.range), error.message);
                }
            }
        }
    }
}

fn check_pair(trigger: &Trigger, filter: &str, twin: &str, out: &mut Findings) {
    let key = |name| trigger.configuration?.entry(name).map(|entry| entry.key.focus());
    if let Some((one, other)) = key(filter).zip(key(twin)) {
        out.report(
            one.max(other),
            format!("an event may have `{filter}` or `{twin}`, and GitHub refuses both together"),
        )
        .related(one.min(other), "the other one")
        .help(format!("keep `{filter}`, and list what to leave out after it, each with a leading `!`"));
    }
}

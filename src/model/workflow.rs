//! A workflow.

use super::file::Builder;
use super::{Concurrency, Inputs, Job, Pairs, Permissions, ScheduleEntry, Section, Text, Trigger};
use crate::text::Named;

#[derive(Debug)]
pub struct Workflow<'a> {
    pub root: Section<'a>,
    pub name: Option<Text<'a>>,
    pub triggers: Vec<Trigger<'a>>,
    /// Whether every event under `on` is one that we know.
    pub has_known_triggers: bool,
    pub schedule: Vec<ScheduleEntry<'a>>,
    /// What `github.event.schedule` can hold.
    pub crons: Named<'a, ()>,
    pub dispatch_inputs: Inputs<'a>,
    pub call_inputs: Inputs<'a>,
    pub call_secrets: Inputs<'a>,
    /// The outputs that it declares for callers; `None` if they cannot be read.
    pub call_outputs: Option<Pairs<'a>>,
    pub env: Pairs<'a>,
    pub default_shell: Option<Text<'a>>,
    pub permissions: Option<Permissions<'a>>,
    pub concurrency: Option<Concurrency<'a>>,
    pub jobs: Vec<Job<'a>>,
    pub job_ids: Named<'a, ()>,
}

impl<'a> Workflow<'a> {
    pub(super) fn read(root: Section<'a>, builder: &Builder<'a, '_>) -> Self {
        let (triggers, has_known_triggers) = Trigger::read_all(root.get("on"));
        let trigger = |event| triggers.iter().find(|trigger: &&Trigger| trigger.event.name == event);
        let configuration = |event| trigger(event)?.configuration.filter(|section| !section.node.is_null());
        let inputs =
            |event, key| Inputs::read(configuration(event).and_then(|section| section.reach(&[key])), builder.arena);
        let entries = root.get("jobs").map(|jobs| jobs.node.entries()).unwrap_or_default();
        let job_ids = Named::new(builder.arena, entries.iter().map(|entry| (entry.name(), ())));
        let call_outputs = trigger("workflow_call").map(|_| {
            let none = Pairs { named: Named::default(), is_complete: true };
            configuration("workflow_call").map_or(none, |section| section.pairs("outputs", builder.arena))
        });
        let schedule = trigger("schedule").map_or(Vec::new(), |trigger| ScheduleEntry::read_all(trigger, builder));
        Self {
            root,
            name: root.text("name"),
            crons: Named::new(builder.arena, schedule.iter().map(|entry| (entry.text.value, ()))),
            schedule,
            dispatch_inputs: inputs("workflow_dispatch", "inputs"),
            call_inputs: inputs("workflow_call", "inputs"),
            call_secrets: inputs("workflow_call", "secrets"),
            call_outputs: call_outputs.filter(|outputs| outputs.is_complete),
            triggers,
            has_known_triggers,
            env: root.pairs("env", builder.arena),
            default_shell: root.reach(&["defaults", "run", "shell"]).map(Section::as_text),
            permissions: Permissions::read(root),
            concurrency: Concurrency::read(root),
            jobs: entries
                .iter()
                .enumerate()
                .map(|(index, entry)| Job::read(index, entry, root, &job_ids, builder))
                .collect(),
            job_ids,
        }
    }

    pub fn trigger(&self, event: &str) -> Option<&Trigger<'a>> {
        self.triggers.iter().find(|trigger| trigger.event.name == event)
    }

    pub fn has_trigger(&self, event: &str) -> bool {
        self.trigger(event).is_some()
    }

    pub fn is_callable(&self) -> bool {
        self.has_trigger("workflow_call")
    }

    /// Whether every run has one of the workflow's own events. A called workflow gets its caller's.
    pub fn knows_its_events(&self) -> bool {
        self.has_known_triggers && !self.is_callable()
    }

    pub fn job_named(&self, id: &str) -> Option<&Job<'a>> {
        self.jobs.get(self.job_ids.position(id)?)
    }
}

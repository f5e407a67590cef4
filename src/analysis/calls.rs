//! Reusable workflows: who calls this one, and what a call passes.

use std::collections::HashSet;

use super::{Analysis, Scenario};
use crate::expr::Value;
use crate::model::{File, InputType, Job, MAX_LEGS, Workflow};
use crate::project::MAX_CALL_DEPTH;

impl Analysis<'_> {
    /// Whether the workflow has a schedule, or a local workflow with one may call it when that fires.
    pub fn is_scheduled(&self) -> bool {
        let Some(workflow) = self.file.workflow() else { return false };
        workflow.has_trigger("schedule")
            || workflow.is_callable() && *self.has_scheduled_caller.get_or_init(|| self.find_scheduled_caller())
    }

    fn find_scheduled_caller(&self) -> bool {
        let may_lead_to_one = |text: &str| text.contains("schedule") || text.contains("workflow_call");
        let mut seen = HashSet::from([self.file.key()]);
        let mut level = vec![self.file];
        for _ in 0..MAX_CALL_DEPTH {
            let mut next = Vec::new();
            for file in level.into_iter().filter(|file| file.workflow().is_some_and(Workflow::is_callable)) {
                for (caller, job) in self.project.callers(file.path(), may_lead_to_one) {
                    let analysis = Analysis::new(caller, self.project);
                    if analysis.scheduled_scenarios().any(|scenario| scenario.runs(job.index).is_possible()) {
                        return true;
                    }
                    next.extend(Some(caller).filter(|caller| seen.insert(caller.key())));
                }
            }
            level = next;
        }
        false
    }

    /// Whether every job is held to one at a time, by its own group or by that of the workflow it calls.
    /// A job of which we cannot tell counts as held.
    pub fn has_concurrency(&self) -> bool {
        let is_held = |job: &Job| job.concurrency.is_some() || job.is_broken();
        let mut seen = HashSet::new();
        let mut pending = vec![self.file];
        while let Some(file) = pending.pop() {
            if file.workflow().is_none_or(|workflow| workflow.concurrency.is_some()) {
                continue;
            }
            for job in file.jobs().iter().filter(|job| !is_held(job)) {
                if job.uses.is_none() {
                    return false;
                }
                pending.extend(self.project.callee(job).filter(|callee| seen.insert(callee.key())));
            }
        }
        true
    }
}

impl<'a> Scenario<'a> {
    /// The `inputs` that `callee` sees when `job` calls it in this scenario.
    pub fn inputs_for(&self, job: &'a Job<'a>, callee: &'a File<'a>) -> Value<'a> {
        let Some(workflow) = callee.workflow().filter(|_| job.with.is_complete) else { return Value::UNKNOWN };
        let inputs = workflow.call_inputs.named.iter().map(|(name, input)| {
            let value = match (job.with.get(name), input.default, input.kind) {
                (Some(passed), ..) => self.value_of(passed),
                (None, Some(default), _) => default.constant().unwrap_or(Value::UNKNOWN),
                (None, None, InputType::Boolean) => Value::Bool(false),
                (None, None, InputType::Number) => Value::Number(0.0),
                (None, None, _) => "".into(),
            };
            (name.into(), value)
        });
        Value::Object(inputs.collect())
    }

    /// This scenario in each leg of a job's matrix; if the legs are not known, once, with an unknown matrix.
    /// GitHub refuses a matrix with more legs than are given here.
    pub fn legs(self, job: impl Into<Option<&'a Job<'a>>>) -> impl Iterator<Item = Scenario<'a>> {
        let legs =
            job.into().and_then(|job| job.matrix.as_ref()).map(|matrix| matrix.legs.as_slice()).unwrap_or_default();
        legs.iter().take(MAX_LEGS).map(Some).chain(legs.is_empty().then_some(None)).map(move |leg| self.in_leg(leg))
    }
}

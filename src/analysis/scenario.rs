//! One imagined run: what the contexts hold on a given trigger, and what a condition then gives.

use std::borrow::Cow;

use super::starts;
use crate::data::contexts::RESULTS;
use crate::data::events::{self, Event};
use crate::data::word_list;
use crate::expr::{Expr, Function, Path, Scope, Template, Truth, Value, evaluate};
use crate::model::{File, ScheduleEntry, Text, Trigger};

/// How what came before has gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// In whichever way lets the job or step run.
    Any,
    Success,
    Failure,
    /// A job ran into its timeout.
    TimedOut,
    /// Some of the needed jobs were skipped.
    SomeSkipped,
    AllSkipped,
}

/// Overrides what a path holds.
pub type Assumption<'a> = &'a dyn Fn(Path) -> Option<Value<'static>>;

#[derive(Clone, Copy)]
pub struct Scenario<'a> {
    /// The workflow that the run belongs to: for a called workflow, its caller.
    pub workflow: &'a File<'a>,
    /// `None` if the event could be any.
    pub trigger: Option<&'a Trigger<'a>>,
    /// On a schedule, the entry that fired, if it is known.
    pub entry: Option<&'a ScheduleEntry<'a>>,
    /// Whether each job runs; empty if that is not known.
    pub jobs: &'a [Truth],
    pub outcome: Outcome,
    pub matrix: Option<&'a Value<'a>>,
    /// In a called workflow, what the caller passes.
    pub inputs: Option<&'a Value<'a>>,
    pub assumption: Option<Assumption<'a>>,
}

impl<'a> Scenario<'a> {
    /// A run of which nothing is known.
    pub fn any(workflow: &'a File<'a>) -> Self {
        Self {
            workflow,
            trigger: None,
            entry: None,
            jobs: &[],
            outcome: Outcome::Any,
            matrix: None,
            inputs: None,
            assumption: None,
        }
    }

    pub fn after(self, outcome: Outcome) -> Self {
        Self { outcome, ..self }
    }

    pub fn in_leg(self, matrix: Option<&'a Value<'a>>) -> Self {
        Self { matrix, ..self }
    }

    pub fn assuming(self, assumption: Assumption<'a>) -> Self {
        Self { assumption: Some(assumption), ..self }
    }

    /// The same run, inside a workflow that it calls with `inputs`.
    pub fn in_callee(self, inputs: &'a Value<'a>) -> Self {
        Self { jobs: &[], matrix: None, inputs: Some(inputs), ..self }
    }

    pub fn event(&self) -> Option<&'static Event> {
        self.trigger.map(|trigger| trigger.event)
    }

    pub fn is_on(&self, event: &str) -> bool {
        self.event().is_some_and(|own| own.name == event)
    }

    /// Whether this scheduled run is the one that `entry` starts.
    pub fn covers(&self, entry: &ScheduleEntry) -> bool {
        self.entry.is_none_or(|own| own.index == entry.index)
    }

    /// Whether the job of this index runs.
    pub fn runs(&self, job: usize) -> Truth {
        self.jobs.get(job).copied().unwrap_or(Truth::Unknown)
    }

    pub fn evaluate(&self, expr: &Expr<'a>) -> Value<'a> {
        evaluate(expr, self)
    }

    /// Whether a job or step with this `if:` runs. One without a status function implies `success()`.
    pub fn allows(&self, condition: Option<Text<'a>>) -> Truth {
        let implied = if self.outcome == Outcome::Any { Truth::Yes } else { self.status(Function::Success) };
        let Some(condition) = condition else { return implied };
        let Some(template) = condition.template.filter(|template| !template.is_broken()) else { return Truth::Unknown };
        let truth = template.whole().map_or(Truth::Unknown, |expr| self.evaluate(expr).truth());
        if template.calls_status_function() { truth } else { truth.min(implied) }
    }

    /// The value of a key, with its type.
    pub fn value_of(&self, text: Text<'a>) -> Value<'a> {
        match (text.expr(), text.template) {
            (Some(expr), _) => self.evaluate(expr),
            (None, Some(template)) => {
                let joined = join(template, |expr| self.evaluate(expr).text());
                joined.map_or(Value::UNKNOWN, |joined| Value::String(joined.into()))
            }
            (None, None) => text.constant().unwrap_or(Value::UNKNOWN),
        }
    }

    /// Text that is equal for two keys just when their values are, with stand-ins for what only the run knows.
    /// `None` if some part may differ from one place in the run to another.
    pub fn spelling_of(&self, text: Text<'a>) -> Option<String> {
        let Some(template) = text.template else { return text.literal().map(str::to_lowercase) };
        let varies = |expr: &Expr| {
            let is_fixed = expr.is_in_context(&["github", "vars"]) && !expr.is_path("github.job")
                || expr.is_in_context(&["inputs"]) && self.inputs.is_none();
            expr.path().is_some() && !is_fixed
        };
        let spelling = join(template, |expr| match self.evaluate(expr) {
            Value::Symbol(symbol) => Some(symbol),
            Value::Unknown(_) if expr.any(&varies) => None,
            Value::Unknown(_) => Some(format!("‹{}›", template.source_of(expr).replace(' ', "")).into()),
            known => known.text(),
        });
        spelling.map(|spelling| spelling.to_lowercase())
    }

    /// Whether a spelling holds something that no two runs share.
    pub fn is_unique_to_the_run(spelling: &str) -> bool {
        spelling.contains(UNIQUE)
    }

    fn github(&self, path: Path<'a>) -> Value<'a> {
        let is = |name: &str| path.get(1).is_some_and(|property| property.eq_ignore_ascii_case(name));
        let symbol = |text: &'a str| Value::Symbol(text.into());
        if is("run_id") || is("run_number") {
            return Value::Symbol(format!("{UNIQUE}{path}").into());
        }
        if is("workflow") {
            let name = self.workflow.workflow().and_then(|workflow| workflow.name).map(|name| name.value);
            return symbol(if self.trigger.is_none() {
                "‹workflow›"
            } else {
                name.unwrap_or(self.workflow.file_name())
            });
        }
        let Some(event) = self.event() else { return Value::UNKNOWN };
        match () {
            _ if is("event_name") => event.name.into(),
            _ if is("event") => self.payload(event, path),
            _ if (is("head_ref") || is("base_ref")) && !event.is_pull_request() => "".into(),
            _ if is("head_ref") => symbol("‹pull request's branch›"),
            _ if is("base_ref") => symbol("‹pull request's base›"),
            _ if is("ref_type") && event.name == "schedule" => "branch".into(),
            // A push is imagined to go to the default branch, where schedules run.
            _ if is("ref") || is("ref_name") => {
                let has_own_ref = word_list!(
                    "pull_request pull_request_review pull_request_review_comment merge_group release create deployment",
                );
                match (has_own_ref.has(event.name), is("ref")) {
                    (true, true) => symbol("refs/‹the event's ref›"),
                    (true, false) => symbol("‹the event's ref›"),
                    (false, true) => symbol("refs/heads/‹default branch›"),
                    (false, false) => symbol("‹default branch›"),
                }
            }
            _ if is("sha") => Value::Symbol(format!("‹commit of {}›", event.name).into()),
            _ => Value::UNKNOWN,
        }
    }

    fn payload(&self, event: &Event, path: Path<'a>) -> Value<'a> {
        let Some(property) = path.get(2) else { return Value::UNKNOWN };
        if event.payload.has_ignoring_case(property) {
            return match self.entry {
                Some(entry) if path.0.len() == 3 => entry.text.value.into(),
                _ if path.is_any(&["github.event.pull_request.number", "github.event.number"]) => {
                    Value::Symbol("‹pull request›".into())
                }
                _ if path.is_any(&["github.event.pull_request", "github.event.schedule"]) => Value::Unknown(Truth::Yes),
                _ => Value::UNKNOWN,
            };
        }
        let has_no_action = property == "action" && matches!(event.name, "push" | "schedule" | "workflow_dispatch");
        if has_no_action || events::providing(property).next().is_some() { Value::Null } else { Value::UNKNOWN }
    }

    /// The value of `needs.*.result` and its like.
    fn result(&self) -> Value<'a> {
        match self.outcome {
            Outcome::Success => "success".into(),
            Outcome::Failure => "failure".into(),
            Outcome::TimedOut => "cancelled".into(),
            Outcome::AllSkipped => "skipped".into(),
            Outcome::Any | Outcome::SomeSkipped => Value::UNKNOWN,
        }
    }

    fn needs(&self, path: Path<'a>) -> Value<'a> {
        let Some(id) = path.get(1) else {
            // Only `needs.*` reads it bare, and one job then stands for all.
            return Value::Object(
                [(
                    "job".into(),
                    Value::Object([("result".into(), self.result()), ("outputs".into(), Value::UNKNOWN)].into()),
                )]
                .into(),
            );
        };
        let job = self.workflow.workflow().and_then(|workflow| workflow.job_ids.position(id));
        let is_skipped = job.is_some_and(|job| self.runs(job).is_no());
        match () {
            _ if path.is("needs.*.result") && is_skipped => "skipped".into(),
            _ if path.is("needs.*.result") => self.result(),
            _ if path.is("needs.*.outputs.*") && is_skipped => "".into(),
            _ => Value::UNKNOWN,
        }
    }
}

const UNIQUE: &str = "‹run›";

fn join<'a>(template: &Template<'a>, text_of: impl Fn(&'a Expr<'a>) -> Option<Cow<'a, str>>) -> Option<String> {
    let (mut joined, mut copied) = (String::with_capacity(template.text.len()), 0);
    for embedded in template.embedded {
        joined.push_str(&template.text[copied..embedded.range.start()]);
        joined.push_str(&text_of(embedded.expr?)?);
        copied = embedded.range.end();
    }
    Some(joined + &template.text[copied..])
}

impl<'a> Scope<'a> for Scenario<'a> {
    fn lookup(&self, path: Path<'a>) -> Value<'a> {
        if let Some(assumed) = self.assumption.and_then(|assumption| assumption(path)) {
            return assumed;
        }
        let within =
            |value: Option<&Value<'a>>| value.map(|value| value.clone().at(path.0[1..].iter().map(|name| name.text)));
        match () {
            _ if path.starts_with("github") => self.github(path),
            _ if path.starts_with("matrix") => within(self.matrix).unwrap_or(Value::UNKNOWN),
            _ if path.starts_with("needs") => self.needs(path),
            _ if path.starts_with("inputs") => {
                let has_none = path.0.len() > 1 && self.event().is_some_and(|event| event.name != "workflow_dispatch");
                within(self.inputs).unwrap_or(if has_none { Value::Null } else { Value::UNKNOWN })
            }
            _ if path.is("job.status") => self.result(),
            _ => Value::UNKNOWN,
        }
    }

    fn status(&self, function: Function) -> Truth {
        match (self.outcome, function) {
            (Outcome::Success, Function::Success) | (Outcome::Failure, Function::Failure) => Truth::Yes,
            (Outcome::Any, _) | (Outcome::SomeSkipped, Function::Failure | Function::Cancelled) => Truth::Unknown,
            (Outcome::TimedOut, Function::Cancelled) => Truth::Unknown,
            _ => Truth::No,
        }
    }

    fn may_start_with(&self, path: Path, prefix: &str) -> bool {
        !path.is("github.ref") || starts::may_have_ref_under(self.trigger, prefix)
    }

    fn may_equal(&self, path: Path, text: &str) -> bool {
        let starts_with = |prefix| crate::text::strip_prefix_ignore_case(text, prefix).is_some();
        if path.is("github.ref") {
            return text.is_empty()
                || starts_with("refs/") && self.trigger.is_none_or(|trigger| starts::may_have_ref(trigger, text));
        }
        if path.is_any(&["github.ref_name", "github.head_ref", "github.base_ref"]) {
            return !starts_with("refs/heads/") && !starts_with("refs/tags/");
        }
        if path.is("github.event.action") {
            return self.trigger.is_none_or(|trigger| starts::may_have_activity(trigger, text));
        }
        if path.is("github.event_name") {
            return events::named(&text.to_lowercase()).is_some() || text == "dynamic";
        }
        let values = match () {
            _ if path.is_any(&["needs.*.result", "steps.*.outcome", "steps.*.conclusion", "job.status"]) => RESULTS,
            _ if path.is("github.ref_type") && !self.trigger.is_none_or(starts::may_have_tag) => word_list!("branch"),
            _ if path.is("github.ref_type") => word_list!("branch tag"),
            _ if path.is("runner.os") => word_list!("Linux Windows macOS"),
            _ => return true,
        };
        text.is_empty() || values.has_ignoring_case(text)
    }
}

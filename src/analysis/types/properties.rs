//! What each context holds at one place in a file.

use std::rc::Rc;
use std::sync::Arc;

use super::Type;
use crate::analysis::Analysis;
use crate::data::contexts::{self, Contexts, Record};
use crate::data::word_list;
use crate::model::{File, InputType, Inputs, Job, Pairs, Step, Workflow};
use crate::source::{Source, Span};
use crate::text::nearest;
use crate::text::phrase::{Code, code_list};

/// A property that cannot exist.
#[derive(Default)]
pub struct Missing {
    /// To follow "is always empty: ".
    pub reason: String,
    pub meant: Option<String>,
    pub help: Option<String>,
    /// Where the object is declared.
    pub declared: Option<(Arc<Source>, Span)>,
    /// GitHub or an action's authors may have added it since our tables were made.
    pub may_be_new: bool,
}

type Found<'a> = Result<Type<'a>, Box<Missing>>;

fn missing<'n>(reason: impl Into<String>, name: &str, known: impl Iterator<Item = &'n str> + Clone) -> Box<Missing> {
    let few = known.clone().take(9).count();
    Box::new(Missing {
        reason: reason.into(),
        meant: nearest(name, known.clone()).map(str::to_owned),
        help: (1..=8)
            .contains(&few)
            .then(|| format!("there {} {}", if few == 1 { "is only" } else { "are" }, code_list(known, "and"))),
        ..Missing::default()
    })
}

pub struct TypeScope<'a> {
    pub analysis: &'a Analysis<'a>,
    pub job: Option<&'a Job<'a>>,
    pub step: Option<usize>,
    pub matrix: Type<'a>,
}

impl<'a> TypeScope<'a> {
    pub fn context(&self, context: Contexts) -> Type<'a> {
        let in_action = self.analysis.file.action().is_some();
        match context {
            Contexts::GITHUB => Type::Record(&contexts::GITHUB),
            Contexts::RUNNER => Type::Record(&contexts::RUNNER),
            Contexts::JOB => Type::Record(&contexts::JOB),
            Contexts::STRATEGY => Type::Record(&contexts::STRATEGY),
            Contexts::ENV | Contexts::VARS => Type::map_of(Type::Text),
            Contexts::INPUTS => Type::Inputs { are_text: in_action },
            Contexts::SECRETS => Type::Secrets,
            Contexts::STEPS => Type::Steps,
            Contexts::NEEDS => Type::Needs,
            Contexts::JOBS => Type::Jobs,
            Contexts::MATRIX if !in_action => self.matrix.clone(),
            _ => Type::Any,
        }
    }

    pub fn property(&self, owner: &Type<'a>, name: &str) -> Found<'a> {
        let is = |wanted: &str| name.eq_ignore_ascii_case(wanted);
        match owner {
            Type::Any | Type::Null => Ok(Type::Any),
            Type::Bool | Type::Number | Type::Text | Type::Primitive => Err(missing(
                format!("what it is taken from is {}, which has no properties", owner.describe()),
                name,
                std::iter::empty(),
            )),
            Type::List(_) if name.parse::<usize>().is_ok() => Ok(Type::Any),
            Type::List(_) => {
                Err(missing("what it is taken from is a list; `.*.` reaches into its items", name, std::iter::empty()))
            }
            Type::Filtered(item) => Ok(Type::Filtered(Rc::new(self.property(item, name).unwrap_or(Type::Any)))),
            Type::Map(values) => Ok(Type::clone(values)),
            Type::Fields(fields) => {
                fields.get(name).or_else(|| fields.get(&name.to_lowercase())).cloned().ok_or_else(|| {
                    let has_no_matrix = fields.is_empty() && self.job.is_some_and(|job| job.matrix.is_none());
                    let reason = if has_no_matrix {
                        "this job has no matrix".into()
                    } else {
                        format!("nothing defines {} there", Code(name))
                    };
                    missing(reason, name, fields.keys().map(String::as_str))
                })
            }
            Type::Record(record) => of_record(record, name),
            Type::Event
                if is("inputs")
                    && self.workflow().is_some_and(|workflow| {
                        workflow.has_trigger("workflow_dispatch") && workflow.knows_its_events()
                    }) =>
            {
                Ok(Type::Inputs { are_text: true })
            }
            Type::Event if word_list!("pull_request issue repository sender release comment head_commit").has(name) => {
                Ok(Type::map_of(Type::Any))
            }
            Type::Event => Ok(Type::Any),
            Type::Inputs { are_text } => self.input(name, *are_text),
            Type::Secrets => self.secret(name),
            Type::Steps => self.step(name),
            Type::Step(step) if is("outputs") => Ok(Type::StepOutputs(step)),
            Type::Step(_) if is("outcome") || is("conclusion") => Ok(Type::Text),
            Type::Step(_) => {
                Err(missing("a step has no such property", name, ["outputs", "outcome", "conclusion"].into_iter()))
            }
            Type::StepOutputs(step) => self.step_output(step, name),
            Type::Needs | Type::Jobs => self.job_named(name, matches!(owner, Type::Needs)),
            Type::Job(job) if is("outputs") => Ok(Type::JobOutputs(job)),
            Type::Job(_) if is("result") => Ok(Type::Text),
            Type::Job(_) => Err(missing("a job has no such property", name, ["outputs", "result"].into_iter())),
            Type::JobOutputs(job) => self.job_output(job, name),
        }
    }

    fn workflow(&self) -> Option<&'a Workflow<'a>> {
        self.analysis.file.workflow()
    }

    fn input(&self, name: &str, are_text: bool) -> Found<'a> {
        let declarations: &[&Inputs] = match (self.workflow(), self.analysis.file.action()) {
            (Some(workflow), _) if workflow.has_known_triggers => &[&workflow.dispatch_inputs, &workflow.call_inputs],
            (_, Some(action)) => &[&action.inputs],
            _ => return Ok(Type::Any),
        };
        let mut kinds = declarations.iter().filter_map(|inputs| inputs.named.get(name)).map(|input| input.kind);
        Ok(match kinds.next() {
            Some(_) if are_text => Type::Text,
            Some(kind) if kinds.any(|other| other != kind) => Type::Any,
            Some(InputType::Text) => Type::Text,
            Some(InputType::Boolean) => Type::Bool,
            Some(InputType::Number) => Type::Primitive,
            None if declarations.iter().all(|inputs| inputs.is_complete) => {
                return Err(missing(
                    "no such input is declared",
                    name,
                    declarations.iter().flat_map(|inputs| inputs.named.names()),
                ));
            }
            _ => Type::Any,
        })
    }

    /// A called workflow has only the secrets that it declares, unless a caller inherits or an environment adds some.
    fn secret(&self, name: &str) -> Found<'a> {
        let is_closed = |workflow: &&Workflow| {
            workflow.triggers.len() == 1 && workflow.is_callable() && workflow.call_secrets.is_complete
        };
        let Some(declared) = self.workflow().filter(is_closed).map(|workflow| &workflow.call_secrets.named) else {
            return Ok(Type::Text);
        };
        let is_automatic = word_list!("GITHUB_TOKEN ACTIONS_STEP_DEBUG ACTIONS_RUNNER_DEBUG").has_ignoring_case(name);
        if declared.has(name) || is_automatic || self.job.is_some_and(|job| job.section.has("environment")) {
            return Ok(Type::Text);
        }
        let missing =
            missing("`workflow_call` declares no such secret, and no caller here inherits", name, declared.names());
        let mut callers = self.analysis.project.callers(self.analysis.file.path(), |_| true).peekable();
        let is_evident = callers.peek().is_some() || missing.meant.is_some();
        if is_evident && !callers.any(|(_, job)| job.inherits_secrets()) { Err(missing) } else { Ok(Type::Text) }
    }

    fn step(&self, id: &str) -> Found<'a> {
        let file = self.analysis.file;
        let Some(steps) = file.steps_of(self.job.map(|job| job.index)).filter(|steps| steps.is_complete) else {
            return Ok(Type::Any);
        };
        match steps.named(id) {
            Some(step) if self.step.is_none_or(|current| step.index < current) => Ok(Type::Step(step)),
            Some(step) => Err(Box::new(Missing {
                reason: "that step has not run yet".into(),
                help: Some("move this step below it".into()),
                declared: step.id.map(|id| (Arc::clone(file.source), id.span())),
                ..Missing::default()
            })),
            None => Err(missing("no step here has that `id`", id, steps.ids.names())),
        }
    }

    fn step_output(&self, step: &Step, name: &str) -> Found<'a> {
        // JavaScript and Docker actions can set outputs that they do not declare, so only a near miss is evidence.
        let (found, is_closed) = if let Some((file, action)) =
            self.analysis.project.action_of(step).and_then(|file| Some((file, file.action()?)))
        {
            (
                declared_in(file, &action.outputs, action.root.node.focus(), "the action", name),
                action.runs_with("composite"),
            )
        } else if let Some((known, used)) = step
            .uses
            .and_then(|uses| uses.known.zip(uses.remote_name()))
            .filter(|(known, _)| !known.outputs().has_ignoring_case(name))
        {
            let missing = Missing {
                may_be_new: true,
                ..*missing(format!("{} has no such output", Code(used)), name, known.outputs().iter())
            };
            let sets_any = used.eq_ignore_ascii_case("actions/github-script");
            let is_closed = known.is_superseded && !sets_any && used.starts_with("actions/");
            (if sets_any && missing.meant.is_some() { Ok(Type::Text) } else { Err(Box::new(missing)) }, is_closed)
        } else {
            return Ok(Type::Text);
        };
        found.or_else(|missing| if is_closed || missing.meant.is_some() { Err(missing) } else { Ok(Type::Text) })
    }

    fn job_named(&self, id: &str, must_be_needed: bool) -> Found<'a> {
        let Some(workflow) = self.workflow().filter(|_| !self.analysis.file.document.is_damaged) else {
            return Ok(Type::Any);
        };
        let named = workflow.job_named(id);
        let Some(job) = self.job.filter(|_| must_be_needed) else {
            return named
                .map(Type::Job)
                .ok_or_else(|| missing("the workflow has no such job", id, workflow.job_ids.names()));
        };
        let listed = job
            .section
            .get("needs")
            .map_or(0, |needs| needs.node.one_or_many().len().max(usize::from(!needs.node.is_sequence())));
        match named {
            Some(named) if job.needed().any(|needed| needed == named.index) => Ok(Type::Job(named)),
            _ if job.needed().count() != listed => Ok(Type::Any),
            Some(named) => Err(Box::new(Missing {
                reason: format!("`needs` holds only the jobs that {} lists itself", Code(job.id)),
                help: Some(format!("add {} to its `needs:`", Code(named.id))),
                ..Missing::default()
            })),
            None => Err(missing("this job needs no such job", id, job.needs.iter().map(|need| need.id))),
        }
    }

    fn job_output(&self, job: &Job, name: &str) -> Found<'a> {
        let what = format_args!("the job {}", Code(job.id));
        if job.uses.is_none() {
            return declared_in(self.analysis.file, &job.outputs, job.key.span, what, name);
        }
        let Some((file, workflow)) = self.analysis.project.callee(job).and_then(|file| Some((file, file.workflow()?)))
        else {
            return Ok(Type::Text);
        };
        match workflow.call_outputs.zip(workflow.trigger("workflow_call")) {
            Some((outputs, trigger)) => declared_in(file, &outputs, trigger.name.span, "the called workflow", name),
            None => Ok(Type::Text),
        }
    }
}

fn declared_in<'a>(file: &File, outputs: &Pairs, place: Span, owner: impl std::fmt::Display, name: &str) -> Found<'a> {
    if outputs.may_have(name) {
        return Ok(Type::Text);
    }
    let missing = missing(format!("{owner} declares no such output"), name, outputs.named.names());
    Err(Box::new(Missing { declared: Some((Arc::clone(file.source), place)), ..*missing }))
}

fn of_record<'a>(record: &'static Record, name: &str) -> Found<'a> {
    let is = |wanted: &str| name.eq_ignore_ascii_case(wanted) && record.others.has(wanted);
    Ok(match () {
        _ if is("event") => Type::Event,
        _ if is("container") => Type::Record(&contexts::CONTAINER),
        _ if is("services") => Type::map_of(Type::Record(&contexts::SERVICE)),
        _ if record.text.has_ignoring_case(name) => Type::Text,
        _ if record.booleans.has_ignoring_case(name) => Type::Bool,
        _ if record.others.has_ignoring_case(name) => Type::Any,
        _ => {
            return Err(Box::new(Missing {
                may_be_new: true,
                ..*missing("GitHub has no such property", name, record.names())
            }));
        }
    })
}

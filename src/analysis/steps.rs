//! A job's steps with its local composite actions opened up, and the variables that reach them.

use std::collections::HashSet;
use std::ffi::OsStr;

use super::{Analysis, Shell};
use crate::diagnostic::Finding;
use crate::model::{File, Job, Pairs, Step, Text};
use crate::project::MAX_CALL_DEPTH;
use crate::shell::Command;
use crate::source::Span;

/// A step that a job reaches, in its own file or in a composite action.
#[derive(Clone)]
pub struct Reached<'a> {
    pub file: &'a File<'a>,
    pub step: &'a Step<'a>,
    /// The steps through which the job reaches it, outermost first.
    pub through: Vec<&'a Step<'a>>,
    /// Its commands, if bash or sh runs them.
    pub commands: &'a [Command<'a>],
}

#[derive(Clone, Copy)]
pub enum Variable<'a> {
    Set(Text<'a>),
    /// No `env` block sets it.
    Unset,
    Unknown,
}

impl<'a> Reached<'a> {
    /// The job's own step.
    pub fn outer(&self) -> &'a Step<'a> {
        self.through.first().copied().unwrap_or(self.step)
    }

    /// Where to report something at `span` of this step: there, or at the job's `uses:` that leads to it.
    pub fn place(&self, span: Span) -> Span {
        self.through.first().and_then(|outer| outer.uses).map_or(span, |uses| uses.text.span())
    }

    /// Labels `span` if it lies in another file than the finding.
    pub fn label(&self, finding: &mut Finding, span: Span) {
        if !self.through.is_empty() {
            finding.related_in(self.file.source, span, "it happens here");
        }
    }

    pub fn script_text(&self) -> &'a str {
        self.step.run.map(|run| run.value).unwrap_or_default()
    }

    /// Whether it uses an action whose steps we cannot see and whose ways we do not know.
    pub fn is_opaque_action(&self, analysis: &Analysis) -> bool {
        let Some(uses) = self.step.uses else { return false };
        match uses.remote_name() {
            Some(name) => !name.starts_with("actions/") || name == "actions/github-script",
            None => !analysis
                .project
                .action_of(self.step)
                .and_then(File::action)
                .is_some_and(|action| action.runs_with("composite")),
        }
    }
}

impl Analysis<'_> {
    /// The job's steps in the order in which they run. Each local action is opened the first time that it is used.
    pub fn reached_steps<'s>(&'s self, job: &'s Job<'s>) -> Vec<Reached<'s>> {
        let mut reached = Vec::with_capacity(job.steps.list.len());
        let mut opened = HashSet::new();
        for step in job.steps.list {
            let commands = self.script(step).map(|script| script.commands).unwrap_or_default();
            self.open(Reached { file: self.file, step, through: Vec::new(), commands }, &mut opened, &mut reached);
        }
        reached
    }

    /// A quick test before [`Analysis::reached_steps`]: whether one of the job's own scripts runs `program`, or a local action may.
    pub fn may_run_program(&self, job: &Job, program: &str) -> bool {
        let may_run = |step: &Step| {
            step.as_bash.commands.iter().any(|command| command.program == program)
                || step.uses.is_some_and(|uses| uses.local_path().is_some())
        };
        job.steps.list.iter().any(may_run)
    }

    fn open<'s>(&'s self, here: Reached<'s>, opened: &mut HashSet<&'s OsStr>, reached: &mut Vec<Reached<'s>>) {
        let action = self.project.action_of(here.step);
        let Some(file) = action.filter(|action| here.through.len() < MAX_CALL_DEPTH && opened.insert(action.key()))
        else {
            return reached.push(here);
        };
        let through = [&here.through[..], &[here.step]].concat();
        reached.push(here);
        for step in file.steps() {
            let commands = if step.shell.and_then(Shell::named).is_some() { step.as_bash.commands } else { &[] };
            self.open(Reached { file, step, through: through.clone(), commands }, opened, reached);
        }
    }

    /// What the `env` blocks around a step give a variable.
    pub fn variable<'s>(&'s self, reached: &Reached<'s>, name: &str) -> Variable<'s> {
        let of_steps = std::iter::once(reached.step).chain(reached.through.iter().rev().copied()).map(|step| &step.env);
        look_up(of_steps.chain(self.outer_env(reached.outer().job)), name)
    }

    /// Like [`Analysis::variable`], for a step of this file or, with no step, for its job.
    pub fn own_variable<'s>(&'s self, job: Option<usize>, step: Option<&'s Step<'s>>, name: &str) -> Variable<'s> {
        look_up(step.map(|step| &step.env).into_iter().chain(self.outer_env(job)), name)
    }

    fn outer_env(&self, job: Option<usize>) -> impl Iterator<Item = &Pairs<'_>> {
        self.file.job(job).map(|job| &job.env).into_iter().chain(self.file.workflow().map(|workflow| &workflow.env))
    }
}

fn look_up<'a>(mut blocks: impl Iterator<Item = &'a Pairs<'a>>, name: &str) -> Variable<'a> {
    blocks
        .find(|env| env.may_have(name))
        .map_or(Variable::Unset, |env| env.get(name).map_or(Variable::Unknown, Variable::Set))
}

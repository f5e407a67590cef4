//! Which text an outsider controls, and where it flows: through `env`, shell variables and outputs.

use std::collections::{HashMap, HashSet};

use super::commands::{is_printer, printed_name, writes_to};
use super::{Analysis, Variable};
use crate::data::events;
use crate::expr::{Embedded, Expr, Function, Kind};
use crate::model::{Job, Step, Text};
use crate::shell::{Command, Expansion};
use crate::source::Span;
use crate::text::{is_one_of, strip_prefix_ignore_case};

/// Under `github.event`. `*` is any item of a list.
const OUTSIDE_TEXT: [&str; 33] = [
    "issue.title",
    "issue.body",
    "pull_request.title",
    "pull_request.body",
    "pull_request.head.ref",
    "pull_request.head.label",
    "pull_request.head.repo.default_branch",
    "pull_request.head.repo.description",
    "pull_request.head.repo.homepage",
    "comment.body",
    "review.body",
    "discussion.title",
    "discussion.body",
    "head_commit.message",
    "head_commit.author.name",
    "head_commit.author.email",
    "head_commit.committer.name",
    "head_commit.committer.email",
    "commits.*.message",
    "commits.*.author.name",
    "commits.*.author.email",
    "commits.*.committer.name",
    "commits.*.committer.email",
    "pages.*.page_name",
    "pages.*.title",
    "workflow_run.head_branch",
    "workflow_run.display_title",
    "workflow_run.head_commit.message",
    "workflow_run.head_commit.author.name",
    "workflow_run.head_commit.author.email",
    "workflow_run.head_commit.committer.name",
    "workflow_run.head_commit.committer.email",
    "workflow_run.head_repository.description",
];

/// Actions that run an input as code, and that input.
const SCRIPT_INPUTS: [(&str, &str); 7] = [
    ("actions/github-script", "script"),
    ("azure/cli", "inlineScript"),
    ("azure/powershell", "inlineScript"),
    ("appleboy/ssh-action", "script"),
    ("nick-fields/retry", "command"),
    ("addnab/docker-run-action", "run"),
    ("mikefarah/yq", "cmd"),
];

/// Where outside text enters the file.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub span: Span,
    /// Git allows no line break in a branch's name.
    pub is_one_line: bool,
}

/// The flow of outside text through one file, worked out from first step to last.
pub struct Flow<'a> {
    analysis: &'a Analysis<'a>,
    /// An input that the caller fills with outside text. Without one, the event's text is followed.
    input: Option<&'a str>,
    /// By job, step and lower-case name; a job's own outputs have no step.
    outputs: HashMap<(Option<usize>, Option<usize>, String), Origin>,
    /// What goes through `GITHUB_ENV`, by job and name, with the step that writes it.
    exported: HashMap<(Option<usize>, &'a str), (usize, Origin)>,
}

/// The code that a step runs: its `run`, or an action's script input.
pub fn code_of<'a>(step: &Step<'a>) -> Option<Text<'a>> {
    step.run.or_else(|| {
        SCRIPT_INPUTS.iter().find(|(action, _)| step.uses_action(action)).and_then(|(_, input)| step.with.get(input))
    })
}

impl<'a> Flow<'a> {
    /// `None` if no outside text enters the file.
    pub fn from_event(analysis: &'a Analysis<'a>) -> Option<Self> {
        let flow = Self { analysis, input: None, outputs: HashMap::new(), exported: HashMap::new() };
        let mut nodes =
            analysis.file.sites.iter().filter(|site| !site.is_condition).flat_map(|site| site.template.nodes);
        let is_source = |expr: &Expr| flow.source(expr, matches!(expr.kind, Kind::Call(Function::ToJson, _))).is_some();
        analysis.has_outside_text.get_or_init(|| nodes.any(|expr| is_source(expr))).then(|| flow.follow_outputs())
    }

    pub fn from_input(analysis: &'a Analysis<'a>, input: &'a str) -> Self {
        Self { analysis, input: Some(input), outputs: HashMap::new(), exported: HashMap::new() }.follow_outputs()
    }

    fn follow_outputs(mut self) -> Self {
        let file = self.analysis.file;
        let jobs = self.analysis.job_order().iter().map(|&index| &file.jobs()[index]);
        for (job, steps) in
            jobs.map(|job| (Some(job), &job.steps)).chain(file.action().map(|action| (None, &action.steps)))
        {
            for step in steps.list.iter().filter(|step| step.as_bash.text.contains("GITHUB_")) {
                self.follow_step_outputs(step);
            }
            if let Some(job) = job {
                self.follow_job_outputs(job);
            }
        }
        self
    }

    fn follow_step_outputs(&mut self, step: &'a Step<'a>) {
        for (command, _, origin) in self.printed(step) {
            let Some(name) = printed_name(command) else { continue };
            if writes_to(&step.as_bash, command, "GITHUB_OUTPUT") {
                self.outputs.insert((step.job, Some(step.index), name.to_lowercase()), origin);
            } else if writes_to(&step.as_bash, command, "GITHUB_ENV") {
                self.exported.entry((step.job, name)).or_insert((step.index, origin));
            }
        }
    }

    fn follow_job_outputs(&mut self, job: &'a Job<'a>) {
        for (name, output) in job.outputs.named.iter() {
            let found = self.in_text(output.value, Some(job.index), None).next();
            if let Some((_, origin)) = found {
                self.outputs.insert((Some(job.index), None, name.to_lowercase()), origin);
            }
        }
    }

    /// The expressions in `text` that give outside text.
    pub fn in_text(
        &self,
        text: Text<'a>,
        job: Option<usize>,
        step: Option<&'a Step<'a>>,
    ) -> impl Iterator<Item = (&'a Embedded<'a>, Origin)> {
        text.embedded().iter().filter_map(move |embedded| {
            Some((embedded, self.origin(embedded.expr?, Place { text, job, step, env_depth: 0 }, false)?))
        })
    }

    /// Each `echo` or `cat` of a step that prints outside text, with the expansion that brings it.
    pub fn printed(&self, step: &'a Step<'a>) -> Vec<(&'a Command<'a>, Span, Origin)> {
        let (Some(script), Some(run)) = (self.analysis.script(step), step.run) else { return Vec::new() };
        let expanded: HashMap<usize, Origin> = self
            .in_text(run, step.job, Some(step))
            .map(|(embedded, origin)| (embedded.range.start(), origin))
            .collect();
        let mut variables: HashMap<&str, Option<Origin>> = HashMap::new();
        let mut printed = Vec::new();
        // What passes through another program may have been made harmless.
        let mut filtered = HashSet::new();
        for command in script.commands {
            if command.is_substituted {
                if !is_printer(command) || script.piped_into(command).is_some() {
                    filtered.extend(script.expansions_of(command).map(|expansion| expansion.range));
                }
                continue;
            }
            let origin_of = |expansion: &Expansion, variables: &HashMap<&str, Option<Origin>>| match expansion.variable
            {
                _ if filtered.contains(&expansion.range) => None,
                Some(_)
                    if script.text[expansion.range.end()..].starts_with('/')
                        && script.text[expansion.range.range()].contains('{') =>
                {
                    None
                }
                Some(name) => variables.get(name).copied().unwrap_or_else(|| self.in_variable(name, step)),
                None => expanded.get(&expansion.range.start()).copied(),
            };
            if is_printer(command) {
                let mut found = script
                    .expansions_of(command)
                    .filter_map(|expansion| Some((command, expansion.range, origin_of(expansion, &variables)?)));
                printed.extend(found.next());
            }
            for (name, word) in command.assignments() {
                let origin =
                    script.expansions_in(word.range).iter().find_map(|expansion| origin_of(expansion, &variables));
                variables.insert(name, origin);
            }
        }
        printed
    }

    /// The outside text that a `run` step finds in one of its environment's variables.
    pub fn in_variable(&self, name: &str, step: &'a Step<'a>) -> Option<Origin> {
        self.variable(name, Place { text: step.run?, job: step.job, step: Some(step), env_depth: 0 })
    }

    fn variable(&self, name: &str, place: Place<'a>) -> Option<Origin> {
        // A step's `env` can read its job's, and a job's can read no other.
        let step = place.step.filter(|_| place.env_depth == 0);
        let Variable::Set(text) = self.analysis.own_variable(place.job, step, name) else {
            let &(writer, origin) = self.exported.get(&(place.job, name))?;
            return place.step.filter(|reader| writer < reader.index).map(|_| origin);
        };
        let place =
            Some(Place { text, env_depth: place.env_depth + 1, ..place }).filter(|place| place.env_depth <= 2)?;
        text.embedded().iter().find_map(|embedded| self.origin(embedded.expr?, place, false))
    }

    /// `is_serialised` inside `toJSON()`, where an object gives all the text within it.
    fn origin(&self, expr: &'a Expr<'a>, place: Place<'a>, is_serialised: bool) -> Option<Origin> {
        if let Some(is_one_line) = self.source(expr, is_serialised) {
            return Some(Origin { span: place.text.span_of(expr.range), is_one_line });
        }
        let first = |operands: &mut dyn Iterator<Item = &'a Expr<'a>>, is_serialised| {
            operands.filter_map(|operand| self.origin(operand, place, is_serialised)).next()
        };
        match expr.kind {
            Kind::Path(path) => {
                let output =
                    |job, step, name: Option<&str>| self.outputs.get(&(job, step, name?.to_lowercase())).copied();
                match () {
                    _ if path.is("env.*") => self.variable(path.get(1)?, place),
                    _ if path.is("steps.*.outputs.*") => output(
                        place.job,
                        Some(self.analysis.file.steps_of(place.job)?.named(path.get(1)?)?.index),
                        path.get(3),
                    ),
                    _ if path.is("needs.*.outputs.*") => {
                        output(Some(self.analysis.file.workflow()?.job_named(path.get(1)?)?.index), None, path.get(3))
                    }
                    _ => None,
                }
            }
            // `a && b` gives `a` only when that is empty.
            Kind::And(operands) => self.origin(operands.last()?, place, is_serialised),
            Kind::Or(operands) => first(&mut operands.iter(), is_serialised),
            Kind::Call(Function::Format | Function::Join, arguments) => first(&mut arguments.iter(), false),
            Kind::Call(Function::ToJson, arguments) => first(&mut arguments.iter(), true),
            Kind::Call(Function::Case, arguments) => {
                first(&mut arguments.iter().skip(1).step_by(2).chain(arguments.last()), is_serialised)
            }
            _ => None,
        }
    }

    /// Whether `expr` is itself outside text and, if so, whether that is a single line.
    fn source(&self, expr: &Expr, is_serialised: bool) -> Option<bool> {
        let expr = match expr.kind {
            Kind::Call(Function::ToJson, [inner]) if is_serialised => inner,
            _ => expr,
        };
        if let Some(input) = self.input {
            return expr
                .path()
                .filter(|path| path.is("inputs.*") && path.get(1).is_some_and(|name| name.eq_ignore_ascii_case(input)))
                .map(|_| false);
        }
        let may_be_outside = match expr.kind {
            Kind::Path(path) => {
                path.starts_with("github") && path.get(1).is_none_or(|name| is_one_of(name, &["event", "head_ref"]))
            }
            kind => matches!(kind, Kind::Index(..) | Kind::Star(_)),
        };
        if !may_be_outside {
            return None;
        }
        let names = lookup_names(expr)?;
        let workflow = self.analysis.file.workflow().filter(|workflow| workflow.knows_its_events());
        let is_provided = |property: &str| {
            workflow.is_none_or(|workflow| events::providing(property).any(|event| workflow.has_trigger(event.name)))
        };
        match names.split_first().filter(|(context, _)| context.eq_ignore_ascii_case("github"))?.1 {
            [name] if name.eq_ignore_ascii_case("head_ref") => is_provided("number").then_some(true),
            [] | [_] if !is_serialised => None,
            rest => {
                let rest = rest.get(1..).unwrap_or_default();
                let is_read = |pattern: &&&str| {
                    let wanted = pattern.as_bytes().split(|&byte| byte == b'.');
                    let fits = |(wanted, name): (&[u8], &&str)| {
                        wanted == b"*" || *name == "*" || wanted.eq_ignore_ascii_case(name.as_bytes())
                    };
                    let has_length = |length| rest.len() == length || is_serialised && rest.len() < length;
                    wanted.clone().zip(rest).all(fits)
                        && has_length(wanted.count())
                        && pattern.split(['.']).next().is_some_and(is_provided)
                };
                let starts_alike = |pattern: &&&str| {
                    rest.first().is_none_or(|&first| first == "*" || strip_prefix_ignore_case(pattern, first).is_some())
                };
                let pattern = OUTSIDE_TEXT.iter().filter(starts_alike).find(is_read)?;
                Some(!is_serialised && [".ref", ".label", "_branch"].iter().any(|end| pattern.ends_with(end)))
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Place<'a> {
    text: Text<'a>,
    job: Option<usize>,
    step: Option<&'a Step<'a>>,
    env_depth: usize,
}

/// The names along a chain of look-ups, with `*` for an index or a filter.
fn lookup_names<'a>(expr: &Expr<'a>) -> Option<Vec<&'a str>> {
    let (base, name) = match expr.kind {
        Kind::Path(path) => return Some(path.0.iter().map(|name| name.text).collect()),
        Kind::Index(base, index) => (base, index.string().unwrap_or("*")),
        Kind::Star(base) => (base, "*"),
        _ => return None,
    };
    lookup_names(base).map(|names| [&names[..], &[name]].concat())
}

//! The steps of a job or of a composite action.

use bumpalo::collections::Vec as ArenaVec;

use super::file::Builder;
use super::{Pairs, Section, Text, Uses};
use crate::shell::Script;
use crate::source::Span;
use crate::text::Named;

#[derive(Debug)]
pub struct Steps<'a> {
    /// In written order; a `parallel` group is followed by its members.
    pub list: &'a [Step<'a>],
    /// Each id with its step's index.
    pub ids: Named<'a, usize>,
    /// Whether every step could be read.
    pub is_complete: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    pub index: usize,
    /// `None` in an action.
    pub job: Option<usize>,
    pub section: Section<'a>,
    pub id: Option<Text<'a>>,
    pub condition: Option<Text<'a>>,
    pub uses: Option<&'a Uses<'a>>,
    pub with: Pairs<'a>,
    pub env: Pairs<'a>,
    pub run: Option<Text<'a>>,
    pub shell: Option<Text<'a>>,
    /// `run` read as bash, whichever shell runs it: ask the analysis whether that holds.
    pub as_bash: Script<'a>,
}

impl<'a> Steps<'a> {
    pub(super) fn read(steps: Option<Section<'a>>, job: Option<usize>, builder: &Builder<'a, '_>) -> Self {
        let mut list = ArenaVec::with_capacity_in(steps.map_or(0, |steps| steps.node.items().len()), builder.arena);
        steps.into_iter().for_each(|steps| collect(steps, job, builder, &mut list));
        let list = list.into_bump_slice();
        let ids = Named::new(builder.arena, list.iter().filter_map(|step| Some((step.id?.literal()?, step.index))));
        let is_complete = steps.is_some_and(|steps| steps.node.is_sequence())
            && list.iter().all(|step| step.section.node.is_mapping());
        Self { list, ids, is_complete }
    }

    pub fn named(&self, id: &str) -> Option<&Step<'a>> {
        self.ids.get(id).map(|&index| &self.list[index])
    }
}

fn collect<'a>(steps: Section<'a>, job: Option<usize>, builder: &Builder<'a, '_>, list: &mut ArenaVec<Step<'a>>) {
    for section in steps.node.items().iter().map(|item| steps.at(item)) {
        let run = section.text("run");
        list.push(Step {
            index: list.len(),
            job,
            section,
            id: section.text("id"),
            condition: section.condition(),
            uses: section.text("uses").map(|text| Uses::read(text, builder)),
            with: section.pairs("with", builder.arena),
            env: section.pairs("env", builder.arena),
            run,
            shell: section.text("shell"),
            as_bash: run.map(|run| builder.shell.borrow_mut().parse(run.value)).unwrap_or_default(),
        });
        if let Some(members) = section.get("parallel") {
            collect(members, job, builder, list);
        }
    }
}

impl<'a> Step<'a> {
    /// The remote action's `owner/repository[/path]`.
    pub fn action_name(&self) -> Option<&'a str> {
        self.uses.as_ref()?.remote_name()
    }

    pub fn uses_action(&self, name: &str) -> bool {
        self.action_name().is_some_and(|used| used.eq_ignore_ascii_case(name))
    }

    pub fn name(&self) -> &'a str {
        self.section.text("name").map(|name| name.value).unwrap_or_default()
    }

    /// Whether the job may go on after this step fails.
    pub fn may_continue_on_error(&self) -> bool {
        self.section.text("continue-on-error").is_some_and(|flag| !flag.is("false"))
    }

    /// The place in the file of a range of the script.
    pub fn script_span(&self, range: Span) -> Span {
        self.run.map_or(self.section.node.focus(), |run| run.span_of(range))
    }
}

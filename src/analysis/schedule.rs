//! How a workflow's cron entries relate to the rest of it.

use super::Analysis;
use crate::cron::Cron;
use crate::expr::{Expr, Function, Kind, Template, Value};
use crate::model::{File, ScheduleEntry};
use crate::schema::Site;

/// GitHub starts an entry at most once in this many minutes.
pub const MIN_INTERVAL: u32 = 5;
/// With more entries than this, the schedule is taken as one occasion.
pub const MAX_ENTRIES_TOLD_APART: usize = 64;
const FIRED_ENTRY: &str = "github.event.schedule";

pub fn is_too_frequent(cron: &Cron) -> bool {
    cron.shortest_gap_under(MIN_INTERVAL).is_some()
}

/// Whether the value only names a run, a job, a step or a concurrency group.
pub fn is_title_or_group(site: &Site) -> bool {
    !matches!(site.section, "with" | "env" | "environment" | "matrix" | "include" | "outputs" | "runs-on")
        && matches!(site.key, "name" | "run-name" | "group" | "concurrency")
}

/// Each string that is compared with `github.event.schedule` as a whole, and the literal that holds it.
pub fn schedule_comparisons<'a>(template: &'a Template<'a>) -> impl Iterator<Item = (&'a Expr<'a>, String)> {
    let nodes = if template.paths().any(|path| path.is(FIRED_ENTRY)) { template.nodes } else { &[] };
    nodes.iter().flat_map(|expr| match (expr.kind, expr.as_equality()) {
        (_, Some((_, path, literal))) if path.is(FIRED_ENTRY) => {
            Vec::from_iter(literal.string().map(|text| (literal, text.to_owned())))
        }
        (Kind::Call(Function::Contains, [Expr { kind: Kind::Call(Function::FromJson, [json]), .. }, sought]), _)
            if sought.is_path(FIRED_ENTRY) =>
        {
            let list = json.string().and_then(|json| Value::from_json(json).ok()).unwrap_or(Value::Null);
            list.items().unwrap_or_default().iter().filter_map(|item| Some((json, item.text()?.into_owned()))).collect()
        }
        _ => Vec::new(),
    })
}

impl Analysis<'_> {
    /// The entries that the cron rules judge: one that is invalid or too frequent has its finding already.
    pub fn sound_entries(&self) -> impl Iterator<Item = (&ScheduleEntry<'_>, &Cron)> + Clone {
        let entries = self.file.workflow().into_iter().flat_map(|workflow| &workflow.schedule);
        entries.filter_map(|entry| Some((entry, entry.cron().filter(|cron| !is_too_frequent(cron))?)))
    }

    /// The fewest minutes between two firings of one entry, and that entry, if it is under `limit`.
    pub fn shortest_interval_under(&self, limit: u32) -> Option<(u32, &ScheduleEntry<'_>)> {
        let (gap, index) = (*self.shortest_interval.get_or_init(|| {
            self.sound_entries()
                .filter_map(|(entry, cron)| Some((cron.shortest_gap_under(u32::MAX)?, entry.index)))
                .min()
        }))?;
        (gap < limit).then_some((gap, &self.file.workflow()?.schedule[index]))
    }

    /// Whether this file reads which entry fired.
    pub fn reads_schedule(&self) -> bool {
        *self.reads_schedule.get_or_init(|| reads_schedule(self.file))
    }

    /// Whether a local workflow or action that this one uses reads which entry fired.
    pub fn others_read_schedule(&self) -> bool {
        *self.others_read_schedule.get_or_init(|| {
            let actions = self.file.steps().filter_map(|step| self.project.action_of(step));
            self.project.callees(self.file.jobs()).into_iter().chain(actions).any(reads_schedule)
        })
    }

    /// Whether `text` surely is none of the entries that can start this workflow.
    pub fn is_unknown_entry(&self, text: String) -> bool {
        let Some(workflow) = self.file.workflow().filter(|workflow| workflow.knows_its_events()) else { return false };
        let listed = workflow.trigger("schedule").and_then(|trigger| trigger.configuration).map(|list| list.node);
        let has_read_all =
            listed.is_none_or(|list| list.is_sequence() && list.items().len() == workflow.schedule.len());
        has_read_all && !text.is_empty() && !workflow.crons.has(&text)
    }
}

fn reads_schedule(file: &File) -> bool {
    let in_expression = file.sites.iter().any(|site| site.template.paths().any(|path| path.is(FIRED_ENTRY)));
    let in_script = || {
        ["payload.schedule", "GITHUB_EVENT_PATH"]
            .iter()
            .any(|name| memchr::memmem::find(file.source.text().as_bytes(), name.as_bytes()).is_some())
    };
    in_expression || in_script()
}

//! The refs and activities on which a trigger can start a run.

use crate::data::word_list;
use crate::glob::Glob;
use crate::model::Trigger;
use crate::text::strip_prefix_ignore_case;
use crate::yaml::Node;

/// Whether the trigger can start a run on this full ref.
pub(super) fn may_have_ref(trigger: &Trigger, reference: &str) -> bool {
    let reference = reference.to_lowercase();
    let (filter, name) = match (reference.strip_prefix("refs/heads/"), reference.strip_prefix("refs/tags/")) {
        (Some(branch), _) if may_have_branch(trigger) => ("branches", branch),
        (_, Some(tag)) if may_have_tag(trigger) => ("tags", tag),
        (None, None) => return trigger.event.name != "schedule",
        _ => return false,
    };
    let matches =
        |pattern: &Node| pattern.text().is_none_or(|pattern| Glob::new(&pattern.to_lowercase()).matches(name));
    trigger.event.name != "push"
        || trigger.filter(filter).is_none_or(|patterns| patterns.is_empty() || patterns.iter().any(matches))
}

/// Whether a run's full ref can start with `prefix`, on this trigger or on any.
pub(super) fn may_have_ref_under(trigger: Option<&Trigger>, prefix: &str) -> bool {
    let starts = |text: &str, start: &str| strip_prefix_ignore_case(text, start).is_some();
    match () {
        _ if starts(prefix, "refs/tags") => trigger.is_none_or(may_have_tag),
        _ if starts(prefix, "refs/heads") => trigger.is_none_or(may_have_branch),
        _ => starts(prefix, "refs/") || starts("refs/", prefix),
    }
}

pub(super) fn may_have_tag(trigger: &Trigger) -> bool {
    match trigger.event.name {
        "push" => is_pushed(trigger, TAG_FILTERS, BRANCH_FILTERS),
        "schedule" | "merge_group" => false,
        _ => !trigger.event.is_pull_request(),
    }
}

fn may_have_branch(trigger: &Trigger) -> bool {
    trigger.event.name != "push" || is_pushed(trigger, BRANCH_FILTERS, TAG_FILTERS)
}

const BRANCH_FILTERS: [&str; 2] = ["branches", "branches-ignore"];
const TAG_FILTERS: [&str; 2] = ["tags", "tags-ignore"];

/// A push that filters only tags never runs for a branch, and the other way round.
fn is_pushed(push: &Trigger, own: [&str; 2], other: [&str; 2]) -> bool {
    let has = |filters: [&str; 2]| filters.iter().any(|key| push.filter(key).is_some());
    has(own) || !has(other)
}

/// Whether the trigger's `types`, or its default ones, let this activity start a run.
pub(super) fn may_have_activity(trigger: &Trigger, activity: &str) -> bool {
    match trigger.filter("types") {
        None if trigger.event.is_pull_request() => {
            word_list!("opened synchronize reopened").has_ignoring_case(activity)
        }
        None | Some([]) => true,
        // A type that we do not know may be a pattern, or a slip that has its own finding.
        Some(types) => types
            .iter()
            .map(|node| node.text().unwrap_or_default())
            .any(|listed| listed.eq_ignore_ascii_case(activity) || !trigger.event.types.has(listed)),
    }
}

//! The events that start a workflow: their activity types, filters and payloads.
//!
//! Source: actions/languageservices (`workflow-v1.0.json`, `events/webhooks.json`) and actions/runner
//! (`workflow-v1.0.json`), August 2026.

use super::Words;

#[derive(Debug)]
pub struct Event {
    pub name: &'static str,
    pub types: Words,
    /// The keys that it takes besides `types`.
    pub filters: Words,
    /// The properties of `github.event` that are its own.
    pub payload: Words,
}

const fn event(name: &'static str, types: &'static str, filters: &'static str, payload: &'static str) -> Event {
    Event { name, types: Words::new(types), filters: Words::new(filters), payload: Words::new(payload) }
}

const EDITS: &str = "created edited deleted";
const PULL_REQUEST_TYPES: &str = "opened synchronize reopened closed edited assigned unassigned labeled unlabeled \
    converted_to_draft ready_for_review locked unlocked enqueued dequeued milestoned demilestoned review_requested \
    review_request_removed auto_merge_enabled auto_merge_disabled stacked";
const PULL_REQUEST_FILTERS: &str = "branches branches-ignore paths paths-ignore";
const PULL_REQUEST_PAYLOAD: &str =
    "pull_request number before after label assignee milestone requested_reviewer requested_team";
const ISSUE_TYPES: &str = "opened edited deleted transferred pinned unpinned closed reopened assigned unassigned \
    labeled unlabeled locked unlocked milestoned demilestoned typed untyped field_added field_removed";
const DISCUSSION_TYPES: &str = "created edited deleted transferred pinned unpinned labeled unlabeled locked unlocked category_changed answered unanswered";

/// The commonest come first, since look-ups scan.
pub static EVENTS: [Event; 38] = [
    event(
        "push",
        "",
        "branches branches-ignore tags tags-ignore paths paths-ignore",
        "ref before after commits head_commit pusher compare forced",
    ),
    event("pull_request", PULL_REQUEST_TYPES, PULL_REQUEST_FILTERS, PULL_REQUEST_PAYLOAD),
    event("workflow_dispatch", "", "", "inputs ref"),
    event("schedule", "", "", "schedule"),
    event("workflow_call", "", "", ""),
    event("pull_request_target", PULL_REQUEST_TYPES, PULL_REQUEST_FILTERS, PULL_REQUEST_PAYLOAD),
    event("merge_group", "checks_requested", "branches branches-ignore", "merge_group"),
    event("release", "published unpublished created edited deleted prereleased released", "", "release"),
    event("workflow_run", "requested completed in_progress", "workflows branches branches-ignore", "workflow_run"),
    event("issues", ISSUE_TYPES, "", "issue label assignee milestone"),
    event("issue_comment", EDITS, "", "issue comment"),
    // Its types are whatever the sender calls them.
    event("repository_dispatch", "*", "", "client_payload"),
    event("pull_request_review", "submitted edited dismissed", "", "pull_request review"),
    event("pull_request_review_comment", EDITS, "", "pull_request comment"),
    event("pull_request_comment", EDITS, "", "pull_request issue comment"),
    event("branch_protection_rule", EDITS, "", "rule"),
    event("check_run", "created rerequested completed requested_action", "", "check_run"),
    event("check_suite", "completed", "", "check_suite"),
    event("create", "", "", "ref ref_type"),
    event("delete", "", "", "ref ref_type"),
    event("deployment", "", "", "deployment workflow_run"),
    event("deployment_status", "", "", "deployment deployment_status workflow_run check_run"),
    event("discussion", DISCUSSION_TYPES, "", "discussion answer label"),
    event("discussion_comment", EDITS, "", "discussion comment"),
    event("fork", "", "", "forkee"),
    event("gollum", "", "", "pages"),
    event("image_version", "created ready deleted", "names versions", "image_version"),
    event("label", EDITS, "", "label"),
    event("member", "added edited removed", "", "member"),
    event("milestone", "created closed opened edited deleted", "", "milestone"),
    event("page_build", "", "", "build"),
    event("project", "created closed reopened edited deleted", "", "project"),
    event("project_card", "created moved converted edited deleted", "", "project_card"),
    event("project_column", "created updated moved deleted", "", "project_column"),
    event("public", "", "", ""),
    event("registry_package", "published updated", "", "registry_package"),
    event("status", "", "", "commit branches sha state context"),
    event("watch", "started", "", ""),
];

/// Every key that some event takes. GitHub ignores one on an event that lacks it.
pub const FILTERS: Words =
    Words::new("types branches branches-ignore tags tags-ignore paths paths-ignore workflows names versions");

pub fn named(name: &str) -> Option<&'static Event> {
    EVENTS.iter().find(|event| event.name == name)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    EVENTS.iter().map(|event| event.name)
}

/// The events whose payload has this property; none for one that all have, or that we do not know.
pub fn providing(property: &str) -> impl Iterator<Item = &'static Event> {
    EVENTS.iter().filter(move |event| event.payload.has_ignoring_case(property))
}

impl Event {
    pub fn takes(&self, filter: &str) -> bool {
        if filter == "types" { !self.types.is_empty() } else { self.filters.has(filter) }
    }

    /// Only these fill `github.head_ref` and `github.base_ref`.
    pub fn is_pull_request(&self) -> bool {
        matches!(self.name, "pull_request" | "pull_request_target")
    }
}

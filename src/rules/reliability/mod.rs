//! Valid workflows that do not do what they say.

mod action_outdated;
mod alert_never_runs;
mod artifact_name_conflict;
mod commit_when_unchanged;
mod concurrency_deadlock;
mod condition_always_true;
mod condition_never_true;
mod deprecated_command;
mod event_context;
mod falsy_ternary;
mod gh_without_repository;
mod gh_without_token;
mod missing_permission;
mod pipe_hides_failure;
mod push_without_credentials;
mod runner_retired;
mod script_slip;
mod shellcheck;
mod timeout_over_limit;
mod unused_ignore;
mod workflow_run_name;

use crate::rule::Rule;

pub(super) static RULES: &[&Rule] = &[
    &alert_never_runs::RULE,
    &condition_never_true::RULE,
    &condition_always_true::RULE,
    &event_context::RULE,
    &missing_permission::RULE,
    &push_without_credentials::RULE,
    &commit_when_unchanged::RULE,
    &pipe_hides_failure::RULE,
    &artifact_name_conflict::RULE,
    &concurrency_deadlock::RULE,
    &gh_without_token::RULE,
    &gh_without_repository::RULE,
    &workflow_run_name::RULE,
    &falsy_ternary::RULE,
    &script_slip::RULE,
    &timeout_over_limit::RULE,
    &runner_retired::RULE,
    &action_outdated::RULE,
    &deprecated_command::RULE,
    &unused_ignore::RULE,
    &shellcheck::RULE,
];

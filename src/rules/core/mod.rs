//! The seven things that every unattended job needs.

mod cron_too_frequent;
mod cron_top_of_hour;
mod missing_concurrency;
mod missing_timeout;
mod missing_timezone;
mod missing_workflow_dispatch;
mod upload_without_always;

use crate::rule::Rule;

pub(super) static RULES: &[&Rule] = &[
    &cron_top_of_hour::RULE,
    &cron_too_frequent::RULE,
    &missing_timezone::RULE,
    &missing_workflow_dispatch::RULE,
    &missing_concurrency::RULE,
    &missing_timeout::RULE,
    &upload_without_always::RULE,
];

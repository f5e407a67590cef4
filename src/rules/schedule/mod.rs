//! Will it run, and when you think?

mod cron_comment_mismatch;
mod cron_day_union;
mod cron_dst_hazard;
mod cron_duplicate;
mod cron_invalid;
mod cron_never_fires;
mod cron_uneven_step;
mod fixed_lookback;
mod missing_failure_alert;
mod schedule_cancelled;
mod schedule_comparison;
mod schedule_empty_input;
mod schedule_on_forks;
mod schedule_runs_nothing;
mod timeout_exceeds_interval;
mod timezone_invalid;
mod wall_clock_gate;

use crate::rule::Rule;

pub(super) static RULES: &[&Rule] = &[
    &cron_invalid::RULE,
    &timezone_invalid::RULE,
    &cron_never_fires::RULE,
    &cron_uneven_step::RULE,
    &cron_day_union::RULE,
    &cron_duplicate::RULE,
    &cron_comment_mismatch::RULE,
    &cron_dst_hazard::RULE,
    &schedule_comparison::RULE,
    &schedule_runs_nothing::RULE,
    &schedule_empty_input::RULE,
    &schedule_cancelled::RULE,
    &wall_clock_gate::RULE,
    &fixed_lookback::RULE,
    &timeout_exceeds_interval::RULE,
    &missing_failure_alert::RULE,
    &schedule_on_forks::RULE,
];

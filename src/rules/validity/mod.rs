//! What GitHub would refuse, and references that lead nowhere.

mod action_input;
mod action_reference;
mod action_syntax;
mod event_filter;
mod expression_context;
mod expression_syntax;
mod expression_type;
mod job_graph;
mod matrix;
mod runner_label;
mod workflow_call;
mod workflow_syntax;
mod yaml_syntax;

use crate::rule::Rule;

pub(super) static RULES: &[&Rule] = &[
    &yaml_syntax::RULE,
    &workflow_syntax::RULE,
    &action_syntax::RULE,
    &expression_syntax::RULE,
    &expression_context::RULE,
    &expression_type::RULE,
    &job_graph::RULE,
    &event_filter::RULE,
    &matrix::RULE,
    &runner_label::RULE,
    &action_reference::RULE,
    &action_input::RULE,
    &workflow_call::RULE,
];

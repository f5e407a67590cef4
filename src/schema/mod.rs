//! The grammar of workflow and action files, and the one validator that walks a tree along it.
//!
//! Besides problems, the walk yields a [`Site`] for each scalar that holds expressions, parsed once.

mod action;
mod checks;
mod records;
mod shape;
mod triggers;
mod validate;
mod workflow;

pub use action::ACTION;
pub use shape::{Key, Shape, Wanted, key, required};
pub use validate::{Site, Validated, Validator, load};
pub use workflow::WORKFLOW;

/// The rules under which this layer's problems are reported.
pub mod rule {
    pub const WORKFLOW_SYNTAX: &str = "workflow-syntax";
    pub const ACTION_SYNTAX: &str = "action-syntax";
    pub const EXPRESSION_SYNTAX: &str = "expression-syntax";
    pub const JOB_GRAPH: &str = "job-graph";
    pub const EVENT_FILTER: &str = "event-filter";
}

//! Typed views of workflows and actions. They hold what is written and judge nothing.
//!
//! A key that is absent is `None`; one whose value is computed or broken is present and has no literal.

mod action;
mod file;
mod job;
mod matrix;
mod permissions;
mod schedule;
mod section;
mod step;
mod trigger;
mod uses;
mod workflow;

pub use action::Action;
pub use file::{Body, File, FileKind, Parsed};
pub use job::{Concurrency, Job, Need};
pub use matrix::{Axis, MAX_LEGS, Matrix};
pub use permissions::Permissions;
pub use schedule::ScheduleEntry;
pub use section::{Pair, Pairs, Section, Text};
pub use step::{Step, Steps};
pub use trigger::{Input, InputType, Inputs, Trigger};
pub use uses::{Target, Uses};
pub use workflow::Workflow;

//! Runs the rules: on one file ([`Linter::lint`]), with fixes, and on many files at once ([`Run`]).

mod baseline;
mod cores;
mod fix;
mod ignores;
mod lint;
pub mod parallel;
mod plan;
mod run;
mod setup;
mod write;

pub use baseline::{Baseline, BaselineUpdate};
pub use fix::Fixed;
pub use lint::{Linted, Linter};
pub use plan::{Batch, Home, Plan, Request};
pub use run::{FileReport, FixMode, Run};
pub use setup::{Options, Setup};

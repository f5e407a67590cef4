//! What runs when, and how the real runs went.

mod attribution;
mod changes;
mod checkout;
mod clock;
mod durations;
mod entry;
mod history;
mod runs;
mod schedule;
mod slots;
mod spread;
mod survey;
mod week;
mod workload;

pub use attribution::Stray;
pub use changes::{Change, Changes};
pub use checkout::{Checkout, QUIET_DAYS};
pub use clock::{ClockEffect, Hazard};
pub use durations::Durations;
pub use entry::{Entry, Origin};
pub use history::{History, Record, Stop};
pub use runs::{Conclusion, Run, RunListError, parse_runs};
pub use schedule::{Row, Schedule};
pub use slots::MAX_LATE_MINUTES;
pub use spread::Spread;
pub use survey::Survey;
pub use week::{Meeting, Week};
pub use workload::{Gap, Resource, Workload};

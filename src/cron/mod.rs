//! Cron as GitHub reads it: parsing, firings in a time zone, plain English, and what people write about it.

mod agreement;
mod calendar;
mod describe;
mod field;
mod firings;
mod parse;
pub mod prose;
mod zone;

pub use describe::{WEEKDAYS, clock};
pub use field::{Field, Unit};
pub use firings::{ClockChange, Firings, clock_changes};
pub use parse::{Cron, CronError};
pub use zone::{Zone, format_offset};

//! Facts about GitHub that change over time. Each table names its source and date;
//! `docs/data.md` says how to refresh them.

pub mod actions;
pub mod contexts;
pub mod events;
pub mod permissions;
pub mod runners;
mod version;
mod words;

pub use version::Version;
pub use words::Words;
pub(crate) use words::word_list;

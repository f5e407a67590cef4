//! The formats of `schedule` and `history`.
//!
//! Each report is worded once, as a [`Document`] of raw text. The terminal, Markdown and HTML writers make it safe.

pub mod changes;
mod document;
pub mod history;
mod html;
pub mod json;
mod markdown;
mod pictures;
pub mod schedule;
mod terminal;
mod words;

pub use document::Document;
pub use terminal::Terminal;

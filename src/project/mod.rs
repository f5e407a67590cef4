//! The world outside one file: the disk, repositories, and the files that a file refers to.

mod discover;
pub mod git;
pub mod paths;
mod repository;
pub mod shellcheck;
mod view;
mod workspace;

pub use discover::{Discovery, Target};
pub use repository::Repository;
pub use view::{Lookup, MAX_CALL_DEPTH, Mention, Project};
pub use workspace::{MAX_FILE_BYTES, ReadError, Workspace, read_text};

//! YAML as GitHub reads it: a tree with byte spans, and edits that keep the author's style.

mod comments;
pub mod edit;
mod indentation;
mod input;
mod load;
mod node;
mod place;
mod recover;
mod scalar;
mod syntax_error;

pub use node::{Comment, Data, Document, Entry, Node};
pub use place::Places;
pub use recover::load;
pub use scalar::{Kind, OPENER, Scalar, Style, find_opener, parse_number, resolve};
pub use syntax_error::{false_space_at, is_false_space};

/// The rule under which this layer's problems are reported.
pub const RULE: &str = "yaml-syntax";

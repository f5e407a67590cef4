//! GitHub's expression language: a parser, and an evaluator that may answer "unknown".

mod ast;
mod eval;
mod format;
mod lexer;
mod parser;
mod template;
mod value;

pub use ast::{Comparison, Expr, Function, Kind, Name, Path};
pub use eval::{Scope, Truth, evaluate};
pub use format::{Piece, format_pieces};
pub use parser::{MAX_DEPTH, ParseError, parse};
pub use template::{Embedded, MAX_LENGTH, Template};
pub use value::Value;

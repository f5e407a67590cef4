//! A linter for GitHub Actions workflows. `ARCHITECTURE.md`, beside this file, is the map.
//!
//! The library serves the binary, the tests and the fuzzers; its API is not stable.

pub mod analysis;
pub mod cli;
pub mod config;
pub mod cron;
pub mod data;
pub mod diagnostic;
pub mod engine;
pub mod expr;
pub mod glob;
pub mod lsp;
pub mod model;
pub mod output;
pub mod project;
pub mod report;
pub mod rule;
pub mod rules;
pub mod schema;
pub mod settings;
pub mod shell;
pub mod source;
pub mod text;
pub mod yaml;

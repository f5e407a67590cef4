//! The formats in which results are written. Text from a user's file stays text in each: see [`safe`].

mod concise;
pub mod diff;
mod excerpt;
mod github;
mod json;
mod markdown;
pub mod pages;
mod pretty;
pub mod reports;
pub mod safe;
mod sarif;
mod statistics;
mod totals;

use std::path::PathBuf;

pub use sarif::file_uri;
pub use statistics::Statistics;
pub use totals::Totals;

use crate::diagnostic::{Finding, Related};
use crate::engine::FileReport;
use crate::project::paths;
use crate::source::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Pretty,
    Concise,
    Json,
    Sarif,
    Github,
    Markdown,
}

/// What a format needs to know besides the findings.
#[derive(Clone)]
pub struct Style {
    pub cwd: PathBuf,
    /// The repository's root if the run has just one, and otherwise `cwd`.
    pub root: PathBuf,
    pub has_colour: bool,
    /// Rules of which every note is printed in full.
    pub spelt_out: Vec<&'static str>,
}

/// Writes a run's results as its files come in, in order.
pub trait Reporter {
    fn file(&mut self, report: &FileReport, out: &mut String);

    fn finish(&mut self, _totals: &Totals, _out: &mut String) {}
}

impl Format {
    pub fn reporter(self, style: Style) -> Box<dyn Reporter> {
        match self {
            Format::Pretty => Box::new(pretty::Pretty::new(style)),
            Format::Concise => Box::new(concise::Concise),
            Format::Json => Box::new(json::Json::new(style)),
            Format::Sarif => Box::new(sarif::Sarif::new(style)),
            Format::Github => Box::new(github::Annotations::default()),
            Format::Markdown => Box::new(markdown::Markdown::default()),
        }
    }
}

impl Style {
    /// The file that a related place lies in, and its path as reports show it.
    fn file_of<'a>(&self, related: &'a Related, report: &'a FileReport) -> (&'a Source, String) {
        match related.source.as_deref().filter(|source| source.path() != report.source.path()) {
            Some(source) => (source, paths::relative(source.path(), &self.cwd)),
            None => (&report.source, report.path.clone()),
        }
    }
}

/// A finding's message with its help on the next line.
pub fn message_with_help(finding: &Finding) -> String {
    finding
        .help
        .as_ref()
        .map_or_else(|| finding.message.to_string(), |help| format!("{}\nhelp: {help}", finding.message))
}

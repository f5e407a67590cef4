//! A repository's options, resolved to plain values.

use crate::cron::Zone;
use crate::diagnostic::Severity;
use crate::glob::Glob;

pub const DEFAULT_TIMEOUT_MINUTES: u32 = 30;

#[derive(Debug, Default)]
pub struct Settings {
    /// By rule id; `None` turns the rule off. Later entries win.
    pub severities: Vec<(&'static str, Option<Severity>)>,
    pub path_ignores: Vec<PathIgnore>,
    pub excluded: Vec<Glob>,
    /// Patterns for the user's own runners.
    pub runner_labels: Vec<Glob>,
    /// Whether `runner_labels` are all the user's runners, so that any other unknown label is a mistake.
    pub lists_all_runners: bool,
    /// Names that GitHub has added since our tables were made.
    pub admitted: Vec<String>,
    /// The team's zone.
    pub timezone: Option<Zone>,
    /// What the fix for `missing-timeout` inserts.
    pub timeout_minutes: Option<u32>,
    pub shellcheck: bool,
}

#[derive(Debug)]
pub struct PathIgnore {
    pub paths: Vec<Glob>,
    pub rules: Vec<&'static str>,
}

impl Settings {
    /// What the config sets a rule to, if anything.
    pub fn severity_of(&self, rule: &str) -> Option<Option<Severity>> {
        self.severities.iter().rfind(|(id, _)| *id == rule).map(|(_, severity)| *severity)
    }

    /// `path` is relative to the repository's root, with forward slashes.
    pub fn excludes(&self, path: &str) -> bool {
        covers(&self.excluded, path)
    }

    /// The rules that are ignored in the file at `path`.
    pub fn ignored_in(&self, path: &str) -> impl Iterator<Item = &'static str> {
        self.path_ignores
            .iter()
            .filter(move |ignore| covers(&ignore.paths, path))
            .flat_map(|ignore| ignore.rules.iter().copied())
    }

    pub fn is_own_runner(&self, label: &str) -> bool {
        self.runner_labels.iter().any(|pattern| pattern.matches(&label.to_lowercase()))
    }
}

/// Whether a pattern matches the path, a folder above it, or the file's bare name.
fn covers(patterns: &[Glob], path: &str) -> bool {
    let folders = path.match_indices('/').map(|(at, _)| &path[..at]);
    let forms = folders.chain([path]).chain(path.rsplit('/').next());
    patterns.iter().any(|pattern| forms.clone().any(|form| pattern.matches(form)))
}

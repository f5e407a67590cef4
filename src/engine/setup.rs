//! What a lint depends on besides the files: the command line's options, and each repository's own.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use jiff::Timestamp;

use super::baseline::{Baseline, NamedBaseline};
use crate::config;
use crate::project::shellcheck::ShellCheck;
use crate::project::{Repository, Workspace, paths};
use crate::rule::Rule;
use crate::rules;
use crate::settings::Settings;

/// The same for every repository of a run. Paths are absolute.
pub struct Options {
    pub cwd: PathBuf,
    pub now: Timestamp,
    /// `None` for all rules.
    pub selected: Option<Vec<&'static str>>,
    /// Rules selected by their own id, which run even where the config turns them off.
    pub forced: Vec<&'static str>,
    pub ignored: Vec<&'static str>,
    /// Whether inline ignores and the config's per-path ignores count.
    pub honours_ignores: bool,
    pub config: Option<PathBuf>,
    pub baseline: Option<PathBuf>,
    pub named_baseline: NamedBaseline,
    /// The baseline is about to be rewritten, so it hides nothing and need not exist.
    pub updates_baseline: bool,
    pub wants_shellcheck: bool,
    pub shellcheck: ShellCheck,
}

impl Options {
    pub fn new(cwd: PathBuf, now: Timestamp) -> Self {
        Self {
            cwd,
            now,
            selected: None,
            forced: Vec::new(),
            ignored: Vec::new(),
            honours_ignores: true,
            config: None,
            baseline: None,
            named_baseline: NamedBaseline::default(),
            updates_baseline: false,
            wants_shellcheck: false,
            shellcheck: ShellCheck::default(),
        }
    }

    pub fn selects(&self, rule: &str) -> bool {
        self.selected.as_ref().is_none_or(|selected| selected.contains(&rule)) && !self.ignored.contains(&rule)
    }

    /// A path as reports show it.
    pub fn display(&self, path: &Path) -> String {
        paths::relative(path, &self.cwd)
    }
}

/// One repository's config and baseline.
#[derive(Default)]
pub struct Setup {
    pub settings: Settings,
    pub baseline: Baseline,
    rules: OnceLock<Vec<&'static Rule>>,
}

impl Setup {
    pub fn load(repository: &Repository, workspace: &Workspace, options: &Options) -> Result<Self, String> {
        let mut settings =
            config::Loader { repository, workspace, cwd: &options.cwd }.load(options.config.as_deref())?;
        settings.shellcheck |= options.wants_shellcheck;
        Ok(Self { settings, baseline: Baseline::load(repository, workspace, options)?, rules: OnceLock::new() })
    }

    /// The rules that are on, but for those that the config ignores by path.
    pub(super) fn rules(&self, options: &Options) -> &[&'static Rule] {
        let is_on = |rule: &&Rule| {
            let is_off = self.settings.severity_of(rule.id) == Some(None) && !options.forced.contains(&rule.id);
            options.selects(rule.id) && !is_off && (rule.id != "shellcheck" || self.settings.shellcheck)
        };
        self.rules.get_or_init(|| rules::all().filter(is_on).collect())
    }
}

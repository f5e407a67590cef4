//! Lints and fixes the files of a plan.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::{BaselineUpdate, Batch, Home, Linted, Linter, Options, Plan, write};
use crate::diagnostic::{Applicability, Finding, Severity};
use crate::model::{File, Parsed};
use crate::project::shellcheck::ShellCheck;
use crate::project::{Target, Workspace};
use crate::source::Source;
use crate::yaml::Places;

#[derive(Clone, Copy)]
pub struct FixMode {
    pub limit: Applicability,
    /// Otherwise the new text is only reported.
    pub writes: bool,
}

pub struct FileReport {
    /// As reports show it.
    pub path: String,
    /// The text that the findings point into: the fixed text, if it was fixed.
    pub source: Arc<Source>,
    pub findings: Vec<Finding>,
    /// Each finding's place in the file's structure, if that was asked for.
    pub places: Vec<String>,
    pub baselined: usize,
    /// The text before it was fixed, and how many findings that mended.
    pub fixed: Option<(Arc<Source>, usize)>,
    /// Why the file could not be read, linted or fixed.
    pub error: Option<String>,
    /// Whether it was linted in full, rather than as the caller of another file.
    pub is_whole: bool,
}

pub struct Run<'a> {
    pub plan: &'a Plan,
    pub options: &'a Options,
    pub workspace: &'a Workspace,
    pub fix: Option<FixMode>,
    pub min_severity: Severity,
    pub wants_places: bool,
}

impl Run<'_> {
    /// Hands each file's report to `take`, in the plan's order, and gives the baselines to write if they are being updated.
    pub fn execute(&self, mut take: impl FnMut(&FileReport)) -> Result<BaselineUpdate, String> {
        let (plan, options) = (self.plan, self.options);
        if plan.homes.iter().any(|home| home.setup.settings.shellcheck) && options.selects("shellcheck") {
            ShellCheck::probe()?;
        }
        let mut update = BaselineUpdate::new(options.baseline.is_some() && plan.homes.len() > 1);
        for home in plan.homes.iter().filter(|_| options.updates_baseline) {
            update.include(&home.setup.baseline, &home.discovery.repository, self.workspace);
        }
        plan.for_each_batch(
            self.workspace,
            |batch| (batch.targets[0].1, self.batch(batch)),
            |(home, mut reports)| {
                let Home { discovery, setup } = &plan.homes[home];
                for report in &mut reports {
                    if options.updates_baseline && report.is_whole {
                        let has_run =
                            |rule: &str| options.selects(rule) && (rule != "shellcheck" || setup.settings.shellcheck);
                        let found = report
                            .findings
                            .iter()
                            .map(|finding| finding.rule)
                            .zip(report.places.iter().map(String::as_str));
                        update.record(&setup.baseline, &discovery.repository, report.source.path(), has_run, found);
                    }
                    if options.updates_baseline {
                        report.findings.clear();
                    }
                    take(report);
                }
                reports
            },
        );
        Ok(update)
    }

    fn batch(&self, batch: &Batch) -> Vec<FileReport> {
        let (home, project) = (batch.home, &*batch.project);
        let linter = Linter { project, setup: &home.setup, options: self.options };
        // A file that cannot be read, or that makes wflint panic, is reported when its turn comes.
        let parse = |target: &Target| {
            let read = || home.discovery.read(target, self.workspace).ok();
            catch_unwind(AssertUnwindSafe(|| project.parse_once(&target.path, read))).ok()?
        };
        // Rules look into other files, and threads that want the same one at once would wait for each other.
        batch.claim().filter_map(parse).for_each(drop);
        let files = batch.targets.iter().filter_map(|(.., target)| parse(target));
        let shellcheck_error = linter.run_shellcheck(files, self.plan.cores_per_batch()).err();
        let reports = batch.targets.iter().map(|(path, _, target)| {
            let lint = |file| catch_unwind(AssertUnwindSafe(|| self.file(&linter, file, path, target))).ok();
            let mut report = parse(target).and_then(lint).unwrap_or_else(|| FileReport {
                error: Some(match home.discovery.read(target, self.workspace) {
                    Err(error) => format!("cannot read {path}: {error}"),
                    Ok(_) => format!("wflint failed on {path}; this is a bug, so please report it with that file"),
                }),
                is_whole: false,
                ..FileReport::new(path, Arc::new(Source::new(&target.path, "")))
            });
            report.error = report.error.or_else(|| shellcheck_error.clone());
            report
        });
        reports.collect()
    }

    fn file(&self, linter: &Linter, file: &File, path: &str, target: &Target) -> FileReport {
        let is_whole = target.only_about.is_empty();
        let is_wanted = |finding: &Finding| {
            let is_shown = finding.severity >= self.min_severity || self.options.updates_baseline;
            is_shown && (is_whole || target.only_about.iter().any(|other| finding.is_about(other)))
        };
        let mut report = FileReport { is_whole, ..FileReport::new(path, Arc::clone(file.source)) };
        // A file that was not asked for is not changed.
        let fixed = self.fix.filter(|_| is_whole).map(|mode| {
            let fixed = linter.fix(file, mode.limit, is_wanted)?;
            match &fixed.parsed {
                Some(parsed) if mode.writes => {
                    write::replace(file.path(), file.source.text(), parsed.file().source.text())
                        .map_err(|error| error.to_string())?
                }
                _ => {}
            }
            Ok::<_, String>(fixed)
        });
        let (parsed, Linted { mut findings, baselined }) = match fixed {
            Some(Ok(fixed)) => {
                report.fixed = fixed.parsed.as_ref().map(|_| (Arc::clone(file.source), fixed.count));
                (fixed.parsed, fixed.linted)
            }
            other => {
                report.error = other.and_then(Result::err).map(|cause| format!("{path} was left as it is: {cause}"));
                (None, linter.lint(file))
            }
        };
        let file = parsed.as_ref().map_or(file, Parsed::file);
        findings.retain(is_wanted);
        if self.wants_places || self.options.updates_baseline {
            report.places =
                findings.iter().map(|finding| Places(file.document.root).name_at(finding.span.start())).collect();
        }
        FileReport {
            source: Arc::clone(file.source),
            findings,
            baselined: if is_whole { baselined } else { 0 },
            ..report
        }
    }
}

impl FileReport {
    fn new(path: &str, source: Arc<Source>) -> Self {
        Self {
            path: path.to_owned(),
            source,
            findings: Vec::new(),
            places: Vec::new(),
            baselined: 0,
            fixed: None,
            error: None,
            is_whole: true,
        }
    }
}

//! The one way in which a file is linted.

use super::ignores::Ignores;
use super::{Options, Setup};
use crate::analysis::Analysis;
use crate::cron::Cron;
use crate::diagnostic::{Finding, Severity};
use crate::model::{File, Job, ScheduleEntry, Step};
use crate::project::Project;
use crate::rule::{Context, Findings, Hook, Rule};
use crate::shell::Script;
use crate::yaml::edit::SHARED;

pub struct Linter<'a> {
    pub project: &'a Project<'a>,
    pub setup: &'a Setup,
    pub options: &'a Options,
}

#[derive(Default)]
pub struct Linted {
    /// Sorted by position.
    pub findings: Vec<Finding>,
    /// How many more the baseline hides.
    pub baselined: usize,
}

impl Linter<'_> {
    pub fn lint(&self, file: &File) -> Linted {
        let enabled = self.enabled_rules(file);
        self.sift(file, &enabled, self.run_rules(file, enabled.iter().copied()))
    }

    /// Checks all the scripts of `files` at once, so that the rule finds its answers waiting.
    pub fn run_shellcheck<'f>(
        &'f self,
        files: impl Iterator<Item = &'f File<'f>>,
        processes: usize,
    ) -> Result<(), String> {
        if !self.setup.settings.shellcheck || !self.options.selects("shellcheck") {
            return Ok(());
        }
        let scripts = files.filter(|file| !file.is_generated).flat_map(|file| {
            let analysis = Analysis::new(file, self.project);
            file.steps().filter_map(move |step| analysis.standalone_script(step))
        });
        self.options.shellcheck.check(scripts.collect(), processes)
    }

    /// The rules whose findings count in this file.
    pub fn enabled_rules(&self, file: &File) -> Vec<&'static Rule> {
        let (settings, options) = (&self.setup.settings, self.options);
        let mut enabled = self.setup.rules(options).to_vec();
        if options.honours_ignores && !settings.path_ignores.is_empty() {
            let ignored = Vec::from_iter(settings.ignored_in(&self.project.repository.name_of(file.path())));
            enabled.retain(|rule| !ignored.contains(&rule.id));
        }
        enabled
    }

    /// What `rules` find, less what the config admits, and with an alias's repeats merged.
    pub(super) fn run_rules(&self, file: &File, rules: impl Iterator<Item = &'static Rule>) -> Vec<Finding> {
        let settings = &self.setup.settings;
        let shellcheck = settings.shellcheck.then_some(&self.options.shellcheck);
        let cx = Context { analysis: Analysis::new(file, self.project), settings, now: self.options.now, shellcheck };
        let parts = Parts::of(&cx);
        let mut findings = Vec::new();
        let is_generated = file.is_generated;
        for rule in rules.filter(|rule| !is_generated || rule.severity == Severity::Error) {
            rule.hooks.iter().for_each(|hook| parts.visit(hook, &cx, &mut Findings::new(rule, &mut findings)));
        }
        findings.retain(|finding| {
            let is_admitted = finding
                .unknown_name
                .as_ref()
                .is_some_and(|name| settings.admitted.iter().any(|admitted| admitted.eq_ignore_ascii_case(name)));
            !is_admitted && (!is_generated || finding.severity == Severity::Error)
        });
        sort(&mut findings);
        findings.dedup_by(|a, b| (a.span, a.rule, &a.message) == (b.span, b.rule, &b.message));
        findings.iter_mut().for_each(|finding| polish(finding, file, is_generated));
        findings
    }

    /// Applies ignores, the config's severities and the baseline.
    pub(super) fn sift(&self, file: &File, enabled: &[&'static Rule], mut findings: Vec<Finding>) -> Linted {
        let is_enabled = |id: &str| enabled.iter().any(|rule| rule.id == id);
        findings.retain(|finding| is_enabled(finding.rule));
        if self.options.honours_ignores {
            let mut ignores = Ignores::read(file);
            findings.retain(|finding| !ignores.silences(finding));
            if is_enabled("unused-ignore") && !file.document.is_damaged && !file.is_generated {
                findings.extend(ignores.unused(is_enabled));
                sort(&mut findings);
            }
        }
        for finding in &mut findings {
            finding.severity = self.setup.settings.severity_of(finding.rule).flatten().unwrap_or(finding.severity);
        }
        let found = findings.len();
        if !self.options.updates_baseline {
            self.setup.baseline.hide(self.project.repository, file, &mut findings);
        }
        Linted { baselined: found - findings.len(), findings }
    }
}

/// What hooks are called on, gathered once for all the rules.
struct Parts<'a> {
    crons: Vec<(&'a ScheduleEntry<'a>, &'a Cron)>,
    jobs: Vec<&'a Job<'a>>,
    scripts: Vec<(&'a Script<'a>, &'a Step<'a>)>,
}

impl<'a> Parts<'a> {
    fn of(cx: &'a Context) -> Self {
        Self {
            crons: cx.sound_entries().collect(),
            jobs: cx.file.jobs().iter().filter(|job| !job.is_broken()).collect(),
            scripts: cx.file.steps().filter_map(|step| Some((cx.script(step)?, step))).collect(),
        }
    }

    fn visit(&self, hook: &Hook, cx: &Context, out: &mut Findings) {
        let file = cx.file;
        match hook {
            Hook::OnFile(check) => check(cx, out),
            Hook::OnWorkflow(check) => file.workflow().into_iter().for_each(|workflow| check(workflow, cx, out)),
            Hook::OnCron(check) => self.crons.iter().for_each(|(entry, cron)| check(entry, cron, cx, out)),
            Hook::OnJob(check) => self.jobs.iter().for_each(|job| check(job, cx, out)),
            Hook::OnStep(check) => file.steps().for_each(|step| check(step, cx, out)),
            Hook::OnScript(check) => self.scripts.iter().for_each(|(script, step)| check(script, step, cx, out)),
            Hook::OnExpressions(check) => file.sites.iter().for_each(|site| check(site, cx, out)),
        }
    }
}

fn sort(findings: &mut [Finding]) {
    findings.sort_by(|a, b| (a.span, a.rule, &a.message).cmp(&(b.span, b.rule, &b.message)));
}

/// What holds for the findings of every rule.
fn polish(finding: &mut Finding, file: &File, is_generated: bool) {
    if let Some(fix) = &finding.fix {
        let is_inside = |edit: &crate::diagnostic::Edit| {
            !edit.span.is_empty() || edit.text.starts_with(|c: char| !c.is_whitespace() && c != ',')
        };
        if is_generated {
            finding.decline("a tool writes this file");
        } else if file.document.is_damaged {
            finding.decline("the file is not valid YAML");
        } else if fix.edits.iter().any(|edit| is_inside(edit) && file.document.is_shared(edit.span)) {
            finding.decline(SHARED);
        }
    }
    if let Some(name) = finding.unknown_name.as_ref().filter(|name| !name.is_empty() && finding.fix.is_none()) {
        let how = format!("if {} is new, list it under `admit` in .github/wflint.yml", crate::text::phrase::Code(name));
        finding.help = Some(finding.help.as_ref().map_or(how.clone(), |help| format!("{help}\n{how}")).into());
    }
}

//! The shell that runs a step.

use super::Analysis;
use crate::data::runners::Os;
use crate::diagnostic::{Edit, apply_edits};
use crate::model::{Job, Step, Text};
use crate::shell::{Command, Script};

/// bash or sh.
#[derive(Clone, Copy, Debug)]
pub struct Shell {
    pub is_bash: bool,
    /// It stops at the first command that fails.
    pub errexit: bool,
    pub pipefail: bool,
    /// No `shell:` is given anywhere.
    pub is_default: bool,
    /// False where the default applies on a runner whose system we cannot tell.
    pub is_certain: bool,
}

impl Shell {
    /// `None` for another shell, or one that is computed.
    pub fn named(shell: Text) -> Option<Shell> {
        let mut words = shell.literal()?.split_ascii_whitespace().skip_while(|word| word.ends_with("/env"));
        let program = words.next()?.rsplit(['/']).next()?;
        let is_bash = program.eq_ignore_ascii_case("bash");
        if !is_bash && !program.eq_ignore_ascii_case("sh") {
            return None;
        }
        let is_custom = words.clone().any(|word| word.contains("{0}"));
        let mut shell = Shell {
            is_bash,
            errexit: !is_custom,
            pipefail: !is_custom && is_bash,
            is_default: false,
            is_certain: true,
        };
        shell.apply(words);
        Some(shell)
    }

    /// Takes in a `set` command; any other changes nothing.
    pub fn follow(&mut self, command: &Command) {
        if command.program == "set" {
            self.apply(command.texts());
        }
    }

    fn apply<'w>(&mut self, words: impl Iterator<Item = &'w str>) {
        let (mut is_on, mut takes_name) = (true, false);
        for word in words {
            match word {
                "pipefail" if takes_name => self.pipefail = is_on,
                "errexit" if takes_name => self.errexit = is_on,
                _ if word.starts_with(['-', '+']) && !word.starts_with("--") => {
                    (is_on, takes_name) = (word.starts_with('-'), word.contains('o'));
                    self.errexit = if word.contains('e') { is_on } else { self.errexit };
                }
                _ => {}
            }
        }
    }
}

impl Analysis<'_> {
    /// The `shell:` that applies to a step of this file: its own, its job's or its workflow's.
    pub fn shell_text<'s>(&'s self, step: &Step<'s>) -> Option<Text<'s>> {
        step.shell.or_else(|| self.default_shell(self.file.job(step.job)?))
    }

    fn default_shell<'s>(&'s self, job: &Job<'s>) -> Option<Text<'s>> {
        job.default_shell.or_else(|| self.file.workflow()?.default_shell)
    }

    /// The shell of a `run` step of this file, if it is bash or sh on at least one leg.
    pub fn shell(&self, step: &Step) -> Option<Shell> {
        step.run?;
        let of_jobs = || self.shells.get_or_init(|| self.file.jobs().iter().map(|job| self.shell_of(job)).collect());
        step.shell.map_or_else(|| of_jobs()[step.job?], Shell::named)
    }

    /// The shell of the steps that name none.
    fn shell_of(&self, job: &Job) -> Option<Shell> {
        if let Some(shell) = self.default_shell(job) {
            return Shell::named(shell);
        }
        let runner = self.runner(job);
        let in_container = job.section.get("container").is_some_and(|container| container.node.text() != Some(""));
        let is_certain =
            in_container || runner.choices.iter().any(|labels| matches!(labels.os(), Some(Os::Linux | Os::MacOs)));
        let shell = Shell { is_bash: !in_container, errexit: true, pipefail: false, is_default: true, is_certain };
        Some(shell).filter(|_| runner.os() != Some(Os::Windows))
    }

    /// A step's script as a file that ShellCheck can read: one line that names the shell, then the script
    /// with each `${{ }}` blanked to the same length, so that offsets hold.
    pub fn standalone_script(&self, step: &Step) -> Option<String> {
        let (run, shell) = step.run.zip(self.shell(step)).filter(|(_, shell)| shell.is_certain)?;
        let blanks: Vec<Edit> = run
            .embedded()
            .iter()
            .map(|embedded| Edit::replace(embedded.range, "_".repeat(embedded.range.len())))
            .collect();
        Some(format!(
            "#!/bin/{}{}\n{}",
            if shell.is_bash { "bash" } else { "sh" },
            if shell.errexit { " -e" } else { "" },
            apply_edits(run.value, &blanks)
        ))
    }

    /// The script of a step of this file, if bash or sh runs it.
    pub fn script<'s>(&self, step: &'s Step<'s>) -> Option<&'s Script<'s>> {
        Some(&step.as_bash).filter(|script| !script.commands.is_empty() && self.shell(step).is_some())
    }
}

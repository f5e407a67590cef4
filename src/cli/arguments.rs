//! The options, as `--help` shows them.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Args, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
use jiff::Timestamp;

use super::completions::Completions;
use super::history::History;
use super::schedule::Schedule;
use crate::diagnostic::Severity;
use crate::output::Format;
use crate::rules;

const EXAMPLES: &str = "\
Examples:
  wflint                                lint the repository around this folder
  wflint --fix                          apply the safe fixes
  wflint --update-baseline              from now on, report only new findings
  wflint --changed-since origin/main    lint what this branch changed
  wflint --report sarif=wflint.sarif    also write SARIF
  wflint schedule                       show what runs when
  wflint explain cron-top-of-hour       read a rule's page

Exit status: 0 if nothing at or above --fail-on remains, 1 if something does, 2 if the job could not be done.";

/// Lints GitHub Actions workflows: is it valid, will it run when you think, and will you hear when it fails?
#[derive(Parser)]
#[command(name = "wflint", version, after_help = EXAMPLES, override_usage = "wflint [OPTIONS] [PATH]...\n       wflint <COMMAND>")]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub check: Check,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Lint workflows and actions (the default)
    Check(Check),
    /// Show what runs when, across workflows and repositories
    Schedule(Schedule),
    /// Show how late, and how often dropped, the real scheduled runs were
    History(History),
    /// Show a rule's page
    Explain {
        /// The rule's id
        rule: String,
    },
    /// List the rules
    Rules {
        /// How to write the list
        #[arg(long, default_value = "text", value_parser = ["text", "json"])]
        format: String,
    },
    /// Run the language server on standard input and output
    Lsp {
        /// Many clients pass this; there is no other transport
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a completion script for a shell
    Completions(Completions),
}

impl Arguments {
    /// Parses the command line, or exits with the usage.
    pub fn read() -> Self {
        let mut command = Self::command();
        let matches = command.get_matches_mut();
        // `check`'s options are also the top level's, where they would be lost on a command that follows.
        let is_stray = |argument: &&clap::Arg| {
            let is_given = || {
                matches.ids().any(|id| id == argument.get_id())
                    && matches.value_source(argument.get_id().as_str()) == Some(ValueSource::CommandLine)
            };
            !argument.is_global_set() && is_given()
        };
        let stray = matches
            .subcommand_name()
            .and_then(|name| Some(format!("write {} after `{name}`", command.get_arguments().find(is_stray)?)));
        if let Some(message) = stray {
            command.error(ErrorKind::ArgumentConflict, message).exit();
        }
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }
}

#[derive(Args)]
pub(super) struct Common {
    /// Take this as the current time, as in 2027-01-02T00:00:00Z
    #[arg(long, global = true, value_name = "RFC3339")]
    pub now: Option<Timestamp>,
    /// When to use colour
    #[arg(long, global = true, default_value = "auto", value_name = "WHEN")]
    pub color: ColorChoice,
    /// How many threads to use [default: one for each core]
    #[arg(long, short, global = true, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Read this config in place of .github/wflint.yml
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Check {
    /// Files, repositories or folders of clones; `-` for standard input [default: this repository]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The path that standard input stands for
    #[arg(long, value_name = "PATH")]
    pub stdin_filename: Option<PathBuf>,
    /// How to write findings to standard output
    #[arg(long, default_value = "pretty")]
    pub format: Format,
    /// Also write a format to a file; may be repeated
    #[arg(long, value_name = "FORMAT=FILE", value_parser = report)]
    pub report: Vec<(Format, PathBuf)>,
    /// Apply the safe fixes
    #[arg(long)]
    pub fix: bool,
    /// With --fix or --diff, include the fixes that need a person's look
    #[arg(long)]
    pub unsafe_fixes: bool,
    /// Print what --fix would change, and change nothing
    #[arg(long, conflicts_with_all = ["update_baseline", "statistics"])]
    pub diff: bool,
    /// Run only these rules or groups (core, schedule, reliability, validity, security)
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = rule_or_group)]
    pub select: Vec<String>,
    /// Do not run these rules or groups
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = rule_or_group)]
    pub ignore: Vec<String>,
    /// Exit with 1 if a finding of at least this severity remains
    #[arg(long, default_value = "warning", value_name = "SEVERITY", value_parser = ["error", "warning", "note", "never"])]
    pub fail_on: String,
    /// Leave out findings below this severity
    #[arg(long, default_value = "note", value_name = "SEVERITY", value_parser = ["error", "warning", "note"])]
    pub min_severity: String,
    /// Print how many findings each rule has, in place of the findings
    #[arg(long)]
    pub statistics: bool,
    /// Use this baseline in place of .github/wflint-baseline.json
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Record the findings of the files linted in the baseline
    #[arg(long)]
    pub update_baseline: bool,
    /// Lint only the files changed since this git revision, and the calls to them
    #[arg(long, value_name = "REV")]
    pub changed_since: Option<String>,
    /// Report what inline ignores and the config's per-path ignores would silence
    #[arg(long)]
    pub no_ignores: bool,
    /// Also run ShellCheck, which must be installed, on every script
    #[arg(long)]
    pub shellcheck: bool,
}

impl Check {
    pub fn fail_on(&self) -> Option<Severity> {
        Severity::from_name(&self.fail_on)
    }

    pub fn min_severity(&self) -> Severity {
        Severity::from_name(&self.min_severity).unwrap_or(Severity::Note)
    }
}

fn report(argument: &str) -> Result<(Format, PathBuf), String> {
    let (format, file) = argument
        .split_once('=')
        .filter(|(_, file)| !file.is_empty())
        .ok_or("write FORMAT=FILE, as in sarif=wflint.sarif")?;
    let format = Format::from_str(format, false)
        .map_err(|_| "the formats are pretty, concise, json, sarif, github and markdown")?;
    Ok((format, file.into()))
}

fn rule_or_group(name: &str) -> Result<String, String> {
    rules::select(name.trim()).map(|_| name.trim().to_owned())
}

//! `wflint history`

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::arguments::Common;
use super::{Status, console, reports};
use crate::cron::Zone;
use crate::output::reports::{history, json};
use crate::project::{ReadError, Workspace, read_text};
use crate::report::{self, Record, Run, Stray, Survey, parse_runs};
use crate::text::phrase::{Code, count};

const GH_COMMAND: &str =
    "gh run list --event schedule --limit 1000 --json createdAt,startedAt,updatedAt,conclusion,event,workflowName";
const MAX_LIST_BYTES: u64 = 2 << 30;

#[derive(clap::Args)]
#[command(after_help = format!("Example:\n  {GH_COMMAND} | wflint history -"))]
pub(super) struct History {
    /// The output of `gh run list --json` or of the REST API; `-` for standard input
    #[arg(value_name = "RUNS.json")]
    runs: PathBuf,
    /// The workflows, or their repository [default: this repository]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to write the report
    #[arg(long, default_value = "pretty")]
    format: Format,
    /// Show times in this IANA zone [default: the config's, or this machine's]
    #[arg(long, value_name = "ZONE", value_parser = reports::parse_zone)]
    timezone: Option<Zone>,
    /// Exit with 1 if a workflow missed more slots than this
    #[arg(long, value_name = "N")]
    max_missed: Option<usize>,
    /// Exit with 1 if a run was later than this
    #[arg(long, value_name = "MINUTES", value_parser = minutes)]
    max_delay: Option<f64>,
    /// Exit with 1 if a workflow's runs have stopped altogether
    #[arg(long)]
    fail_on_stopped: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    #[value(alias = "terminal")]
    Pretty,
    Json,
    Markdown,
}

fn minutes(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|minutes| *minutes >= 0.0).ok_or("write a number of minutes, such as 30")
}

pub(super) fn run(arguments: History, common: &Common) -> Result<Status, String> {
    let runs =
        read_runs(&arguments.runs).map_err(|cause| format!("{cause}. The right input comes from: {GH_COMMAND}"))?;
    let (options, workspace) = (common.options()?, Workspace::default());
    let plan = reports::plan(&arguments.paths, common, &options, &workspace);
    let survey = Survey::of(&plan, &workspace);
    let mut status = reports::tell_of_files(&plan, &survey.errors, &survey.damaged);
    if survey.entries.is_empty() {
        return Err(
            "no workflow here has a schedule; run this in the runs' repository, or name it after the list".into()
        );
    }
    let report = report::History::new(runs, &survey.entries, options.now);
    status = status.max(tell_of_runs_left_out(&report));
    if report.records.is_empty() {
        return Ok(Status::Failed);
    }
    let document = || history::document(&report, &reports::viewer(arguments.timezone.clone(), &plan), options.now);
    console::print(&match arguments.format {
        Format::Pretty => reports::terminal(common).write(&document()),
        Format::Json => json::history(&report),
        Format::Markdown => document().to_markdown(),
    })?;
    for record in &report.records {
        for breach in arguments.breaches(record) {
            console::complain(&format!("{}: {breach}", record.path()));
            status = status.max(Status::Findings);
        }
    }
    Ok(status)
}

fn read_runs(path: &Path) -> Result<Vec<Run>, String> {
    let (name, text) = if path == Path::new("-") {
        ("standard input".into(), read_text(io::stdin().lock(), 0, MAX_LIST_BYTES))
    } else {
        let file = fs::File::open(path).map_err(ReadError::from);
        (path.display().to_string(), file.and_then(|file| read_text(file, 0, MAX_LIST_BYTES)))
    };
    parse_runs(&text.map_err(|error| format!("cannot read {name}: {error}"))?)
        .map_err(|error| format!("{name}: {error}"))
}

/// A list often has runs of a workflow that was deleted or not asked for, so only those are no failure.
fn tell_of_runs_left_out(report: &report::History) -> Status {
    for (stray, &runs) in &report.strays {
        let cause = match stray {
            Stray::Unknown(name) => format!("{} is none of the scheduled workflows that were read", Code(name)),
            Stray::Ambiguous(name) => {
                format!("several workflows go by {}, so name one file after the list", Code(name))
            }
            Stray::Nameless => "without `workflowName`, name the one workflow's file after the list".into(),
        };
        console::complain(&format!("left out {}: {cause}", count(runs, "run")));
    }
    if !report.strays.is_empty() {
        console::complain(&format!("one workflow's runs come from: {GH_COMMAND} --workflow FILE"));
    }
    for path in &report.refused {
        console::complain(&format!(
            "{path}: its runs lie too far apart to list every slot between them; add `--created '>=DATE'` to: {GH_COMMAND}"
        ));
    }
    let is_complete = report.refused.is_empty() && report.strays.keys().all(|stray| matches!(stray, Stray::Unknown(_)));
    if is_complete { Status::Clean } else { Status::Failed }
}

impl History {
    fn breaches(&self, record: &Record) -> impl Iterator<Item = String> {
        let missed = self.max_missed.filter(|&limit| record.missed() > limit);
        let missed =
            missed.map(|limit| format!("missed {}, and --max-missed is {limit}", count(record.missed(), "slot")));
        let worst = record.delays.as_ref().map(|delays| delays.max());
        let late = worst.zip(self.max_delay).filter(|(worst, limit)| worst > limit);
        let late = late.map(|(worst, limit)| format!("a run was {worst:.1} minutes late, and --max-delay is {limit}"));
        let stopped = (self.fail_on_stopped && record.stop.is_some()).then(|| "runs have stopped".into());
        [missed, late, stopped].into_iter().flatten()
    }
}

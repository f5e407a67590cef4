//! `wflint schedule`

use std::path::PathBuf;

use super::arguments::Common;
use super::{Status, console, reports};
use crate::cron::Zone;
use crate::output::reports::{Document, changes, json, schedule};
use crate::project::Workspace;
use crate::report::{self, Changes, Entry, Survey};

const NEXT_RUNS: usize = 5;
const NEXT_RUNS_IN_A_TABLE: usize = 2;

#[derive(clap::Args)]
pub(super) struct Schedule {
    /// Files, repositories or folders of clones [default: this repository]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to write the report
    #[arg(long, default_value = "pretty")]
    format: Format,
    /// Show times in this IANA zone [default: the config's, or this machine's]
    #[arg(long, value_name = "ZONE", value_parser = reports::parse_zone)]
    timezone: Option<Zone>,
    /// How many next runs to list for each entry [default: 2 in a table, otherwise 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=1000))]
    count: Option<u16>,
    /// Explain this expression, and read no file
    #[arg(long, value_name = "EXPR", conflicts_with_all = ["paths", "changed_since"])]
    cron: Option<String>,
    /// The zone that --cron is read in, like `timezone:` in a workflow [default: UTC]
    #[arg(long, value_name = "ZONE", value_parser = reports::parse_zone, requires = "cron")]
    cron_timezone: Option<Zone>,
    /// List the schedules added, removed and moved since this git revision
    #[arg(long, value_name = "REV")]
    changed_since: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    #[value(alias = "terminal")]
    Pretty,
    Json,
    Markdown,
    Html,
}

pub(super) fn run(arguments: Schedule, common: &Common) -> Result<Status, String> {
    let options = common.options()?;
    let now = options.now;
    let is_table = arguments.format != Format::Json && arguments.cron.is_none();
    let count = arguments.count.map_or(if is_table { NEXT_RUNS_IN_A_TABLE } else { NEXT_RUNS }, usize::from);
    let print = |as_json: &dyn Fn() -> String, as_document: &dyn Fn() -> Document| {
        console::print(&match arguments.format {
            Format::Pretty => reports::terminal(common).write(&as_document()),
            Format::Json => as_json(),
            Format::Markdown => as_document().to_markdown(),
            Format::Html => as_document().to_html(),
        })
    };
    if let Some(cron) = &arguments.cron {
        let entry = Entry::bare(cron, arguments.cron_timezone.unwrap_or(Zone::UTC))?;
        let report = report::Schedule::new(vec![entry], now, arguments.timezone.unwrap_or_else(Zone::system), count);
        return print(&|| json::schedule(&report), &|| schedule::explanation(&report));
    }

    let workspace = Workspace::default();
    let plan = reports::plan(&arguments.paths, common, &options, &workspace);
    let viewer = reports::viewer(arguments.timezone, &plan);
    // After a failure, an empty report would say that there is nothing to see.
    if let Some(revision) = &arguments.changed_since {
        let report = Changes::since(revision, &plan, &options, &workspace, common.threads());
        let status = reports::tell_of_files(&plan, &report.errors, &report.damaged);
        if status == Status::Clean || !report.list.is_empty() {
            print(&|| json::changes(&report, now, count), &|| changes::document(&report, &viewer, now))?;
        }
        return Ok(status);
    }
    let survey = Survey::of(&plan, &workspace);
    let status = reports::tell_of_files(&plan, &survey.errors, &survey.damaged);
    if status == Status::Clean || !survey.entries.is_empty() {
        let report = report::Schedule::new(survey.entries, now, viewer, count);
        let report = report.with_repositories(&plan, &options, common.threads());
        print(&|| json::schedule(&report), &|| schedule::document(&report))?;
    }
    Ok(status)
}

//! One cron entry, with all that the reports need once its file is freed.

use jiff::Timestamp;

use super::Workload;
use crate::analysis::{Analysis, MIN_INTERVAL, Scenario, is_too_frequent};
use crate::cron::{Cron, CronError, Zone};
use crate::model::{File, ScheduleEntry};
use crate::project::Project;
use crate::settings::Settings;
use crate::text::phrase::Code;

/// Where an entry is written.
#[derive(Clone, Debug)]
pub struct Origin {
    /// The repository's index in the run.
    pub home: usize,
    /// As reports show it.
    pub path: String,
    pub line: usize,
    /// The workflow's `name`, or its file's.
    pub workflow: String,
}

impl Origin {
    pub fn file_name(&self) -> &str {
        file_name(&self.path)
    }
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

#[derive(Debug)]
pub struct Entry {
    /// `None` for an expression from the command line.
    pub origin: Option<Origin>,
    pub cron: String,
    pub timezone: String,
    /// When it fires, or why GitHub refuses it.
    pub timing: Result<(Cron, Zone), String>,
    pub runs_a_month: f64,
    /// The ids of the jobs that can run.
    pub jobs: Vec<String>,
    pub workload: Workload,
}

impl Entry {
    /// An expression with no file.
    pub fn bare(text: &str, zone: Zone) -> Result<Self, String> {
        let cron = Cron::parse(text).map_err(|error| explain(text, &error))?;
        Ok(Self::new(text, zone.name().into(), Ok((cron, zone))))
    }

    fn new(cron: &str, timezone: String, timing: Result<(Cron, Zone), String>) -> Self {
        Self {
            origin: None,
            cron: cron.into(),
            timezone,
            runs_a_month: timing.as_ref().map_or(0.0, |(cron, _)| cron.spaced(MIN_INTERVAL).runs_a_month()),
            timing,
            jobs: Vec::new(),
            workload: Workload::default(),
        }
    }

    pub(super) fn all_in(file: &File, path: &str, home: usize, project: &Project, settings: &Settings) -> Vec<Self> {
        let Some(workflow) = file.workflow() else { return Vec::new() };
        let analysis = Analysis::new(file, project);
        let name = workflow.name.map(|name| name.value).filter(|name| !name.is_empty()).unwrap_or(file.file_name());
        let read = |entry: &ScheduleEntry| {
            // A called workflow may ask which entry fired even where this file does not.
            let scenario =
                Scenario { entry: Some(entry), ..analysis.scenario_of(entry).unwrap_or(Scenario::any(file)) };
            let running = file.jobs().iter().filter(|job| scenario.runs(job.index).is_possible());
            let line = file.source.line_of(entry.text.span().start());
            let timezone = entry.timezone.map_or("UTC", |name| name.value);
            Self {
                origin: Some(Origin { home, path: path.into(), line, workflow: name.into() }),
                jobs: running.map(|job| job.id.into()).collect(),
                workload: Workload::of(&analysis, scenario, settings),
                ..Self::new(entry.text.value, timezone.into(), timing(entry, timezone))
            }
        };
        workflow.schedule.iter().map(read).collect()
    }

    pub fn path(&self) -> &str {
        self.origin.as_ref().map_or("", |origin| &origin.path)
    }

    pub fn workflow(&self) -> &str {
        self.origin.as_ref().map_or("", |origin| &origin.workflow)
    }

    pub fn home(&self) -> Option<usize> {
        self.origin.as_ref().map(|origin| origin.home)
    }

    /// "07:23 on weekdays, Europe/Berlin".
    pub fn description(&self) -> String {
        match &self.timing {
            Err(_) => "invalid".into(),
            Ok((cron, _)) if cron.is_round_the_clock() && self.timezone == "UTC" => cron.describe(),
            Ok((cron, zone)) => format!("{}, {}", cron.describe(), zone.name()),
        }
    }

    /// Why it will not run as it reads.
    pub fn problem(&self) -> Option<String> {
        match &self.timing {
            Err(cause) => Some(format!("GitHub refuses the whole file: {cause}")),
            Ok((cron, _)) if !cron.ever_fires() => Some("this date never comes".into()),
            Ok(_) if self.is_too_frequent() => {
                Some(format!("GitHub starts an entry at most every {MIN_INTERVAL} minutes and drops the rest"))
            }
            Ok(_) => None,
        }
    }

    pub fn is_too_frequent(&self) -> bool {
        self.timing.as_ref().is_ok_and(|(cron, _)| is_too_frequent(cron))
    }

    pub fn firings(&self, after: Timestamp) -> impl Iterator<Item = Timestamp> {
        self.timing.iter().flat_map(move |(cron, zone)| cron.firings(zone.rules(), after))
    }

    /// The firings up to `end` that GitHub allows, which are fewer if it is too frequent.
    pub(super) fn runs_between(&self, after: Timestamp, end: Timestamp) -> Vec<Timestamp> {
        let Ok((cron, zone)) = &self.timing else { return Vec::new() };
        cron.spaced(MIN_INTERVAL).firings(zone.rules(), after).take_while(|&at| at <= end).collect()
    }

    /// US dollars, if every job runs into its timeout.
    pub fn most_cost_a_month(&self) -> f64 {
        self.runs_a_month * self.workload.most_cost
    }
}

fn timing(entry: &ScheduleEntry, timezone: &str) -> Result<(Cron, Zone), String> {
    let cron = entry.parsed.as_ref().map_err(|error| explain(entry.text.value, error))?;
    Ok((*cron, entry.zone.clone().ok_or_else(|| format!("{} is no IANA time zone", Code(timezone)))?))
}

fn explain(text: &str, error: &CronError) -> String {
    match (&error.replacement, error.help) {
        (Some(replacement), _) => {
            let mended = format!("{}{replacement}{}", &text[..error.range.start()], &text[error.range.end()..]);
            format!("{}; try {}", error.message, Code(&mended))
        }
        (None, Some(help)) => format!("{}; {help}", error.message),
        (None, None) => error.message.clone(),
    }
}

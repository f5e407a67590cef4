//! Reads the run lists of `gh run list --json` and of the REST API.

use std::collections::HashSet;
use std::fmt;

use jiff::Timestamp;
use serde::Deserialize;

use crate::source::BOM;
use crate::text::phrase::{Code, count};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    Succeeded,
    /// Cancelled too, which is how a job's timeout shows.
    Failed,
    Skipped,
    Unfinished,
    /// The list does not say.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub created: Timestamp,
    /// Of the latest attempt.
    pub started: Option<Timestamp>,
    pub updated: Option<Timestamp>,
    pub conclusion: Conclusion,
    pub workflow_name: Option<String>,
    pub workflow_path: Option<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum RunListError {
    Blank,
    NotJson(String),
    NotAList(String),
    /// GitHub answered with this message in place of runs.
    Refused(String),
    Empty,
    OtherEventsOnly(usize),
    /// Runs are numbered from 1.
    NoCreationTime {
        run: usize,
    },
    NotATime {
        run: usize,
        text: String,
    },
}

impl fmt::Display for RunListError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Blank => f.write_str("the input is empty"),
            Self::NotJson(cause) => write!(f, "this is not valid JSON: {cause}"),
            Self::NotAList(cause) => write!(f, "this is JSON, but no list of runs: {cause}"),
            Self::Refused(message) => write!(f, "this is an error from GitHub, {}, and no list of runs", Code(message)),
            Self::Empty => f.write_str("the list is empty: no schedule has fired yet, or the runs have expired"),
            Self::OtherEventsOnly(runs) => {
                write!(f, "the list has {}, and none has the event `schedule`", count(*runs, "run"))
            }
            Self::NoCreationTime { run } => write!(f, "run {run} of the list has no `createdAt` or `created_at`"),
            Self::NotATime { run, text } => {
                write!(f, "run {run} of the list has {} for a time such as 2027-01-02T03:04:05Z", Code(text))
            }
        }
    }
}

/// A run in either spelling, a page of runs, or an error from the API.
#[derive(Deserialize)]
#[serde(expecting = "a run or a page of runs")]
struct Item {
    workflow_runs: Option<Vec<Item>>,
    message: Option<String>,
    #[serde(alias = "databaseId")]
    id: Option<u64>,
    #[serde(alias = "createdAt")]
    created_at: Option<String>,
    #[serde(alias = "startedAt")]
    run_started_at: Option<String>,
    #[serde(alias = "updatedAt")]
    updated_at: Option<String>,
    event: Option<String>,
    status: Option<String>,
    conclusion: Option<String>,
    #[serde(alias = "workflowName")]
    workflow_name: Option<String>,
    name: Option<String>,
    path: Option<String>,
}

/// The scheduled runs in `text`, oldest first; there is at least one. A run that names no event counts as scheduled.
///
/// `text` holds runs or pages, in arrays or one after another, as `gh api --paginate` prints them.
pub fn parse_runs(text: &str) -> Result<Vec<Run>, RunListError> {
    let mut items = Vec::new();
    for mut item in read_items(text.trim_start_matches(BOM))? {
        match (item.workflow_runs.take(), item.message.take()) {
            (Some(page), _) => items.extend(page),
            (None, Some(message)) if item.created_at.is_none() => return Err(RunListError::Refused(message)),
            (None, _) => items.push(item),
        }
    }
    let total = items.len();
    // A run that starts while pages are fetched pushes another onto two of them.
    let mut seen = HashSet::new();
    let scheduled = items.into_iter().zip(1..).filter(|(item, _)| {
        item.event.as_deref().is_none_or(|event| event == "schedule") && item.id.is_none_or(|id| seen.insert(id))
    });
    let mut runs = scheduled.map(|(item, number)| item.into_run(number)).collect::<Result<Vec<_>, _>>()?;
    runs.sort_by_key(|run| run.created);
    match (runs.len(), total) {
        (_, 0) => Err(RunListError::Empty),
        (0, _) => Err(RunListError::OtherEventsOnly(total)),
        _ => Ok(runs),
    }
}

fn read_items(text: &str) -> Result<Vec<Item>, RunListError> {
    let values = serde_json::Deserializer::from_str(text);
    let items = match text.trim_start().chars().next() {
        None => return Err(RunListError::Blank),
        Some('[') => values.into_iter::<Vec<Item>>().try_fold(Vec::new(), |mut all, list| {
            all.append(&mut list?);
            Ok(all)
        }),
        Some(_) => values.into_iter::<Item>().collect(),
    };
    items.map_err(|error: serde_json::Error| {
        let kind = if error.is_data() { RunListError::NotAList } else { RunListError::NotJson };
        kind(error.to_string())
    })
}

impl Item {
    fn into_run(self, number: usize) -> Result<Run, RunListError> {
        let time = |text: Option<String>| match text.filter(|text| !text.is_empty()) {
            None => Ok(None),
            Some(text) => match text.parse::<Timestamp>() {
                // `gh` prints the year 1 for a time that is not set.
                Ok(time) => Ok(Some(time).filter(|time| *time > Timestamp::UNIX_EPOCH)),
                Err(_) => Err(RunListError::NotATime { run: number, text }),
            },
        };
        let conclusion = match self.conclusion.as_deref() {
            Some("success" | "neutral") => Conclusion::Succeeded,
            Some("skipped") => Conclusion::Skipped,
            Some("") => Conclusion::Unfinished,
            Some(_) => Conclusion::Failed,
            None if self.status.is_some_and(|status| status != "completed") => Conclusion::Unfinished,
            None => Conclusion::Unknown,
        };
        Ok(Run {
            created: time(self.created_at)?.ok_or(RunListError::NoCreationTime { run: number })?,
            started: time(self.run_started_at)?,
            updated: time(self.updated_at)?,
            conclusion,
            workflow_name: self.workflow_name.or(self.name).filter(|name| !name.is_empty()),
            workflow_path: self.path.filter(|path| !path.is_empty()),
        })
    }
}

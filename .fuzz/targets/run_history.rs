#![no_main]

use std::sync::{Arc, LazyLock};

use wflint::cron::Zone;
use wflint::engine::{Options, Plan, Request};
use wflint::output::reports::{history, json};
use wflint::project::Workspace;
use wflint::report::{History, Survey, parse_runs};
use wflint::source::Source;

const NOW: &str = "2027-01-02T00:00:00Z";
const WORKFLOW: &str = "name: a
on:
  schedule: [{cron: '30 2 1,15 * *', timezone: Europe/Berlin}, {cron: '30 1 1 * *'}]
jobs:
  a: {runs-on: ubuntu-latest, steps: [run: make]}
";

static SURVEY: LazyLock<Survey> = LazyLock::new(|| {
    let root = std::env::temp_dir().join("wflint-in-memory");
    let path = root.join(".github/workflows/a.yml");
    let workspace = Workspace::with_overlay([Arc::new(Source::new(&path, WORKFLOW))]);
    let request = Request { paths: vec![path], changed_since: None, threads: 1 };
    Survey::of(&Plan::new(&request, &Options::new(root, NOW.parse().unwrap()), &workspace), &workspace)
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(runs) = parse_runs(text) else { return };
    let now = NOW.parse().unwrap();
    let report = History::new(runs, &SURVEY.entries, now);
    report.records.iter().for_each(|record| assert!(record.missed() <= record.expected()));
    serde_json::from_str::<serde_json::Value>(&json::history(&report)).unwrap();
    assert!(!history::document(&report, &Zone::UTC, now).to_markdown().contains("##["));
});

//! `cargo bench`: times the built binary through each interface, on inputs that it generates.

#[path = "../support/editor.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod editor;
mod inputs;
#[path = "../support/mod.rs"]
mod support;

use std::process::Stdio;
use std::time::{Duration, Instant};

use support::{Repo, WORKFLOW};

const COMMANDS: [&str; 14] = [
    "check .",
    "check . --format concise",
    "check . --format json",
    "check . --format sarif",
    "check . --format github",
    "check . --format markdown",
    "check . --diff",
    "check . --fix",
    "check . --update-baseline --baseline baseline.json",
    "check . --baseline baseline.json",
    "schedule .",
    "schedule . --format json",
    "schedule . --format markdown",
    "schedule . --format html",
];

/// The median of as many calls as fit in about half a second, and of five at least, in milliseconds.
fn median(mut time: impl FnMut() -> Duration) -> f64 {
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.len() < 5 || start.elapsed() < Duration::from_millis(500) {
        times.push(time());
    }
    times.sort_unstable();
    times[times.len() / 2].as_secs_f64() * 1000.0
}

fn run(repo: &Repo, command: &str) -> Duration {
    let mut process = repo.command(&Vec::from_iter(command.split(' ')));
    process.stdout(Stdio::null()).stderr(Stdio::null());
    let start = Instant::now();
    let status = process.status().unwrap();
    let elapsed = start.elapsed();
    assert!(matches!(status.code(), Some(0 | 1)), "`wflint {command}` failed");
    elapsed
}

fn repo_of(files: &[(String, String)]) -> Repo {
    let repo = Repo::with(&[]);
    files.iter().for_each(|(name, text)| repo.write(name, text));
    repo
}

fn header(columns: &[&str]) {
    println!("\n| {} |\n| --- |{}", columns.join(" | "), " ---: |".repeat(columns.len() - 1));
}

fn row(name: &str, cells: impl IntoIterator<Item = f64>) {
    println!("| {name} |{}", String::from_iter(cells.into_iter().map(|cell| format!(" {cell:.1} |"))));
}

fn commands() {
    header(&["ms", "1 file", "30 files", "3,000 files"]);
    let workloads = [1, 30, 3000].map(inputs::repositories).map(|files| (repo_of(&files), files));
    for command in COMMANDS {
        let cells = workloads.iter().map(|(repo, files)| {
            median(|| {
                let elapsed = run(repo, command);
                if command.ends_with("--fix") {
                    files.iter().for_each(|(name, text)| repo.write(name, text));
                }
                elapsed
            })
        });
        row(&format!("`{command}`"), cells);
    }
}

fn history() {
    header(&["ms", "100 runs", "100,000 runs"]);
    let repos =
        [100, 100_000].map(|runs| Repo::with(&[(WORKFLOW, inputs::HOURLY), ("runs.json", &inputs::runs(runs))]));
    for command in ["history runs.json", "history runs.json --format json", "history runs.json --format markdown"] {
        row(&format!("`{command}`"), repos.iter().map(|repo| median(|| run(repo, command))));
    }
}

fn language_server() {
    header(&["ms", "2 jobs", "300 jobs"]);
    let cells = [2, 300].map(inputs::workflow).map(|mut text| {
        let mut editor = editor::Editor::start(&[(WORKFLOW, &text)]);
        editor.open(WORKFLOW, &text);
        assert!(!editor.codes(WORKFLOW).is_empty());
        median(|| {
            text.push('#');
            let start = Instant::now();
            editor.change(WORKFLOW, &text);
            editor.diagnostics(WORKFLOW);
            start.elapsed()
        })
    });
    row("`lsp`, from a change to its diagnostics", cells);
}

fn growth() {
    header(&["ms", "1,000", "10,000", "ratio"]);
    for (name, generate) in inputs::GROWING {
        let [small, large] = [1000, 10_000].map(|size| repo_of(&generate(size))).map(|repo| median(|| run(&repo, ".")));
        row(name, [small, large, large / small]);
    }
}

fn main() {
    commands();
    history();
    language_server();
    growth();
}

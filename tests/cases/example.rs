//! Turns the short examples of the rules' pages and cases into the files of a repository.
//!
//! A line such as `# .github/workflows/deploy.yml` starts another file, and the first file is the one that is linted.
//! A workflow may leave out what does not matter:
//!
//! - A list of `- cron:` entries stands under `on.schedule`.
//! - From a list of steps, or a job's key such as `runs-on`, at the left margin, the rest is the job `job`.
//! - A missing `on` or `jobs` is filled in.

use crate::support;

const JOB_KEYS: [&str; 6] = ["- ", "steps:", "runs-on:", "if:", "strategy:", "timeout-minutes:"];
const DEFAULTS: [&str; 2] = ["on: push", "jobs: {job: {runs-on: ubuntu-latest, steps: [run: make]}}"];

pub struct Example {
    pub files: Vec<(String, String)>,
}

impl Example {
    /// Each line of `defaults` is a top-level key that the first file gets unless it has its own.
    pub fn read(text: &str, defaults: &str) -> Self {
        let mut files: Vec<(String, String)> = Vec::new();
        for line in text.lines() {
            let path = line.strip_prefix("# ").filter(|path| path.contains('/') && !path.contains(' '));
            match (path, files.last_mut()) {
                (Some(path), _) => files.push((path.into(), String::new())),
                (None, Some((_, text))) => *text += &format!("{line}\n"),
                (None, None) => files.push((support::WORKFLOW.into(), format!("{line}\n"))),
            }
        }
        for (index, (path, text)) in files.iter_mut().enumerate() {
            if path.starts_with(".github/workflows/") && path.ends_with(".yml") {
                *text = complete(text, if index == 0 { defaults } else { "" });
            }
        }
        Self { files }
    }

    pub fn files(&self) -> Vec<(&str, &str)> {
        self.files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect()
    }

    /// Whether the programs that the example needs are installed.
    pub fn can_run(&self) -> bool {
        let needs_shellcheck = self.files.iter().any(|(_, text)| text.starts_with("shellcheck: true"));
        !needs_shellcheck || std::process::Command::new("shellcheck").arg("--version").output().is_ok()
    }
}

fn complete(text: &str, defaults: &str) -> String {
    let lines: Vec<&str> = text.trim_end().lines().collect();
    let has_key = |lines: &[&str], key: &str| lines.iter().any(|line| line.starts_with(key));
    let indented = |lines: &[&str]| lines.iter().map(|line| format!("    {line}\n")).collect::<String>();
    let job_start = lines.iter().position(|line| JOB_KEYS.iter().any(|key| line.starts_with(key)));
    let (top, job) = lines.split_at(job_start.unwrap_or(lines.len()));
    let mut whole: String = top.iter().map(|line| format!("{line}\n")).collect();
    if has_key(job, "- cron:") || has_key(job, "- {cron:") {
        whole = format!("on:\n  schedule:\n{}", indented(&lines));
    } else if let Some(first) = job.first() {
        whole += "jobs:\n  job:\n";
        whole += if has_key(job, "runs-on:") { "" } else { "    runs-on: ubuntu-latest\n" };
        whole += if first.starts_with("- ") { "    steps:\n" } else { "" };
        whole += &indented(job);
        whole += if has_key(job, "- ") || has_key(job, "steps:") { "" } else { "    steps: [run: make]\n" };
    }
    for default in defaults.lines().chain(DEFAULTS) {
        let key = default.split_inclusive(':').next().unwrap_or_default();
        if !whole.lines().any(|line| line.replace(['«', '»', '"'], "").starts_with(key)) {
            whole += &format!("{default}\n");
        }
    }
    whole
}

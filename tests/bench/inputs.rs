//! Generated workflows and run lists.

use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use crate::support::WORKFLOW;

pub type Files = Vec<(String, String)>;

pub const HOURLY: &str = "name: Hourly\non:\n  schedule:\n    - cron: '7 * * * *'\njobs:\n  poll:\n    runs-on: ubuntu-latest\n    steps:\n      - run: make\n";

fn repeat(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

/// A scheduled workflow with a finding or two in each job.
pub fn workflow(jobs: usize) -> String {
    let job = |index| {
        format!(
            r#"  test-{index}:
    name: Test on ${{{{ matrix.os }}}}
    if: github.repository == 'example/project'
    runs-on: ${{{{ matrix.os }}}}
    strategy:
      matrix:
        os: [ubuntu-latest, macos-latest]
        version: ["3.13", "3.14"]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{{{ matrix.version }}}}
      - name: Run the tests
        id: tests
        env:
          SHARD: {index}
        run: |
          # A shard with no tests is no failure.
          if [ -d "tests/$SHARD" ]; then
            python -m pytest "tests/$SHARD" --junitxml report.xml
          fi
          echo "finished=$(date -u +%s)" >> "$GITHUB_OUTPUT"
      - uses: actions/upload-artifact@v6
        with:
          name: report-{index}-${{{{ matrix.os }}}}-${{{{ matrix.version }}}}
          path: report.xml
"#
        )
    };
    format!("name: Nightly\non:\n  schedule:\n    - cron: '0 3 * * 1-5' # weekdays\njobs:\n{}", repeat(jobs, job))
}

/// Workflows of one to six jobs, thirty to a repository.
pub fn repositories(files: usize) -> Files {
    (0..files)
        .map(|index| (format!("{}/.github/workflows/{index}.yml", index / 30), workflow(1 + (index + 2) % 6)))
        .collect()
}

/// An hourly workflow's runs, each a little late, with one in twenty dropped.
pub fn runs(count: usize) -> String {
    let last: Timestamp = "2027-01-01T23:07:00Z".parse().unwrap();
    let runs = (0..).filter(|slot| slot % 20 != 19).take(count).map(|slot: i64| {
        let at = |minutes| (last + SignedDuration::from_mins(slot * 7 % 40 + minutes - slot * 60)).to_string();
        json!({"createdAt": at(0), "startedAt": at(1), "updatedAt": at(9), "conclusion": "success", "event": "schedule", "workflowName": "Hourly"})
    });
    serde_json::Value::from_iter(runs).to_string()
}

fn hourly_with(rest: String) -> Files {
    vec![(WORKFLOW.to_owned(), format!("{HOURLY}{rest}"))]
}

type Generate = fn(usize) -> Files;

/// Inputs that grow in one way each.
pub const GROWING: [(&str, Generate); 10] = [
    ("files", repositories),
    ("jobs", |size| {
        hourly_with(repeat(size, |job| {
            format!("  j{job}: {{needs: poll, runs-on: ubuntu-latest, steps: [run: make]}}\n")
        }))
    }),
    ("steps", |size| {
        hourly_with(repeat(size, |step| {
            format!("      - id: s{step}\n        run: echo ${{{{ steps.s0.outcome }}}}\n")
        }))
    }),
    ("matrix values", |size| {
        hourly_with(format!(
            "    strategy:\n      matrix:\n        shard:\n{}",
            repeat(size, |value| format!("          - {value}\n"))
        ))
    }),
    ("aliases", |size| {
        hourly_with(format!(
            "      - &step\n        run: echo ${{{{ github.sha }}}}\n{}",
            "      - *step\n".repeat(size)
        ))
    }),
    ("findings", |size| hourly_with("      - run: echo ${{ github.shaa }}\n".repeat(size))),
    ("lines of a script", |size| {
        hourly_with(format!("      - run: |\n{}", "          make \"$TARGET\" && echo done\n".repeat(size)))
    }),
    ("uploads", |size| {
        hourly_with(repeat(size, |name| {
            format!("      - {{uses: actions/upload-artifact@v7, with: {{name: n{name}, path: out}}}}\n")
        }))
    }),
    ("injections", |size| hourly_with("      - run: echo ${{ github.head_ref }}\n".repeat(size))),
    ("crons, each with its step", |size| {
        let cron = |entry: usize| format!("'0 {} {} {} *'", entry % 24, entry / 24 % 28 + 1, entry / 672 % 12 + 1);
        let entries = repeat(size, |entry| format!("    - cron: {}\n", cron(entry)));
        let steps =
            repeat(size, |entry| format!("      - run: make\n        if: github.event.schedule == {}\n", cron(entry)));
        let mut files = hourly_with(steps);
        files[0].1 = files[0].1.replacen("  schedule:\n", &format!("  schedule:\n{entries}"), 1);
        files
    }),
];

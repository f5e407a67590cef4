//! The baseline: what it hides, how it is updated, and its format.

mod support;

use serde_json::{Value, json};
use support::{Repo, WORKFLOW};

const BASELINE: &str = ".github/wflint-baseline.json";
const OTHER: &str = ".github/workflows/other.yml";

const HEAD: &str = "on:\n  schedule:\n    - cron: 0 3 * * * # UTC\njobs:\n";
const BUILD: &str = "  build:
    runs-on: ubuntu-latest
    steps:
      - run: |
          make | tee build.log
      - name: Keep the log
        uses: actions/upload-artifact@v7
        with: {name: build, path: build.log}
";
const TEST: &str = "  # wflint: ignore[matrix]
  test:
    runs-on: ubuntu-latest
    steps:
      - id: check
        run: make check | tee check.log
      - uses: actions/upload-artifact@v7
        with: {name: check, path: check.log}
";
const NEW_JOB: &str = "  fresh:\n    runs-on: ubuntu-latest\n    steps: [run: make]\n";

/// As the first release wrote it. Every later release must read it, so it is never to be edited.
const VERSION_1: &str = r#"{
  "version": 1,
  "files": {
    ".github/workflows/test.yml": {
      "cron-top-of-hour": {
        "on.schedule[0 3 * * *].cron": 1
      },
      "missing-timeout": {
        "jobs.build": 1,
        "jobs.test": 1
      },
      "pipe-hides-failure": {
        "jobs.build.steps[run 52504169].run": 1,
        "jobs.test.steps[check].run": 1
      },
      "unused-ignore": {
        "": 1
      },
      "upload-without-always": {
        "jobs.build.steps[Keep the log].uses": 1,
        "jobs.test.steps[actions/upload-artifact].uses": 1
      }
    }
  }
}
"#;
const VERSION_1_RULES: &str =
    "cron-top-of-hour,missing-timeout,pipe-hides-failure,unused-ignore,upload-without-always,matrix";

fn workflow() -> String {
    [HEAD, BUILD, TEST].concat()
}

fn recorded() -> Repo {
    let repo = Repo::with(&[(WORKFLOW, &workflow()), (OTHER, &workflow())]);
    assert_eq!(repo.run(&[]).status, 1);
    assert_eq!(repo.run(&["--update-baseline"]).status, 0);
    repo
}

fn reported(repo: &Repo, arguments: &[&str]) -> Vec<String> {
    let outcome = repo.run(&[&["--format", "concise"], arguments].concat());
    assert_ne!(outcome.status, 2, "{}", outcome.stderr);
    outcome.stdout.lines().map(str::to_owned).collect()
}

fn stored(repo: &Repo) -> Value {
    serde_json::from_str::<Value>(&repo.read(BASELINE)).unwrap()["files"].take()
}

#[test]
fn edits_elsewhere_wake_nothing() {
    let repo = recorded();
    for edited in [
        workflow(),
        format!("# A heading\n\nname: Nightly\n{}", workflow()),
        [HEAD, TEST, BUILD].concat(),
        workflow().replace("    steps:\n", "    steps:\n      - run: ./prepare.sh\n"),
        workflow().replace("tee build.log\n", "tee build.log\n          ls\n"),
        workflow().replace("@v7", "@v7.0.1"),
        workflow().replace("  ", "    ").replace("- ", "-   ").replace('\n', "\r\n"),
    ] {
        repo.write(WORKFLOW, &edited);
        assert_eq!(reported(&repo, &[]), [""; 0], "in\n{edited}");
        assert_eq!(reported(&repo, &[WORKFLOW]), [""; 0]);
    }
}

#[test]
fn a_new_job_is_reported_even_where_an_old_one_was_mended() {
    let repo = recorded();
    repo.write(
        WORKFLOW,
        [HEAD, NEW_JOB, &BUILD.replace("    steps", "    timeout-minutes: 5\n    steps"), TEST].concat(),
    );
    let lines = reported(&repo, &[]);
    assert!(matches!(&lines[..], [only] if only.contains("[missing-timeout]: the job `fresh`")), "{lines:?}");
    assert_eq!(repo.run(&[]).status, 1);
}

#[test]
fn one_more_finding_in_a_known_place_is_reported() {
    let repo = recorded();
    repo.write(WORKFLOW, workflow() + "      - uses: actions/upload-artifact@v7\n        with: {path: more.log}\n");
    assert_eq!(reported(&repo, &["--select", "upload-without-always"]).len(), 1);
}

#[test]
fn an_update_rewrites_only_what_was_linted() {
    let repo = recorded();
    let mut expected = stored(&repo);
    repo.write(WORKFLOW, [HEAD, NEW_JOB].concat());
    repo.write(OTHER, [HEAD, NEW_JOB].concat());
    repo.run(&["--update-baseline", WORKFLOW, "--select", "missing-timeout"]);
    expected[WORKFLOW]["missing-timeout"] = json!({"jobs.fresh": 1});
    assert_eq!(stored(&repo), expected);
}

#[test]
fn an_update_drops_what_is_mended_or_deleted() {
    let repo = recorded();
    repo.write(WORKFLOW, [HEAD, NEW_JOB].concat());
    std::fs::remove_file(repo.path(OTHER)).unwrap();
    repo.run(&["--update-baseline"]);
    assert_eq!((&stored(&repo)[OTHER], &stored(&repo)[WORKFLOW]["pipe-hides-failure"]), (&Value::Null, &Value::Null));
    assert!(stored(&repo)[WORKFLOW]["cron-top-of-hour"].is_object());
}

#[test]
fn the_file_does_not_depend_on_order_or_threads() {
    let repo = recorded();
    let first = repo.read(BASELINE);
    repo.write(WORKFLOW, [HEAD, TEST, BUILD].concat());
    repo.run(&["--update-baseline", "--jobs", "1", WORKFLOW, OTHER]);
    assert_eq!(repo.read(BASELINE), first);
}

#[test]
fn hidden_findings_are_fixed_only_along_with_an_update() {
    let repo = recorded();
    repo.run(&["--fix"]);
    assert_eq!(repo.read(WORKFLOW), workflow());
    repo.run(&["--fix", "--update-baseline"]);
    assert!(repo.read(WORKFLOW).contains("if: always()") && !repo.read(BASELINE).contains("upload-without-always"));
    assert_eq!(reported(&repo, &[]), [""; 0]);
}

#[test]
fn a_named_baseline_must_exist_unless_it_is_being_written() {
    let repo = Repo::with(&[(WORKFLOW, &workflow())]);
    assert_eq!(repo.run(&["--baseline", "ci/known.json"]).status, 2);
    assert_eq!(repo.run(&["--baseline", "ci/known.json", "--update-baseline"]).status, 0);
    assert_eq!((repo.run(&["--baseline", "ci/known.json"]).status, repo.run(&[]).status), (0, 1));
    assert_eq!(
        repo.path("ci/known.json").metadata().unwrap().permissions(),
        repo.path(WORKFLOW).metadata().unwrap().permissions()
    );
}

#[test]
fn repositories_that_share_a_baseline_keep_their_findings_apart() {
    let repo = Repo::with(&[]);
    ["a", "b", "c", "d"].iter().for_each(|name| repo.write(&format!("{name}/{WORKFLOW}"), workflow()));
    repo.run(&["--baseline", "all.json", "--update-baseline", "a", "b"]);
    repo.run(&["--baseline", "all.json", "--update-baseline", "c"]);
    assert_eq!(["a", "b", "c", "d"].map(|name| repo.run(&["--baseline", "all.json", name]).status), [0, 0, 0, 1]);
}

#[test]
fn a_folder_of_loose_files_stays_one() {
    let repo = Repo::with(&[("templates/nightly.yml", &workflow())]);
    repo.run(&["--update-baseline", "templates"]);
    assert!(repo.path("templates/wflint-baseline.json").exists());
    assert_eq!(reported(&repo, &["templates"]), [""; 0]);
}

#[test]
fn no_baseline_is_begun_where_there_is_nothing_to_lint() {
    let repo = Repo::with(&[(".git/HEAD", "")]);
    assert_eq!(repo.run(&["--update-baseline"]).status, 0);
    assert!(!repo.path(".github").exists());
}

#[test]
fn version_1_is_read_and_written() {
    let repo = Repo::with(&[(WORKFLOW, &workflow())]);
    repo.run(&["--select", VERSION_1_RULES, "--update-baseline"]);
    assert_eq!(repo.read(BASELINE), VERSION_1);
    repo.write(BASELINE, format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n")));
    assert_eq!(reported(&repo, &["--select", VERSION_1_RULES]), [""; 0]);
}

#[test]
fn a_newer_or_damaged_baseline_is_refused_and_kept() {
    for (content, words) in [
        (r#"{"version": 2, "entries": []}"#, "format version 2, and this wflint reads version 1; upgrade wflint"),
        ("<<<<<<< HEAD\n{}", "line 1"),
    ] {
        let repo = Repo::with(&[(WORKFLOW, &workflow()), (BASELINE, content)]);
        for arguments in [&[][..], &["--update-baseline"]] {
            let outcome = repo.run(arguments);
            assert!(outcome.stderr.contains(BASELINE) && outcome.stderr.contains(words), "{}", outcome.stderr);
            assert_eq!((outcome.status, repo.read(BASELINE).as_str()), (2, content));
        }
    }
}

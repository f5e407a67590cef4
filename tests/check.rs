//! `wflint check` from outside: paths, options, exit status and formats.

mod support;

use std::collections::BTreeSet;
use std::io::Read;
use std::process::Stdio;

use serde_json::Value;
use support::{Repo, snapshot};

const NIGHTLY: &str = include_str!("fixtures/nightly.yml");
const RELEASE: &str = include_str!("fixtures/release.yml");
const TIDY: &str = include_str!("fixtures/tidy.yml");
const BAD_ACTION: &str = "name: a\ndescription: a\nruns:\n  using: composite\n  steps:\n    - run: make\n";

fn sample() -> Repo {
    Repo::with(&[(".github/workflows/nightly.yml", NIGHTLY), (".github/workflows/release.yml", RELEASE)])
}

fn field(repo: &Repo, arguments: &[&str], name: &str) -> Vec<String> {
    let outcome = repo.run(&[arguments, &["--format", "json"]].concat());
    let findings: Vec<Value> = serde_json::from_str(&outcome.stdout).unwrap();
    let values = BTreeSet::from_iter(findings.iter().map(|finding| finding[name].as_str().unwrap().to_owned()));
    values.into_iter().collect()
}

#[test]
fn each_text_format() {
    let repo = sample();
    for format in ["pretty", "concise", "github", "markdown"] {
        let outcome = repo.run(&["--format", format, "--select", "core,job-graph"]);
        assert_eq!((outcome.status, outcome.stderr.as_str()), (1, ""));
        snapshot(&format!("check_{format}"), &outcome.stdout);
    }
    snapshot("check_statistics", &repo.run(&["--statistics", "--select", "core"]).stdout);
}

#[test]
fn json_holds_the_place_and_the_fix() {
    let findings: Value = serde_json::from_str(&sample().run(&["--format=json", "--select=job-graph"]).stdout).unwrap();
    snapshot("check_json", &serde_json::to_string_pretty(&findings).unwrap());
}

#[test]
fn sarif_results_point_at_their_rules() {
    let sarif: Value = serde_json::from_str(&sample().run(&["--format=sarif"]).stdout).unwrap();
    let run = &sarif["runs"][0];
    let results = run["results"].as_array().unwrap();
    for result in results {
        let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!(rule["id"], result["ruleId"]);
        assert!(rule["help"]["markdown"].as_str().unwrap().len() > 1);
    }
    let fingerprints = BTreeSet::from_iter(results.iter().map(|result| result["partialFingerprints"].to_string()));
    assert_eq!(fingerprints.len(), results.len());
    let job_graph = results.iter().find(|result| result["ruleId"] == "job-graph").unwrap();
    snapshot(
        "check_sarif_result",
        &serde_json::to_string_pretty(&(&job_graph["locations"], &job_graph["fixes"])).unwrap(),
    );
}

#[test]
fn the_exit_status_follows_fail_on() {
    let repo = Repo::with(&[(".github/workflows/nightly.yml", NIGHTLY), (".github/workflows/tidy.yml", TIDY)]);
    let status = |arguments: &[&str]| repo.run(arguments).status;
    assert_eq!(status(&[]), 1);
    assert_eq!(status(&["--fail-on=error"]), 0);
    assert_eq!(status(&["--fail-on=never"]), 0);
    assert_eq!(status(&["check", ".github/workflows/tidy.yml"]), 0);
    assert_eq!(status(&[".github/workflows/tidy.yml", "--fail-on=note"]), 1);
    assert_eq!(status(&["--select=no-such-rule"]), 2);
}

#[test]
fn rules_are_chosen_by_id_group_and_severity() {
    let repo = sample();
    assert_eq!(field(&repo, &["--select=missing-timeout,job-graph"], "rule"), ["job-graph", "missing-timeout"]);
    assert_eq!(field(&repo, &["--select=security", "--ignore=excessive-permissions"], "rule"), ["template-injection"]);
    assert_eq!(field(&repo, &["--min-severity=warning"], "severity"), ["error", "warning"]);
    assert!(repo.run(&["--select=missing-timout"]).stderr.contains("`missing-timeout`"));
}

#[test]
fn with_no_path_the_surrounding_repository_is_linted() {
    let uses = "on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: ./tools/used\n";
    let repo = Repo::with(&[
        (".github/workflows/a.yaml", uses),
        (".github/actions/own/action.yml", BAD_ACTION),
        (".github/dependabot.yml", "version: 2\n"),
        ("action.yml", BAD_ACTION),
        ("tools/used/action.yml", BAD_ACTION),
        ("tools/unused/action.yml", BAD_ACTION),
    ]);
    let linted = [".github/actions/own/action.yml", "action.yml", "tools/used/action.yml"];
    assert_eq!(field(&repo, &["--min-severity=error"], "path"), linted);
    let from_below = support::finish(repo.command(&["--format=concise"]).current_dir(repo.path("tools")), "");
    assert!(from_below.stdout.contains("\nused/action.yml:6:") && from_below.stdout.contains("../action.yml:6:"));
}

#[test]
fn a_folder_of_clones_is_one_call() {
    let repo = Repo::with(&[
        ("clones/a/.github/workflows/n.yml", NIGHTLY),
        ("clones/deep/b/.github/workflows/n.yml", NIGHTLY),
        ("clones/a/node_modules/c/.github/workflows/n.yml", NIGHTLY),
        ("loose/n.yml", NIGHTLY),
    ]);
    let linted = ["clones/a/.github/workflows/n.yml", "clones/deep/b/.github/workflows/n.yml", "loose/n.yml"];
    assert_eq!(field(&repo, &["clones", "loose"], "path"), linted);
}

#[test]
fn naming_a_reusable_workflow_reports_the_calls_that_no_longer_fit() {
    let caller = "on: push\njobs:\n  a:\n    uses: ./.github/workflows/callee.yml\n    with: {gone: 1}\n  b: {}\n";
    let callee = TIDY.replace("workflow_dispatch", "workflow_call");
    let repo = Repo::with(&[(".github/workflows/caller.yml", caller), (".github/workflows/callee.yml", &callee)]);
    assert_eq!(field(&repo, &[".github/workflows/callee.yml", "--min-severity=error"], "rule"), ["workflow-call"]);
}

#[test]
fn standard_input_stands_for_a_path() {
    let repo = Repo::with(&[(".github/workflows/nightly.yml", TIDY)]);
    let outcome = repo.pipe(&["-", "--stdin-filename=.github/workflows/nightly.yml", "--format=concise"], NIGHTLY);
    assert!(outcome.stdout.contains(".github/workflows/nightly.yml:5:14: warning[cron-top-of-hour]"));
}

#[test]
fn nothing_to_lint_fails_only_for_a_named_path() {
    let repo = Repo::with(&[(".github/CODEOWNERS", ""), ("empty/README.md", "")]);
    let (found, named) = (repo.run(&[]), repo.run(&["empty"]));
    assert_eq!((found.status, named.status), (0, 2));
    assert!(found.stderr.starts_with("Nothing to lint") && named.stderr.contains("no workflows or actions in empty"));
}

#[test]
fn an_unreadable_file_is_named_and_the_others_are_linted() {
    let repo = sample();
    repo.write(".github/workflows/latin1.yml", b"on: push\nname: caf\xe9\n");
    let outcome = repo.run(&[".", "absent.yml", "--format=concise"]);
    assert_eq!(outcome.status, 2);
    assert!(outcome.stderr.contains("latin1.yml: line 2 is not UTF-8") && outcome.stderr.contains("absent.yml"));
    assert!(outcome.stdout.contains("nightly.yml") && outcome.stdout.contains("release.yml"));
}

#[test]
fn reports_come_from_the_same_run() {
    let repo = sample();
    let outcome = repo.run(&["--format=concise", "--report=json=out.json", "--report=markdown=out.md"]);
    assert_eq!(outcome.stdout, repo.run(&["--format=concise"]).stdout);
    assert_eq!(repo.read("out.json"), repo.run(&["--format=json"]).stdout);
    assert_eq!(repo.read("out.md"), repo.run(&["--format=markdown"]).stdout);
    assert_eq!(repo.run(&["--report=json=no/such/folder.json"]).status, 2);
}

#[test]
fn colour_is_for_terminals_or_on_request() {
    let repo = sample();
    assert!(!repo.run(&[]).stdout.contains('\x1b'));
    assert!(repo.run(&["--color=always"]).stdout.contains('\x1b'));
}

fn many_files() -> Repo {
    let repo = Repo::with(&[]);
    for index in 0..150 {
        repo.write(&format!("{}/.github/workflows/{index}.yml", index % 4), [NIGHTLY, RELEASE, TIDY][index % 3]);
    }
    repo
}

#[test]
fn the_output_is_the_same_on_any_number_of_threads() {
    let repo = many_files();
    let alone = repo.run(&[".", "--jobs=1"]).stdout;
    assert!(alone.contains("in 150 files"));
    assert!(alone == repo.run(&[".", "--jobs=5"]).stdout);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let repo = many_files();
    let mut child = repo.command(&["."]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[test]
fn explain_shows_a_page_and_rules_lists_them() {
    let repo = Repo::with(&[]);
    assert!(repo.run(&["explain", "missing-timeout"]).stdout.starts_with("# missing-timeout"));
    assert_eq!(repo.run(&["explain", "no-such-rule"]).status, 2);
    let listed = repo.run(&["rules"]).stdout;
    wflint::rules::all().for_each(|rule| assert!(listed.contains(rule.id)));
}

const UNQUOTED: &str = "run: |\n          echo \"é ${{ github.sha }}\"\n          echo é ${{ github.sha }} $TARGET";

#[test]
fn shellcheck_that_is_asked_for_and_absent_is_exit_2() {
    let repo = Repo::with(&[(support::WORKFLOW, &TIDY.replace("run: make test", UNQUOTED))]);
    let outcome = support::finish(repo.command(&["--shellcheck"]).env("PATH", repo.path("nowhere")), "");
    assert_eq!(outcome.status, 2);
    assert!(outcome.stderr.contains("apt install shellcheck"));
}

#[test]
#[ignore = "needs ShellCheck"]
fn shellcheck_findings_are_at_their_places_in_the_file() {
    let repo = Repo::with(&[(support::WORKFLOW, &TIDY.replace("run: make test", UNQUOTED))]);
    let found = repo.run(&["--select=shellcheck", "--format=concise"]).stdout;
    assert!(found.starts_with(".github/workflows/test.yml:15:36: note[shellcheck]: SC2086"), "{found}");
    assert_eq!(found.lines().count(), 1);
}

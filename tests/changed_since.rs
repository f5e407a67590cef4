//! `--changed-since REV`

mod support;

use std::fs;

use support::Repo;

const JOBS: &str = "jobs:\n  a:\n    runs-on: ubuntu-latest\n    steps: [run: make]\n";
const CALLER: &str = "  call:\n    uses: ./.github/workflows/callee.yml\n    with: {level: high}\n";
const CALLEE: &str = "on:\n  workflow_call:\n    inputs:\n      level: {type: string}\n";

fn path(name: &str) -> String {
    format!(".github/workflows/{name}.yml")
}

fn push() -> String {
    format!("on: push\n{JOBS}")
}

fn commit(repo: &Repo) {
    repo.git(&["add", "--all"]);
    repo.git(&["commit", "--quiet", "--message", "Change"]);
}

/// On a branch off `main`, with a finding in every file; `None` without git.
fn branched() -> Option<Repo> {
    let repo = support::has_git().then(|| Repo::with(&[]))?;
    ["one", "two", "three"].iter().for_each(|name| repo.write(&path(name), push()));
    repo.write(&path("caller"), push() + CALLER);
    repo.write(&path("callee"), [CALLEE, JOBS].concat());
    repo.git(&["init", "--quiet"]);
    repo.git(&["checkout", "--quiet", "-b", "main"]);
    commit(&repo);
    repo.git(&["checkout", "--quiet", "-b", "topic"]);
    Some(repo)
}

fn touch(repo: &Repo, name: &str) {
    repo.write(&path(name), push() + "# edited\n");
}

/// The file's stem and the rule of each finding.
fn reported(repo: &Repo, arguments: &[&str]) -> Vec<String> {
    let common = ["--changed-since", "main", "--format", "json", "--select", "missing-timeout,validity"];
    let outcome = repo.run(&[&common, arguments].concat());
    assert_ne!(outcome.status, 2, "{}", outcome.stderr);
    let findings: Vec<serde_json::Value> = serde_json::from_str(&outcome.stdout).unwrap();
    let describe = |finding: &serde_json::Value| {
        let name = finding["path"].as_str().unwrap().rsplit('/').next().unwrap();
        format!("{} {}", name.trim_end_matches(".yml"), finding["rule"].as_str().unwrap())
    };
    findings.iter().map(describe).collect()
}

#[test]
fn committed_staged_edited_and_untracked_files_count() {
    let Some(repo) = branched() else { return };
    touch(&repo, "one");
    commit(&repo);
    repo.git(&["mv", &path("two"), &path("renamed")]);
    touch(&repo, "three");
    touch(&repo, "né w");
    assert_eq!(reported(&repo, &[]), ["né w", "one", "renamed", "three"].map(|name| format!("{name} missing-timeout")));
    assert_eq!(reported(&repo, &[&path("one"), &path("caller")]), ["one missing-timeout"]);
}

#[test]
fn what_changed_on_the_other_branch_does_not_count() {
    let Some(repo) = branched() else { return };
    repo.git(&["checkout", "--quiet", "main"]);
    touch(&repo, "one");
    commit(&repo);
    repo.git(&["checkout", "--quiet", "topic"]);
    let outcome = repo.run(&["--changed-since", "main", "--fail-on", "note"]);
    assert!(outcome.status == 0 && outcome.stderr.contains("no workflow or action has changed"), "{}", outcome.stderr);
}

#[test]
fn an_unchanged_caller_hears_only_of_the_call_that_no_longer_fits() {
    let Some(repo) = branched() else { return };
    repo.write(&path("callee"), format!("on: workflow_call\n{JOBS}"));
    assert_eq!(reported(&repo, &[]), ["callee missing-timeout", "caller workflow-call"]);
    fs::remove_file(repo.path(&path("callee"))).unwrap();
    let lines = reported(&repo, &[]);
    assert!(matches!(&lines[..], [only] if only.starts_with("caller ") && !only.contains("timeout")), "{lines:?}");
}

#[test]
fn only_changed_files_are_fixed() {
    let Some(repo) = branched() else { return };
    repo.write(&path("callee"), [CALLEE, JOBS, "# edited\n"].concat());
    repo.run(&["--changed-since", "main", "--fix", "--unsafe-fixes"]);
    assert!(repo.read(&path("callee")).contains("timeout-minutes"));
    assert_eq!((repo.read(&path("caller")), repo.read(&path("one"))), (push() + CALLER, push()));
}

#[test]
fn the_repository_may_lie_below_gits_root() {
    let Some(repo) = branched() else { return };
    repo.write(&format!("part/{}", path("old")), push());
    commit(&repo);
    repo.git(&["branch", "--force", "main"]);
    repo.write(&format!("part/{}", path("new")), push());
    commit(&repo);
    assert_eq!(reported(&repo, &["part"]), ["new missing-timeout"]);
}

#[test]
fn an_unknown_revision_is_a_failure_and_no_clean_result() {
    let Some(repo) = branched() else { return };
    let outcome = repo.run(&["--changed-since", "origin/nonesuch"]);
    assert!(outcome.stderr.contains("cannot find the revision `origin/nonesuch`"), "{}", outcome.stderr);
    assert_eq!(outcome.status, 2);
}

#[test]
fn without_git_it_says_so() {
    let repo = Repo::with(&[(&path("one"), &push())]);
    let outcome = support::finish(repo.command(&["--changed-since", "main"]).env("PATH", repo.path("bin")), "");
    assert!(outcome.status == 2 && outcome.stderr.contains("cannot run git"), "{}", outcome.stderr);
}

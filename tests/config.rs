//! `.github/wflint.yml`, its JSON Schema, and actionlint's config.

mod support;

use std::collections::BTreeSet;

use serde_json::Value;
use support::{Repo, WORKFLOW};
use wflint::rule::Group;

const CONFIG: &str = ".github/wflint.yml";
const OTHER: &str = ".github/workflows/other.yml";
const PUSH: &str = "on: push\npermissions: {}\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps: [run: make]\n";

fn configured(config: &str) -> Repo {
    Repo::with(&[(CONFIG, config), (WORKFLOW, PUSH), (OTHER, PUSH)])
}

/// The file name and severity of each finding of `rule`.
fn found(repo: &Repo, rule: &str, arguments: &[&str]) -> Vec<String> {
    let outcome = repo.run(&[&["--format", "json"], arguments].concat());
    assert_ne!(outcome.status, 2, "{}", outcome.stderr);
    let findings: Vec<Value> = serde_json::from_str(&outcome.stdout).unwrap();
    let describe = |finding: &Value| {
        let name = finding["path"].as_str().unwrap().rsplit('/').next().unwrap();
        format!("{name} {}", finding["severity"].as_str().unwrap())
    };
    findings.iter().filter(|finding| finding["rule"] == rule).map(describe).collect()
}

fn timeouts(repo: &Repo, arguments: &[&str]) -> Vec<String> {
    found(repo, "missing-timeout", arguments)
}

#[test]
fn an_empty_config_changes_nothing() {
    for config in ["", "# later\n", "---\n", "{}", "rules: {}\nexclude: []\nignore: []\nadmit: []\n"] {
        assert_eq!(timeouts(&configured(config), &[]), ["other.yml note", "test.yml note"], "{config}");
    }
}

#[test]
fn a_rules_level_outweighs_its_groups_and_sets_the_exit_status() {
    let repo = configured("rules:\n  missing-timeout: error\n  core: off\n");
    assert_eq!(timeouts(&repo, &[]), ["other.yml error", "test.yml error"]);
    assert_eq!(repo.run(&["--fail-on", "error"]).status, 1);
}

#[test]
fn a_rule_that_is_off_runs_only_when_selected_by_its_id() {
    let repo = configured("rules: {missing-timeout: off}");
    assert!(timeouts(&repo, &[]).is_empty() && timeouts(&repo, &["--select", "core"]).is_empty());
    assert_eq!(timeouts(&repo, &["--select", "missing-timeout"]).len(), 2);
}

#[test]
fn paths_match_by_pattern_or_name_whether_the_file_is_found_or_named() {
    for pattern in [OTHER, "other.yml", "'o*.yml'", "'**/other.*'", "./.github/workflows/other.yml"] {
        for config in [format!("exclude: [{pattern}]"), format!("ignore:\n  - paths: {pattern}\n    rules: [core]")] {
            let repo = configured(&config);
            assert_eq!(timeouts(&repo, &[]), ["test.yml note"], "{config}");
            assert_eq!(timeouts(&repo, &[OTHER, WORKFLOW]), ["test.yml note"], "{config}");
        }
    }
    assert!(timeouts(&configured("exclude: .github/workflows/"), &[]).is_empty());
}

#[test]
fn extends_adds_to_lists_and_replaces_single_values() {
    let repo = configured("extends: ../ci/base.yml\nexclude: none.yml\ntimeout-minutes: 12\n");
    repo.write("ci/base.yml", "rules: {missing-timeout: warning}\nexclude: other.yml\ntimeout-minutes: 99\n");
    assert_eq!(timeouts(&repo, &[]), ["test.yml warning"]);
    repo.run(&["--fix", "--unsafe-fixes"]);
    assert!(repo.read(WORKFLOW).contains("timeout-minutes: 12\n"));
    assert_eq!(repo.read(OTHER), PUSH);
}

#[test]
fn a_named_config_takes_the_place_of_the_repositorys() {
    let repo = configured("exclude: other.yml");
    repo.write("strict.yml", "rules: {core: error}");
    assert_eq!(timeouts(&repo, &["--config", "strict.yml"]), ["other.yml error", "test.yml error"]);
    assert_eq!(repo.run(&["--config", "absent.yml"]).status, 2);
}

#[test]
fn each_repository_has_its_own_config_and_a_bad_one_stops_no_other() {
    let repo = Repo::with(&[]);
    for (name, config) in [("a", "rules: {core: error}"), ("b", "nonesuch: 1"), ("c", "")] {
        repo.write(&format!("{name}/.github/wflint.yaml"), config);
        repo.write(&format!("{name}/{WORKFLOW}"), PUSH);
    }
    let outcome = repo.run(&[".", "--format", "concise", "--select", "missing-timeout"]);
    let starts: Vec<_> = outcome.stdout.lines().filter_map(|line| line.split('[').next()).collect();
    assert_eq!(starts, [format!("a/{WORKFLOW}:4:3: error"), format!("c/{WORKFLOW}:4:3: note")]);
    assert_eq!(outcome.status, 2);
}

#[test]
fn listed_runner_labels_are_the_only_own_ones() {
    let repo = configured("runner-labels: [GPU-*]");
    repo.write(WORKFLOW, PUSH.replace("ubuntu-latest", "gpu-large"));
    repo.write(OTHER, PUSH.replace("ubuntu-latest", "big-box"));
    assert_eq!(found(&repo, "runner-label", &[]), ["other.yml warning"]);
}

#[test]
fn actionlints_runner_labels_count() {
    let repo = Repo::with(&[(WORKFLOW, &PUSH.replace("ubuntu-latest", "ubuntu-latests"))]);
    assert_eq!(found(&repo, "runner-label", &[]).len(), 1);
    repo.write(".github/actionlint.yaml", "self-hosted-runner:\n  labels: [ubuntu-latest*]\nconfig-variables: null\n");
    assert!(found(&repo, "runner-label", &[]).is_empty());
}

#[test]
fn newer_syntax_is_admitted_by_name() {
    let repo = Repo::with(&[(WORKFLOW, &format!("{PUSH}    teleport: true\n"))]);
    assert_eq!(repo.run(&[]).status, 1);
    repo.write(CONFIG, "admit: teleport");
    assert_eq!(repo.run(&[]).status, 0);
}

#[test]
fn the_teams_zone_is_that_of_a_time_with_none() {
    let repo = configured("timezone: Europe/Berlin");
    repo.write(WORKFLOW, PUSH.replace(" push", "\n  schedule:\n    - cron: 7 8 * * * # 9:07am"));
    repo.run(&["--fix", "--unsafe-fixes", "--select", "missing-timezone"]);
    assert!(repo.read(WORKFLOW).contains("7 9 * * * # 9:07am\n      timezone: Europe/Berlin\n"));
}

#[test]
fn a_mistake_stops_the_run_and_is_pointed_at() {
    for (config, place, words) in [
        ("timezone: UTC\nexclued: a", "2:1", "did you mean `exclude`?"),
        ("rules:\n  missing-timeot: off", "2:3", "did you mean `missing-timeout`?"),
        ("rules:\n  core: false", "2:9", "off"),
        ("ignore:\n  - paths: a", "2:5", "`rules`"),
        ("ignore:\n  - {paths: a, rules: [nonesuch]}", "2:24", "there is no rule"),
        ("exclude: '!a'", "1:11", "negated"),
        ("exclude: '*.{yml,yaml}'", "1:11", "braces"),
        ("timezone: Europe/Berln", "1:11", "Europe/Berlin"),
        ("timeout-minutes: 0", "1:18", "whole number"),
        ("rules:\n  core: ${{ vars.LEVEL }}", "2:9", "no expressions"),
        ("rules:\n  # core: off", "1:1", "remove it"),
        ("shellcheck: maybe", "1:13", "true"),
        ("admit: a\nadmit: b", "2:1", "`admit`"),
        ("- a", "1:3", "mapping"),
    ] {
        let outcome = configured(config).run(&["--format", "concise"]);
        let is_clear = outcome.stderr.contains(&format!("{CONFIG}:{place}: ")) && outcome.stderr.contains(words);
        assert!(is_clear, "{config}: {}", outcome.stderr);
        assert_eq!((outcome.status, outcome.stdout.as_str()), (2, ""));
    }
}

#[test]
fn extends_must_lead_to_a_file_and_end() {
    for (config, words) in [("extends: wflint.yml", "circle"), ("extends: absent.yml", ".github/absent.yml")] {
        let outcome = configured(config).run(&[]);
        assert!(outcome.status == 2 && outcome.stderr.contains(words), "{}", outcome.stderr);
    }
}

#[test]
fn the_schema_names_every_key_rule_and_group() {
    let schema: Value = serde_json::from_str(include_str!("../docs/wflint.schema.json")).unwrap();
    let keys: BTreeSet<_> = schema["properties"].as_object().unwrap().keys().map(String::as_str).collect();
    assert_eq!(keys, wflint::config::keys().collect());
    let names = schema["definitions"]["rule"]["enum"].as_array().unwrap().iter().filter_map(Value::as_str);
    let expected = wflint::rules::all().map(|rule| rule.id).chain(Group::ALL.map(Group::name));
    assert_eq!(names.collect::<BTreeSet<_>>(), expected.collect(), "update docs/wflint.schema.json");
}

#[test]
fn the_example_in_the_docs_is_valid_and_shows_every_key() {
    let example = include_str!("../docs/configuration.md").split("```").nth(1).unwrap().trim_start_matches("yaml");
    let shown: BTreeSet<_> = example.lines().filter_map(|line| Some(line.split_once(':')?.0)).collect();
    assert!(wflint::config::keys().all(|key| shown.contains(key)));
    let repo = configured(example);
    repo.write("ci/wflint-base.yml", "");
    assert_eq!(repo.run(&[]).stderr, "");
}

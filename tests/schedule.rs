//! `wflint schedule`, through the binary.

mod support;

use serde_json::{Value, json};
use support::{Repo, WORKFLOW, finish, has_git, snapshot};

const EXAMPLE: [(&str, &str); 4] = [
    (".github/workflows/digest.yml", include_str!("schedules/digest.yml")),
    (".github/workflows/nightly.yml", include_str!("schedules/nightly.yml")),
    (".github/workflows/refresh.yml", include_str!("schedules/refresh.yml")),
    (".github/workflows/uptime.yml", include_str!("schedules/uptime.yml")),
];
const JOBS: &str = "jobs: {a: {runs-on: ubuntu-latest, steps: [run: make]}}";

/// A workflow with these entries, in flow style, and `rest`.
fn workflow(entries: &str, rest: &str) -> String {
    format!("on:\n  schedule: [{entries}]\n{rest}\n")
}

fn daily(rest: &str) -> String {
    workflow("cron: '5 4 * * *'", rest)
}

/// What the command prints, whatever the machine's zone and terminal.
fn printed(repo: &Repo, arguments: &[&str]) -> String {
    let outcome = finish(repo.command(&[&["schedule"], arguments].concat()).env("TZ", "UTC").env_remove("COLUMNS"), "");
    assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""));
    outcome.stdout
}

fn report(repo: &Repo, arguments: &[&str]) -> Value {
    serde_json::from_str(&printed(repo, &[&["--format", "json"], arguments].concat())).unwrap()
}

fn only_entry(files: &[(&str, &str)]) -> Value {
    report(&Repo::with(files), &[])["entries"][0].take()
}

fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

fn committed(files: &[(&str, &str)]) -> Repo {
    let repo = Repo::with(files);
    repo.git(&["init", "--initial-branch", "main"]);
    repo.git(&["add", "."]);
    let identity = ["-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"];
    let mut commit = std::process::Command::new("git");
    commit.args(identity).args(["commit", "-m", "Start"]).current_dir(repo.path(""));
    assert_eq!(finish(commit.env("GIT_COMMITTER_DATE", "2026-12-01T10:00:00Z"), "").status, 0);
    repo
}

#[test]
fn formats() {
    let repo = Repo::with(&EXAMPLE);
    for format in ["pretty", "json", "markdown"] {
        snapshot(&format!("schedule_{format}"), &printed(&repo, &["--timezone", "Europe/Berlin", "--format", format]));
    }
}

#[test]
fn a_terminal_of_any_width_is_not_overrun() {
    let repo = Repo::with(&EXAMPLE);
    for columns in [80, 100, 120] {
        let mut command = repo.command(&["schedule", "--timezone", "Europe/Berlin"]);
        let text = finish(command.env("COLUMNS", columns.to_string()), "").stdout;
        assert!(text.contains("23 7 * * 1-5") && text.lines().all(|line| line.chars().count() <= columns), "{text}");
    }
}

#[test]
fn explains_an_expression() {
    let repo = Repo::with(&[]);
    let arguments = ["--cron", "30 2 * * 0", "--cron-timezone", "Australia/Sydney", "--timezone", "Europe/London"];
    snapshot("schedule_cron", &printed(&repo, &arguments));
    let entry = &report(&repo, &["--cron", "0 0 29 2 *", "--count", "2"])["entries"][0];
    assert_eq!(entry["next"], json!(["2028-02-29T00:00:00Z", "2032-02-29T00:00:00Z"]));
    assert_eq!((&entry["runs_per_month"], &entry["path"]), (&json!(0.02), &Value::Null));
}

#[test]
fn a_bad_expression_or_zone_gets_a_suggestion() {
    let cases =
        [(["--cron", "0 0 * * 7"], "try `0 0 * * 0`"), (["--timezone", "Berlin"], "did you mean `Europe/Berlin`")];
    for ([option, value], expected) in cases {
        let outcome = Repo::with(&[]).run(&["schedule", option, value]);
        assert!(outcome.status == 2 && outcome.stderr.contains(expected), "{}", outcome.stderr);
    }
}

#[test]
fn entries_that_do_not_run_as_written_say_why() {
    let entries = "cron: '@daily', {cron: '1 1 * * *', timezone: Mars}, cron: '0 0 30 2 *', cron: '* * * * *'";
    let entries = &report(&Repo::with(&[(WORKFLOW, &workflow(entries, JOBS))]), &[])["entries"];
    assert_eq!(column(entries, "runs_per_month"), json!([0.0, 0.0, 0.0, 8766.0]));
    for (index, cause) in
        ["nicknames", "no IANA time zone", "never comes", "at most every 5 minutes"].iter().enumerate()
    {
        assert!(entries[index]["problem"].as_str().unwrap().contains(cause), "{}", entries[index]);
    }
}

#[test]
fn the_week_counts_only_the_runs_that_github_allows() {
    assert!(printed(&Repo::with(&[]), &["--cron", "* * * * *"]).contains("█ 10-12\n"));
}

#[test]
fn nothing_scheduled_and_nothing_readable_differ() {
    let repo = Repo::with(&[(WORKFLOW, &format!("on: push\n{JOBS}"))]);
    assert_eq!(printed(&repo, &[]), "No workflow here has a schedule.\n");
    assert_eq!(report(&repo, &[])["entries"], json!([]));
    let missing = repo.run(&["schedule", "gone.yml"]);
    assert!(missing.status == 2 && missing.stdout.is_empty() && missing.stderr.contains("cannot read gone.yml"));
    repo.write(WORKFLOW, daily("jobs:\n  a: [\n"));
    assert!(repo.run(&["schedule"]).stderr.contains("test.yml is not valid YAML"));
}

#[test]
fn the_viewer_is_the_option_then_the_config_then_the_machine() {
    let repo = Repo::with(&EXAMPLE);
    assert_eq!(report(&repo, &[])["timezone"], "UTC");
    repo.write(".github/wflint.yml", "timezone: Asia/Tokyo\n");
    assert_eq!(report(&repo, &[])["timezone"], "Asia/Tokyo");
    assert_eq!(report(&repo, &["--timezone", "America/Lima"])["timezone"], "America/Lima");
}

#[test]
fn clock_changes_in_both_hemispheres() {
    let cases = [
        ("0 6 * * *", "UTC", "America/New_York", "moves from 01:00 to 02:00 in America/New_York"),
        ("0 6 * * *", "UTC", "Australia/Sydney", "moves from 17:00 to 16:00 in Australia/Sydney"),
        ("0 9 * * *", "America/New_York", "Europe/Berlin", "moves from 15:00 to 14:00 in Europe/Berlin"),
        ("0 9 * * *", "Europe/London", "Europe/Berlin", "keeps its times in Europe/Berlin"),
        ("0 9 1 1 *", "UTC", "Europe/Berlin", "keeps its times in Europe/Berlin"),
        ("30 2 * * *", "Europe/Berlin", "Europe/Berlin", "skips 02:30, so it runs at 03:00"),
        ("30 2 * * *", "Australia/Sydney", "UTC", "has 02:30 twice, so it may run twice"),
    ];
    for (cron, zone, viewer, expected) in cases {
        let report = report(&Repo::with(&[]), &["--cron", cron, "--cron-timezone", zone, "--timezone", viewer]);
        let effect = report["entries"][0]["clock_change"]["effect"].as_str().unwrap();
        assert!(effect.ends_with(expected), "{cron} in {zone}: {effect}");
    }
}

#[test]
fn cost_follows_timeouts_legs_and_limits() {
    let cases = [
        ("runs-on: ubuntu-latest, timeout-minutes: 9.5", 10.0, json!([])),
        ("runs-on: ubuntu-latest, timeout-minutes: 900", 360.0, json!([])),
        ("runs-on: ubuntu-latest, timeout-minutes: '${{ vars.T }}'", 360.0, json!([])),
        ("runs-on: ubuntu-slim", 15.0, json!([])),
        ("runs-on: self-hosted", 0.0, json!([])),
        ("runs-on: ubuntu-latest, if: \"github.event_name == 'push'\"", 0.0, json!([])),
        ("runs-on: macos-15, timeout-minutes: '${{ matrix.t }}', strategy: {matrix: {t: [5, 7]}}", 12.0, json!([])),
        ("runs-on: macos-15, strategy: {matrix: '${{ fromJSON(vars.M) }}'}", 360.0, json!(["computed-matrix"])),
        ("runs-on: big-machine", 0.0, json!(["unpriced-runner"])),
        ("uses: other/repo/.github/workflows/x.yml@v1", 0.0, json!(["unread-call"])),
    ];
    for (job, minutes, gaps) in cases {
        let entry = only_entry(&[(WORKFLOW, &daily(&format!("jobs: {{a: {{{job}}}}}")))]);
        assert_eq!((&entry["max_minutes_per_run"], &entry["cost_leaves_out"]), (&json!(minutes), &gaps), "{job}");
    }
}

#[test]
fn cost_follows_calls_with_their_inputs() {
    let caller = daily(
        "jobs: {a: {uses: ./.github/workflows/called.yml, with: {os: windows-latest}, strategy: {matrix: {n: [1, 2]}}}}",
    );
    let called = "on: {workflow_call: {inputs: {os: {type: string}, deploy: {type: boolean}}}}
jobs:
  build: {runs-on: '${{ inputs.os }}', timeout-minutes: 10}
  deploy: {runs-on: macos-15, if: inputs.deploy}
  announce: {runs-on: macos-15, needs: deploy}";
    let entry = only_entry(&[(WORKFLOW, &caller), (".github/workflows/called.yml", called)]);
    // 30.44 runs of two legs of ten minutes at a cent.
    assert_eq!(entry["max_cost_per_month"], 6.09);
}

#[test]
fn calls_that_multiply_without_end_are_cut_off() {
    let call =
        "jobs: {a: {uses: ./.github/workflows/test.yml, strategy: {matrix: {a: [1, 2, 3, 4], b: [1, 2, 3, 4]}}}}";
    assert_eq!(only_entry(&[(WORKFLOW, &daily(call))])["cost_leaves_out"], json!(["unread-call"]));
}

#[test]
fn groups_clash_within_a_repository_and_runners_across_them() {
    let with = |group: &str, runner: &str| daily(&format!("concurrency: {group}\njobs: {{a: {{runs-on: {runner}}}}}"));
    let repo = Repo::with(&[
        ("one/.github/workflows/a.yml", &with("Deploy", "[self-hosted, GPU]")),
        ("one/.github/workflows/b.yml", &with("deploy", "[self-hosted, arm]")),
        ("one/.github/workflows/c.yml", &with("${{ github.workflow_ref }}", "ubuntu-latest")),
        ("one/.github/workflows/d.yml", &with("${{ github.workflow_ref }}", "ubuntu-latest")),
        ("two/.github/workflows/a.yml", &with("deploy", "[gpu, self-hosted]")),
    ]);
    let (report, first) = (report(&repo, &["."]), "2027-01-02T04:05:00Z");
    assert_eq!(report["pile_ups"], json!([{"first": first, "times_per_week": 7, "entries": [0, 1, 2, 3, 4]}]));
    let clashes = json!([
        {"first": first, "times_per_week": 7, "entries": [0, 1], "concurrency_group": "deploy"},
        {"first": first, "times_per_week": 7, "entries": [0, 4], "runner": "gpu, self-hosted"},
    ]);
    assert_eq!(report["clashes"], clashes);
    assert!(printed(&repo, &["."]).contains("one/a.yml:2 and two/a.yml:2"));
}

#[test]
fn git_tells_the_day_of_disabling_and_the_branch() {
    if !has_git() {
        return;
    }
    let repo = committed(&EXAMPLE);
    let warning = "but schedules fire only from the default branch";
    let text = printed(&repo, &[]);
    assert!(text.contains("2026-12-01   2027-01-30") && !text.contains(warning), "{text}");
    repo.git(&["checkout", "--detach"]);
    assert!(!printed(&repo, &[]).contains(warning));
    repo.git(&["checkout", "-b", "topic"]);
    repo.git(&["commit", "--allow-empty", "-m", "Go on"]);
    assert!(printed(&repo, &[]).contains(&format!("on `topic`, {warning}, `main`")));
    assert_eq!(report(&repo, &[])["repositories"][0]["disabled_if_public"], "2027-01-30T10:00:00Z");
    repo.git(&["update-ref", "refs/remotes/origin/topic", "HEAD"]);
    repo.git(&["symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/topic"]);
    assert!(!printed(&repo, &[]).contains(warning));
}

#[test]
fn changes_are_added_removed_or_moved() {
    if !has_git() {
        return;
    }
    let repo = committed(&EXAMPLE);
    let [digest, nightly, refresh, uptime] = EXAMPLE;
    let arguments = ["--changed-since", "main", "--format", "markdown"];
    repo.write(digest.0, digest.1.replace("1-5", "MON-FRI"));
    repo.git(&["mv", refresh.0, ".github/workflows/renamed.yml"]);
    assert_eq!(printed(&repo, &arguments), "No schedule has changed since `main`.\n");

    let entries = "    - cron: \"0 12 1 * *\"\n    - cron: \"40 10 * * 6\"";
    repo.write(nightly.0, nightly.1.replace("    - cron: \"40 9 * * 6\"", entries));
    repo.write(digest.0, digest.1.replace("Europe/Berlin", "Europe/Lisbon"));
    std::fs::remove_file(repo.path(uptime.0)).unwrap();
    repo.write(WORKFLOW, workflow("cron: '* * * * *'", JOBS));
    snapshot("schedule_changes", &printed(&repo, &arguments));
    let changes =
        |paths: &[&str]| column(&report(&repo, &[&["--changed-since", "main"], paths].concat())["changes"], "change");
    assert_eq!(changes(&[".github/workflows"]), json!(["moved", "added", "moved", "added", "removed"]));
    assert_eq!(changes(&[digest.0]), json!(["moved"]));

    let unknown = repo.run(&["schedule", "--changed-since", "nowhere"]);
    assert!(unknown.status == 2 && unknown.stdout.is_empty() && unknown.stderr.contains("`nowhere`"));
}

#[test]
fn the_page_is_self_contained() {
    let page = printed(&Repo::with(&EXAMPLE), &["--format", "html"]);
    assert!(!["src=", "href=", "url(", "@import"].iter().any(|reference| page.contains(reference)));
    assert!(page.contains(r#"<time datetime="2027-01-04T06:23:00Z">Mon 4 Jan 06:23</time>"#));
    // The Saturday entry, 580 minutes after the pinned clock.
    assert!(
        page.contains(r#"data-start="2027-01-02T00:00:00Z" data-minutes="10080""#)
            && page.contains(r#"data-firings="580""#)
    );
}

#[test]
fn names_stay_text_in_every_format() {
    let name = r#""::error::</script><img src=x> [a](b) | `c` \e[31m\u202e\n##[error] ::stop-commands::x""#;
    let text = workflow(
        &format!("cron: '5 4 * * *', cron: {name}"),
        &format!("name: {name}\nconcurrency: {name}\njobs: {{{name}: {{}}}}"),
    );
    let repo = Repo::with(&[(WORKFLOW, &text), (".github/workflows/twin.yml", &text)]);
    let narrow = |columns: usize| finish(repo.command(&["schedule"]).env("COLUMNS", columns.to_string()), "").stdout;
    let [pretty, json, markdown, html] =
        ["pretty", "json", "markdown", "html"].map(|format| printed(&repo, &["--format", format]));
    for text in [&pretty, &json, &markdown, &html, &narrow(30), &narrow(200)] {
        assert!(text.contains("img") && !text.contains(['\x1b', '\u{202e}']) && !text.contains("##["), "{text}");
        assert!(!text.lines().any(|line| line.trim_start().starts_with("::")), "{text}");
    }
    assert!(!html.contains("<img") && html.matches("</script>").count() == 1);
    assert!(!markdown.contains("<img") && markdown.contains(r"&lt;img src=x&gt; \[a\](b) \| \`c\`"), "{markdown}");
}
